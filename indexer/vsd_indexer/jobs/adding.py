"""Adding files, or Python's own texts, to a corpus."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from vsd_indexer.jobs.filing import Filing
from vsd_indexer.jobs.following import follow_folder
from vsd_indexer.jobs.inputs import Input
from vsd_indexer.jobs.pipeline import Pipeline
from vsd_indexer.jobs.request import Request, fields_of
from vsd_indexer.jobs.summary import Summary
from vsd_indexer.jobs.surveying import check_folders_have_files, check_no_corpus_was_forgotten, survey
from vsd_indexer.readers import Unreadable, walk
from vsd_indexer.readers.sources import checked, is_single_use
from vsd_indexer.store.catalog import Corpus, Stored
from vsd_indexer.store.manifest import is_index
from vsd_indexer.store.writer import Writer, writing
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings


def add(folder: Path, paths: Iterable[str | Path], request: Request, settings: Settings) -> Summary:
    given = checked(paths)
    is_sync = request.changed == "sync"
    if is_sync:
        check_folders_have_files(given)
    with writing(folder) as writer:
        if is_sync and not request.is_corpus_named:
            check_no_corpus_was_forgotten(writer.catalog, given, request.corpus)
        filing = Filing(writer, request, _stored_as(request, settings))
        pipeline = Pipeline(writer, filing, request, settings)
        lasting = [path for path in given if not is_single_use(path)]
        for path in map(Path, lasting if request.changed != "keep-both" else ()):
            if path.is_dir():
                follow_folder(path.resolve(), request, filing)
        size = survey(lasting, request, filing)
        filing.remember_choices([])
        pipeline.run(inputs_of(given, request, filing.corpus), size if lasting == given else None)
        if request.replaces:
            filing.remove_gone(given if is_sync else [])
        filing.remember_choices(lasting)
        return concluded(writer, filing, request)


def add_texts(folder: Path, texts: Any, request: Request, settings: Settings) -> Summary:
    with writing(folder) as writer:
        filing = Filing(writer, request, _stored_as(request, settings))
        filing.remember_choices([])
        Pipeline(writer, filing, request, settings).run([Input.of_texts(texts, request)], None)
        return concluded(writer, filing, request)


def inputs_of(paths: list[str], request: Request, corpus: Corpus) -> Iterator[Input | Unreadable]:
    for source in walk(paths, is_index):
        yield source if isinstance(source, Unreadable) else Input.of_source(source, request, corpus)


def concluded(writer: Writer, filing: Filing, request: Request) -> Summary:
    """Commit, and say what the user should know of the files that came in."""
    filing.commit()
    filing.warn()
    summary = filing.summary
    if filing.added and (text := writer.snapshot().text(request.corpus)):
        summary.repeats = text.repeats_brought([content.key for content in filing.added])
    if summary.added and (absent := set(fields_of(request.options_over({})) or ()) - set(summary.fields)):
        log.warning("No field %s was stored. Check its spelling in --fields.", ", ".join(map(repr, sorted(absent))))
    return summary


def _stored_as(request: Request, settings: Settings) -> Stored:
    if request.as_records:
        return "counts"
    return "text" if settings.indexer.examples else "records"
