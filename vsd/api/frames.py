"""A verb's argument frames, from WordNet, VerbNet and PropBank, beside what the index shows of each slot."""

import os
from collections import Counter
from dataclasses import dataclass
from typing import Any

from lxml import etree

from vsd.api.index import Corpora, Index
from vsd.api.senses import wordnet_lemma
from vsd.inventories import wordnet
from vsd.taggers.knowledge.frames import frame_texts
from vsd.taggers.knowledge.methods import english_counts
from vsd.taggers.knowledge.names import meanings
from vsd.taggers.knowledge.preferences import TOO_GENERAL, Preferences, Slot
from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.records.record import PRONOUNS
from vsd_indexer.resources.downloads import nltk_corpus
from vsd_indexer.support.errors import NotFoundError
from vsd_search.collocations.lookup import size
from vsd_search.collocations.ranking import check_relation

LEAST_SHARE = 0.01
CLASSES_SHOWN, NOUNS_SHOWN = 5, 5
NOUNS_TO_COMPARE = 300


@dataclass(frozen=True)
class VerbClass:
    """A VerbNet class: each role with its restrictions, and each frame with an example."""

    name: str
    roles: dict[str, str]
    frames: dict[str, str]


@dataclass(frozen=True)
class SenseFrames:
    sense: str
    gloss: str
    wordnet: list[str]
    verbnet: list[VerbClass]


@dataclass(frozen=True)
class Roleset:
    name: str
    meaning: str
    roles: dict[str, str]


@dataclass(frozen=True)
class PreferredClass:
    synset: str
    association: float
    nouns: list[str]


@dataclass(frozen=True)
class SlotInfo:
    """`share` is of all the verb's arguments. `strength`, in bits, is how choosy the slot is."""

    relation: str
    frequency: int
    share: float
    strength: float
    classes: list[PreferredClass]


@dataclass(frozen=True)
class Frames:
    verb: str
    senses: list[SenseFrames]
    propbank: list[Roleset]
    slots: list[SlotInfo]


@dataclass(frozen=True)
class Fit:
    """`percentile` is the share of the relation's commonest nouns that have a lower `score`."""

    verb: str
    relation: str
    noun: str
    frequency: int
    score: float
    percentile: float
    like: list[str]
    synset: str | None
    association: float


def frames(verb: str, *, index: Index | str | os.PathLike[str] | None = None, corpus: Corpora = None) -> Frames:
    preferences = _preferences(index, corpus)
    lemma = _lemma(verb, preferences)
    entry = preferences.counts.entry("verb", lemma)
    slots = []
    for relation, listed in sorted(entry.items(), key=lambda item: (-item[1].total, item[0])):
        if (share := listed.total / size(entry)) >= LEAST_SHARE:
            slot = preferences.slot(lemma, relation)
            slots.append(SlotInfo(relation, listed.total, share, slot.strength, _preferred(slot)))
    senses = [
        SenseFrames(it.key, it.gloss, [text.replace("_", " ") for text in frame_texts(it)], _verb_classes(it.key))
        for it in wordnet.senses(lemma)
    ]
    return Frames(lemma, senses, _rolesets(lemma), slots)


def fit(
    verb: str,
    noun: str,
    relation: str = "object",
    *,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
) -> Fit:
    """How well a noun suits a slot, whether or not the two were ever seen together."""
    check_relation(relation)
    preferences = _preferences(index, corpus)
    lemma, counts = _lemma(verb, preferences), preferences.counts
    if not (listed := counts.entry("verb", lemma).get(relation)):
        raise NotFoundError(f"{lemma!r} has no {relation} in {', '.join(counts.names)}. Index more text.")
    spellings = (noun, noun.lower(), *sorted(base_forms(noun.lower())))
    if not (known := next((each for each in spellings if counts.entry("noun", each) or meanings(each)), None)):
        raise NotFoundError(f"Neither the counts nor WordNet have the noun {noun!r}. Check its spelling.")
    score = preferences.fit(lemma, relation, known)
    others = [
        it for it, _ in Counter(counts.totals("noun", relation)).most_common(NOUNS_TO_COMPARE) if it not in PRONOUNS
    ]
    percentile = 100 * sum(preferences.fit(lemma, relation, other) < score for other in others) / max(len(others), 1)
    likeness = {
        other: preferences.likeness(known, other) for other in preferences.typical(lemma, relation)[0] if other != known
    }
    like = sorted(filter(likeness.get, likeness), key=lambda other: -likeness[other])[:NOUNS_SHOWN]
    slot = preferences.slot(lemma, relation)
    classes = [(share * best[0], *best) for name, share in meanings(known) for best in [slot.best_class(name)]]
    _, association, synset = max(classes, default=(0, 0, None))
    frequency = dict(listed.pairs()).get(known, 0)
    return Fit(
        lemma, relation, known, frequency, score, percentile, like, synset if association > 0 else None, association
    )


def _preferences(index: Index | str | os.PathLike[str] | None, corpus: Corpora) -> Preferences:
    return Preferences.of(english_counts(index if isinstance(index, Index) else Index(index), corpus))


def _lemma(verb: str, preferences: Preferences) -> str:
    try:
        return wordnet_lemma(verb, "verb")[0]
    except NotFoundError:
        if preferences.counts.entry("verb", verb.lower()):
            return verb.lower()
        raise


def _preferred(slot: Slot) -> list[PreferredClass]:
    """The best classes, leaving out any that is above or below a better one."""
    chosen: list[PreferredClass] = []
    for name, association in sorted(
        slot.classes().items(), key=lambda item: (-round(item[1], 9), -len(wordnet.hypernyms(item[0])))
    ):
        if association <= 0 or len(chosen) == CLASSES_SHOWN:
            break
        if name not in TOO_GENERAL and not any(
            name in wordnet.hypernyms(it.synset) or it.synset in wordnet.hypernyms(name) for it in chosen
        ):
            inside = {
                noun: count * sum(share for synset, share in meanings(noun) if name in wordnet.hypernyms(synset))
                for noun, count in slot.nouns
            }
            nouns = sorted(filter(inside.get, inside), key=lambda noun: -inside[noun])[:NOUNS_SHOWN]
            chosen.append(PreferredClass(name, association, nouns))
    return chosen


def _verb_classes(key: str) -> list[VerbClass]:
    """A subclass inherits its parents' roles and frames."""
    verbnet, classes = nltk_corpus("verbnet"), []
    for name in dict.fromkeys(verbnet.classids(wordnetid=key.removesuffix("::"))):
        stem, number, *levels = name.split("-")
        roles, examples = dict[str, str](), {}
        for depth in range(len(levels) + 1):
            element = verbnet.vnclass("-".join([stem, number, *levels[:depth]]))
            roles |= {
                role.get("type"): _restrictions(role.find("SELRESTRS"))
                for role in element.findall("THEMROLES/THEMROLE")
            }
            for frame in element.findall("FRAMES/FRAME"):
                parts = (
                    "V" if part.tag == "VERB" else (part.get("value") or part.tag.lower()).replace(" ", "/")
                    for part in frame.find("SYNTAX")
                )
                examples[" ".join(parts)] = frame.findtext("EXAMPLES/EXAMPLE", "").strip().strip('"')
        classes.append(VerbClass(name, roles, examples))
    return classes


def _restrictions(element: Any) -> str:
    if element is None:
        return ""
    parts = (
        _restrictions(part)
        if part.tag == "SELRESTRS"
        else ("not " if part.get("Value") == "-" else "") + part.get("type")
        for part in element
    )
    return f" {element.get('logic', 'and')} ".join(filter(None, parts))


def _rolesets(lemma: str) -> list[Roleset]:
    propbank, head = nltk_corpus("propbank"), lemma.partition(" ")[0]
    if f"frames/{head}.xml" not in propbank._framefiles:
        return []
    with propbank.abspath(f"frames/{head}.xml").open() as file:
        predicates = etree.fromstring(file.read()).iter("predicate")
    return [
        Roleset(
            it.get("id", ""),
            it.get("name", ""),
            {f"Arg{role.get('n')}": role.get("descr", "") for role in it.iter("role")},
        )
        for predicate in predicates
        if predicate.get("lemma") == lemma.replace(" ", "_")
        for it in predicate.iter("roleset")
    ]
