"""SemCor, split by document into training and held-out parts."""

from vsd.datasets.formats import read_semcor
from vsd.datasets.instance import Instance

HELD_OUT_EVERY = 16


def split(pos: str | None = None) -> tuple[list[Instance], list[Instance]]:
    """The training instances, and the held-out ones, of one part of speech or of all."""
    instances = [instance for instance in read_semcor() if pos in (None, instance.pos)]
    held_out = set(sorted({instance.document for instance in instances})[::HELD_OUT_EVERY])
    return (
        [instance for instance in instances if instance.document not in held_out],
        [instance for instance in instances if instance.document in held_out],
    )
