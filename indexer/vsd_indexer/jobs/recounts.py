"""Counting stored parses again, once the rules of extraction have changed. It needs no parser and no source file."""

from pathlib import Path

import numpy as np

from vsd_indexer.jobs.chunks import digest_of
from vsd_indexer.records import record
from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.paragraphs import counted_columns
from vsd_indexer.store.texts.volumes import Volume, joined
from vsd_indexer.store.writer import Writer, writing
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log, tracked
from vsd_indexer.support.workers import local_pool, worker_count

# A worker takes half a second over this many words, and starting workers is not worth it for fewer.
WORDS_A_JOB = 250_000


def recount(writer: Writer) -> None:
    """Give each outdated content new chunks, and commit. A stopped run resumes with the chunks that are missing."""
    outdated = [
        (corpus, key, content)
        for corpus in writer.catalog.corpora.values()
        for key, content in corpus.live_contents().items()
        if content.stored == "text" and content.extraction < record.EXTRACTION
    ]
    if not outdated:
        return
    log.info("Counting the text in %s again by this release's rules. This is done once.", writer.folder)
    chunks = writer.chunks
    missing = dict.fromkeys(chunk for *_, it in outdated for chunk in it.chunks if not chunks.has(_renamed(chunk)))
    size = chunks.size(missing)
    batches = [
        (chunks.volume(name).path, some)
        for name, rows in chunks.by_volume(missing).items()
        for some in np.array_split(rows, min(chunks.volume_size(name) // WORDS_A_JOB + 1, len(rows)))
    ]
    with local_pool(worker_count(writer.workers) if size > WORDS_A_JOB else 1) as pool:
        for volume in pool.map(_recounted, tracked(batches, "Recounting")):
            writer.save(volume)
    for corpus, key, content in outdated:
        corpus.contents[key] = content._replace(
            chunks=list(map(_renamed, content.chunks)), extraction=record.EXTRACTION
        )
    writer.commit()


def recount_if_possible(folder: Path, workers: int) -> None:
    """For a look-up, which the index answers as it is if it cannot be written to just now."""
    try:
        with writing(folder, workers, waits=False) as writer:
            recount(writer)
    except VsdError as error:
        log.warning("The counts follow an earlier release's rules, and could not be brought up to date. %s", error)


def _renamed(chunk: str) -> str:
    return digest_of([f"{chunk} {record.EXTRACTION}".encode()])


def _recounted(path: Path, chunks: np.ndarray) -> bytes:
    """A volume of some of another's chunks, with the same parses and metadata."""
    volume = Volume(path)
    columns = volume.selected(chunks)
    paragraphs, _ = volume.owned("paragraph", chunks)
    columns["chunk.name"] = Coded.of(list(map(_renamed, columns["chunk.name"].tolist())))
    columns |= counted_columns(volume.tokens(paragraphs))
    return Table(joined([columns])).pack()
