"""PropBank's rolesets, from NLTK's copy of the frames."""

from dataclasses import dataclass
from typing import Any

from lxml import etree

from vsd.inventories import corpora


@dataclass(frozen=True)
class Roleset:
    """A PropBank sense such as `give.01`, with what each of its numbered arguments stands for."""

    name: str
    meaning: str
    roles: dict[str, str]


def rolesets_of(verb: str) -> list[Roleset]:
    """A verb's rolesets. A phrasal verb's are in the file of its first word."""
    file = f"frames/{verb.partition(' ')[0]}.xml"
    with corpora.opened("propbank") as propbank:
        if file not in propbank._framefiles:
            return []
    predicates = etree.fromstring(corpora.file_of("propbank", file)).iter("predicate")
    return [
        _roleset(element)
        for predicate in predicates
        if predicate.get("lemma") == verb.replace(" ", "_")
        for element in predicate.iter("roleset")
    ]


def _roleset(element: Any) -> Roleset:
    roles = {f"Arg{role.get('n')}": role.get("descr", "") for role in element.iter("role")}
    return Roleset(element.get("id", ""), element.get("name", ""), roles)
