"""Giving the files of a format-1 index their full text, from the sources that still exist."""

from dataclasses import replace
from pathlib import Path

from vsd_indexer.jobs.adding import concluded, inputs_of
from vsd_indexer.jobs.filing import Upgrading
from vsd_indexer.jobs.pipeline import Pipeline
from vsd_indexer.jobs.request import Request
from vsd_indexer.jobs.summary import Summary
from vsd_indexer.readers import STDIN
from vsd_indexer.store.catalog import Content
from vsd_indexer.store.chunkfiles import chunk_path, has_samples
from vsd_indexer.store.manifest import require_index
from vsd_indexer.store.writer import Writer, writing
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.settings import Settings


def upgrade(folder: Path, corpora: list[str], request: Request, settings: Settings) -> Summary:
    """Upgrade some corpora, or with none named, all. A file that cannot be upgraded keeps its counts."""
    require_index(folder)
    if not settings.indexer.examples:
        raise UsageError("An upgrade stores the files' text, which the setting `examples: 0` forbids. Change it first.")
    total = Summary()
    with writing(folder) as writer:
        for name in corpora or list(writer.catalog.corpora):
            writer.catalog.require(name)
            total.include(_upgrade(writer, replace(request, corpus=name), settings))
    return total


def _upgrade(writer: Writer, request: Request, settings: Settings) -> Summary:
    filing = Upgrading(writer, request, "text")
    corpus = filing.corpus
    sources: dict[str, Path] = {}
    for name, version in corpus.versions():
        content = corpus.contents[version.content]
        if not content.is_format_1:
            continue
        if _is_private(writer, content):
            filing.summary.note(name, "skipped", "it was indexed with `examples: 0`, so its text stays out")
        elif source := _on_disk(name):
            sources[name] = source
        else:
            filing.summary.note(name, "skipped", "its source is gone, so it keeps only its counts")
    paths = list(dict.fromkeys(sources.values()))
    files = (file for file in inputs_of(list(map(str, paths)), request, corpus) if file.place.name in sources)
    filing.remember_choices([])
    Pipeline(writer, filing, request, settings).run(files, sum(path.stat().st_size for path in paths))
    left = {name for name, version in corpus.versions() if corpus.contents[version.content].is_format_1}
    for name in sorted(left - {note.file for note in filing.summary.notes}):
        filing.summary.note(name, "skipped", "its source no longer has a text that was indexed, which keeps its counts")
    return concluded(writer, filing, request)


def _is_private(writer: Writer, content: Content) -> bool:
    """Whether it has records, and yet no sentence of it was stored."""
    has_sentences = any(has_samples(chunk_path(writer.folder, chunk)) for chunk in content.chunks)
    return not has_sentences and any(map(writer.chunks.has_records, content.chunks))


def _on_disk(name: str) -> Path | None:
    """The file of that name, or the archive that it is a member of."""
    places = () if name == STDIN else (Path(name), *Path(name).parents)
    return next((place for place in places if place.is_file()), None)
