"""VerbNet's classes of verb senses, from version 3.4."""

from dataclasses import dataclass

from vsd.inventories import tables


@dataclass(frozen=True)
class VerbClass:
    """A VerbNet class: each role with its restrictions, and each frame with an example."""

    name: str
    roles: dict[str, str]
    frames: dict[str, str]


def verb_class(name: str) -> VerbClass:
    """The class with a name that VerbNet has."""
    roles, frames, _members = tables.read("verbnet")[name]
    return VerbClass(name, dict(roles), dict(frames))
