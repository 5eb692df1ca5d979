"""Every chunk in an index's folder, committed or not, as its writer sees them.

A worker's result is saved at once as a small volume, so that a stopped run can resume. A commit gathers each corpus's
chunks into large volumes, which compress better and are quicker to search.
"""

import secrets
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vsd_indexer.parsing import Parse
from vsd_indexer.store.manifest import VOLUMES
from vsd_indexer.store.merging import Group, merged_groups
from vsd_indexer.store.texts.volumes import Volume, joined, pack_for_searching
from vsd_indexer.support.atomic import PARTIAL, new_file
from vsd_indexer.support.errors import DamagedError
from vsd_indexer.support.reporting import tracked
from vsd_indexer.support.workers import THIS_PROCESS, Pool

# A query spends some time on each volume, and a removal rewrites the one that had the text.
VOLUME_WORDS = 4_000_000


class _Place(NamedTuple):
    """A chunk's `size` is its words, or if it is only counts, its records."""

    volume: str
    row: int
    size: int
    records: int


class ChunkStore:
    def __init__(self, folder: Path, committed: set[str]) -> None:
        """`committed` names the volumes that the manifest lists. A volume that cannot be opened holds nothing."""
        self._folder = folder / VOLUMES
        self._volumes: dict[str, dict[str, _Place]] = {}
        self._opened: dict[str, Volume] = {}
        self._places: dict[str, _Place] = {}
        self._parses: dict[str, str] = {}
        for name in sorted(volume_names(folder), key=committed.__contains__):
            with suppress(DamagedError):
                self._register(name)

    def has(self, chunk: str) -> bool:
        return chunk in self._places

    def has_records(self, chunk: str) -> bool:
        return self._place(chunk).records > 0

    def has_samples(self, chunk: str) -> bool:
        """Whether a chunk of counts has any sample sentence."""
        place = self._place(chunk)
        volume = self.volume(place.volume)
        rows, _ = volume.owned("count", np.array([place.row]))
        return bool(volume.numbers("count.sample", rows).any())

    def parses(self, parse_name: str) -> list[Parse] | None:
        """The stored parses of some text, if a chunk has them, whatever its metadata and the rules that counted it."""
        if parse_name not in self._parses:
            return None
        place = self._places[self._parses[parse_name]]
        volume = self.volume(place.volume)
        return volume.parses(np.arange(*volume.bounds("paragraph")[place.row : place.row + 2]))

    def volume(self, name: str) -> Volume:
        if name not in self._opened:
            self._opened[name] = Volume(self._folder / name)
        return self._opened[name]

    def size(self, chunks: Iterable[str]) -> int:
        """Their words, or for counts with no text, their records. A chunk that is lost has none."""
        return sum(self._places[chunk].size for chunk in chunks if chunk in self._places)

    def volume_size(self, name: str) -> int:
        return self.size(self._volumes[name])

    def by_volume(self, chunks: Iterable[str]) -> dict[str, np.ndarray]:
        """The volumes that hold some chunks, each with their rows."""
        rows: dict[str, list[int]] = {}
        for place in map(self._place, chunks):
            rows.setdefault(place.volume, []).append(place.row)
        return {volume: np.array(own) for volume, own in rows.items()}

    def save(self, packed: bytes) -> str:
        name = secrets.token_hex(12)
        with new_file(self._folder / name) as file:
            file.write(packed)
        self._register(name)
        return name

    def arrange(self, chunks: list[str], volumes: list[str], pool: Pool) -> list[str]:
        """Volumes that hold just these chunks. Of a corpus's old `volumes`, one that has any other is rewritten."""
        wanted = dict.fromkeys(chunks)
        sound = [name for name in volumes if name in self._volumes and self._volumes[name].keys() <= wanted.keys()]
        settled = {chunk for name in sound for chunk in self._volumes[name]}
        pieces = [Group([self._volumes[name]], self.volume_size(name), VOLUME_WORDS, False) for name in sound]
        loose = [{chunk: self._place(chunk)} for chunk in wanted if chunk not in settled]
        pieces += [Group([it], self.size(it), VOLUME_WORDS, True) for it in loose]
        groups = merged_groups(pieces)
        new = [[chunk for places in group.members for chunk in places] for group in groups if group.is_new]
        sources = ((self._folder, self.by_volume(group)) for group in tracked(new, "Storing"))
        # A single volume is not worth waiting for the workers to start.
        gathered = (pool if new[1:] else THIS_PROCESS).map(_gathered, sources)
        return sound[: len(groups) - len(new)] + list(map(self.save, gathered))

    def sweep(self, committed: set[str], discarded: Collection[str]) -> None:
        """Delete the `discarded` volumes, and those whose chunks the `committed` ones all have.

        Any other volume stays, since it has a chunk of a file that is still to be finished.
        """
        safe = {chunk: place for name in committed for chunk, place in self._volumes.get(name, {}).items()}
        for name in volume_names(self._folder.parent) - committed:
            if name in discarded or self._volumes.get(name, {}).keys() <= safe.keys():
                (self._folder / name).unlink()
                self._volumes.pop(name, None)
                self._opened.pop(name, None)
        self._places = {chunk: place for places in self._volumes.values() for chunk, place in places.items()} | safe
        self._parses = {name: chunk for name, chunk in self._parses.items() if chunk in self._places}
        for partial in self._folder.glob(f".*{PARTIAL}"):
            partial.unlink()

    def _place(self, chunk: str) -> _Place:
        if chunk not in self._places:
            raise DamagedError(self._folder, f"no volume has the chunk {chunk}")
        return self._places[chunk]

    def _register(self, name: str) -> None:
        volume = Volume(self._folder / name)  # It is not kept, since a run may save thousands.
        chunks = volume.strings("chunk.name").tolist()
        if "chunk.count" in volume:
            sizes = records = volume.numbers("chunk.count").tolist()
        else:
            sizes, records = (volume.numbers(f"sum.{name}").tolist() for name in ("words", "records"))
            parse_names = volume.strings("chunk.parse").tolist()
            self._parses |= {parse: chunk for parse, chunk in zip(parse_names, chunks, strict=True) if parse}
        self._volumes[name] = {chunk: _Place(name, row, sizes[row], records[row]) for row, chunk in enumerate(chunks)}
        self._places |= self._volumes[name]


def _gathered(folder: Path, chunks: dict[str, np.ndarray]) -> bytes:
    """One volume of some chunks of each of several."""
    return pack_for_searching(joined([Volume(folder / name).selected(rows) for name, rows in chunks.items()]))


def volume_names(folder: Path) -> set[str]:
    """All that an index's folder has, committed or not."""
    return {path.name for path in (folder / VOLUMES).glob("[!.]*")}
