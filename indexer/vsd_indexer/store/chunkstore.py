"""Every chunk in an index's folder, committed or not, as its writer sees them.

A worker's result is saved at once as a small volume, so that a stopped run can resume. A commit gathers each corpus's
chunks into large volumes, which compress better and are quicker to search.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vsd_indexer.parsing import Parse
from vsd_indexer.store.chunkfiles import chunk_path, read_table
from vsd_indexer.store.columnfiles import pack_columns
from vsd_indexer.store.manifest import CHUNKS, VOLUMES
from vsd_indexer.store.volumes import Volume, joined, selected
from vsd_indexer.support.atomic import PARTIAL, new_file, sync_folder
from vsd_indexer.support.errors import DamagedError
from vsd_indexer.support.reporting import tracked

# News of this size has under 65,536 types, so that a token's type takes two bytes.
VOLUME_WORDS = 800_000
# Rewriting a volume of this size takes a few hundredths of a second, so it is always done.
SMALL_VOLUME_WORDS = 30_000


class _Place(NamedTuple):
    volume: str
    row: int
    words: int
    records: int


class ChunkStore:
    def __init__(self, folder: Path, committed: set[str]) -> None:
        """`committed` names the volumes that the manifest lists. A volume that cannot be opened holds nothing."""
        self._folder = folder
        self._volumes: dict[str, dict[str, _Place]] = {}
        self._places: dict[str, _Place] = {}
        self._parses: dict[str, str] = {}
        for name in sorted(self._volume_names(), key=committed.__contains__):
            with suppress(DamagedError):
                self._register(name)

    def has(self, chunk: str) -> bool:
        return chunk in self._places or chunk_path(self._folder, chunk).exists()

    def has_records(self, chunk: str) -> bool:
        if chunk in self._places:
            return self._places[chunk].records > 0
        return len(read_table(chunk_path(self._folder, chunk)).keys) > 0

    def parses(self, parse_name: str) -> list[Parse] | None:
        """The stored parses of some text, if a chunk has them, whatever its metadata and the rules that counted it."""
        if parse_name not in self._parses:
            return None
        place = self._places[self._parses[parse_name]]
        volume = self.volume(place.volume)
        return list(volume.parses(np.arange(*volume.bounds("paragraph")[place.row : place.row + 2])))

    def volume(self, name: str) -> Volume:
        return Volume(self._folder / VOLUMES / name)

    def save_table(self, chunk: str, packed: bytes) -> None:
        _save(chunk_path(self._folder, chunk), packed)

    def save_volume(self, packed: bytes) -> str:
        name = secrets.token_hex(12)
        _save(self._folder / VOLUMES / name, packed)
        self._register(name)
        return name

    def arrange(self, chunks: list[str], volumes: list[str]) -> list[str]:
        """Volumes that hold just these chunks: those of a corpus's old `volumes` that will do, and new ones."""
        wanted = dict.fromkeys(chunks)
        sound = [name for name in volumes if name in self._volumes and self._volumes[name].keys() <= wanted.keys()]
        settled = {chunk for name in sound for chunk in self._volumes[name]}
        if lost := [chunk for chunk in wanted if chunk not in self._places]:
            raise DamagedError(self._folder / VOLUMES, f"no volume has the chunk {lost[0]}")
        loose_words = sum(self._places[chunk].words for chunk in wanted if chunk not in settled)
        # A small volume is rewritten once there is half as much to put with it, so that there are few.
        for name in sorted(sound, key=self._words) if len(settled) < len(wanted) else ():
            if self._words(name) <= min(max(2 * loose_words, SMALL_VOLUME_WORDS), VOLUME_WORDS // 2):
                sound.remove(name)
                settled -= self._volumes[name].keys()
                loose_words += self._words(name)
        groups = list(self._groups(chunk for chunk in wanted if chunk not in settled))
        return sound + [self._gather(group) for group in tracked(groups, "Storing the text")]

    def sync(self) -> None:
        """Make the names of all that was saved durable."""
        for folder in (*(self._folder / CHUNKS).glob("?"), self._folder / CHUNKS, self._folder / VOLUMES):
            if folder.is_dir():
                sync_folder(folder)

    def all_chunks(self) -> set[str]:
        return self._places.keys() | {path.name for path in (self._folder / CHUNKS).glob("?/[!.]*")}

    def sweep(self, committed: set[str], unwanted: Collection[str]) -> None:
        """Delete some chunks, and the volumes that the `committed` ones have made needless.

        A volume that is not committed stays while it has a chunk of a file that is still to be finished.
        """
        safe = {chunk: place for name in committed for chunk, place in self._volumes.get(name, {}).items()}
        for name in self._volume_names() - committed:
            unsettled = self._volumes.get(name, {}).keys() - safe.keys()
            if not unsettled or not unsettled.isdisjoint(unwanted):
                (self._folder / VOLUMES / name).unlink()
                self._volumes.pop(name, None)
        self._places = {chunk: place for places in self._volumes.values() for chunk, place in places.items()} | safe
        self._parses = {name: chunk for name, chunk in self._parses.items() if chunk in self._places}
        for chunk in unwanted:
            chunk_path(self._folder, chunk).unlink(missing_ok=True)
        for pattern in (f"{CHUNKS}/?/.*{PARTIAL}", f"{VOLUMES}/.*{PARTIAL}"):
            for partial in self._folder.glob(pattern):
                partial.unlink()

    def _volume_names(self) -> set[str]:
        return {path.name for path in (self._folder / VOLUMES).glob("[!.]*")}

    def _register(self, name: str) -> None:
        volume = self.volume(name)
        firsts = volume.bounds("paragraph")[:-1]
        words, records = (
            np.add.reduceat(volume.numbers(column), firsts, dtype=np.int64).tolist()
            for column in ("paragraph.words", "paragraph.records")
        )
        chunks = volume.strings("chunk.name").tolist()
        parse_names = volume.strings("chunk.parse").tolist()
        self._volumes[name] = {chunk: _Place(name, row, words[row], records[row]) for row, chunk in enumerate(chunks)}
        self._places |= self._volumes[name]
        self._parses |= {parse: chunk for parse, chunk in zip(parse_names, chunks, strict=True) if parse}

    def _words(self, volume: str) -> int:
        return sum(place.words for place in self._volumes[volume].values())

    def _groups(self, chunks: Iterable[str]) -> Iterator[list[_Place]]:
        group: list[_Place] = []
        words = 0
        for chunk in chunks:
            group.append(self._places[chunk])
            words += group[-1].words
            if words >= VOLUME_WORDS:
                yield group
                group = []
                words = 0
        if group:
            yield group

    def _gather(self, places: list[_Place]) -> str:
        rows: dict[str, list[int]] = {}
        for place in places:
            rows.setdefault(place.volume, []).append(place.row)
        parts = [selected(self.volume(name).load(), np.array(own)) for name, own in rows.items()]
        return self.save_volume(pack_columns(joined(parts)))


def _save(path: Path, packed: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with new_file(path) as file:
        file.write(packed)
