"""A verb's argument frames, from WordNet, VerbNet and PropBank, beside what the index shows of each slot."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated

from vsd.api import options as o
from vsd.api.index import IndexName, open_index
from vsd.api.operations import Option, operation
from vsd.features.counts import counts_for_senses, counts_with_frames
from vsd.inventories import PROPBANK, WORDNET, Sense, find_lemma, propbank, wordnet
from vsd.inventories.propbank import Roleset, VerbClass
from vsd.taggers.knowledge.preferences import Preferences, Slot, meanings
from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.records.record import PRONOUNS, recorded_spellings
from vsd_indexer.store.counts.entries import Entry
from vsd_indexer.support.errors import NotFoundError, UsageError, VsdError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import HasRows
from vsd_search.collocations.lookup import WordClass, frame_entry, look_up, readings, size
from vsd_search.collocations.ranking import check_relation
from vsd_search.corpora.counts import Corpora, Counts, IndexReader

LEAST_SHARE = 0.01
CLASSES_SHOWN = 5
NOUNS_SHOWN = 5
NOUNS_TO_COMPARE = 300
# Only a verb has dictionaries' frames to show, so another part of speech must be this many times as common.
VERB_LEAD = 3

CLASSES: tuple[WordClass, ...] = ("verb", "noun", "adjective")
POS = Option("verb, noun or adjective. Default: the word's commonest one.", str, CLASSES)


@dataclass(frozen=True)
class SenseFrames:
    """One sense of a verb, with its sentence frames in WordNet, its classes in VerbNet, and its other names."""

    sense: str
    gloss: str
    wordnet: list[str]
    verbnet: list[VerbClass]
    roleset: str | None = None
    supersense: str | None = None
    ili: str | None = None


@dataclass(frozen=True)
class PreferredClass:
    """A WordNet class that a slot prefers, with its share of the slot's strength and its commonest nouns there."""

    synset: str
    association: float
    nouns: list[str]


@dataclass(frozen=True)
class SlotInfo:
    """One relation of a word in the counts, with its commonest nouns.

    `share` is of all the word's arguments, and `strength` is the slot's choosiness in bits.
    """

    relation: str
    frequency: int
    share: float
    strength: float
    classes: list[PreferredClass]
    nouns: list[str]


@dataclass(frozen=True)
class Frames(HasRows):
    """All that `vsd frames` shows of a verb: each sense's frames, its PropBank rolesets, and its slots.

    Where `pos` is "noun" or "adjective", `verb` is that word, and there are only slots.
    """

    ROWS = "slots"

    verb: str
    senses: list[SenseFrames]
    propbank: list[Roleset]
    slots: list[SlotInfo]
    pos: str = "verb"


@dataclass(frozen=True)
class Fit:
    """How well a noun suits a verb's slot.

    `percentile` is the share of the relation's commonest nouns that have a lower `score`. `like` are the slot's nouns
    that are most like this one, and `synset` is the class of this one that the slot prefers most.
    """

    verb: str
    relation: str
    noun: str
    frequency: int
    score: float
    percentile: float
    like: list[str]
    synset: str | None
    association: float


@operation("GET")
def frames(
    verb: o.Word,
    *,
    pos: Annotated[WordClass | None, POS] = None,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Frames:
    """Show the frames of a verb, a noun or an adjective, and what each slot prefers.

    A noun or an adjective has only slots, one for each preposition. A WordNet key or a roleset gives only that sense
    and those that it is linked to.
    """
    reader = open_index(index).reader
    is_key = PROPBANK.is_key(verb) or WORDNET.is_key(verb)
    if pos is None and not is_key:
        pos = _likeliest_pos(verb, reader, corpus, where)
    if pos not in (None, "verb"):
        return _of_noun_or_adjective(verb, pos, counts_with_frames(reader, corpus, where))
    counts = counts_for_senses(reader, corpus, where=where)
    if is_key:
        return _of_sense(verb, counts)
    lemma = _verb(verb, counts)
    slots = _slots(counts, lemma, counts.entry("verb", lemma))
    return Frames(lemma, list(map(_sense_frames, WORDNET.senses(lemma))), propbank.rolesets_of(lemma), slots)


@operation("GET")
def fit(
    verb: o.Word,
    noun: o.Word,
    relation: Annotated[str, Option("object, subject, indirect_object or prep_<word>.")] = "object",
    *,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Fit:
    """Say how well a noun suits a slot, whether or not the two were ever seen together."""
    check_relation(relation)
    counts = counts_for_senses(open_index(index).reader, corpus, where=where)
    verb = _verb(verb, counts)
    listed = counts.entry("verb", verb).get(relation)
    if not listed:
        raise NotFoundError(f"{verb!r} has no {relation} in {counts.label}. Index more text.")
    noun = _noun(noun, counts)
    preferences = Preferences.of(counts)

    score = preferences.fit(verb, relation, noun)
    commonest = Counter(counts.totals("noun", relation)).most_common(NOUNS_TO_COMPARE)
    others = [preferences.fit(verb, relation, other) for other, _ in commonest if other not in PRONOUNS]
    typical = preferences.typical(verb, relation).nouns
    synset, association = _best_class(preferences.slot(verb, relation), noun)
    return Fit(
        verb=verb,
        relation=relation,
        noun=noun,
        frequency=dict(listed.pairs()).get(noun, 0),
        score=score,
        percentile=100 * sum(other < score for other in others) / max(len(others), 1),
        like=_top_nouns({other: preferences.profiles.likeness(noun, other) for other in typical if other != noun}),
        synset=synset if association > 0 else None,
        association=association,
    )


def _of_sense(key: str, counts: Counts) -> Frames:
    inventory = PROPBANK if PROPBANK.is_key(key) else WORDNET
    lemma, pos = find_lemma(inventory, key, "verb")
    if pos != "verb":
        raise UsageError(f"{key} is a noun's sense. For the noun's frames, give {lemma!r} with --pos noun.")
    senses = [each for each in map(_sense_frames, WORDNET.senses(lemma)) if key in (each.sense, each.roleset)]
    roleset = inventory.links(key).roleset
    rolesets = [propbank.roleset(roleset)] if roleset else []
    return Frames(lemma, senses, rolesets, _slots(counts, lemma, counts.entry("verb", lemma)))


def _likeliest_pos(word: str, reader: IndexReader, corpus: Corpora, where: str | None) -> WordClass | None:
    """A word is a verb unless it is much commoner as something else. A message names its other parts of speech."""
    try:
        counts = counts_with_frames(reader, corpus, where)
        found = readings(counts, word, CLASSES, exact=False)
    except VsdError:
        return None
    uses = {it.pos: it.uses for it in found if it.pos == "verb" or frame_entry(counts, it.lemma, it.pos)}
    chosen = max(uses, key=lambda pos: uses[pos] * (VERB_LEAD if pos == "verb" else 1), default=None)
    if others := [f"--pos {pos} has about {count:,} uses" for pos, count in uses.items() if pos != chosen]:
        log.info("Showing the %s; %s.", chosen, ", and ".join(others))
    return chosen


def _of_noun_or_adjective(word: str, pos: WordClass, counts: Counts) -> Frames:
    lemma = look_up(counts, word, pos, among=CLASSES).lemma
    entry = frame_entry(counts, lemma, pos)
    if not entry:
        raise NotFoundError(f"No preposition follows the {pos} {lemma!r} in {counts.label}. Index more text.")
    slots = _slots(counts.grammar, lemma, entry)
    return Frames(lemma, [], [], [replace(it, relation=it.relation.removeprefix(f"{pos}_")) for it in slots], pos)


def _slots(counts: Counts, lemma: str, entry: Entry) -> list[SlotInfo]:
    slots = []
    for relation in sorted(entry, key=lambda relation: (-entry[relation].total, relation)):
        share = entry[relation].total / size(entry)
        if share >= LEAST_SHARE:
            slot = Preferences.of(counts).slot(lemma, relation)
            nouns = [noun for noun, _ in slot.nouns[: 2 * NOUNS_SHOWN]]
            slots.append(SlotInfo(relation, entry[relation].total, share, slot.strength, _preferred(slot), nouns))
    return slots


def _verb(word: str, counts: Counts) -> str:
    """The verb that a user means: one of WordNet's, or else one that only the counts have."""
    try:
        return find_lemma(WORDNET, word, "verb")[0]
    except NotFoundError:
        if counts.entry("verb", word.lower()):
            return word.lower()
        raise


def _noun(word: str, counts: Counts) -> str:
    recorded = sorted(recorded_spellings(word, "noun") - {word})
    uninflected = sorted(base_forms(word.lower()))
    for spelling in (*recorded, word, word.lower(), *uninflected):
        if counts.entry("noun", spelling) or meanings(spelling):
            return spelling
    raise NotFoundError(f"Neither the counts nor WordNet have the noun {word!r}. Check its spelling.")


def _sense_frames(sense: Sense) -> SenseFrames:
    sentence_frames = [text.replace("_", " ") for text in wordnet.sentence_frames(sense)]
    links = WORDNET.links(sense.key)
    classes = list(map(propbank.verb_class, links.verbnet))
    return SenseFrames(sense.key, sense.gloss, sentence_frames, classes, links.roleset, links.supersense, links.ili)


def _best_class(slot: Slot, noun: str) -> tuple[str | None, float]:
    """The class that adds most to a noun's fit, and its association."""
    senses = meanings(noun)
    best = zip(senses.values(), slot.best_classes(senses), strict=True)
    _, association, name = max(((share * value, value, name) for share, (value, name) in best), default=(0, 0, None))
    return name, association


def _preferred(slot: Slot) -> list[PreferredClass]:
    return [
        PreferredClass(synset.name, association, _top_nouns(slot.occurrences_under(synset)))
        for synset, association in slot.preferred(CLASSES_SHOWN).items()
    ]


def _top_nouns(scores: dict[str, float]) -> list[str]:
    return sorted((noun for noun in scores if scores[noun] > 0), key=lambda noun: -scores[noun])[:NOUNS_SHOWN]
