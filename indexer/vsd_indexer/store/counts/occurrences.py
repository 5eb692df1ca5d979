"""The occurrences of records in stored text, and their counts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from vsd_indexer.records.record import Role, members
from vsd_indexer.store.counts.tables import RecordTable, keyed, summed
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.manifest import Kind
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.store.texts.excerpts import Excerpt
from vsd_indexer.support.arrays import grouped, run_starts
from vsd_indexer.support.reporting import tracked

_FIELDS = ("verb", "relation", "noun")


@dataclass(frozen=True)
class Occurrences:
    """A row for each occurrence of a record, in reading order, with its paragraph's number and its volume's row."""

    verb: Coded
    relation: Coded
    noun: Coded
    paragraphs: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, excerpts: Iterable[Excerpt], kind: Kind, word: tuple[Role, str] | None = None) -> "Occurrences":
        """All in some excerpts, or those of one word."""
        columns: dict[str, list[Coded]] = {name: [] for name in _FIELDS}
        places = [np.empty((3, 0), int)]
        for excerpt in excerpts:
            wanted = word and excerpt.rows_of(f"{kind}.{word[0]}", members(word[1]))
            if wanted is None or len(wanted):
                found = excerpt.find(kind, wanted)
                places.append(np.array(found))
                for name, parts in columns.items():
                    parts.append(excerpt.volume.strings(f"{kind}.{name}", found.rows))
        rows, paragraphs, ranks = np.concatenate(places, axis=1)
        order = ranks.argsort(kind="stable")
        verb, relation, noun = (Coded.joined(parts)[order] for parts in columns.values())
        return cls(verb, relation, noun, paragraphs[order], rows[order])

    def having(self, relation: str | None = None, verb: str | None = None, noun: str | None = None) -> np.ndarray:
        """The places of the occurrences that have all these."""
        places = np.arange(len(self.rows))
        for column, value in ((self.relation, relation), (self.verb, verb), (self.noun, noun)):
            if value is not None:
                places = places[np.sort(np.concatenate(list(map(column[places].rows_of, members(value)))))]
        return places

    def table(self, text: CorpusText) -> RecordTable:
        words, relations, keys = keyed(self.verb, self.relation, self.noun)
        order = keys.argsort(kind="stable")
        keys = keys[order]
        documents = text.documents(self.paragraphs)[order]
        is_recurrence = np.zeros(len(keys), np.int32)
        is_recurrence[1:] = (keys[1:] == keys[:-1]) & (documents[1:] == documents[:-1])
        starts = run_starts(keys)
        frequencies = np.diff(starts, append=len(keys))
        recurrences = np.add.reduceat(is_recurrence, starts, dtype=np.int32)
        return RecordTable(words, relations, keys[starts], frequencies, recurrences)


def tables_of(text: CorpusText, kind: Kind, paragraphs: np.ndarray) -> Iterator[RecordTable]:
    """The counts of some paragraphs, a volume at a time, with no document in two tables."""
    documents = text.documents(paragraphs)
    volumes = np.empty(len(paragraphs), np.int32)
    for number, (_, among, _) in enumerate(text.by_volume(paragraphs)):
        volumes[among] = number
    is_split = np.isin(documents, documents[1:][(np.diff(documents) == 0) & (np.diff(volumes) != 0)])
    for excerpt in tracked(text.excerpts(paragraphs[~is_split]), "Counting"):
        yield Occurrences.of([excerpt], kind).table(text)
    split = paragraphs[is_split]
    for _, own in grouped(documents[is_split]):
        table = summed((Occurrences.of([excerpt], kind).table(text), 1) for excerpt in text.excerpts(split[own]))
        yield replace(table, recurrences=(table.frequencies - 1).astype(np.int32))
