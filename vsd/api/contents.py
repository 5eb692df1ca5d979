"""What an index holds: adding to it, taking from it, listing it and checking it. The jobs are imported on first use."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal

from vsd.api import options as o
from vsd.api.operations import OpenIndex, Option, look_up, operation
from vsd_indexer.records.record import Record
from vsd_indexer.store.snapshot import Snapshot, StoredCorpus
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import Rows
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.ranking import all_records
from vsd_search.corpora import overview
from vsd_search.corpora.counts import Corpora, corpus_names
from vsd_search.corpora.overview import CorpusInfo, FieldInfo, FileInfo

if TYPE_CHECKING:
    from vsd_indexer.jobs.damage import Damage
    from vsd_indexer.jobs.ledger import Summary

DEFAULT_CORPUS = "default"

Paths = Annotated[
    o.FilePath | Iterable[o.FilePath],
    Option("Files, folders, archives, or - for standard input.", list[str], is_argument=True, names_file=True),
]
IntoCorpus = Annotated[str | None, Option(f"The corpus to add to. Default: {DEFAULT_CORPUS}.")]
Language = Annotated[str | None, Option("The text's language, such as en or de.")]
Fields = Annotated[
    str | Iterable[str] | None, Option("The metadata to keep, between commas; or none. Default: all.", str)
]
Dates = Annotated[
    Literal["day-first", "month-first"] | None, Option("day-first or month-first, for dates such as 03/08/1990.", str)
]
KeepRepeats = Annotated[
    bool | None,
    Option("Count every copy of a paragraph; the corpus remembers this.", flags=("--keep-repeats/--no-keep-repeats",)),
]


@operation()
def add(
    index: OpenIndex,
    paths: Paths,
    corpus: IntoCorpus = None,
    *,
    changed: Literal["stop", "replace", "keep-both", "sync"] = "stop",
    workers: o.Workers = None,
    parser: o.Parser = None,
    language: Language = None,
    format: o.Format = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    fields: Fields = None,
    dates: Dates = None,
    keep_repeats: KeepRepeats = None,
    cluster: Annotated[str | None, Option("Parse on the Dask scheduler at this address.", metavar="ADDRESS")] = None,
) -> "Summary":
    """Parse text, and store it with its metadata and its counts. Content that is already there is skipped.

    `changed` says what to do when a known path has new content.
    """
    from vsd_indexer.jobs.additions import add
    from vsd_indexer.jobs.inputs import Request, options_of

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
    summary = add(index.reader.folder, _listed(paths), request, _with_workers(index, workers))
    return _warn_of_fields(index, summary, request.corpus)


def add_texts(
    index: OpenIndex,
    texts: Any,
    corpus: str = DEFAULT_CORPUS,
    *,
    workers: o.Workers = None,
    parser: o.Parser = None,
    language: Language = None,
    text_field: o.TextField = None,
    fields: Fields = None,
    dates: Dates = None,
    keep_repeats: KeepRepeats = None,
) -> "Summary":
    """Index strings, dicts, a data frame's rows or spaCy's `Doc`s, each a document, as one nameless file."""
    from vsd_indexer.jobs.additions import add_texts
    from vsd_indexer.jobs.inputs import Request, options_of

    if isinstance(texts, Mapping):
        raise TypeError("add_texts() takes several texts. Give a dict's values(), or a list of dicts.")
    options = options_of(None, text_field, None, fields)
    request = Request(corpus, options, parser=parser, language=language, keep_repeats=keep_repeats, dates=dates)
    return _warn_of_fields(index, add_texts(index.reader.folder, texts, request, _with_workers(index, workers)), corpus)


@operation()
def import_records(
    index: OpenIndex,
    paths: Paths,
    corpus: IntoCorpus = None,
    *,
    changed: Literal["stop", "replace", "keep-both"] = "stop",
    language: Language = None,
    encoding: o.Encoding = None,
) -> "Summary":
    """Add records from a table of frequency, verb, relation and noun, such as another index's export."""
    from vsd_indexer.jobs.additions import add
    from vsd_indexer.jobs.inputs import Request, options_of

    name = DEFAULT_CORPUS if corpus is None else corpus
    request = Request(name, options_of(None, None, encoding, None), changed, language=language, as_records=True)
    return add(index.reader.folder, _listed(paths), request, _with_workers(index, 1))


@operation()
def upgrade(
    index: OpenIndex,
    corpus: o.Corpus = None,
    *,
    workers: o.Workers = None,
    parser: o.Parser = None,
    format: o.Format = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    fields: Fields = None,
    dates: Dates = None,
    keep_repeats: KeepRepeats = None,
) -> "Summary":
    """Read again the files that an earlier release indexed, where their sources still exist."""
    from vsd_indexer.jobs.additions import upgrade
    from vsd_indexer.jobs.inputs import Request, options_of

    options = options_of(format, text_field, encoding, fields)
    request = Request(DEFAULT_CORPUS, options, parser=parser, keep_repeats=keep_repeats, dates=dates)
    names = corpus_names(corpus)
    return _warn_of_fields(index, upgrade(index.reader.folder, names, request, _with_workers(index, workers)), names)


@operation()
def remove(
    index: OpenIndex,
    corpus: Annotated[str | None, Option("The corpus to remove, or to remove --file from.", is_argument=True)] = None,
    *,
    file: Annotated[
        o.FilePath | None, Option("Remove only this file, archive or folder.", str, names_file=True)
    ] = None,
    all_corpora: Annotated[bool, Option("Remove --file from every corpus that has it.")] = False,
    confirm: Callable[[dict[str, list[str]]], None] = lambda files: None,
) -> int:
    """Take out a corpus or a file, with its counts and its text.

    It returns the number of files removed. `confirm` is first called with each corpus's files that would go, and stops
    that by raising an error.
    """
    from vsd_indexer.jobs.removals import remove

    if corpus is None and file is None:
        raise UsageError("Name the corpus to remove, or one file with --file.")
    if all_corpora and corpus is not None:
        raise UsageError("Name one corpus or give --all-corpora, but not both.")
    removed = remove(index.reader.folder, corpus, None if file is None else os.fspath(file), all_corpora, confirm)
    return sum(map(len, removed.values()))


@operation()
def check(index: OpenIndex) -> list["Damage"]:
    """Verify every file of the index.

    It returns those that are damaged.
    """
    from vsd_indexer.jobs.damage import check

    return check(index.reader.folder)


def repair(index: OpenIndex) -> list[str]:
    """Rebuild what needs no parsing. It returns the files that must be added again."""
    from vsd_indexer.jobs.damage import repair

    return repair(index.reader.folder)


@operation()
def records(index: OpenIndex, corpus: o.Corpus = None, *, where: o.Where = None) -> Iterator[Record]:
    """Give every record, sorted by verb, relation and noun. The built-in ones come only if they are named."""
    if not corpus and not Snapshot.open(index.reader.folder).corpora:
        return iter(())
    return all_records(index.reader.counts(corpus, where))


@operation()
def corpora(index: OpenIndex, corpus: o.Corpus = None) -> Rows[CorpusInfo]:
    """List your corpora with their sizes. There are none if there is no index yet."""
    return Rows(map(overview.corpus_info, _stored(index, corpus)), CorpusInfo)


@look_up()
def files(index: OpenIndex, corpus: o.Corpus = None) -> Rows[FileInfo]:
    """List every file of every corpus."""
    return Rows((info for stored in _stored(index, corpus) for info in overview.file_infos(stored)), FileInfo)


@look_up()
def fields(index: OpenIndex, corpus: o.Corpus = None) -> Rows[FieldInfo]:
    """List every corpus's metadata, each field with its range or its commonest values."""
    return Rows((info for stored in _stored(index, corpus) for info in overview.field_infos(stored)), FieldInfo)


def _stored(index: OpenIndex, corpus: Corpora) -> list[StoredCorpus]:
    snapshot = index.reader.snapshot()
    own = snapshot.corpora if snapshot else {}
    wanted = index.reader.counts(corpus).names if corpus else own
    return [stored for name, stored in own.items() if name in wanted]


def _warn_of_fields(index: OpenIndex, summary: "Summary", corpus: Corpora) -> "Summary":
    """Warn of the fields just added whose values can be read in two ways."""

    def ambiguous() -> list[Any]:
        return [it for stored in _stored(index, corpus) for it in overview.ambiguous_fields(stored, summary.fields)]

    for field in index.reader.retrying(ambiguous) if summary.fields else ():
        log.warning("The field %r is only text: %s.", field.name, field.doubt)
    return summary


def _with_workers(index: OpenIndex, workers: int | None) -> Settings:
    """Unlike the command, Python uses one process unless it is told otherwise."""
    return index.settings.updated(workers=(index.settings.named("workers") or 1) if workers is None else workers)


def _listed(paths: Paths) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
