"""The cache folder: whether a download in it is sound, and putting a new one in its place."""

import hashlib
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vsd_indexer.resources.table import RESOURCES
from vsd_indexer.support.atomic import remove_leftovers, scratch_folder
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log

CHECKSUM_FILE = ".checksum"


def cache_folder() -> Path:
    """`VSD_CACHE_DIR`, or else this user's usual place for caches."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("VSD_CACHE_DIR") or user_cache_path("vsd", appauthor=False)).expanduser().resolve()


def checksum(folder: Path) -> str:
    """A digest of the name, size and CRC-32 of each file in a folder. It finds damage, at a gigabyte a second."""
    lines = "".join(f"{name} {size} {crc}\n" for name, size, crc in sorted(_listing(str(folder))))
    return hashlib.sha256(os.fsencode(lines)).hexdigest()[:16]


def is_sound(name: str, folder: Path) -> bool:
    """Whether a download is there, with the checksum that the table lists or the one that was noted when it arrived."""
    known = {RESOURCES[name].checksum} if name in RESOURCES else set()
    with suppress(OSError):
        known.add((folder / CHECKSUM_FILE).read_text("ascii", "replace"))
    try:
        return checksum(folder) in known
    except PermissionError as error:
        raise VsdError(
            f"Cannot read {error.filename}. Ask its owner for access, or set VSD_CACHE_DIR to a folder of your own."
        ) from None
    except OSError:
        return False


@contextmanager
def downloading() -> Iterator[Path]:
    """Wait for any other download into the cache, and yield a folder to download into."""
    cache_folder().mkdir(parents=True, exist_ok=True, mode=0o755)
    with scratch_folder(cache_folder() / "download") as scratch:
        yield scratch


def install(name: str, fresh: Path, folder: Path) -> None:
    """Move a download from the scratch folder to its place, and any damaged one there out of the way."""
    (fresh / CHECKSUM_FILE).write_text(checksum(fresh), "ascii")
    for path in (fresh, *fresh.rglob("*")):  # Colleagues who share the cache may read it, but not change it.
        path.chmod(0o755 if path.is_dir() else 0o644)
    for parent in (folder.parent.parent, folder.parent):
        parent.mkdir(exist_ok=True, mode=0o755)
    if folder.exists():
        folder.rename(fresh.with_name(f"{fresh.name}.damaged"))
    fresh.rename(folder)
    if name in RESOURCES and RESOURCES[name].non_commercial:
        log.warning("%s is for non-commercial use only. Its licence: %s.", name, RESOURCES[name].licence)


def tidy() -> None:
    """Remove what killed downloads left, as far as the cache may be written."""
    for folder in (cache_folder(), *cache_folder().glob("[!.]*/")):
        remove_leftovers(folder)


def _listing(folder: str, prefix: str = "") -> Iterator[tuple[str, int, int]]:
    """Hidden files, such as .DS_Store, do not count."""
    for entry in [entry for entry in os.scandir(folder) if not entry.name.startswith(".")]:
        if not entry.is_dir():
            size = crc = 0
            # Plain strings, since making a Path takes longer than reading one of Reuters' ten thousand files.
            with open(entry.path, "rb", buffering=0) as file:  # noqa: PTH123
                while block := file.read(1 << 17):
                    size += len(block)
                    crc = zlib.crc32(block, crc)
            yield prefix + entry.name, size, crc
        elif not entry.is_symlink():
            yield from _listing(entry.path, f"{prefix}{entry.name}/")
