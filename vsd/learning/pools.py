"""A verb's untagged uses in the index."""

from collections.abc import Sequence

from vsd.features.contexts import Context
from vsd.features.familiar import mark_of
from vsd.usage.uses import VerbUses

POOL = 1_000


def pool_of(uses: VerbUses, labelled: Sequence[Context], seed: int, size: int = POOL) -> dict[int, Context]:
    """A sample by number, with no sentence twice and none that is labelled."""
    seen = set(map(_mark, labelled))
    pool = {}
    for number, context in zip(*uses.targets(uses.sample(size + len(labelled), seed)), strict=True):
        if (mark := _mark(context)) not in seen:
            seen.add(mark)
            pool[number] = context
    return pool


def _mark(context: Context) -> int:
    return mark_of(context.sentence.text, context.span(context.token)[0])
