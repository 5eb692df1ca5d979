"""`Index`: building an index and searching it, from Python. Each method is one command."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from vsd_indexer.records.record import PRONOUNS, Record, Role
from vsd_indexer.store.snapshot import Snapshot
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.settings import IndexerSettings, Settings
from vsd_search.collocations import ranking, sketches
from vsd_search.collocations.lookup import Match, look_up
from vsd_search.collocations.ranking import ALL_RELATIONS, Hit, Ranking
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.reader import IndexReader

if TYPE_CHECKING:
    from vsd_indexer.jobs.checking import Damage
    from vsd_indexer.jobs.summary import Summary
    from vsd_search.collocations.similarity import Similar, Use
    from vsd_search.concordance.examples import Examples

DEFAULT_CORPUS = "default"

Corpora = str | Sequence[str] | None
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class CorpusInfo:
    """`records` are the distinct ones, and `occurrences` the sum of their frequencies."""

    corpus: str
    files: int
    words: int
    records: int
    occurrences: int
    language: str | None
    parser: str


@dataclass(frozen=True)
class FileInfo:
    corpus: str
    file: str
    words: int
    parser: str


class Index:
    """An index folder. With no path it is ./index_store, and `builtin:news` answers until that exists.

    Look-ups always see the latest commit. An option left as None comes from `settings`.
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
        cluster: str | None = None,
    ) -> "Summary":
        """Index files and folders. With `workers` above 1, a script needs its `if __name__ == "__main__"` guard."""
        from vsd_indexer.jobs.adding import Request, add
        from vsd_indexer.readers import ReadOptions

        name, reading = DEFAULT_CORPUS if corpus is None else corpus, ReadOptions(format, text_field, encoding)
        request = Request(name, reading, changed, parser, language, cluster, is_corpus_named=corpus is not None)
        return add(self.path, _listed(paths), request, self._indexing(workers))

    def add_texts(
        self, texts: str | Iterable[str], corpus: str = DEFAULT_CORPUS, *, workers: int | None = None
    ) -> "Summary":
        """Index strings, each a document. Together they count as one nameless file, like standard input."""
        from vsd_indexer.jobs.adding import Request, add_texts

        if isinstance(texts, Mapping):
            raise TypeError("add_texts() takes strings. For a dict, give its values().")
        return add_texts(
            self.path, [texts] if isinstance(texts, str) else texts, Request(corpus), self._indexing(workers)
        )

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
        from vsd_indexer.jobs.adding import Request, add
        from vsd_indexer.readers import ReadOptions

        request = Request(corpus, ReadOptions(encoding=encoding), changed, language=language, as_records=True)
        return add(self.path, _listed(paths), request, self._indexing(1))

    def remove(self, corpus: str | None = None, *, file: str | os.PathLike[str] | None = None) -> int:
        """Remove a corpus, or only one file, archive or folder. Returns the number of files removed."""
        from vsd_indexer.jobs.removing import remove

        if corpus is None and file is None:
            raise UsageError("Name the corpus to remove, or one file with --file.")
        return remove(self.path, corpus, None if file is None else os.fspath(file))

    def check(self) -> list["Damage"]:
        from vsd_indexer.jobs.checking import check

        return check(self.path)

    def repair(self) -> list[str]:
        """Rebuild what needs no parsing. Returns the files that must be added again."""
        from vsd_indexer.jobs.checking import repair

        return repair(self.path)

    def corpora(self) -> list[CorpusInfo]:
        """The user's own corpora: none if there is no index yet."""
        if not (snapshot := self.reader.snapshot()):
            return []
        language = snapshot.manifest.language
        return [
            CorpusInfo(name, it.files, it.words, it.records, sum(it.totals.values()), language, ", ".join(it.parsers))
            for name, it in sorted(snapshot.manifest.corpora.items())
        ]

    def files(self) -> list[FileInfo]:
        snapshot = self.reader.snapshot()
        return [
            FileInfo(name, file, *corpus.contents[version.content][1:])
            for name, corpus in sorted(snapshot.catalog.corpora.items() if snapshot else ())
            for file, version in corpus.versions()
        ]

    def records(self, corpus: Corpora = None) -> Iterator[Record]:
        """Every record, sorted by verb, relation and noun. The built-in ones come only if named."""
        if not corpus and not Snapshot.open(self.path).corpora:
            return iter(())
        return ranking.all_records(self.counts(corpus))

    def neighbors(
        self,
        noun: str,
        *,
        rank: str | None = None,
        top: int | None = None,
        relation: str | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        exact: bool = False,
    ) -> list[Hit]:
        """The verbs that take a noun. An unknown noun raises `NotFoundError`, with near spellings."""
        counts = self.counts(corpus)
        match = look_up(counts, noun, "noun", exact)
        return ranking.partners(counts, match, self._relation(relation), self._ranking(rank, top, min_count))

    def arguments(
        self,
        verb: str,
        *,
        rank: str | None = None,
        top: int | None = None,
        relation: str | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        exact: bool = False,
        pronouns: bool = False,
    ) -> list[Hit]:
        """The nouns that a verb takes."""
        counts, order = self.counts(corpus), self._ranking(rank, top, min_count)
        return ranking.partners(counts, look_up(counts, verb, "verb", exact), self._relation(relation), order, pronouns)

    def query(
        self,
        query: str,
        *,
        rank: str | None = None,
        top: int | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
    ) -> list[Hit]:
        """The records that match a query in Whoosh's language, such as `noun:break* AND verb:eat`."""
        return ranking.matching(self.counts(corpus), query, self._ranking(rank, top, min_count))

    def sketch(
        self,
        word: str,
        *,
        pos: Role | None = None,
        rank: str = "logdice",
        top: int = 12,
        relation: str = ALL_RELATIONS,
        min_count: int | None = None,
        corpus: Corpora = None,
        exact: bool = False,
        pronouns: bool = False,
    ) -> sketches.Sketch:
        """A verb's or a noun's top partners in each relation."""
        counts, order = self.counts(corpus), self._ranking(rank, top, min_count)
        return sketches.sketch(counts, look_up(counts, word, pos, exact), relation, order, pronouns)

    def uses(self, verb: str, *, corpus: Corpora = None, exact: bool = False) -> list["Use"]:
        """A verb's objects, clustered by their neighbours."""
        from vsd_search.collocations.similarity import uses

        counts = self.counts(corpus)
        return uses(counts, look_up(counts, verb, "verb", exact))

    def compare(
        self,
        word: str,
        other: str | None = None,
        *,
        pos: Role | None = None,
        rank: str | None = None,
        top: int | None = None,
        relation: str | None = None,
        min_count: int | None = None,
        corpus: Corpora = None,
        exact: bool = False,
        pronouns: bool = False,
    ) -> sketches.Comparison:
        """Two words, or with no `other`, one word in two corpora."""
        if other is None and (isinstance(corpus, str) or len(set(corpus or ())) != 2):
            raise UsageError("Give two words to compare, or one word and two --corpus options.")
        counts = self.counts(corpus)
        matches = [look_up(counts, each, pos, exact) for each in (word, other) if each is not None]
        if matches[0].role != matches[-1].role:
            try:
                matches = [look_up(counts, each, "noun", exact) for each in (word, other or word)]
            except NotFoundError:
                matches = [look_up(counts, each, "verb", exact) for each in (word, other or word)]
        sides = [(counts, match) for match in matches]
        if other is None:
            lemma, role = matches[0].lemma, matches[0].role
            views = [self.counts(name) for name in dict.fromkeys(corpus or ())]
            sides = [(view, Match(lemma, role, view.entry(role, lemma))) for view in views]
        return sketches.compare(sides, self._relation(relation), self._ranking(rank, top, min_count), pronouns)

    def similar(
        self, noun: str, *, top: int = 20, relation: str | None = None, corpus: Corpora = None, exact: bool = False
    ) -> list["Similar"]:
        """The nouns with the most alike neighbours."""
        from vsd_search.collocations.similarity import similar

        counts = self.counts(corpus)
        return similar(counts, look_up(counts, noun, "noun", exact), self._relation(relation), Ranking(top=top).top)

    def examples(
        self,
        verb: str,
        noun: str | None = None,
        *,
        top: int = 5,
        relation: str = ALL_RELATIONS,
        corpus: Corpora = None,
        exact: bool = False,
    ) -> "Examples":
        """Sentences behind a verb's records, or behind those that it has with one noun."""
        from vsd_search.concordance.examples import examples

        counts = self.counts(corpus)
        hits = ranking.partners(counts, look_up(counts, verb, "verb", exact), relation, Ranking(top=0), True)
        hits.sort(key=lambda hit: hit.noun in PRONOUNS)
        if noun is not None:
            lemma = look_up(counts, noun, "noun", exact).lemma
            hits = [hit for hit in hits if hit.noun == lemma]
        return examples(counts, hits, Ranking(top=top).top)

    def counts(self, corpus: Corpora = None) -> Counts:
        """For the rest of `vsd`; not part of the documented API."""
        return self.reader.counts(corpus)

    def _indexing(self, workers: int | None) -> IndexerSettings:
        return self.settings.updated(
            workers=(self.settings.named("workers") or 1) if workers is None else workers
        ).indexer

    def _relation(self, relation: str | None) -> str:
        return relation or self.settings.search.relation

    def _ranking(self, rank: str | None, top: int | None, min_count: int | None) -> Ranking:
        usual = self.settings.search
        return Ranking(
            rank or usual.rank, usual.top if top is None else top, usual.min_count if min_count is None else min_count
        )


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
