"""Runs files through the workers: reads them, sends out their new chunks in batches, and commits whole files."""

import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property

from vsd_indexer.jobs import chunks
from vsd_indexer.jobs.chunks import Chunk, Recipe, Result, Task, work
from vsd_indexer.jobs.inputs import Input
from vsd_indexer.jobs.ledger import Ledger, Status
from vsd_indexer.languages.detection import check_text_language
from vsd_indexer.parsing import ParserInfo
from vsd_indexer.parsing.parser import check_language, choose_parser
from vsd_indexer.readers import Unreadable, Unsupported
from vsd_indexer.readers.sources import FILE_ERRORS, describe
from vsd_indexer.support.reporting import progress
from vsd_indexer.support.workers import TOO_SMALL_FOR_WORKERS, Pool, cluster_pool, local_pool, worker_count

# Commits come this often, or more rarely if they would take over a twentieth of the time.
SECONDS_BETWEEN_COMMITS = 60
LABELS_NAMED = 20
# A larger batch repeats fewer words and paragraphs, but near the end it would keep the other workers waiting.
MOST_CHUNKS_A_BATCH = 6
LEAST_BATCHES_LEFT = 8


@dataclass
class _Batch:
    """Chunks for one worker, and the files that are whole once these and all earlier ones are saved."""

    tasks: list[Task] = field(default_factory=list)
    files: list[Input] = field(default_factory=list)
    characters: int = 0
    bytes_read: int = 0


class Pipeline:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._writer = ledger.writer
        self._request = ledger.request
        self._settings = ledger.settings
        self._batch = _Batch()
        self._bytes_left = 0
        self._submitted: set[str] = set()
        self._failures: dict[str, str] = {}
        self._unknown_labels: dict[str, set[str]] = {}
        check_language(self._writer.catalog.language, self._request.language_code)
        if self._request.parser:
            _ = self._parser  # A wrong name is an error even if nothing needs parsing.

    def run(self, files: Iterable[Input | Unreadable], size: int | None) -> None:
        """`size` is the bytes to be read, if that is known. What is whole after Ctrl-C is committed."""
        next_commit = time.monotonic() + SECONDS_BETWEEN_COMMITS
        self._bytes_left = size or 0
        try:
            with self._pool(size) as pool, progress("Indexing", size) as advance:
                jobs = ((it, pool.submit(work, it.tasks) if it.tasks else None) for it in self._batches(files))
                for batch, future in pool.in_order(jobs):
                    if future:
                        self._save(future.result())
                    for file in batch.files:
                        self._finish(file)
                    advance(batch.bytes_read)
                    # Files whose counts are lost can only be replaced together.
                    if batch.files and time.monotonic() >= next_commit and not self._ledger.corpus.lost:
                        next_commit = self._commit()
        except KeyboardInterrupt:
            self._ledger.commit()
            raise

    @cached_property
    def _parser(self) -> ParserInfo:
        request = self._request
        held = self._writer.catalog.language
        language = request.language_code or (None if request.parser else held)
        default = self._settings.indexer.parser
        parser = choose_parser(request.corpus, self._ledger.corpus.parser, request.parser, default, language)
        check_language(held, parser.language)
        return parser

    def _pool(self, size: int | None) -> AbstractContextManager[Pool]:
        if self._request.cluster:
            return cluster_pool(self._request.cluster, chunks.software)
        is_small = size is not None and size <= TOO_SMALL_FOR_WORKERS
        settings = self._settings.indexer
        return local_pool(1 if is_small or settings.gpu else worker_count(settings.workers))

    def _batches(self, files: Iterable[Input | Unreadable]) -> Iterator[_Batch]:
        for file in files:
            if isinstance(file, Unreadable):
                self._ledger.summary.note(file.place.name, "failed", file.reason)
                self._ledger.listing.failed(file.place)
            elif self._ledger.has(file):
                self._batch.files.append(file)
            else:
                yield from self._read(file)
        yield self._batch

    def _read(self, file: Input) -> Iterator[_Batch]:
        """Put a file's chunks and then the file into batches, and pass on those that become full."""
        position = 0
        try:
            for chunk in file.read():
                share = min(self._bytes_left // LEAST_BATCHES_LEFT, MOST_CHUNKS_A_BATCH * chunks.CHUNK_CHARACTERS)
                if self._batch.characters > max(share, chunks.CHUNK_CHARACTERS):
                    self._bytes_left -= self._batch.bytes_read
                    yield self._batch
                    self._batch = _Batch()
                self._add(chunk, file)
                self._batch.bytes_read += max(file.position() - position, 0)
                position = max(position, file.position())
        except FILE_ERRORS as error:
            if not file.fingerprint:  # Python's own objects are no file to pass over.
                raise
            is_expected = file.place.was_named or file.place.name in self._ledger.corpus.files
            status: Status = "skipped" if isinstance(error, Unsupported) and not is_expected else "failed"
            self._ledger.summary.note(file.place.name, status, describe(error))
            self._ledger.listing.failed(file.place)
        else:
            self._batch.files.append(file)

    def _add(self, chunk: Chunk, file: Input) -> None:
        parser = self._parser if chunk.kind == "text" else None
        if parser and not file.parser:
            self._check_language(chunk, parser)
            file.parser = parser
        recipe = Recipe(parser, self._settings.indexer.examples > 0, self._settings.indexer.gpu)
        name = chunk.name(recipe)
        file.chunks.append(name)
        self._batch.characters += chunk.characters
        if name not in self._submitted and not self._writer.chunks.has(name):
            self._submitted.add(name)
            parses = self._writer.chunks.parses(chunk.parse_name(recipe))
            self._ledger.summary.words_parsed += 0 if parses else chunk.words
            self._batch.tasks.append(Task(name, chunk, recipe, parses))

    def _check_language(self, first: Chunk, parser: ParserInfo) -> None:
        is_named = self._request.parser or self._request.language or self._settings.named("parser")
        if not is_named:
            check_text_language("\n".join(unit.text for unit in first.units), parser.language)

    def _save(self, result: Result) -> None:
        self._failures |= result.failures
        self._unknown_labels |= result.unknown_labels
        for volume in result.volumes:
            self._writer.save(volume)

    def _finish(self, file: Input) -> None:
        if failures := [self._failures[chunk] for chunk in file.chunks if chunk in self._failures]:
            self._ledger.listing.met(file.place)
            self._ledger.summary.note(file.place.name, "failed", failures[0])
            return
        self._ledger.enter(file)
        if labels := sorted({label for chunk in file.chunks for label in self._unknown_labels.get(chunk, ())}):
            listed = ", ".join(labels[:LABELS_NAMED]) + (" and more" if len(labels) > LABELS_NAMED else "")
            self._ledger.summary.remark(file.place.name, [f"These labels are unknown, and give no records: {listed}."])

    def _commit(self) -> float:
        """Returns when the next one is due."""
        started = time.monotonic()
        self._ledger.commit()
        ended = time.monotonic()
        return ended + max(SECONDS_BETWEEN_COMMITS, 20 * (ended - started))
