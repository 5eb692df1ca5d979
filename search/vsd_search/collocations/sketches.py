"""A word's sketch: its top partners in each relation, and what the grammar of its sentences shows besides."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from vsd_indexer.records.record import (
    ADVERBIAL,
    ALL_RELATIONS,
    AND,
    FRAME_PREFIXES,
    JOINED,
    MODIFIER,
    NOT,
    OBJECT,
    PATTERN,
    POSSESSOR,
    PREDICATE,
    PREPOSITIONAL,
    SUBJECT,
    Role,
    members,
    other_role,
)
from vsd_indexer.support.results import HasRows, Rows, Table
from vsd_search.collocations.lookup import WORD_CLASSES, Match, WordClass, classes_with, frame_entry, look_up, size
from vsd_search.collocations.measures import Ranking, logdice
from vsd_search.collocations.ranking import Hit, check_relation, partner_of, ranked
from vsd_search.concordance.results import Share
from vsd_search.corpora.counts import Counts

# A preposition with less than this share of a word's phrases is shown only when it is asked for.
LEAST_FRAME_SHARE = 0.04
MOST_FRAMES = 5
FIGURES = ("frequency", "per_million", "logdice", "documents", "score")
OTHER_RELATIONS = 7
FRAME = "frame"
BEFORE = "before"
AFTER = "after"
GRAMMAR = (PATTERN, MODIFIER, POSSESSOR, PREDICATE, AND, FRAME, BEFORE, AFTER)
# The parts that need stored text. For each class of word that has one: its role there, and the relations.
PARTS: dict[str, dict[str, tuple[Role, list[str]]]] = {
    "modified": {"adjective": ("verb", [MODIFIER]), "adverb": ("verb", list(ADVERBIAL.values()))},
    "subjects": {"adjective": ("verb", [PREDICATE])},
    "modifiers": {pos: ("noun", [relation]) for pos, relation in {"noun": MODIFIER, **ADVERBIAL}.items()},
    "possessors": {"noun": ("noun", [POSSESSOR])},
    "conjuncts": {pos: ("verb", [relation]) for pos, relation in JOINED.items()},
}
# What `--relation` calls them.
_NAMES = {"modified": MODIFIER, "subjects": PREDICATE, "modifiers": MODIFIER, "possessors": POSSESSOR, "conjuncts": AND}
# In "arrest and charge", the second verb is stored as a noun is.
ROLE_OF_SIDE: dict[str, Role] = {BEFORE: "noun", AFTER: "verb"}


@dataclass(frozen=True)
class Dependent:
    """A word in a part of a sketch, such as a noun's modifier, with the figures of a `Collocate`.

    `examples` takes its `relation`.
    """

    KEY: ClassVar[tuple[str, ...]] = ("word",)
    COLUMNS: ClassVar[tuple[str, ...]] = (*KEY, *FIGURES)

    word: str
    frequency: int
    per_million: float | None
    logdice: float
    score: float
    documents: int | None
    distribution: list[Share] | None = None
    relation: str = ""


@dataclass(frozen=True)
class PatternUse:
    """How often a verb is used in a pattern, such as "passive". `query` finds those lines."""

    KEY = ("pattern",)
    relation = PATTERN
    COLUMNS = (*KEY, "frequency", "share", "documents", "negated")

    pattern: str
    frequency: int
    share: float
    documents: int | None
    query: str
    distribution: list[Share] | None = None
    negated: int | None = None


@dataclass(frozen=True)
class PrepositionFrame:
    """A preposition that follows a noun or an adjective, with its share of the word's phrases and its top nouns."""

    preposition: str
    frequency: int
    share: float
    nouns: list[Dependent]


@dataclass(frozen=True)
class Collocate:
    """A row of a sketch. `per_million` words is None where the size of the text is unknown. See also `Hit`.

    So many of its uses are `negated`, if all the counts come from stored text.
    """

    KEY = ("verb", "relation", "noun")
    COLUMNS = (*KEY, *FIGURES, "negated")

    verb: str
    relation: str
    noun: str
    frequency: int
    per_million: float | None
    logdice: float
    score: float
    documents: int | None = None
    distribution: list[Share] | None = None
    negated: int | None = None


@dataclass(frozen=True)
class Sketch(HasRows):
    """`totals` has the word's frequency in each relation shown. `others` are other lemmas that the word could mean.

    `frames` are a noun's or an adjective's prepositions. `before` and `after` are the verbs that "and" joins to a verb.
    These three are None unless all the counts are built in or come from stored text. The rest need stored text:
    a verb's `patterns`; any word's `modifiers`, which are adverbs unless it is a noun; a noun's `possessors`; the words
    that are `modified` by an adjective or an adverb; the `subjects` that an adjective is said of; and the `conjuncts`
    that "and" or "or" joins to a word other than a verb.
    """

    ROWS = "rows"

    word: str
    pos: WordClass
    frequency: int
    totals: dict[str, int]
    rows: list[Collocate]
    others: tuple[str, ...]
    patterns: list[PatternUse] | None = None
    modifiers: list[Dependent] | None = None
    possessors: list[Dependent] | None = None
    frames: list[PrepositionFrame] | None = None
    before: list[Dependent] | None = None
    after: list[Dependent] | None = None
    modified: list[Dependent] | None = None
    subjects: list[Dependent] | None = None
    conjuncts: list[Dependent] | None = None

    def table(self) -> Table:
        """The records, or else the part that was asked for. The "trade" of "free trade" has no `preposition`."""
        framed = [(frame.preposition, noun) for frame in self.frames or () for noun in frame.nouns]
        if not self.rows and (framed or (self.pos == "adjective" and self.modified)):
            framed += [("", noun) for noun in self.modified or ()]
            return Rows([_Framed(**vars(noun), preposition=own) for own, noun in framed], _Framed).table()
        parts: list[Any] = [self.rows, self.patterns, *(getattr(self, name) for name in PARTS), self.before, self.after]
        return Rows(next(filter(None, parts), []), Collocate).table()


@dataclass(frozen=True)
class _Framed(Dependent):
    KEY = ("preposition", "word")
    COLUMNS = (*KEY, *FIGURES)

    preposition: str = ""


def sketch(
    counts: Counts, word: str, pos: WordClass | None, exact: bool, relation: str, ranking: Ranking, pronouns: bool
) -> Sketch:
    """With all relations: object and subject, then the commonest of the others. One of `GRAMMAR` can be named too."""
    if relation not in GRAMMAR:
        check_relation(relation)
    match = look_up(counts, word, pos, exact, _classes(relation, pos))
    rows = [] if match.kind == "grammar" else _records(counts, match, relation, ranking, pronouns)
    totals = {row.relation: match.entry[row.relation].total for row in rows}
    parts: dict[str, Any] = {}
    if counts.has_text or match.pos == "adjective":
        parts |= _of_grammar(counts.grammar, match, relation, ranking, pronouns)
    if counts.has_frames:
        parts |= _frames_and_joined_verbs(counts, match, relation, ranking, pronouns)
    return Sketch(match.lemma, match.pos, size(match.entry), totals, rows, match.others, **parts)


def _classes(relation: str, pos: WordClass | None) -> Sequence[WordClass]:
    if pos is None and relation in (PATTERN, BEFORE, AFTER):
        return ("verb",)
    if pos is None and relation in (MODIFIER, FRAME, PREDICATE):
        return {MODIFIER: WORD_CLASSES[1:], FRAME: WORD_CLASSES[1:3], PREDICATE: WORD_CLASSES[2:3]}[relation]
    return classes_with(relation, pos)


def _records(counts: Counts, match: Match, relation: str, ranking: Ranking, pronouns: bool) -> list[Collocate]:
    others = sorted(match.entry.keys() - {OBJECT, SUBJECT}, key=lambda name: (-match.entry[name].total, name))
    negated = _negations(counts.grammar, match)
    return [
        Collocate(hit.verb, name, hit.noun, *_figures(counts, match, hit), negated=negated(hit))
        for name in ([OBJECT, SUBJECT, *others[:OTHER_RELATIONS]] if relation == ALL_RELATIONS else [relation])
        for hit in ranked(counts, match, [name], ranking, pronouns)
    ]


def _negations(grammar: Counts, match: Match) -> Callable[[Hit], int | None]:
    """A function that says how many uses of one of a word's records or patterns are negated."""
    if not grammar.has_flags:
        return lambda hit: None
    entry = grammar.entry(match.role, match.lemma)
    tallies = {relation: dict(listed.pairs()) for relation, listed in entry.items() if relation.startswith(NOT)}
    return lambda hit: tallies.get(NOT + hit.relation, {}).get(partner_of(hit, match), 0)


def _of_grammar(grammar: Counts, match: Match, relation: str, ranking: Ranking, pronouns: bool) -> dict[str, Any]:
    def stored(role: Role) -> Match:
        return Match(match.lemma, role, grammar.entry(role, match.lemma) if grammar.has_text else {})

    has_patterns = match.pos == "verb" and relation in (PATTERN, ALL_RELATIONS)
    parts: dict[str, Any] = {"patterns": _patterns(grammar, stored("verb")) if has_patterns else []}
    for name, by_pos in PARTS.items():
        parts[name] = []
        if match.pos in by_pos and relation in (_NAMES[name], ALL_RELATIONS):
            role, relations = by_pos[match.pos]
            parts[name] = _dependents(grammar, stored(role), relations, ranking, pronouns or name != "subjects")
    return parts


def _frames_and_joined_verbs(
    counts: Counts, match: Match, relation: str, ranking: Ranking, pronouns: bool
) -> dict[str, Any]:
    parts: dict[str, Any] = {"frames": [], BEFORE: [], AFTER: []}
    if match.pos in FRAME_PREFIXES and relation in (FRAME, ALL_RELATIONS):
        parts["frames"] = _frames(counts, match, ranking, pronouns)
    elif match.pos == "adjective":
        parts["frames"] = _frames(counts, match, ranking, pronouns, relation.removeprefix(PREPOSITIONAL))
    elif match.pos == "verb":
        for side, role in ROLE_OF_SIDE.items():
            if relation in (side, AND, ALL_RELATIONS):
                parts[side] = _joined_verbs(counts.grammar, match.lemma, role, ranking)
    return parts


def _figures(counts: Counts, match: Match, hit: Hit) -> tuple[int, float | None, float, float, int | None]:
    """A hit's frequency, rate per million words, logDice, score and documents."""
    own_total = match.entry[hit.relation].total
    partner_total = counts.totals(other_role(match.role), hit.relation)[partner_of(hit, match)]
    per_million = 1e6 * hit.frequency / counts.words if counts.words else None
    dice = logdice(hit.frequency, partner_total, own_total, counts.relations[hit.relation])
    return hit.frequency, per_million, dice, hit.score, hit.documents


def _patterns(grammar: Counts, verb: Match) -> list[PatternUse]:
    uses = []
    negated = _negations(grammar, verb)
    escaped = (re.sub(r"[][\\.^$*+?{}|()']", r"\\\g<0>", lemma) for lemma in members(verb.lemma))
    verbs = "|".join(escaped)
    for hit in ranked(grammar, verb, [PATTERN], Ranking(top=0), pronouns=True):
        share = hit.frequency / verb.entry[PATTERN].total
        query = f"[verb='{verbs}' & pattern='{hit.noun}']"
        uses.append(PatternUse(hit.noun, hit.frequency, share, hit.documents, query, negated=negated(hit)))
    return uses


def _dependents(
    grammar: Counts, match: Match, relations: list[str], ranking: Ranking, pronouns: bool = True
) -> list[Dependent]:
    hits = ranked(grammar, match, relations, ranking, pronouns)
    return [Dependent(partner_of(hit, match), *_figures(grammar, match, hit), relation=hit.relation) for hit in hits]


def _frames(
    counts: Counts, word: Match, ranking: Ranking, pronouns: bool, preposition: str | None = None
) -> list[PrepositionFrame]:
    """A noun's or an adjective's commonest prepositions, or the one that is named."""
    entry = frame_entry(counts, word.lemma, word.pos)
    total = size(entry)
    found: list[PrepositionFrame] = []
    for relation in sorted(entry, key=lambda relation: (-entry[relation].total, relation)):
        own = relation.removeprefix(FRAME_PREFIXES[word.pos])
        share = entry[relation].total / total
        if own == preposition or (preposition is None and share >= LEAST_FRAME_SHARE and len(found) < MOST_FRAMES):
            nouns = _dependents(counts.grammar, Match(word.lemma, "verb", entry), [relation], ranking, pronouns)
            found.append(PrepositionFrame(own, entry[relation].total, share, nouns))
    return found


def _joined_verbs(grammar: Counts, verb: str, role: Role, ranking: Ranking) -> list[Dependent]:
    """The verbs that "and" joins to a verb in one role, less those that are commoner on its other side."""
    other_side = grammar.entry(other_role(role), verb).get(AND)
    reversed_counts = dict(other_side.pairs()) if other_side else {}
    rows = _dependents(grammar, Match(verb, role, grammar.entry(role, verb)), [AND], replace(ranking, top=0))
    return [row for row in rows if row.frequency >= reversed_counts.get(row.word, 0)][: ranking.top or None]
