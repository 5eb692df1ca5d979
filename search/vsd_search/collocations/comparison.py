"""Two words' partners side by side, or one word's in two texts."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import count, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from vsd_indexer.records.record import (
    ADVERBIAL,
    ALL_RELATIONS,
    FRAME_PREFIXES,
    MODIFIER,
    OBJECT,
    PREPOSITIONAL,
    other_role,
)
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import HasRows, Table
from vsd_search.collocations.lookup import Match, WordClass, classes_in, entry_of, look_up, readings
from vsd_search.collocations.measures import Ranking, log_likelihood, log_ratio
from vsd_search.collocations.ranking import check_relation, partner_of, ranked
from vsd_search.corpora.counts import Counts

if TYPE_CHECKING:
    from vsd_search.corpora.spreads import Spread

PER_USE = "100 uses"


@dataclass(frozen=True)
class Contrast:
    """One partner on both sides. `lean` is log2 of the first side's rate over the second's, taking 0 as 0.5.

    `p` is that of a `Keyword`. It and the numbers of documents are None where there is no text.
    """

    word: str
    first: int
    second: int
    first_rate: float
    second_rate: float
    lean: float
    log_likelihood: float
    p: float | None = None
    documents: int | None = None
    against_documents: int | None = None


@dataclass(frozen=True)
class Comparison(HasRows):
    """The partners of two sides' top lists. Rates are per `unit`.

    `shared` are in both lists. Of the rest, `first_only` never occur on the second side, and `first_more` do, but at a
    lower rate; and the other way round. `words` has each side's lemma.
    """

    ROWS = "rows"

    first: str
    second: str
    pos: WordClass
    unit: str
    shared: list[str]
    first_only: list[str]
    second_only: list[str]
    first_more: list[str]
    second_more: list[str]
    rows: list[Contrast]
    words: tuple[str, str]

    def lists(self) -> dict[str, list[str]]:
        """The five lists under their names, such as "only dinner"."""
        return {
            "shared": self.shared,
            f"only {self.first}": self.first_only,
            f"more {self.first}": self.first_more,
            f"only {self.second}": self.second_only,
            f"more {self.second}": self.second_more,
        }

    def table(self) -> Table:
        """A row for each word, list by list."""
        rates = f"{self.first} per {self.unit}", f"{self.second} per {self.unit}"
        figures = {row.word: astuple(row) for row in self.rows}
        rows = [(*figures[it][:6], name, *figures[it][6:]) for name, words in self.lists().items() for it in words]
        evidence = "log_likelihood", "p", "documents", "against_documents"
        return Table(("word", self.first, self.second, *rates, "lean", "list", *evidence), rows)


class _Side(NamedTuple):
    """`size` is what its rates are divided by."""

    name: str
    counts: Counts
    match: Match
    size: float


class Asked(NamedTuple):
    """Which partners make a top list."""

    relation: str
    ranking: Ranking
    pronouns: bool


def comparable(counts: Counts, pos: WordClass | None, relation: str = OBJECT) -> Sequence[WordClass]:
    """The parts of speech to look a word up in."""
    return classes_in(counts, pos, None if relation == OBJECT else relation)


def compare_words(
    counts: Counts, words: tuple[str, str], pos: WordClass | None, exact: bool, asked: Asked
) -> Comparison:
    """With no `pos`, they are taken in the part of speech in which both are commonest."""
    among = comparable(counts, pos, asked.relation)
    if pos is None:
        first, second = ({it.pos: it for it in readings(counts, word, among, exact)} for word in words)
        shared = [each for each in first if each in second]
        if not shared:
            kinds = f"{words[0]!r} ({', '.join(first)}) and {words[1]!r} ({', '.join(second)})"
            raise NotFoundError(f"{kinds} share no part of speech in {counts.label}. Compare two that do.")
        if next(iter(first)) != next(iter(second)):
            pos = max(shared, key=lambda each: first[each].uses * second[each].uses)
            log.info("Comparing them as %ss. --pos chooses another part of speech.", pos)
    matches = [look_up(counts, word, pos, exact, among) for word in words]
    asked = _for(matches[0].pos, asked)
    sides = []
    for match in matches:
        uses = match.entry[asked.relation].total if asked.relation in match.entry else 100
        sides.append(_Side(match.lemma, counts, match, uses / 100))
    return _compare(sides[0], sides[1], PER_USE, asked)


def compare_texts(word: Match, first: Counts, second: Counts, asked: Asked) -> Comparison:
    """Rates are per word, or where a side's size in words is unknown, per record."""
    asked = _for(word.pos, asked)
    has_sizes = first.words and second.words
    sides = []
    for counts, name in zip((first, second), names_of(first, second), strict=True):
        size = counts.words if has_sizes else counts.relations.total()
        match = Match(word.lemma, word.pos, entry_of(counts, word.lemma, word.pos))
        sides.append(_Side(name, counts, match, size / 1e6 or 1))
    return _compare(sides[0], sides[1], "million words" if has_sizes else "million records", asked)


def names_of(first: Counts, second: Counts) -> tuple[str, str]:
    """What tells two texts apart: their filters alone, if they are parts of the same corpora."""
    if first.names == second.names:
        return first.where or first.label, second.where or second.label
    return first.label, second.label


def _for(pos: WordClass, asked: Asked) -> Asked:
    """An adjective has the nouns that it modifies in place of objects, and its frames for prepositions."""
    if asked.relation == ALL_RELATIONS:
        raise UsageError("A comparison is within one relation. Name it with --relation.")
    if pos == "adverb" and asked.relation not in (OBJECT, MODIFIER):
        raise UsageError("Adverbs are compared by the verbs that they modify. Leave out --relation.")
    if pos == "adverb":
        return asked._replace(relation=ADVERBIAL["verb"])
    if pos == "adjective" and asked.relation in (OBJECT, MODIFIER):
        return asked._replace(relation=MODIFIER)
    check_relation(asked.relation)
    if pos == "adjective":
        return asked._replace(relation=FRAME_PREFIXES[pos] + asked.relation.removeprefix(PREPOSITIONAL))
    return asked


def _compare(first: _Side, second: _Side, unit: str, asked: Asked) -> Comparison:
    tops = [_top_list(side, asked) for side in (first, second)]
    ours, theirs = (_frequencies(side, asked.relation) for side in (first, second))
    words = list(dict.fromkeys(tops[0] + tops[1]))
    spreads = [_spread(side, asked.relation, words, unit != PER_USE) for side in (first, second)]
    rows = []
    for word, evidence in zip(words, _evidence(spreads), strict=False):
        frequencies = ours.get(word, 0), theirs.get(word, 0)
        rates = frequencies[0] / first.size, frequencies[1] / second.size
        figures = *frequencies, first.size, second.size
        cells: Any = *frequencies, *rates, log_ratio(*figures), log_likelihood(*figures), *evidence
        rows.append(Contrast(word, *cells))
    in_both = set(tops[0]) & set(tops[1])
    others = sorted((row for row in rows if row.word not in in_both), key=lambda row: row.p or 0)
    return Comparison(
        first.name,
        second.name,
        first.match.pos,
        unit,
        shared=[word for word in tops[0] if word in in_both],
        first_only=[row.word for row in others if not row.second],
        second_only=[row.word for row in others if not row.first],
        first_more=[row.word for row in others if row.first and row.second and row.lean >= 0],
        second_more=[row.word for row in others if row.first and row.second and row.lean < 0],
        rows=sorted(rows, key=_place),
        words=(first.match.lemma, second.match.lemma),
    )


def _place(row: Contrast) -> tuple[Any, ...]:
    """From what is most surely the first side's to what is most surely the second's."""
    return row.lean < 0, (row.p or 0) * (-1 if row.lean < 0 else 1), -row.lean, row.word


def _top_list(side: _Side, asked: Asked) -> list[str]:
    counts = side.counts.grammar if side.match.kind == "grammar" else side.counts
    hits = ranked(counts, side.match, [asked.relation], asked.ranking, asked.pronouns)
    return [partner_of(hit, side.match) for hit in hits]


def _frequencies(side: _Side, relation: str) -> dict[str, int]:
    return dict(side.match.entry[relation].pairs()) if relation in side.match.entry else {}


def _spread(side: _Side, relation: str, partners: list[str], is_per_word: bool) -> "Spread | None":
    """A document's size is its words, or else its uses of the side's word."""
    if not side.counts.has_text:
        return None
    import numpy as np

    from vsd_indexer.store.counts.occurrences import Occurrences
    from vsd_search.corpora.spreads import Spread, by_document, whole_of

    numbering = dict(zip(partners, count()))
    role = side.match.role
    spreads = []
    for selection in side.counts.selections:
        found = Occurrences.of(selection.excerpts(), side.match.kind, (role, side.match.lemma))
        places = found.having(relation)
        column = getattr(found, other_role(role))[places]
        items = np.array([numbering.get(word, len(partners)) for word in column.values], int)[column.numbers]
        documents = selection.text.documents(found.paragraphs[places])
        sizes = selection.document_words if is_per_word else np.bincount(documents)
        items, documents, counts = by_document(items, documents)
        spreads.append(Spread.of(items, counts, sizes[documents], len(partners) + 1, whole_of(sizes)))
    return Spread(np.sum([it.sums for it in spreads], 0), np.sum([it.whole for it in spreads], 0))


def _evidence(sides: list["Spread | None"]) -> Iterator[tuple[float | None, int | None, int | None]]:
    """For each partner, its `p` and its documents on each side."""
    first, second = sides
    p = None
    if first and second:
        from vsd_search.corpora.spreads import TOO_FEW, p_values

        if (p := p_values(first, second)) is None:
            log.info("There is no p. %s on each side.", TOO_FEW)
    elif first or second:
        log.info("There is no p, since one side has only counts, and no documents.")
    documents: Any = (side.documents if side else repeat(None) for side in sides)
    return zip(repeat(None) if p is None else p.tolist(), *documents, strict=False)
