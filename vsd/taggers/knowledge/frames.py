"""How well a clause fits the sentence frames that WordNet gives a sense."""

from functools import cache
from typing import NamedTuple

from vsd.features.contexts import Context
from vsd.inventories import wordnet
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, SUBJECT


class Frame(NamedTuple):
    """Whether subject and object are a "somebody", where known; and what else the verb takes."""

    subject: bool | None
    has_object: bool
    object: bool | None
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


@cache
def frame_texts(sense: wordnet.Sense) -> tuple[str, ...]:
    """As in "Somebody give somebody something"."""
    lemma = next(each for each in wordnet.synset(sense.synset).lemmas() if each.key() == sense.key)
    return tuple(lemma.frame_strings())


@cache
def frames_of(sense: wordnet.Sense) -> tuple[Frame, ...]:
    frames = []
    for text in frame_texts(sense):
        subject, _, rest = text.replace(" is ", " ").replace("'s (body part)", "s").partition(" ")
        rest = rest.partition(" ")[2]
        first = rest.partition(" ")[0]
        complement = next((name for mark, name in _COMPLEMENTS.items() if mark in f" {rest} "), "")
        has_object = first in ("somebody", "something")
        animate_object = first == "somebody" and complement != "two objects" if has_object else None
        frames.append(Frame(subject == "Somebody", has_object, animate_object, complement))
    return tuple(frames)


def frame_fit(sense: wordnet.Sense, context: Context, animacies: dict[str, float | None]) -> dict[str, float]:
    """From 0 to 1: whether some frame has the clause's shape, its kinds of subject and object, and its preposition."""
    relations = {relation for relation, _ in context.arguments}
    complement = "two objects" if INDIRECT_OBJECT in relations else _complement(context)
    has_object = OBJECT in relations or context.clauses.subjects(context.token)[1]
    prepositions = {
        relation.removeprefix(PREPOSITIONAL) for relation in relations if relation.startswith(PREPOSITIONAL)
    }
    frames = frames_of(sense)
    shaped = [
        it
        for it in frames
        if it.has_object == has_object and (it.complement if it.complement in _CORE else "") == complement
    ]

    def agreement(wanted: bool | None, chance: float | None) -> float:
        return 0.5 if wanted is None or chance is None else chance if wanted else 1 - chance

    return {
        "frame": float(bool(shaped)),
        "frame's complement": float(bool(complement) and any(it.complement == complement for it in frames)),
        "frame's subject": max((agreement(it.subject, animacies.get(SUBJECT)) for it in shaped or frames), default=0),
        "frame's object": max((agreement(it.object, animacies.get(OBJECT)) for it in shaped or frames), default=0),
        "frame's preposition": max(
            (
                1 if it.complement in prepositions else 0.5 * (it.complement == "any preposition")
                for it in shaped
                if prepositions
            ),
            default=0,
        ),
    }


def _complement(context: Context) -> str:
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
