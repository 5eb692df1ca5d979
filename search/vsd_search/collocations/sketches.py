"""A word's sketch, and two sketches side by side."""

from dataclasses import dataclass
from math import log2

from vsd_indexer.records.record import OBJECT, SUBJECT, Role, other_role
from vsd_indexer.support.errors import UsageError
from vsd_search.collocations.lookup import Match, size
from vsd_search.collocations.measures import logdice
from vsd_search.collocations.ranking import ALL_RELATIONS, Hit, Ranking, check_relation, partners
from vsd_search.corpora.counts import Counts

OTHER_RELATIONS = 7


@dataclass(frozen=True)
class Collocate:
    """A row of a sketch. `per_million` words is None where the size of the text is unknown."""

    verb: str
    relation: str
    noun: str
    frequency: int
    per_million: float | None
    logdice: float
    score: float


@dataclass(frozen=True)
class Sketch:
    """`totals` has the word's frequency in each relation shown. `others` are other lemmas that the word could mean."""

    word: str
    pos: Role
    frequency: int
    totals: dict[str, int]
    rows: list[Collocate]
    others: tuple[str, ...]


@dataclass(frozen=True)
class Contrast:
    """One partner on both sides. `lean` is log2 of the first side's rate over the second's, taking 0 as 0.5."""

    word: str
    first: int
    second: int
    first_rate: float
    second_rate: float
    lean: float


@dataclass(frozen=True)
class Comparison:
    """The partners in both sides' top lists, and in only one. Rates are per `unit`."""

    first: str
    second: str
    pos: Role
    unit: str
    shared: list[str]
    first_only: list[str]
    second_only: list[str]
    rows: list[Contrast]


def sketch(counts: Counts, match: Match, relation: str, ranking: Ranking, pronouns: bool) -> Sketch:
    """With all relations: object and subject, then the commonest of the others."""
    check_relation(relation)
    entry, core = match.entry, (OBJECT, SUBJECT)
    others = sorted(entry.keys() - core, key=lambda name: (-entry[name].total, name))[:OTHER_RELATIONS]
    rows = []
    for name in (*core, *others) if relation == ALL_RELATIONS else [relation]:
        for hit in partners(counts, match, name, ranking, pronouns):
            totals = counts.totals(other_role(match.role), name)[_partner(hit, match)], entry[name].total
            rate = 1e6 * hit.frequency / counts.words if counts.words else None
            dice = logdice(hit.frequency, *totals, counts.relations[name])
            rows.append(Collocate(hit.verb, name, hit.noun, hit.frequency, rate, dice, hit.score))
    shown = {row.relation: entry[row.relation].total for row in rows}
    return Sketch(match.lemma, match.role, size(entry), shown, rows, match.others)


def compare(sides: list[tuple[Counts, Match]], relation: str, ranking: Ranking, pronouns: bool) -> Comparison:
    """Two words in the same counts, or one word in two corpora."""
    if relation == ALL_RELATIONS:
        raise UsageError("A comparison is within one relation. Name it with --relation.")
    if sides[0][0] is sides[1][0]:
        names = [match.lemma for _, match in sides]
        unit, sizes = (
            "100 uses",
            [match.entry[relation].total / 100 if relation in match.entry else 1 for _, match in sides],
        )
    else:
        names = [", ".join(counts.names) for counts, _ in sides]
        unit, sizes = "million words", [counts.words / 1e6 for counts, _ in sides]
        if not all(sizes):
            unit, sizes = "million records", [counts.relations.total() / 1e6 or 1 for counts, _ in sides]
    first, second = (
        [_partner(hit, match) for hit in partners(counts, match, relation, ranking, pronouns)]
        for counts, match in sides
    )
    frequencies = [dict(match.entry[relation].pairs()) if relation in match.entry else {} for _, match in sides]
    rows = []
    for word in dict.fromkeys(first + second):
        a, b = (side.get(word, 0) for side in frequencies)
        lean = log2((a or 0.5) / sizes[0] / ((b or 0.5) / sizes[1]))
        rows.append(Contrast(word, a, b, a / sizes[0], b / sizes[1], lean))
    both = set(first) & set(second)
    lists = (
        [word for word in first if word in both],
        *([word for word in side if word not in both] for side in (first, second)),
    )
    rows.sort(key=lambda row: (-row.lean, row.word))
    return Comparison(names[0], names[1], sides[0][1].role, unit, lists[0], lists[1], lists[2], rows)


def _partner(hit: Hit, match: Match) -> str:
    return hit.verb if match.role == "noun" else hit.noun
