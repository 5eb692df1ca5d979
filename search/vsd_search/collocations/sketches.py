"""A word's sketch: its top partners in each relation, with a verb's patterns or a noun's modifiers and possessors."""

from dataclasses import dataclass

from vsd_indexer.records.record import ALL_RELATIONS, MODIFIER, OBJECT, PATTERN, POSSESSOR, SUBJECT, Role, other_role
from vsd_search.collocations.lookup import Match, size
from vsd_search.collocations.measures import Ranking, logdice
from vsd_search.collocations.ranking import Hit, check_relation, partner_of, ranked
from vsd_search.concordance.results import Share
from vsd_search.corpora.counts import Counts

OTHER_RELATIONS = 7
GRAMMAR = (PATTERN, MODIFIER, POSSESSOR)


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
class Dependent:
    """A modifier or a possessor of a noun, with the figures of a `Collocate`."""

    word: str
    frequency: int
    per_million: float | None
    logdice: float
    score: float
    documents: int | None
    distribution: list[Share] | None = None


@dataclass(frozen=True)
class PatternUse:
    """How often a verb is used in a pattern, such as "passive". `query` finds those lines."""

    pattern: str
    frequency: int
    share: float
    documents: int | None
    query: str
    distribution: list[Share] | None = None


@dataclass(frozen=True)
class Sketch:
    """`totals` has the word's frequency in each relation shown. `others` are other lemmas that the word could mean.

    `patterns`, `modifiers` and `possessors` are None unless all the counts come from stored text.
    """

    word: str
    pos: Role
    frequency: int
    totals: dict[str, int]
    rows: list[Collocate]
    others: tuple[str, ...]
    patterns: list[PatternUse] | None = None
    modifiers: list[Dependent] | None = None
    possessors: list[Dependent] | None = None


def sketch(counts: Counts, match: Match, relation: str, ranking: Ranking, pronouns: bool) -> Sketch:
    """With all relations: object and subject, then the commonest of the others. One of `GRAMMAR` can be named too."""
    if relation not in GRAMMAR:
        check_relation(relation)
    entry = match.entry
    others = sorted(entry.keys() - {OBJECT, SUBJECT}, key=lambda name: (-entry[name].total, name))
    relations = [OBJECT, SUBJECT, *others[:OTHER_RELATIONS]] if relation == ALL_RELATIONS else [relation]
    rows = [
        Collocate(hit.verb, name, hit.noun, *_figures(counts, match, hit))
        for name in relations
        for hit in ranked(counts, match, [name], ranking, pronouns)
    ]
    totals = {row.relation: entry[row.relation].total for row in rows}
    if not counts.has_text:
        return Sketch(match.lemma, match.role, size(entry), totals, rows, match.others)
    grammar = counts.grammar
    stored = grammar.entry(match.role, match.lemma)
    own = Match(match.lemma, match.role, {name: stored[name] for name in stored if relation in (name, ALL_RELATIONS)})
    return Sketch(
        match.lemma,
        match.role,
        size(entry),
        totals,
        rows,
        match.others,
        patterns=_patterns(grammar, own) if match.role == "verb" else [],
        modifiers=_dependents(grammar, own, MODIFIER, ranking) if match.role == "noun" else [],
        possessors=_dependents(grammar, own, POSSESSOR, ranking) if match.role == "noun" else [],
    )


def _figures(counts: Counts, match: Match, hit: Hit) -> tuple[int, float | None, float, float, int | None]:
    own_total = match.entry[hit.relation].total
    partner_total = counts.totals(other_role(match.role), hit.relation)[partner_of(hit, match)]
    per_million = 1e6 * hit.frequency / counts.words if counts.words else None
    dice = logdice(hit.frequency, partner_total, own_total, counts.relations[hit.relation])
    return hit.frequency, per_million, dice, hit.score, hit.documents


def _patterns(grammar: Counts, verb: Match) -> list[PatternUse]:
    uses = []
    for hit in ranked(grammar, verb, [PATTERN], Ranking(top=0), pronouns=True):
        share = hit.frequency / verb.entry[PATTERN].total
        plain_verb = "".join(f"\\{letter}" if letter in '\\.^$*+?{}[]|()"' else letter for letter in verb.lemma)
        query = f'[verb="{plain_verb}" & pattern="{hit.noun}"]'
        uses.append(PatternUse(hit.noun, hit.frequency, share, hit.documents, query))
    return uses


def _dependents(grammar: Counts, noun: Match, relation: str, ranking: Ranking) -> list[Dependent]:
    hits = ranked(grammar, noun, [relation], ranking, pronouns=True)
    return [Dependent(partner_of(hit, noun), *_figures(grammar, noun, hit)) for hit in hits]
