"""`Index`: building an index and looking after it, from Python. Each method is one command."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from vsd.api.finding import on_one_commit
from vsd.api.sketching import Sketching
from vsd_indexer.records.record import Record
from vsd_indexer.store.snapshot import Snapshot, StoredCorpus
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.notebooks import Rows
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.ranking import all_records
from vsd_search.corpora import overview
from vsd_search.corpora.overview import CorpusInfo, FieldInfo, FileInfo
from vsd_search.corpora.reader import Corpora, IndexReader

if TYPE_CHECKING:
    from vsd_indexer.jobs.checking import Damage
    from vsd_indexer.jobs.summary import Summary

DEFAULT_CORPUS = "default"

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
Fields = str | Iterable[str] | None
Dates = Literal["day-first", "month-first"] | None


class Index(Sketching):
    """An index folder. With no path it is ./index_store, and `builtin:news` answers until that exists.

    Look-ups always see the latest commit, and may come from any thread. An option left as None comes from `settings`.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, settings: Settings | None = None) -> None:
        self.settings = (settings or Settings()).updated(index=path)
        self.path = Path(self.settings.indexer.index).expanduser().absolute()
        self.reader = IndexReader(self.path, "index" in self.settings.given)

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r})"

    def add(
        self,
        paths: Paths,
        corpus: str | None = None,
        *,
        changed: Literal["stop", "replace", "keep-both", "sync"] = "stop",
        workers: int | None = None,
        parser: str | None = None,
        language: str | None = None,
        format: str | None = None,
        text_field: str | None = None,
        encoding: str | None = None,
        fields: Fields = None,
        dates: Dates = None,
        keep_repeats: bool | None = None,
        cluster: str | None = None,
    ) -> "Summary":
        """Index files and folders. `changed` says what to do when a known path has new content."""
        from vsd_indexer.jobs.adding import add
        from vsd_indexer.jobs.request import Request, options_of

        request = Request(
            DEFAULT_CORPUS if corpus is None else corpus,
            options_of(format, text_field, encoding, fields),
            changed,
            parser,
            language,
            cluster,
            keep_repeats,
            dates,
            is_corpus_named=corpus is not None,
        )
        return self._checking_dates(add(self.path, _listed(paths), request, self._indexing(workers)), request.corpus)

    def add_texts(
        self,
        texts: Any,
        corpus: str = DEFAULT_CORPUS,
        *,
        workers: int | None = None,
        parser: str | None = None,
        language: str | None = None,
        text_field: str | None = None,
        fields: Fields = None,
        dates: Dates = None,
        keep_repeats: bool | None = None,
    ) -> "Summary":
        """Index strings, dicts, a data frame's rows or spaCy's `Doc`s, each a document, as one nameless file."""
        from vsd_indexer.jobs.adding import add_texts
        from vsd_indexer.jobs.request import Request, options_of

        if isinstance(texts, Mapping):
            raise TypeError("add_texts() takes several texts. Give a dict's values(), or a list of dicts.")
        options = options_of(None, text_field, None, fields)
        request = Request(corpus, options, parser=parser, language=language, keep_repeats=keep_repeats, dates=dates)
        return self._checking_dates(add_texts(self.path, texts, request, self._indexing(workers)), corpus)

    def import_records(
        self,
        paths: Paths,
        corpus: str = DEFAULT_CORPUS,
        *,
        changed: Literal["stop", "replace", "keep-both"] = "stop",
        language: str | None = None,
        encoding: str | None = None,
    ) -> "Summary":
        """Add tables with the columns `frequency verb relation noun`."""
        from vsd_indexer.jobs.adding import add
        from vsd_indexer.jobs.request import Request, options_of

        request = Request(corpus, options_of(None, None, encoding, None), changed, language=language, as_records=True)
        return add(self.path, _listed(paths), request, self._indexing(1))

    def upgrade(
        self,
        corpus: Corpora = None,
        *,
        workers: int | None = None,
        parser: str | None = None,
        format: str | None = None,
        text_field: str | None = None,
        encoding: str | None = None,
        fields: Fields = None,
        dates: Dates = None,
        keep_repeats: bool | None = None,
    ) -> "Summary":
        """Store the full text of the files that vsd 1 indexed, if their sources still exist."""
        from vsd_indexer.jobs.request import Request, options_of
        from vsd_indexer.jobs.upgrading import upgrade

        options = options_of(format, text_field, encoding, fields)
        request = Request(DEFAULT_CORPUS, options, parser=parser, keep_repeats=keep_repeats, dates=dates)
        names = [corpus] if isinstance(corpus, str) else list(corpus or ())
        return self._checking_dates(upgrade(self.path, names, request, self._indexing(workers)), names)

    def remove(
        self,
        corpus: str | None = None,
        *,
        file: str | os.PathLike[str] | None = None,
        all_corpora: bool = False,
        confirm: Callable[[dict[str, list[str]]], None] = lambda files: None,
    ) -> int:
        """Remove a corpus, or only one file, archive or folder. Returns the number of files removed.

        A file that is in several corpora needs `corpus` or `all_corpora`. `confirm` is first called with each corpus's
        files that would go, and stops that by raising an error.
        """
        from vsd_indexer.jobs.removing import remove

        if corpus is None and file is None:
            raise UsageError("Name the corpus to remove, or one file with --file.")
        if all_corpora and corpus is not None:
            raise UsageError("Name one corpus or give --all-corpora, but not both.")
        removed = remove(self.path, corpus, None if file is None else os.fspath(file), all_corpora, confirm)
        return sum(map(len, removed.values()))

    def check(self) -> list["Damage"]:
        """Verify every file of the index. Returns those that are damaged."""
        from vsd_indexer.jobs.checking import check

        return check(self.path)

    def repair(self) -> list[str]:
        """Rebuild what needs no parsing. Returns the files that must be added again."""
        from vsd_indexer.jobs.checking import repair

        return repair(self.path)

    def corpora(self) -> list[CorpusInfo]:
        """The user's own corpora: none if there is no index yet."""
        return Rows(map(overview.corpus_info, self._stored()))

    @on_one_commit
    def files(self) -> list[FileInfo]:
        """Every file of every corpus."""
        return [info for corpus in self._stored() for info in overview.file_infos(corpus)]

    @on_one_commit
    def fields(self) -> list[FieldInfo]:
        """Every corpus's metadata, each field with its range or its commonest values."""
        return [info for corpus in self._stored() for info in overview.field_infos(corpus)]

    def records(self, corpus: Corpora = None, *, where: str | None = None) -> Iterator[Record]:
        """Every record, sorted by verb, relation and noun. The built-in ones come only if named."""
        if not corpus and not Snapshot.open(self.path).corpora:
            return iter(())
        return all_records(self.counts(corpus, where))

    def _stored(self) -> list[StoredCorpus]:
        snapshot = self.reader.snapshot()
        return list(snapshot.corpora.values()) if snapshot else []

    @on_one_commit
    def _checking_dates(self, summary: "Summary", corpus: Corpora) -> "Summary":
        """Warn of the fields just added whose dates can be read in two ways."""
        for stored in self.counts(corpus).corpora if summary.fields else ():
            for field in overview.field_infos(stored, summary.fields):
                if field.warning:
                    log.warning("The field %r cannot be searched yet: %s.", field.field, field.warning)
        return summary

    def _indexing(self, workers: int | None) -> Settings:
        """Unlike the command, Python uses one process unless it is told otherwise."""
        return self.settings.updated(workers=(self.settings.named("workers") or 1) if workers is None else workers)


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
