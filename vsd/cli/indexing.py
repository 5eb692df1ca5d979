"""`vsd index ...`"""

import io
import sys
from contextlib import ExitStack, redirect_stdout
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from vsd.api.index import DEFAULT_CORPUS, CorpusInfo, FileInfo
from vsd.cli import options as o
from vsd.cli.output import print_json, print_rows, say
from vsd_indexer.records.record import Record
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import counted, log
from vsd_indexer.support.spreadsheets import write_rows

if TYPE_CHECKING:
    from vsd_indexer.jobs.summary import Summary

DUPLICATES_NAMED = 5
NOT_TEXT = (".xlsx", ".xls", ".ods", ".parquet", ".zip", ".gz", ".bz2", ".xz")
EXPORT_OPENING = rb'frequency[\t,]verb[\t,]relation[\t,]noun\r?\n|\[\{"frequency"|\[\]\s*$'

INTO_CORPUS = Option("--corpus", help="The corpus to add to. Default: default.", show_default=False)
Replace = Annotated[bool, Option("--replace", help="A known path with new content replaces its old counts.")]
KeepBoth = Annotated[bool, Option("--keep-both", help="A known path with new content adds to its old counts.")]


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
    """Parse text and add its counts. Content that is already there is skipped."""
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
        cluster=cluster,
    )
    _report(summary, corpus, json, quiet)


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
    _report(summary, corpus, json, quiet)


def list_(
    files: Annotated[bool, Option("--files", help="List every file.")] = False,
    corpus: o.Corpora = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the corpora, or their files, with their sizes."""
    opened = o.index_of(config, index)
    if corpus:
        opened.counts(corpus)
    rows = [row for row in (opened.files() if files else opened.corpora()) if not corpus or row.corpus in corpus]
    if not rows:
        log.info("Nothing is indexed in %s. Add text with `vsd index add`.", opened.path)
    print_rows(rows, [field.name for field in fields(FileInfo if files else CorpusInfo)], json, tsv)


def remove(
    corpus: Annotated[
        str | None, Argument(help="The corpus to remove, or to remove --file from.", show_default=False)
    ] = None,
    file: Annotated[str | None, Option(help="Remove only this file, archive or folder.", show_default=False)] = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Take out a corpus or a file, with its counts and its sentences."""
    removed = o.index_of(config, index).remove(corpus, file=file)
    if json:
        print_json({"removed": removed})
    elif not quiet:
        say(f"Removed {counted(removed, 'file')}.")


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
        log.error("The stored parse of %s is lost. Add that file again, or remove it.", file)
    if json:
        print_json({"ok": not (damage or lost), "damaged": damage, "lost": lost})
    if damage or lost:
        raise Exit(1)
    if not (json or quiet):
        say(f"The index in {opened.path} is sound.")


def export(
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write to this file instead; a .csv gets commas.", show_default=False),
    ] = None,
    corpus: o.Corpora = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Print every record as TSV, sorted by verb, relation and noun."""
    from vsd_indexer.support.atomic import check_replaceable, output_file

    records = o.index_of(config, index).records(corpus)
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


def _report(summary: "Summary", corpus: str | None, as_json: bool, quiet: bool) -> None:
    duplicates = [note for note in summary.notes if note.status == "duplicate"]
    for note in summary.notes:
        if note.status == "failed":
            log.error("%s: %s.", note.file, note.reason)
        elif note.status == "skipped" or len(duplicates) <= DUPLICATES_NAMED:
            log.info("Skipped %s: %s.", note.file, note.reason)
    if as_json:
        print_json(summary)
    elif not quiet:
        words = f" ({counted(summary.words, 'word')})" if summary.words else ""
        others = {
            "already there and skipped": len(duplicates),
            "skipped": summary.skipped - len(duplicates),
            "replaced or removed": summary.removed,
            "failed": summary.failed,
        }
        rest = "".join(f"; {number:,} {what}" for what, number in others.items() if number)
        say(f"Added {counted(summary.added, 'file')}{words} to the corpus {corpus or DEFAULT_CORPUS!r}{rest}.")
    if summary.failed:
        raise Exit(1)
