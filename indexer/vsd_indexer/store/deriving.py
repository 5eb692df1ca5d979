"""Brings all that is derived from one corpus's files up to date: its volumes, their order, and its counts."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from vsd_indexer.store.catalog import Content, Corpus
from vsd_indexer.store.chunkfiles import chunk_path, read_table
from vsd_indexer.store.chunkstore import ChunkStore
from vsd_indexer.store.counting import changes
from vsd_indexer.store.manifest import KINDS, CorpusState, CountsState, Kind
from vsd_indexer.store.segments import Segment
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.table import Table, summed
from vsd_indexer.store.text import CorpusText, TextFile, pack_order
from vsd_indexer.store.updating import updated
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.errors import DamagedError
from vsd_indexer.support.reporting import tracked


class Before(NamedTuple):
    """A corpus as the last commit left it."""

    corpus: StoredCorpus
    contents: dict[str, Content]


class Derivation:
    """Making one writes the corpus's new files. `state` and `segments` are for the commit that lists them."""

    def __init__(self, folder: Path, chunks: ChunkStore, corpus: Corpus, before: Before | None) -> None:
        self._folder = folder
        self._chunks = chunks
        self._before = before
        self._contents = corpus.live_contents()
        self.segments: list[Segment] = []

        files = _text_files(corpus)
        order = f"order-{_digest((files, corpus.keeps_repeats, str(folder.resolve())))}" if files else None
        self._is_text_new = not before or before.corpus.state.order != order
        if before and not self._is_text_new:
            volumes = before.corpus.state.volumes
            self._text = None
            repeats = before.corpus.state.repeats
        else:
            old_volumes = before.corpus.state.volumes if before else []
            volumes = chunks.arrange([chunk for file in files for chunk in file.chunks], old_volumes)
            self._text = self._write_order(order, files, volumes, corpus.keeps_repeats) if order else None
            repeats = int(self._text.words.sum()) - self._text.size() if self._text else 0

        contents = self._contents.values()
        parsed = sorted(f"{key} {content.parser}" for key, content in self._contents.items())
        self.state = CorpusState(
            files=sum(map(len, corpus.files.values())),
            words=sum(content.words for content in contents) - repeats,
            has_imports=any(content.is_import for content in contents),
            parsers=sorted({content.parser for content in contents} - {""}),
            fingerprint=_digest([*parsed, repeats] if repeats else parsed),
            counts={kind: self._counts(kind) for kind in KINDS},
            repeats=repeats,
            has_text=all(content.stored == "text" for content in contents),
            order=order,
            volumes=volumes,
            dates=corpus.dates,
        )

    def _write_order(self, name: str, files: list[TextFile], volumes: list[str], keeps_repeats: bool) -> CorpusText:
        opened = list(map(self._chunks.volume, volumes))
        with new_file(self._folder / name) as file:
            file.write(pack_order(files, opened, keeps_repeats, self._folder.resolve()))
        return CorpusText(self._folder / name, opened)

    def _counts(self, kind: Kind) -> CountsState:
        before = self._before
        try:
            change = self._change(kind, before)
        except DamagedError:
            # What was removed can no longer be subtracted, so count what remains.
            before = None
            change = self._change(kind, None)
        old = before.corpus.state.counts[kind] if before else CountsState()
        segments = dict(zip(before.corpus.counts(kind).segments, old.segments, strict=True)) if before else {}
        totals = Counter(old.totals)
        if len(change.keys):
            totals.update(change.relation_totals())
            segments = updated(self._folder, segments, change)
        self.segments += segments
        return CountsState(dict(sorted((+totals).items())), list(segments.values()))

    def _change(self, kind: Kind, before: Before | None) -> Table:
        tables = self._chunk_changes(before) if kind == "records" else iter(())
        if self._is_text_new:
            tables = chain(tables, changes(before.corpus.text if before else None, self._text, kind))
        elif self._before and not before:
            tables = chain(tables, changes(None, self._before.corpus.text, kind))
        return summed(tables)

    def _chunk_changes(self, before: Before | None) -> Iterator[tuple[Table, int]]:
        """The change in the counts that are stored as such: imported ones, and those of format 1."""
        times = _count_chunks(self._contents)
        times.subtract(_count_chunks(before.contents if before else {}))
        for chunk in tracked([chunk for chunk in times if times[chunk]], "Storing"):
            yield read_table(chunk_path(self._folder, chunk)), times[chunk]


def _text_files(corpus: Corpus) -> list[TextFile]:
    files: dict[str, TextFile] = {}
    for name, version in corpus.versions():
        content = corpus.contents[version.content]
        if content.stored != "counts" and version.content not in files:
            files[version.content] = TextFile(name, content.key, content.stored == "text", content.chunks)
    return list(files.values())


def _count_chunks(contents: dict[str, Content]) -> Counter[str]:
    return Counter(chunk for content in contents.values() if content.stored == "counts" for chunk in content.chunks)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
