"""Adding files to a corpus: survey them, count the chunks that are new, and commit whole files."""

import hashlib
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, get_args

from vsd_indexer.jobs import chunks
from vsd_indexer.jobs.cluster import cluster_pool
from vsd_indexer.jobs.summary import Status, Summary
from vsd_indexer.jobs.visiting import Visit
from vsd_indexer.parsing import ParserInfo
from vsd_indexer.parsing.choosing import check_language, choose_parser, language_code
from vsd_indexer.readers import STDIN, ReadOptions, Source, Unreadable, Unsupported, read, walk
from vsd_indexer.readers.sources import FILE_ERRORS, Place, checked, describe, is_single_use, texts_as_source
from vsd_indexer.records.tables import read_records
from vsd_indexer.store.catalog import Catalog, Content, Corpus, Version
from vsd_indexer.store.manifest import is_index
from vsd_indexer.store.writer import Writer, writing
from vsd_indexer.support.errors import InputError, UsageError, VsdError
from vsd_indexer.support.reporting import Advance, counted, log, progress
from vsd_indexer.support.settings import IndexerSettings
from vsd_indexer.support.workers import TOO_SMALL_FOR_WORKERS, Pool, local_pool, worker_count

# Commits come this often, or more rarely if they would take over a twentieth of the time.
SECONDS_BETWEEN_COMMITS = 15

Changed = Literal["stop", "replace", "keep-both", "sync"]


@dataclass(frozen=True)
class Request:
    """`changed` says what to do when a known path has new content."""

    corpus: str
    reading: ReadOptions = field(default_factory=ReadOptions)
    changed: Changed = "stop"
    parser: str | None = None
    language: str | None = None
    cluster: str | None = None
    as_records: bool = False
    is_corpus_named: bool = True

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w .+-]{0,99}", self.corpus):
            raise UsageError(f"{self.corpus!r} cannot name a corpus. Use letters, digits, spaces and . _ + -")
        if self.changed not in get_args(Changed):
            raise UsageError(f"`changed` cannot be {self.changed!r}. Use one of: {', '.join(get_args(Changed))}.")


@dataclass
class _File:
    """A file on its way in."""

    place: Place
    fingerprint: str
    content: str = ""
    chunks: list[str] = field(default_factory=list)
    words: int = 0
    parser: ParserInfo | None = None


def add(folder: Path, paths: Iterable[str | Path], request: Request, settings: IndexerSettings) -> Summary:
    given = checked(paths)
    if request.changed == "sync":
        for path in given:
            is_folder = path != STDIN and Path(path).is_dir()
            if not is_folder or not any(
                Path(it.place.archive or it.place.name).exists() for it in walk([path], is_index)
            ):
                raise InputError(
                    f"--sync needs a folder with files in it, and {path} is not one. Is its drive mounted?"
                )
    with writing(folder) as writer:
        if request.changed == "sync" and not request.is_corpus_named:
            _check_no_corpus_was_forgotten(writer.catalog, given, request.corpus)
        return _Addition(writer, request, settings).run(given)


def _check_no_corpus_was_forgotten(catalog: Catalog, folders: list[str], default: str) -> None:
    """Mirroring another corpus's folder into the default one would count all its text twice."""
    for folder in folders:
        # To a visit that has met nothing, every file that came from the folder is gone.
        holders = [name for name, corpus in catalog.corpora.items() if Visit().gone(corpus, [folder])]
        if holders and default not in holders:
            raise VsdError(
                f"Files in {folder} belong to the corpus {holders[0]!r}. Say with --corpus which corpus is to mirror "
                "the folder. Nothing was changed."
            )


def add_texts(folder: Path, texts: Iterable[str], request: Request, settings: IndexerSettings) -> Summary:
    with writing(folder) as writer:
        return _Addition(writer, request, settings).run([], texts_as_source(texts))


class _Addition:
    def __init__(self, writer: Writer, request: Request, settings: IndexerSettings) -> None:
        self._writer, self._request, self._settings = writer, request, settings
        self._corpus = writer.catalog.corpora.get(request.corpus, Corpus())
        self._language = language_code(request.language) if request.language else None
        self._summary = Summary()
        self._replaces = request.changed in ("replace", "sync")
        self._known = {version.fingerprint: version.content for _, version in self._corpus.versions()}
        self._visit = Visit()
        self._replaced: set[str] = set()
        self._barren: list[str] = []
        self._failures: dict[str, InputError] = {}
        self._is_dirty = False
        check_language(writer.catalog.language, self._language)

    def run(self, paths: list[str], texts: Iterable[Source] | None = None) -> Summary:
        if self._request.parser:
            _ = self._parser
        size = self._survey([path for path in paths if not is_single_use(path)])
        is_streamed = texts is not None or any(map(is_single_use, paths))
        workers = worker_count(self._settings.workers) if size > TOO_SMALL_FOR_WORKERS or is_streamed else 1
        pool = (
            cluster_pool(self._request.cluster)
            if self._request.cluster
            else local_pool(1 if self._settings.gpu else workers)
        )
        try:
            with pool as started, progress("Indexing", None if is_streamed else size) as advance:
                self._index(texts or walk(paths, is_index), started, advance)
        except KeyboardInterrupt:
            self._commit()
            raise
        if self._replaces:
            for name in self._visit.gone(self._corpus, paths if self._request.changed == "sync" else []):
                self._summary.removed += len(self._corpus.files.pop(name))
                self._is_dirty = True
        self._commit()
        self._warn()
        return self._summary

    @cached_property
    def _parser(self) -> ParserInfo:
        request, held = self._request, self._writer.catalog.language
        language = self._language or (None if request.parser else held)
        parser = choose_parser(request.corpus, self._corpus.parser, request.parser, self._settings.parser, language)
        check_language(held, parser.language)
        return parser

    def _survey(self, paths: list[str]) -> int:
        """Stop now if a known path has changed. Returns the bytes to be read."""
        size, changed, visit, renewed = 0, [], Visit(), set()
        with progress("Looking at the files", None) as advance:
            for source in walk(paths, is_index):
                advance(1)
                if isinstance(source, Unreadable):
                    visit.failed(source.place)
                    continue
                visit.met(source.place)
                content = self._known.get(self._fingerprint(source))
                if not content:
                    size += source.size
                    renewed.add(source.place.archive)
                if self._request.changed == "stop" and source.place.name in self._corpus.files:
                    with suppress(*FILE_ERRORS):  # It is reported when its turn comes.
                        content = content or _content_id(chunk.digest() for chunk in self._chunks(source))
                        if self._has_changed(source.place, content):
                            changed.append(source.place.name)
        if self._request.changed == "stop":
            visit.archives &= renewed  # With nothing new in it, an archive that has lost members does no harm.
            changed += visit.gone(self._corpus, [])
        if changed:
            others = f" (and so have {len(changed) - 1:,} more)" if changed[1:] else ""
            raise VsdError(
                f"{changed[0]} has changed since it was indexed{others}, or is read with other options. Use --replace "
                "if this is an edit, or --keep-both if it is new text under an old name. Nothing was added."
            )
        return size

    def _index(self, sources: Iterable[Source | Unreadable], pool: Pool, advance: Advance) -> None:
        due = time.monotonic() + SECONDS_BETWEEN_COMMITS
        for (label, size), future in pool.in_order(self._jobs(sources, pool)):
            if isinstance(label, _File):
                self._finish(label)
                if (started := time.monotonic()) > due:
                    self._commit()
                    due = time.monotonic() + max(SECONDS_BETWEEN_COMMITS, 20 * (time.monotonic() - started))
            elif future is not None:
                try:
                    self._writer.save_chunk(label, future.result())
                except InputError as error:
                    self._failures[label] = error
            advance(size)

    def _jobs(
        self, sources: Iterable[Source | Unreadable], pool: Pool
    ) -> Iterator[tuple[tuple[str | _File, int], Any]]:
        """Each chunk's name and job, then its file. The number beside each is the bytes that it stands for."""
        submitted: set[str] = set()
        for source in sources:
            if isinstance(source, Unreadable):
                self._summary.note(source.place.name, "failed", source.reason)
                self._visit.failed(source.place)
                continue
            file, position = _File(source.place, self._fingerprint(source)), 0
            known = self._corpus.contents.get(self._known.get(file.fingerprint, ""))
            if known and all(map(self._writer.has_chunk, known.chunks)):
                file.content, file.chunks = self._known[file.fingerprint], known.chunks
                yield (file, 0), None
                continue
            digests = []
            for chunk in self._readable_chunks(source):
                if chunk is None:
                    break
                file.parser = self._parser if chunk.kind == "text" else file.parser
                parser = file.parser if chunk.kind == "text" else None
                recipe = chunks.Recipe(parser, self._settings.examples, self._settings.gpu)
                name, words, future = chunk.name(recipe), chunk.words(), None
                digests.append(chunk.digest())
                file.chunks.append(name)
                file.words += words
                if name not in submitted and not self._writer.has_chunk(name):
                    submitted.add(name)
                    self._summary.words_parsed += words
                    future = pool.submit(chunks.count, chunk, recipe)
                previous, position = position, max(position, source.stream.tell())
                yield (name, position - previous), future
            else:
                file.content = _content_id(digests)
                yield (file, source.size - position), None

    def _readable_chunks(self, source: Source) -> Iterator[chunks.Chunk | None]:
        """Ends with None, after noting why, if the file cannot be read."""
        try:
            yield from self._chunks(source)
        except FILE_ERRORS as error:
            is_expected = source.place.was_named or source.place.name in self._corpus.files
            status: Status = "skipped" if isinstance(error, Unsupported) and not is_expected else "failed"
            self._summary.note(source.place.name, status, describe(error))
            self._visit.failed(source.place)
            yield None

    def _finish(self, file: _File) -> None:
        """Put a file into the catalog, now that all its chunks are saved."""
        name, corpus = file.place.name, self._corpus
        is_repeat = name in self._visit.names  # An archive can hold one name twice.
        self._visit.met(file.place)
        if error := next((self._failures[chunk] for chunk in file.chunks if chunk in self._failures), None):
            self._summary.note(name, "failed", str(error))
            return
        if self._request.changed == "stop" and not is_repeat and self._has_changed(file.place, file.content):
            self._summary.note(name, "failed", "it changed just now; use --replace or --keep-both")
            return
        before = corpus.files.get(name, [])
        replaces = self._replaces and name != STDIN and not is_repeat
        after = [version for version in before if version.content != file.content and not replaces]
        stored = corpus.contents.get(file.content)
        if not file.chunks:
            hint = " (a scan needs OCR first)" if name.lower().endswith(".pdf") else ""
            self._summary.note(
                name, "skipped", f"it holds no {'records' if self._request.as_records else 'text'}{hint}"
            )
        elif stored and all(map(self._writer.has_chunk, stored.chunks)):
            self._summary.note(name, "duplicate", "its content is already in the corpus")
            self._writer.catalog.discarded.update(set(file.chunks) - set(stored.chunks))
        else:
            corpus.contents[file.content] = Content(file.chunks, file.words, str(file.parser or ""))
            self._summary.added += 1
            self._summary.words += file.words
            if not any(map(self._writer.has_records, file.chunks)):
                self._barren.append(name)
            self._is_dirty = True
        if file.chunks:
            self._known[file.fingerprint] = file.content
            after.append(Version(file.content, file.fingerprint, file.place.found_at))
        dropped = {version.content for version in before} - {version.content for version in after}
        self._replaced |= dropped
        self._summary.removed += len(dropped)
        if sorted(after) != sorted(before):
            self._is_dirty = True
            corpus.files[name] = after
            if not after:
                del corpus.files[name]
        language = file.parser.language if file.parser else self._language
        if file.chunks and language and not self._writer.catalog.language:
            self._writer.catalog.language, self._is_dirty = language, True
        if file.parser and not stored:
            corpus.parser = [file.parser.name, file.parser.version]

    def _warn(self) -> None:
        for name, other in self._writer.catalog.corpora.items():
            if other is not self._corpus and (shared := len(self._visit.names & other.files.keys() - {STDIN})):
                log.info("The corpus %r has %s of these too. Searching both counts them twice.", name, f"{shared:,}")
        if self._barren:
            log.warning(
                "%s gave no records, such as %s. Check its text column, or if it is parsed, its labels.",
                counted(len(self._barren), "file"),
                self._barren[0],
            )
        for name, version in self._corpus.versions() if self._replaced else ():
            if version.content in self._replaced and name != STDIN and not Path(name).exists():
                log.warning(
                    "Text that was replaced still counts under its old name. Run: vsd index remove --file %s", name
                )

    def _commit(self) -> None:
        if self._is_dirty:
            self._is_dirty = False
            self._writer.catalog.corpora[self._request.corpus] = self._corpus
            self._writer.commit()

    def _has_changed(self, place: Place, content: str) -> bool:
        versions = self._corpus.files.get(place.name, ()) if place.name != STDIN else ()
        return bool(versions) and all(version.content != content for version in versions)

    def _chunks(self, source: Source) -> Iterator[chunks.Chunk]:
        return chunks.cut((read_records if self._request.as_records else read)(source, self._request.reading))

    def _fingerprint(self, source: Source) -> str:
        makings = source.digest, source.suffix, self._request.reading, self._request.as_records
        return hashlib.sha256(repr(makings).encode()).hexdigest()[:32]


def _content_id(digests: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(digests)).hexdigest()[:32]
