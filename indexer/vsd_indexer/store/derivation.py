"""What a commit works out from one corpus's chunks: its volumes, their order, their words, and its counts."""

import hashlib
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from vsd_indexer.store.catalog import Content, Corpus
from vsd_indexer.store.chunkstore import ChunkStore
from vsd_indexer.store.counts.segments import PackedSegment, Segment, pack_records, pack_words
from vsd_indexer.store.counts.shelves import Shelving, Side
from vsd_indexer.store.counts.tables import RecordTable
from vsd_indexer.store.manifest import CorpusState
from vsd_indexer.store.merging import Group, merged_groups
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.texts.orders import Reordering
from vsd_indexer.store.texts.postings import terms_of
from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.errors import DamagedError, VsdError
from vsd_indexer.support.reporting import tracked
from vsd_indexer.support.workers import Pool

# A segment of words is for volumes of this many words together. A removal from any of them rewrites it.
SEGMENT_WORDS = 32_000_000


class Derived:
    """Making one writes the corpus's new files. `state` and `segments` are for the commit that lists them.

    `before` and `committed` are the corpus as the last commit left it. With no `committed`, all is made afresh, but for
    any counts that `before` has. `extra` are counts of records to add that are in no chunk. The `pool` packs volumes
    and segments, and only this process writes them.
    """

    def __init__(
        self,
        chunks: ChunkStore,
        corpus: Corpus,
        before: StoredCorpus,
        committed: Corpus | None,
        extra: RecordTable | None,
        pool: Pool,
    ) -> None:
        self.state = before.state
        self._folder = before.snapshot.folder.resolve()
        self._chunks = chunks
        self._corpus = corpus
        self._before = before
        self._extra = extra
        self._pool = pool
        self._packing: dict[str, Future[PackedSegment]] = {}
        self._written: dict[str, Segment] = {}
        self._contents = corpus.live_contents()
        corpus.lost = sorted({chunk for chunk in corpus.lost if not chunks.has(chunk)} & set(corpus.counted_chunks()))
        if corpus.as_committed() != committed:
            self._gather()
            try:
                self._derive(committed)
            except DamagedError as error:
                if names := corpus.names_with(corpus.lost):
                    raise VsdError(
                        f"Damage has left the counts of {names[0]} and other files only in their corpus's sums. Add "
                        "them again or remove them, all in one command. `vsd index check` names them. "
                        "Nothing was changed."
                    ) from error
                # What was removed can no longer be subtracted, so count what remains.
                self.state = CorpusState({}, volumes=self.state.volumes, count_volumes=self.state.count_volumes)
                self._derive(None)
            self.state = _described(self.state, corpus)

    def segments(self) -> list[Segment]:
        for id in tracked(self._packing.keys() & self.state.all_segments, "Writing counts"):
            self._segment(id)
        return list(map(self._segment, self.state.all_segments))

    def _segment(self, id: str) -> Segment:
        if id in self._packing:
            self._written[id] = self._packing.pop(id).result().save(self._folder)
        return self._written.get(id) or self._before.snapshot.segment(id)

    def _new_segment(self, pack: Callable[..., PackedSegment], content: object) -> str:
        """Returns its id at once. It is saved when it is first wanted, or when too many are waiting."""
        id = secrets.token_hex(8)
        self._packing[id] = self._pool.submit(pack, id, content)
        if len(self._packing) > self._pool.room():
            self._segment(next(iter(self._packing)))
        return id

    def _gather(self) -> None:
        of_text = [chunk for _, it in self._corpus.named_contents() if it.stored != "counts" for chunk in it.chunks]
        lost = set(self._corpus.lost)
        of_counts = [chunk for chunk in self._corpus.counted_chunks() if chunk not in lost]
        volumes = self._chunks.arrange(of_text, self.state.volumes, self._pool)
        count_volumes = self._chunks.arrange(of_counts, self.state.count_volumes, self._pool)
        self.state = replace(self.state, volumes=volumes, count_volumes=count_volumes)

    def _derive(self, committed: Corpus | None) -> None:
        old = committed.contents if committed else {}
        kept = {key: it for key, it in old.items() if key in self._contents and it.chunks == self._contents[key].chunks}
        old_text = self._before.text if committed else None
        change = Reordering(self._corpus, self._folder, self.state.volumes, self._chunks.volume, old_text, kept)
        order = f"order-{secrets.token_hex(8)}" if self.state.volumes else None
        if order:
            with new_file(self._folder / order) as file:
                file.write(change.new.order.pack())
        self.state = replace(self.state, order=order, repeats=self.state.repeats + change.repeats, terms=self._terms())
        self._count(old, kept, change)

    def _terms(self) -> dict[str, list[str]]:
        """A segment of terms lasts as long as all its volumes do."""
        live = set(self.state.volumes)
        sound = {id: volumes for id, volumes in self.state.terms.items() if live.issuperset(volumes)}
        settled = set(chain(*sound.values()))
        pieces = [
            Group(list(it), sum(map(self._chunks.volume_size, it)), SEGMENT_WORDS, False) for it in sound.values()
        ]
        loose = [name for name in self.state.volumes if name not in settled]
        pieces += [Group([name], self._chunks.volume_size(name), SEGMENT_WORDS, True) for name in loose]
        groups = merged_groups(pieces)
        new = [group.members for group in groups if group.is_new]
        terms = dict(list(sound.items())[: len(groups) - len(new)])
        for volumes in new:
            terms[self._new_segment(_pack_words, [self._chunks.volume(name).path for name in volumes])] = volumes
        return terms

    def _count(self, old: dict[str, Content], kept: dict[str, Content], text: Reordering) -> None:
        # With a fresh start, any shelf is the one that has lost counts, and it has all the contents' records.
        spared = None if old else next(iter(self.state.shelves), None)
        gone = {key: content for key, content in old.items() if key not in kept}
        come = {key: content for key, content in self._contents.items() if key not in kept}
        homes = {key: kept[key].shelf if key in kept else key if spared is None else spared for key in self._contents}
        shelving = Shelving(self.state, self._chunks, self._segment, partial(self._new_segment, pack_records))
        homes = shelving.change(
            Side(-1, gone, text.old, text.removed, {key: content.shelf for key, content in old.items()}),
            Side(1, come, text.new, text.added, homes),
            self._extra,
            None if spared is None else "records",
        )
        self.state = shelving.state
        for key, content in self._contents.items():
            if content.shelf != homes[key]:
                self._corpus.contents[key] = content._replace(shelf=homes[key])


def _pack_words(id: str, volumes: list[Path]) -> PackedSegment:
    return pack_words(id, {path.name: terms_of(Volume(path)) for path in volumes})


def _described(state: CorpusState, corpus: Corpus) -> CorpusState:
    """With what a look-up needs to know of the catalog, which it then need not read."""
    contents = corpus.live_contents()
    made = sorted(f"{key} {it.parser} {it.reading} {it.extraction}" for key, it in contents.items())
    return replace(
        state,
        files=sum(map(len, corpus.files.values())),
        words=sum(content.words for content in contents.values()) - state.repeats,
        parsers=sorted({content.parser for content in contents.values()} - {""}),
        fingerprint=hashlib.sha256(repr([*made, state.repeats]).encode()).hexdigest()[:16],
        has_imports=any(content.is_import for content in contents.values()),
        has_text=all(content.stored == "text" for content in contents.values()),
        dates=corpus.dates,
        extraction=min((it.extraction for it in contents.values() if it.stored == "text"), default=None),
    )
