"""The stored text that a question is about: the chosen documents of each corpus, and their counts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from vsd_indexer.records.record import Role, is_word
from vsd_indexer.store.catalog import Content
from vsd_indexer.store.counts.entries import Entry
from vsd_indexer.store.counts.tables import Occurrences, RecordTable
from vsd_indexer.store.disk.columns import Coded, bounds_of, ranges
from vsd_indexer.store.manifest import Kind
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.support.errors import NotFoundError
from vsd_indexer.support.reporting import counted
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.documents import Documents, Fields, first_places

FILES_NAMED = 5


class Selection:
    """`chosen` are some of the corpus's `documents`, in order. None takes all that have stored text."""

    def __init__(self, corpus: StoredCorpus, text: CorpusText, chosen: np.ndarray | None = None) -> None:
        self.corpus = corpus
        self.text = text
        self._chosen = chosen

    @cached_property
    def documents(self) -> Documents:
        return Documents(self.corpus, self.text)

    @property
    def chosen(self) -> np.ndarray:
        return np.arange(len(self.documents)) if self._chosen is None else self._chosen

    @cached_property
    def paragraphs(self) -> np.ndarray:
        """In reading order, copies too. Files with the same content give theirs once."""
        if self._chosen is None:
            return self.text.searchable
        stored = self.documents.stored[self._chosen]
        return self.documents.paragraphs(stored[first_places(stored)])[0]

    def files(self, stored: np.ndarray) -> list[str]:
        """The file of each of some stored documents: of those with its content, the first that is chosen."""
        if self._chosen is None:
            return self.text.files[self.text.file_of(stored)].tolist()
        return self.documents.files[self._first_chosen[stored]].tolist()

    @cached_property
    def _first_chosen(self) -> np.ndarray:
        """For each stored document."""
        firsts = np.full(len(self.text.document_bounds) - 1, len(self.documents))
        np.minimum.at(firsts, self.documents.stored[self.chosen], self.chosen)
        return firsts

    @cached_property
    def counted(self) -> np.ndarray:
        """Without copies."""
        return self.text.counted(self.paragraphs)

    @cached_property
    def words(self) -> int:
        return int(self.text.words[self.counted].sum())

    def nouns(self) -> Counter[str]:
        """Every noun and name by its lemma, whether or not it is a verb's argument."""
        from vsd_indexer.languages.lemmas import singular_name
        from vsd_indexer.languages.table import ENGLISH

        nouns = Counter[str]()
        for volume, _, paragraphs in self.text.by_volume(self.counted):
            bounds = volume.paragraph_tokens()
            tokens = ranges(bounds[paragraphs], bounds[paragraphs + 1] - bounds[paragraphs])
            frequencies = np.bincount(volume.numbers("token.type")[tokens], minlength=volume.rows("type.pos"))
            for pos in ("NOUN", "PROPN"):
                types = volume.strings("type.pos").rows_of(pos)
                types = types[frequencies[types] > 0]
                lemmas, tags = (volume.strings(f"type.{name}")[types].tolist() for name in ("lemma", "tag"))
                for lemma, tag, frequency in zip(lemmas, tags, frequencies[types].tolist(), strict=True):
                    if is_word(lemma):
                        name = singular_name(lemma) if tag in ENGLISH.plural_tags else lemma
                        nouns[name if pos == "PROPN" else lemma.lower()] += frequency
        return nouns

    def counts(self, kind: Kind) -> "SelectedCounts":
        return SelectedCounts(self.text, self.counted, kind)


@dataclass(frozen=True)
class Scope:
    """`unsearched` are the files whose text is not stored, and `gaps` says why, and what to do."""

    selections: list[Selection]
    unsearched: list[str]
    gaps: str

    @classmethod
    def of(cls, corpora: Sequence[StoredCorpus], where: str | None) -> "Scope":
        lacking: dict[str, list[str]] = {}
        for corpus in (corpus for corpus in corpora if not corpus.state.has_text):
            catalog = corpus.snapshot.catalog.corpora[corpus.name]
            for name, version in catalog.versions():
                if reason := _why_no_text(corpus, catalog.contents[version.content]):
                    lacking.setdefault(reason, []).append(name)
        gaps = " ".join(f"{_named(files)}: {reason}." for reason, files in lacking.items())
        texts = [(corpus, corpus.text) for corpus in corpora]
        selections = [Selection(corpus, text) for corpus, text in texts if text and len(text.searchable)]
        if not selections:
            raise NotFoundError(f"There is no stored text to search. {gaps}")
        unsearched = [name for files in lacking.values() for name in files]
        whole = cls(selections, unsearched, gaps)
        return whole if where is None else whole._filtered(where)

    @cached_property
    def fields(self) -> Fields:
        return Fields([selection.documents for selection in self.selections])

    def sources(self, corpus: int, stored: np.ndarray) -> dict[int, tuple[str, str, dict[str, Any]]]:
        """The file, id and metadata of each of some documents of one of the selections."""
        selection = self.selections[corpus]
        metadata = (
            {name: self.fields.shown(name, typed) for name, typed in own.items()}
            for own in selection.documents.metadata(stored)
        )
        sources = zip(selection.files(stored), selection.text.ids(stored), metadata, strict=True)
        return dict(zip(stored.tolist(), sources, strict=True))

    def _filtered(self, where: str) -> "Scope":
        from vsd_search.corpora.filters import Filter

        wanted = Filter(where, self.fields)
        pairs = zip(self.selections, wanted.documents(), strict=True)
        chosen = [Selection(whole.corpus, whole.text, documents) for whole, documents in pairs]
        if not any(len(selection.paragraphs) for selection in chosen):
            advice = " ".join(wanted.hints()) or "`vsd index list --fields` shows each field's values."
            raise NotFoundError(f"No document matches {where}. {advice}")
        return replace(self, selections=chosen)


class SelectedCounts:
    """One kind of counts of some paragraphs. It has the methods of `StoredCounts`, and counts when it is asked."""

    def __init__(self, text: CorpusText, paragraphs: np.ndarray, kind: Kind) -> None:
        self._text = text
        occurrences = Occurrences.of(text, kind, paragraphs)
        relations = occurrences.relation
        self._all = occurrences[relations.numbers.astype(np.uint16).argsort(kind="stable")]
        bounds = bounds_of(np.bincount(relations.numbers)).tolist()
        self._rows = dict(zip(relations.values, starmap(slice, pairwise(bounds)), strict=True))
        self.relations = {name: rows.stop - rows.start for name, rows in self._rows.items()}

    def entry(self, role: Role, word: str) -> Entry:
        rows = self._words(role).rows_of(word)
        return dict(self._all[rows].table(self._text).entries(role))[word] if len(rows) else {}

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        return self._table.entries(role)

    def totals(self, role: Role, relation: str) -> Mapping[str, int]:
        rows = self._rows.get(relation, slice(0))
        words = self._words(role)
        return _Totals(words, np.bincount(words.numbers[rows], minlength=len(words.values)))

    def words(self, role: Role, prefix: str = "") -> set[str]:
        words = self._words(role)
        return {word for number in words.starting_with(prefix) if (word := words.values[number]).startswith(prefix)}

    @cached_property
    def _table(self) -> RecordTable:
        return self._all.table(self._text)

    def _words(self, role: Role) -> Coded:
        return self._all.verb if role == "verb" else self._all.noun


class _Totals(Mapping[str, int]):
    """A sketch wants the totals of only a few words, so no dict is made of them all."""

    def __init__(self, words: Coded, totals: np.ndarray) -> None:
        self._words = words
        self._totals = totals

    def __getitem__(self, word: str) -> int:
        if total := self._totals.item(self._words.numbering[word]):
            return total
        raise KeyError(word)

    def __iter__(self) -> Iterator[str]:
        return iter(self._words.values_at(np.flatnonzero(self._totals)))

    def __len__(self) -> int:
        return int(np.count_nonzero(self._totals))


def _why_no_text(corpus: StoredCorpus, content: Content) -> str | None:
    if corpus.name == BUILTIN:
        return "it is only counts; add text of your own with `vsd index add`"
    if content.is_sampled:
        return "indexed by vsd 1, with no full text; run `vsd index upgrade`, and remove or add again what it skips"
    if content.is_import:
        return "imported counts have no text; choose other corpora with --corpus"
    if content.stored == "records":
        return (
            "indexed with the setting `examples: 0`, which keeps no text or metadata; remove and add again without it"
        )
    return None


def _named(files: list[str]) -> str:
    others = f" and {counted(len(files) - FILES_NAMED, 'other')}" if files[FILES_NAMED:] else ""
    return ", ".join(files[:FILES_NAMED]) + others
