"""How well a clause fits the sentence frames that WordNet gives a sense."""

from functools import cache
from typing import NamedTuple

from vsd.features.contexts import Context
from vsd.inventories import Sense, wordnet
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, SUBJECT


class Frame(NamedTuple):
    """One of WordNet's frames: whether its subject and any object are a "somebody", and what else the verb takes."""

    animate_subject: bool
    has_object: bool
    animate_object: bool | None
    complement: str


_COMPLEMENTS = {
    "CLAUSE": "clause",
    "INFINITIVE": "infinitive",
    "VERB-ing": "gerund",
    "Adjective": "predicate",
    "somebody something": "two objects",
    "PP": "any preposition",
    **{f" {word} ": word for word in ("into", "to", "on", "from", "with", "of")},
}
_CORE = ("clause", "infinitive", "gerund", "predicate", "two objects")


def frame_fit(sense: Sense, context: Context, animacies: dict[str, float | None]) -> dict[str, float]:
    """From 0 to 1: whether some frame has the clause's shape, its kinds of subject and object, and its preposition."""
    relations = {relation for relation, _ in context.arguments}
    complement = "two objects" if INDIRECT_OBJECT in relations else _complement(context)
    is_passive = context.clauses.subjects(context.token)[1]
    has_object = OBJECT in relations or is_passive
    prepositions = {name.removeprefix(PREPOSITIONAL) for name in relations if name.startswith(PREPOSITIONAL)}

    frames = _frames_of(sense)
    shaped = [frame for frame in frames if frame.has_object == has_object and _core(frame) == complement]
    subject_fits = [_agreement(frame.animate_subject, animacies.get(SUBJECT)) for frame in shaped or frames]
    object_fits = [_agreement(frame.animate_object, animacies.get(OBJECT)) for frame in shaped or frames]
    return {
        "frame": float(bool(shaped)),
        "frame's complement": float(bool(complement) and any(frame.complement == complement for frame in frames)),
        "frame's subject": max(subject_fits, default=0),
        "frame's object": max(object_fits, default=0),
        "frame's preposition": max((_preposition_fit(frame, prepositions) for frame in shaped), default=0),
    }


@cache
def _frames_of(sense: Sense) -> tuple[Frame, ...]:
    return tuple(map(_read_frame, wordnet.sentence_frames(sense)))


def _read_frame(text: str) -> Frame:
    """From text such as "Somebody give somebody something"."""
    subject, _verb, *rest = text.replace(" is ", " ").replace("'s (body part)", "s").split(" ")
    complement = next((name for mark, name in _COMPLEMENTS.items() if mark in f" {' '.join(rest)} "), "")
    if not rest or rest[0] not in ("somebody", "something"):
        return Frame(subject == "Somebody", False, None, complement)
    return Frame(subject == "Somebody", True, rest[0] == "somebody" and complement != "two objects", complement)


def _core(frame: Frame) -> str:
    """A frame's complement, unless that is only a prepositional phrase."""
    return frame.complement if frame.complement in _CORE else ""


def _agreement(wants_animate: bool | None, animacy: float | None) -> float:
    if wants_animate is None or animacy is None:
        return 0.5
    return animacy if wants_animate else 1 - animacy


def _preposition_fit(frame: Frame, prepositions: set[str]) -> float:
    if frame.complement in prepositions:
        return 1
    return 0.5 if prepositions and frame.complement == "any preposition" else 0


def _complement(context: Context) -> str:
    """Which of `_CORE` the target's clause has, or ""."""
    parse = context.parse
    for token in context.sentence.tokens:
        if parse.heads[token] == context.token and token != context.token:
            match parse.labels[token]:
                case "xcomp":
                    return "gerund" if parse.tags[token] == "VBG" else "infinitive"
                case "ccomp" if any(
                    relation == OBJECT and parse.heads[noun] == token for relation, noun in context.arguments
                ):
                    return "infinitive" if parse.pos[token] in ("VERB", "AUX") else "predicate"
                case "ccomp":
                    return "clause"
                case "acomp" | "attr" | "oprd":
                    return "predicate"
    return ""
