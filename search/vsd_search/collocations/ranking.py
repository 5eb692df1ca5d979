"""Ranked records: a word's partners, or those that match a query."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from vsd_indexer.records.record import PRONOUNS, Record, Role, is_relation, other_role
from vsd_indexer.store.lists import Entry
from vsd_indexer.support.errors import UsageError
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.measures import Ranking, measure
from vsd_search.corpora.counts import Counts

ALL_RELATIONS = "all"


@dataclass(frozen=True, slots=True)
class Hit:
    verb: str
    relation: str
    noun: str
    frequency: int
    score: float


def partners(counts: Counts, match: Match, relation: str, ranking: Ranking, pronouns: bool = False) -> list[Hit]:
    """Best first, ties in alphabetical order."""
    check_relation(relation)
    hidden = PRONOUNS if match.role == "verb" and not pronouns else ()
    least = ranking.least
    scored: list[tuple[float, str, str, int]] = []
    for name in match.entry if relation == ALL_RELATIONS else match.entry.keys() & {relation}:
        listed = match.entry[name]
        if ranking.rank == "frequency":  # The stored order, so only the head of the list is read.
            pairs = listed.pairs(ranking.top + len(hidden) if ranking.top else None)
            totals = {}
        else:
            pairs = takewhile(lambda pair: pair[1] >= least, listed.pairs()) if least > 1 else listed.pairs()
            totals = counts.totals(other_role(match.role), name)
        shown = (pair for pair in pairs if pair[0] not in hidden) if hidden else pairs
        ranked = ranking.best(shown, listed.total, totals, counts.relations[name])
        scored += [(-score, word, name, count) for word, count, score in ranked]
    best = sorted(scored)[: ranking.top or None]
    if match.role == "noun":
        return [Hit(word, name, match.lemma, count, -negated) for negated, word, name, count in best]
    return [Hit(match.lemma, name, word, count, -negated) for negated, word, name, count in best]


def matching(counts: Counts, text: str, ranking: Ranking) -> list[Hit]:
    from vsd_indexer.store.query import parse_query

    query, score, least = parse_query(text, counts.lexicon), measure(ranking.rank), ranking.least
    if query.words is None:
        candidates: Iterable[Record] = all_records(counts)
    else:  # A record that is under both its verb and its noun is taken from its verb.
        candidates = (
            record
            for role, word in query.words
            for record in records_of(role, word, counts.entry(role, word))
            if role == "verb" or ("verb", record.verb) not in query.words
        )

    def scored(record: Record) -> tuple[float, str, str, str, int]:
        frequency, verb, relation, noun = record
        if ranking.rank == "frequency":
            return -frequency, verb, relation, noun, frequency
        totals = counts.totals("verb", relation)[verb], counts.totals("noun", relation)[noun]
        return -score(frequency, *totals, counts.relations[relation]), verb, relation, noun, frequency

    rows = (scored(record) for record in candidates if record.frequency >= least and query.matches(record))
    best = heapq.nsmallest(ranking.top, rows) if ranking.top else sorted(rows)
    return [Hit(verb, relation, noun, frequency, -negated) for negated, verb, relation, noun, frequency in best]


def all_records(counts: Counts) -> Iterator[Record]:
    """Sorted by verb, relation and noun."""
    for verb, entry in counts.entries("verb"):
        yield from sorted(records_of("verb", verb, entry), key=lambda record: record[2:])


def records_of(role: Role, word: str, entry: Entry) -> Iterator[Record]:
    for relation, listed in entry.items():
        for partner, frequency in listed.pairs():
            yield (
                Record(frequency, word, relation, partner)
                if role == "verb"
                else Record(frequency, partner, relation, word)
            )


def check_relation(relation: str) -> None:
    if relation != ALL_RELATIONS and not is_relation(relation):
        raise UsageError(
            f"There is no relation {relation!r}. Use object, subject, indirect_object, prep_<word> or all."
        )
