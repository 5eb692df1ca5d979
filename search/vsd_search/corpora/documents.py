"""The documents that are searched, with their files, ids and metadata."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from vsd_indexer.records.record import respelt
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.support.arrays import bounds_of, ranges
from vsd_search.corpora.fields import Field, as_ids, with_kind, with_years_of
from vsd_search.corpora.values import Value, plain_value

# What every document has. A field of the user's with one of these names, or one that `--by` takes, gets a prefix.
OWN_FIELDS = ("corpus", "file", "document")
_RESERVED = frozenset({*OWN_FIELDS, "text", "word", "lemma"})
_DATE_ORDERS = {"day-first": 0, "month-first": 1}


class Documents:
    """The documents of every file of one corpus, in the order of the files' names.

    Files with the same content are stored once, but a filter can choose any of them. So each has documents of its own
    here, and `stored` gives each one's number in the text.
    """

    def __init__(self, corpus: StoredCorpus, text: CorpusText) -> None:
        self.corpus = corpus
        self.text = text

    def __len__(self) -> int:
        return len(self.stored)

    @property
    def stored(self) -> np.ndarray:
        return self.text.memo.get("documents", self._listed)[0]

    @property
    def files(self) -> Coded:
        return self.text.memo.get("documents", self._listed)[1]

    def column(self, name: str) -> tuple[np.ndarray, Coded]:
        """A row for each value that a document has in a field: the document, and the value as typed."""
        everyone = np.arange(len(self))
        if name == "corpus":
            return everyone, Coded([self.corpus.name], np.zeros_like(everyone))
        if name in OWN_FIELDS:
            return everyone, self.files if name == "file" else Coded.of(self.text.ids(self.stored))
        documents = [np.empty(0, int)]
        found = []
        for owners, names, values in self._metadata(self.stored):
            is_wanted = np.array([public_name(stored) == name for stored in names.values], bool)
            rows = np.flatnonzero(is_wanted[names.numbers])
            documents.append(owners[rows])
            found.append(values[rows])
        return np.concatenate(documents), Coded.joined(found)

    def metadata(self, stored: np.ndarray) -> list[dict[str, list[str]]]:
        """All the values of some stored documents, by field."""
        fields: list[dict[str, list[str]]] = [{} for _ in stored]
        for owners, names, values in self._metadata(stored):
            for owner, name, value in zip(owners.tolist(), names.tolist(), values.tolist(), strict=True):
                fields[owner].setdefault(public_name(name), []).append(value)
        return fields

    def spelt(self, name: str, value: str) -> np.ndarray:
        """The stored documents whose id or field is some text. Only the volumes that have that text are read."""
        found = [np.empty(0, int)]
        column = "document.id" if name == "document" else "metadata.value"
        for volume in self.text.volumes:
            values = volume.lexicon(column)
            numbers = [it for it in values.spelt(value) if name != "document" or values.values[it] == value]
            rows = volume.rows_with(column, numbers) if numbers else found[0]
            if len(rows) and name != "document":
                names = volume.strings("metadata.name", rows)
                is_wanted = np.array([public_name(stored) == name for stored in names.values])
                rows = volume.owners("metadata", rows[is_wanted[names.numbers]])
            if len(rows):
                paragraphs = self.text.excerpt(volume.path.name, with_copies=True).find("document", rows).paragraphs
                found.append(self.text.documents(paragraphs))
        return np.concatenate(found)

    def have_text(self, stored: np.ndarray) -> np.ndarray:
        """Whether each of some stored documents has its text stored."""
        return self.text.has_text[self.text.file_of(stored)]

    def _metadata(self, stored: np.ndarray) -> Iterator[tuple[np.ndarray, Coded, Coded]]:
        """Three columns for each volume: a place in `stored`, a field's name, and its value."""
        for volume, among, documents in self.text.by_volume(stored, "document"):
            rows, sizes = volume.owned("metadata", documents)
            yield among.repeat(sizes), volume.strings("metadata.name", rows), volume.strings("metadata.value", rows)

    def _listed(self) -> tuple[np.ndarray, Coded]:
        text = self.text
        names = text.files
        contents = np.arange(len(names))
        if self.corpus.state.files > len(names):  # Else no file is a copy, and the catalog need not be read.
            catalog = self.corpus.snapshot.catalog.corpora[self.corpus.name]
            numbering = {key: number for number, key in enumerate(text.file_keys)}
            files = [(name, numbering[it.content]) for name, it in catalog.versions() if it.content in numbering]
            names = Coded.of([name for name, _ in files])
            contents = np.array([content for _, content in files])
        bounds = text.file_bounds("document")
        sizes = np.diff(bounds)[contents]
        return ranges(bounds[contents], sizes), names[np.arange(len(contents)).repeat(sizes)]


class Fields:
    """The fields of some corpora together, whose documents are numbered one corpus after another from `bounds`."""

    def __init__(self, corpora: Sequence[Documents]) -> None:
        self.corpora = corpora

    @cached_property
    def bounds(self) -> np.ndarray:
        return bounds_of(list(map(len, self.corpora)))

    @cached_property
    def metadata_names(self) -> list[str]:
        lexicons = (documents.text.order.lexicon("field.name") for documents in self.corpora)
        return sorted({public_name(stored) for lexicon in lexicons for stored in lexicon.values})

    @property
    def names(self) -> list[str]:
        """With those that every document has, and `year` where there is a `date`."""
        names = self.metadata_names
        return sorted({*names, *OWN_FIELDS, *(["year"] if "date" in names else [])})

    def name_of(self, typed: str) -> str:
        """A field may also be called as its column was, so "Due Year" gives `due_year`."""
        if (name := respelt(typed).lower()) in (*self.names, *_RESERVED):
            return name

        from vsd_indexer.readers.document import field_name

        return field_name(name)

    def get(self, name: str) -> Field:
        key = ("field", name, *(documents.corpus.name for documents in self.corpora))
        return self.corpora[0].text.memo.get(key, lambda: self._field(name))

    def shown(self, name: str, typed: list[str]) -> Value | list[Value]:
        """A document's values in a field, as its lines have them: a list if there are several."""
        values = list(map(plain_value, typed))
        # 1.1 may be a section beside 1.10. Only such a value is worth reading the whole field for.
        if float in map(type, values) and self.get(name).shows_text:
            values = list(typed)
        return values if values[1:] else values[0]

    def _field(self, name: str) -> Field:
        field = self._as_text(name)
        if name in OWN_FIELDS:
            return as_ids(field, self._files) if name == "document" else field
        if name == "year" and "date" in self.metadata_names:
            field = with_years_of(self._as_text("date"), field)
        told = [_DATE_ORDERS.get(documents.corpus.state.dates or "", -1) for documents in self.corpora]
        return with_kind(field, self._files, np.repeat(told, np.diff(self.bounds)))

    @cached_property
    def _files(self) -> Coded:
        """Each document's file. A name that is in two corpora has two numbers."""
        columns = [documents.files for documents in self.corpora]
        firsts = bounds_of([len(column.values) for column in columns])
        numbers = [column.numbers + first for column, first in zip(columns, firsts, strict=False)]
        return Coded([name for column in columns for name in column.values], np.concatenate(numbers))

    def _as_text(self, name: str) -> Field:
        owners, columns = zip(*(documents.column(name) for documents in self.corpora), strict=True)
        documents = np.concatenate([own + first for own, first in zip(owners, self.bounds, strict=False)])
        return Field.of_text(name, documents, Coded.joined(columns) if columns[1:] else columns[0])


def first_places(numbers: np.ndarray) -> np.ndarray:
    """Where each distinct number first stands: 7, 4, 7, 5 gives 0, 1, 3."""
    return np.sort(np.unique(numbers, return_index=True)[1])


def public_name(stored: str) -> str:
    return f"meta.{stored}" if stored in _RESERVED else stored
