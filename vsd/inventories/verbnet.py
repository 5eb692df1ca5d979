"""VerbNet's classes of verb senses, from NLTK's copy."""

from dataclasses import dataclass
from typing import Any

from lxml import etree

from vsd.inventories import corpora

_CLASS_TAGS = ("VNCLASS", "VNSUBCLASS")


@dataclass(frozen=True)
class VerbClass:
    """A VerbNet class: each role with its restrictions, and each frame with an example."""

    name: str
    roles: dict[str, str]
    frames: dict[str, str]


def classes_of(key: str) -> list[VerbClass]:
    """The classes that a WordNet sense is a member of."""
    with corpora.opened("verbnet") as verbnet:
        files = {name: verbnet.fileids(name)[0] for name in verbnet.classids(wordnetid=key.removesuffix("::"))}
    return [_read_class(name, file) for name, file in files.items()]


def _read_class(name: str, file: str) -> VerbClass:
    """A subclass inherits the roles and frames of those that it is nested in. Its name does not say which they are."""
    root = etree.fromstring(corpora.file_of("verbnet", file))
    element = next(each for each in root.iter(*_CLASS_TAGS) if each.get("ID") == name)
    roles = {}
    frames = {}
    for level in reversed([element, *element.iterancestors(*_CLASS_TAGS)]):
        for role in level.iterfind("THEMROLES/THEMROLE"):
            roles[role.get("type", "")] = _restrictions(role.find("SELRESTRS"))
        for frame in level.iterfind("FRAMES/FRAME"):
            syntax = " ".join(map(_constituent, frame.iterfind("SYNTAX/*")))
            frames[syntax] = frame.findtext("EXAMPLES/EXAMPLE", "").strip().strip('"')
    return VerbClass(name, roles, frames)


def _constituent(element: Any) -> str:
    """V for the verb; otherwise its role, its choice of words, or failing those its category."""
    if element.tag == "VERB":
        return "V"
    return (element.get("value") or element.tag.lower()).replace(" ", "/")


def _restrictions(element: Any) -> str:
    """As in "animate or organization"."""
    if element is None:
        return ""
    parts = []
    for part in element.iterfind("*"):
        if part.tag == "SELRESTRS":
            parts.append(_restrictions(part))
        else:
            parts.append(("not " if part.get("Value") == "-" else "") + part.get("type"))
    return f" {element.get('logic', 'and')} ".join(filter(None, parts))
