"""The stored text that a question is about: the chosen documents of each corpus, and their counts."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from vsd_indexer.store.catalog import Content
from vsd_indexer.store.disk.files import Memo
from vsd_indexer.store.manifest import Kind
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.store.texts.excerpts import Excerpt
from vsd_indexer.support.errors import NotFoundError, VsdError
from vsd_indexer.support.reporting import counted
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.documents import Documents, Fields, first_places
from vsd_search.corpora.selected import SelectedCounts

FILES_NAMED = 5


class Selection:
    """`chosen` are some of the corpus's `documents`, in order. None takes all that have stored text."""

    def __init__(self, corpus: StoredCorpus, text: CorpusText, chosen: np.ndarray | None = None) -> None:
        self.corpus = corpus
        self.text = text
        self.documents = Documents(corpus, text)
        self._chosen = chosen
        # Then the index knows which paragraphs are copies, and none need be listed.
        self._is_whole = chosen is None and bool(text.has_text.all())
        self._memo = Memo()

    @property
    def chosen(self) -> np.ndarray:
        return np.arange(len(self.documents)) if self._chosen is None else self._chosen

    @cached_property
    def stored(self) -> np.ndarray:
        """Its documents that have text, as the text numbers them, in order. A file's copies give theirs once."""
        stored = self.documents.stored[self.chosen]
        stored = stored[first_places(stored)]
        return stored[self.documents.have_text(stored)]

    def excerpts(self, with_copies: bool = False, volumes: Collection[str] | None = None) -> list[Excerpt]:
        """Its paragraphs in each volume, or in each of some."""
        if self._is_whole:
            names = self.text.volume_names if volumes is None else volumes
            return [self.text.excerpt(name, with_copies) for name in names]
        excerpts = self._memo.get(with_copies, lambda: self._listed(with_copies))
        return [excerpt for excerpt in excerpts if volumes is None or excerpt.volume.path.name in volumes]

    def _listed(self, with_copies: bool) -> list[Excerpt]:
        """Of some copies, the one in the first of the chosen files counts."""
        paragraphs, _ = self.text.of_documents(self.stored)
        return self.text.excerpts(paragraphs if with_copies else paragraphs[self.text.is_counted(paragraphs)])

    def files(self, stored: np.ndarray) -> list[str]:
        """The file of each of some stored documents: of those with its content, the first that is chosen."""
        if self._chosen is None:
            return self.text.files[self.text.file_of(stored)].tolist()
        chosen, firsts = self._first_chosen
        return self.documents.files[self._chosen[firsts[chosen.searchsorted(stored)]]].tolist()

    @cached_property
    def _first_chosen(self) -> tuple[np.ndarray, np.ndarray]:
        return np.unique(self.documents.stored[self.chosen], return_index=True)

    @cached_property
    def words(self) -> int:
        if self._is_whole and self.corpus.state.has_text:
            return self.corpus.state.words
        return sum(int(it.numbers_of("paragraph.words").sum()) for it in self.excerpts())

    @cached_property
    def paragraph_documents(self) -> list[np.ndarray]:
        """For each of its excerpts, the document of each paragraph."""
        return [self.text.documents(it.find("paragraph").paragraphs).astype(np.int32) for it in self.excerpts()]

    @cached_property
    def document_words(self) -> np.ndarray:
        """The words that count of each stored document, which are none if it is not chosen."""
        words = np.zeros(self.text.size("document"), int)
        for excerpt, documents in zip(self.excerpts(), self.paragraph_documents, strict=True):
            np.add.at(words, documents, excerpt.numbers_of("paragraph.words").astype(int))
        return words

    def counts(self, kind: Kind) -> SelectedCounts:
        return self._memo.get(kind, lambda: SelectedCounts(self.text, kind, self.excerpts()))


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
        selections = [Selection(corpus, text) for corpus, text in texts if text and text.has_text.any()]
        if not selections:
            raise NotFoundError(f"There is no stored text to search. {gaps}")
        unsearched = [name for files in lacking.values() for name in files]
        whole = cls(selections, unsearched, gaps)
        return whole if where is None else whole._filtered(where)

    @cached_property
    def fields(self) -> Fields:
        return Fields([selection.documents for selection in self.selections])

    @cached_property
    def has_flags(self) -> bool:
        return all(selection.corpus.has_flags for selection in self.selections)

    def require_flags(self) -> None:
        if not self.has_flags:
            raise VsdError(
                "Negation, modality and voice are not in this index yet. "
                "Ask again when it can be written to, and nothing else is writing to it."
            )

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
        if not any(len(selection.stored) for selection in chosen):
            advice = " ".join(wanted.hints()) or "`vsd index list --fields` shows each field's values."
            raise NotFoundError(f"No document matches {where}. {advice}")
        return replace(self, selections=chosen)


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
