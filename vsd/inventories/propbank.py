"""PropBank's rolesets and the VerbNet classes that they name, both from version 3.4."""

import re
from dataclasses import dataclass

from vsd.inventories import tables
from vsd.inventories.inventory import Inventory, Links, Sense
from vsd_indexer.languages.inflections import american_spellings

_KEY = re.compile(r"[^\s.]+\.(\d\d+|LV)")


@dataclass(frozen=True)
class Roleset:
    """A PropBank sense such as `give.01`, with what each of its numbered arguments stands for."""

    name: str
    meaning: str
    roles: dict[str, str]
    verbnet: list[str]


class PropBank(Inventory):
    """The `Inventory` of PropBank's rolesets for verbs, whose keys are like `raise.02`."""

    name = "PropBank"

    def is_key(self, label: str) -> bool:
        return bool(_KEY.fullmatch(label)) and label in tables.read("propbank")["rolesets"]

    def lemma_of(self, key: str) -> str:
        """A roleset may be named after a noun, or after another spelling of its verb."""
        named = key.rpartition(".")[0].replace("_", " ")
        verbs = tables.read("propbank")["verbs"]
        return next((verb for verb in (named, *verbs) if key in verbs.get(verb, ())), named)

    def links(self, key: str) -> Links:
        if not self.is_key(key):
            return Links(key)
        found = roleset(key)
        return Links(key, found.roles, found.verbnet)

    def sense(self, key: str) -> Sense | None:
        if not self.is_key(key):
            return None
        meaning, _roles, _classes, count = tables.read("propbank")["rolesets"][key]
        return Sense(key, meaning, count=count)

    def senses(self, lemma: str, pos: str = "verb") -> tuple[Sense, ...]:
        """PropBank lacks most British spellings."""
        verbs = tables.read("propbank")["verbs"] if pos == "verb" else {}
        keys = next(filter(None, map(verbs.get, american_spellings(lemma.replace("_", " ")))), ())
        return tuple(filter(None, map(self.sense, keys)))

    def lemmas(self, pos: str) -> list[str]:
        return list(tables.read("propbank")["verbs"]) if pos == "verb" else []


PROPBANK = PropBank()


def roleset(key: str) -> Roleset:
    """The roleset with a key that PropBank has."""
    meaning, roles, classes, _count = tables.read("propbank")["rolesets"][key]
    return Roleset(key, meaning, dict(roles), list(classes))


def rolesets_of(verb: str) -> list[Roleset]:
    """A verb's rolesets, in the order of their numbers."""
    return [roleset(key) for key in sorted(sense.key for sense in PROPBANK.senses(verb))]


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
