"""`vsd index ...`"""

import dataclasses
import io
import sys
from collections.abc import Sequence
from contextlib import ExitStack, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Abort, Argument, Option, confirm

from vsd.api.index import DEFAULT_CORPUS
from vsd.cli import options as o
from vsd.cli.output import print_json, print_rows, print_table, print_tsv, printable, say
from vsd_indexer.records.record import Record
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import counted, log
from vsd_indexer.support.spreadsheets import write_rows
from vsd_search.corpora.overview import CorpusInfo, FieldInfo, FileInfo

if TYPE_CHECKING:
    from vsd_indexer.jobs.summary import Summary

DUPLICATES_NAMED = 5
FILES_NAMED = 3
VALUES_SHOWN = 5
NOT_TEXT = (".xlsx", ".xls", ".ods", ".parquet", ".zip", ".gz", ".bz2", ".xz")
EXPORT_OPENING = rb'frequency[\t,]verb[\t,]relation[\t,]noun\r?\n|\[\{"frequency"|\[\]\s*$'

INTO_CORPUS = Option("--corpus", help="The corpus to add to. Default: default.", show_default=False)
Replace = Annotated[bool, Option("--replace", help="A known path with new content replaces its old counts.")]
KeepBoth = Annotated[bool, Option("--keep-both", help="A known path with new content adds to its old counts.")]
Fields = Annotated[
    str | None, Option(help="The metadata to keep, between commas; or none. Default: all.", show_default=False)
]
Dates = Annotated[
    str | None, Option(help="day-first or month-first, for dates such as 03/08/1990.", show_default=False)
]
KeepRepeats = Annotated[
    bool | None,
    Option(
        "--keep-repeats/--no-keep-repeats",
        help="Count every copy of a paragraph; the corpus remembers this.",
        show_default=False,
    ),
]


def add(
    paths: Annotated[
        list[str], Argument(help="Files, folders, archives, or - for standard input.", show_default=False)
    ],
    corpus: Annotated[str | None, INTO_CORPUS] = None,
    workers: o.Workers = None,
    parser: o.ParserName = None,
    language: o.Language = None,
    format: o.Format = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    fields: Fields = None,
    dates: Dates = None,
    keep_repeats: KeepRepeats = None,
    replace: Replace = False,
    keep_both: KeepBoth = False,
    sync: Annotated[bool, Option("--sync", help="Mirror a folder: add, replace and remove.")] = False,
    cluster: Annotated[
        str | None, Option(help="Parse on the Dask scheduler at this address.", metavar="ADDRESS")
    ] = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Parse text, and store it with its metadata and its counts. Content that is already there is skipped."""
    order: Any = dates
    opened = o.index_of(config, index)
    summary = opened.add(
        paths,
        corpus,
        changed=_changed(replace, keep_both, sync),
        workers=opened.settings.indexer.workers if workers is None else workers,
        parser=parser,
        language=language,
        format=format,
        text_field=text_field,
        encoding=encoding,
        fields=fields,
        dates=order,
        keep_repeats=keep_repeats,
        cluster=cluster,
    )
    _report(summary, _added(summary, corpus), json, quiet)


def upgrade(
    corpus: o.Corpora = None,
    workers: o.Workers = None,
    parser: o.ParserName = None,
    format: o.Format = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    fields: Fields = None,
    dates: Dates = None,
    keep_repeats: KeepRepeats = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Store the full text of the files that vsd 1 indexed, where their sources still exist."""
    order: Any = dates
    opened = o.index_of(config, index)
    summary = opened.upgrade(
        corpus,
        workers=opened.settings.indexer.workers if workers is None else workers,
        parser=parser,
        format=format,
        text_field=text_field,
        encoding=encoding,
        fields=fields,
        dates=order,
        keep_repeats=keep_repeats,
    )
    _report(summary, f"Upgraded {_files_and_words(summary)}", json, quiet)


def import_(
    paths: Annotated[
        list[str], Argument(help="Tables of frequency, verb, relation and noun, or -.", show_default=False)
    ],
    corpus: Annotated[str, INTO_CORPUS] = DEFAULT_CORPUS,
    language: o.Language = None,
    encoding: o.Encoding = None,
    replace: Replace = False,
    keep_both: KeepBoth = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Add records from a table, such as another index's export."""
    changed = _changed(replace, keep_both)
    summary = o.index_of(config, index).import_records(
        paths, corpus, changed=changed, language=language, encoding=encoding
    )
    _report(summary, _added(summary, corpus), json, quiet)


def list_(
    files: Annotated[bool, Option("--files", help="List every file.")] = False,
    fields: Annotated[bool, Option("--fields", help="List the metadata, with ranges or commonest values.")] = False,
    corpus: o.Corpora = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the corpora with their sizes, or their files, or their fields."""
    if files and fields:
        raise UsageError("Give --files or --fields, not both.")
    opened = o.index_of(config, index)
    if corpus:
        opened.counts(corpus)
    listed: Sequence[Any] = opened.fields() if fields else opened.files() if files else opened.corpora()
    rows = [row for row in listed if not corpus or row.corpus in corpus]
    if not opened.corpora():
        log.info("Nothing is indexed in %s. Add text with `vsd index add`.", opened.path)
    elif not rows:
        log.info("No metadata is stored. Plain text has none, nor has text indexed by vsd 1 or with `examples: 0`.")
    if fields and not json:
        header = ("corpus", "field", "kind", "documents", "distinct", "values")
        cells = [(it.corpus, it.field, it.kind, it.documents, it.distinct, _values(it)) for it in rows]
        (print_tsv if tsv else print_table)(header, cells)
    else:
        print_rows(rows, [field.name for field in dataclasses.fields(FileInfo if files else CorpusInfo)], json, tsv)


def remove(
    corpus: Annotated[
        str | None, Argument(help="The corpus to remove, or to remove --file from.", show_default=False)
    ] = None,
    file: Annotated[str | None, Option(help="Remove only this file, archive or folder.", show_default=False)] = None,
    all_corpora: Annotated[bool, Option("--all-corpora", help="Remove --file from every corpus that has it.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Take out a corpus or a file, with its counts and its text. On a terminal, it asks first."""
    removal: dict[str, list[str]] = {}

    def ask(planned: dict[str, list[str]]) -> None:
        removal.update(planned)
        if sys.stdin.isatty() and not yes and not confirm(printable(f"Remove {_named(planned)}?"), err=True):
            raise Abort

    removed = o.index_of(config, index).remove(corpus, file=file, all_corpora=all_corpora, confirm=ask)
    if json:
        print_json({"removed": removed, "corpora": removal})
    elif not quiet:
        say(f"Removed {_named(removal)}.")


def check(
    repair: Annotated[bool, Option("--repair", help="Rebuild what can be rebuilt without parsing.")] = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Verify every file of the index."""
    opened = o.index_of(config, index)
    lost = opened.repair() if repair else []
    damage = [] if repair else opened.check()
    for each in damage:
        log.error("%s is damaged: %s.", each.file, each.remedy)
    for file in lost:
        log.error("The stored parse of %s is lost. Add that file again.", file)
    if json:
        print_json({"ok": not (damage or lost), "damaged": damage, "lost": lost})
    if not (damage or lost or json or quiet):
        say(f"The index in {opened.path} is sound.")


def export(
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write to this file instead; a .csv gets commas.", show_default=False),
    ] = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Print every record as TSV, sorted by verb, relation and noun."""
    from vsd_indexer.support.atomic import check_replaceable, output_file

    records = o.index_of(config, index).records(corpus, where=where)
    with ExitStack() as stack:
        if output and str(output) != "-":
            if output.suffix.lower() in NOT_TEXT:
                raise UsageError(f"An export is plain text, not {output.suffix}. Name a .tsv or .csv file.")
            check_replaceable(output, "an export", EXPORT_OPENING)
            file = stack.enter_context(output_file(output))
            stack.enter_context(redirect_stdout(io.TextIOWrapper(file, "utf-8", newline="", write_through=True)))
            stack.callback(sys.stdout.detach)  # type: ignore[union-attr]
        if json:
            print_json([record._asdict() for record in records])
        else:
            write_rows(sys.stdout, Record._fields, records, "," if output and output.suffix.lower() == ".csv" else "\t")


def _changed(replace: bool, keep_both: bool, sync: bool = False) -> Any:
    if keep_both and (replace or sync):
        raise UsageError("--keep-both cannot go with --replace or --sync. Choose one.")
    return "sync" if sync else "replace" if replace else "keep-both" if keep_both else "stop"


def _values(field: FieldInfo) -> str:
    if field.kind != "text":
        return f"{field.lowest} to {field.highest}"
    commonest = [f"{value} ({documents:,})" for value, documents in field.commonest.items()][:VALUES_SHOWN]
    return ", ".join(commonest) + (", …" if field.distinct > len(commonest) else "")


def _some(files: list[str]) -> str:
    return ", ".join(files[:FILES_NAMED]) + (f" and {len(files) - FILES_NAMED:,} more" if files[FILES_NAMED:] else "")


def _named(removal: dict[str, list[str]]) -> str:
    parts = (
        f"{counted(len(files), 'file')} from the corpus {name!r} ({_some(files)})" for name, files in removal.items()
    )
    return ", and ".join(parts)


def _files_and_words(summary: "Summary") -> str:
    return counted(summary.added, "file") + (f" ({counted(summary.words, 'word')})" if summary.words else "")


def _added(summary: "Summary", corpus: str | None) -> str:
    return f"Added {_files_and_words(summary)} to the corpus {corpus or DEFAULT_CORPUS!r}"


def _report(summary: "Summary", headline: str, as_json: bool, quiet: bool) -> None:
    duplicates = sum(note.status == "duplicate" for note in summary.notes)
    for remark, files in summary.remarks.items():
        log.info("%s: %s", _some(files), remark)
    for note in summary.notes:
        if note.status == "failed":
            log.error("%s: %s.", note.file, note.reason)
        elif note.status == "skipped" or duplicates <= DUPLICATES_NAMED:
            log.info("Skipped %s: %s.", note.file, note.reason)
    if as_json:
        print_json(summary)
    elif not quiet:
        others = {
            "already there and skipped": duplicates,
            "skipped": summary.skipped - duplicates,
            "replaced or removed": summary.removed,
            "failed": summary.failed,
        }
        say("; ".join([headline, *(f"{number:,} {what}" for what, number in others.items() if number)]) + ".")
        if summary.repeats:
            share = summary.repeats / summary.words
            say(f"{counted(summary.repeats, 'word')} ({share:.1%}) are in repeated paragraphs, which count once.")
        if summary.fields:
            say(f"Fields kept: {', '.join(summary.fields)}.")
