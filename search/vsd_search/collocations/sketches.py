"""A word's sketch: its top partners in each relation, and what the grammar of its sentences shows besides."""

from dataclasses import dataclass, replace
from typing import Literal

from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.records.record import (
    ALL_RELATIONS,
    MODIFIER,
    OBJECT,
    PATTERN,
    POSSESSOR,
    PREPOSITIONAL,
    SUBJECT,
    respelt,
)
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.notebooks import HasRows
from vsd_search.collocations import grammar
from vsd_search.collocations.grammar import Dependent, PatternUse, PrepositionFrame
from vsd_search.collocations.lookup import Match, announced, best_match, size
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import check_relation, ranked
from vsd_search.concordance.results import Share
from vsd_search.corpora.counts import Counts

WordClass = Literal["verb", "noun", "adjective"]

OTHER_RELATIONS = 7
FRAME = "frame"
BEFORE = "before"
AFTER = "after"
GRAMMAR = (PATTERN, MODIFIER, POSSESSOR, FRAME, BEFORE, AFTER)
# A word is taken as an adjective if it has this many times as many phrases as it has records as a verb or a noun.
ADJECTIVE_LEAD = 3


@dataclass(frozen=True)
class Collocate:
    """A row of a sketch. `per_million` words is None where the size of the text is unknown. See also `Hit`."""

    verb: str
    relation: str
    noun: str
    frequency: int
    per_million: float | None
    logdice: float
    score: float
    documents: int | None = None
    distribution: list[Share] | None = None


@dataclass(frozen=True)
class Sketch(HasRows):
    """`totals` has the word's frequency in each relation shown. `others` are other lemmas that the word could mean.

    `frames` are a noun's or an adjective's prepositions. `before` and `after` are the verbs that "and" joins to a verb.
    These and the rest are None unless all the counts come from stored text, though the built-in counts have these.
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


def sketch(
    counts: Counts, word: str, pos: WordClass | None, exact: bool, relation: str, ranking: Ranking, pronouns: bool
) -> Sketch:
    """With all relations: object and subject, then the commonest of the others. One of `GRAMMAR` can be named too."""
    if relation not in GRAMMAR:
        check_relation(relation)
    found = look_up_any(counts, word, pos, exact)
    if isinstance(found, str):
        return _of_adjective(counts, found, relation, ranking, pronouns)
    made = _of_records(counts, found, relation, ranking, pronouns)
    if counts.has_text:
        made = _with_dependents(made, counts.grammar, found, relation, ranking)
    if not counts.has_frames:
        return made
    made = replace(made, frames=[], before=[], after=[])
    if found.role == "noun" and relation in (FRAME, ALL_RELATIONS):
        return replace(made, frames=grammar.frames(counts.grammar, found.lemma, "noun", ranking, pronouns))
    if found.role == "verb" and relation in (BEFORE, AFTER, ALL_RELATIONS):
        before, after = grammar.joined_verbs(counts.grammar, found.lemma, ranking)
        return replace(made, before=[] if relation == AFTER else before, after=[] if relation == BEFORE else after)
    return made


def look_up_any(counts: Counts, word: str, pos: WordClass | None, exact: bool) -> Match | str:
    """A verb or a noun as `look_up` finds it, or an adjective's lemma. A noun may have frames and no records."""
    if pos not in (None, "verb", "noun", "adjective"):
        raise UsageError(f"A word is sketched as a verb, a noun or an adjective, not as {pos!r}.")
    if pos == "adjective":
        if adjective := _framed(counts, word, pos, exact):
            return adjective
        reason = "Check its spelling, or index more text." if counts.has_frames else "That needs every file's text."
        raise NotFoundError(f"{word!r} is no adjective with a preposition in {counts.label}. {reason}")
    try:
        match = best_match(counts, word, pos, exact)
    except NotFoundError:
        if pos is None and (adjective := _framed(counts, word, "adjective", exact)):
            return adjective
        if pos != "verb" and (noun := _framed(counts, word, "noun", exact)):
            return Match(noun, "noun", {})
        raise
    adjective = _framed(counts, word, "adjective", exact) if pos is None else None
    phrases = size(grammar.frame_entry(counts.grammar, adjective, "adjective")) if adjective else 0
    if adjective and phrases > ADJECTIVE_LEAD * size(match.entry):
        return adjective
    return announced(word, match)


def _framed(counts: Counts, word: str, pos: str, exact: bool) -> str | None:
    """The lemma under which a noun or an adjective has frames, if any."""
    if not counts.has_frames:
        return None
    typed = respelt(word)
    plurals = sorted(base_forms(typed.lower())) if pos == "noun" else []
    spellings = [typed] if exact else [typed, typed.lower(), *plurals]
    return next((spelling for spelling in spellings if grammar.frame_entry(counts.grammar, spelling, pos)), None)


def _of_records(counts: Counts, match: Match, relation: str, ranking: Ranking, pronouns: bool) -> Sketch:
    entry = match.entry
    others = sorted(entry.keys() - {OBJECT, SUBJECT}, key=lambda name: (-entry[name].total, name))
    relations = [OBJECT, SUBJECT, *others[:OTHER_RELATIONS]] if relation == ALL_RELATIONS else [relation]
    rows = [
        Collocate(hit.verb, name, hit.noun, *grammar.figures(counts, match, hit))
        for name in relations
        for hit in ranked(counts, match, [name], ranking, pronouns)
    ]
    totals = {row.relation: entry[row.relation].total for row in rows}
    return Sketch(match.lemma, match.role, size(entry), totals, rows, match.others)


def _with_dependents(made: Sketch, counts: Counts, match: Match, relation: str, ranking: Ranking) -> Sketch:
    stored = counts.entry(match.role, match.lemma)
    own = Match(match.lemma, match.role, {name: stored[name] for name in stored if relation in (name, ALL_RELATIONS)})
    return replace(
        made,
        patterns=grammar.patterns(counts, own) if match.role == "verb" else [],
        modifiers=grammar.dependents(counts, own, MODIFIER, ranking) if match.role == "noun" else [],
        possessors=grammar.dependents(counts, own, POSSESSOR, ranking) if match.role == "noun" else [],
    )


def _of_adjective(counts: Counts, adjective: str, relation: str, ranking: Ranking, pronouns: bool) -> Sketch:
    preposition = None if relation in (FRAME, ALL_RELATIONS) else relation.removeprefix(PREPOSITIONAL)
    frames = grammar.frames(counts.grammar, adjective, "adjective", ranking, pronouns, preposition)
    frequency = size(grammar.frame_entry(counts.grammar, adjective, "adjective"))
    return Sketch(adjective, "adjective", frequency, {}, [], (), [], [], [], frames, [], [])
