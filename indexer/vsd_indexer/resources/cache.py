"""The cache folder: whether a download in it is sound, and putting a new one in its place."""

import hashlib
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vsd_indexer.support.atomic import remove_leftovers, scratch_folder
from vsd_indexer.support.errors import VsdError

CHECKSUM_FILE = ".checksum"


def cache_folder() -> Path:
    """`VSD_CACHE_DIR`, or else this user's usual place for caches."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("VSD_CACHE_DIR") or user_cache_path("vsd", appauthor=False)).expanduser().resolve()


def checksum(folder: Path) -> str:
    """A digest of the name, size and CRC-32 of each file in a folder. It finds damage, at a gigabyte a second."""
    return checksum_of_listing(_listing(folder))


def checksum_of_listing(files: Iterable[tuple[str, int, int]]) -> str:
    """The same from (name, size, CRC-32), as a zip file lists them. Hidden files, such as .DS_Store, do not count."""
    visible = sorted(file for file in files if "/." not in f"/{file[0]}")
    lines = "".join(f"{name} {size} {crc}\n" for name, size, crc in visible)
    return hashlib.sha256(os.fsencode(lines)).hexdigest()[:16]


def known_checksums(folder: Path, listed: str | None) -> set[str]:
    """What a folder may add up to: the table's checksum, and the one noted when it arrived. Release 1.0 noted none."""
    known = {listed} if listed else set()
    with suppress(OSError):
        known.add((folder / CHECKSUM_FILE).read_text("ascii", "replace"))
    return known


def is_sound(folder: Path, listed: str | None) -> bool:
    """Whether a download is there and as it arrived. With no checksum to go by, being there is enough."""
    if not folder.is_dir():
        return False
    known = known_checksums(folder, listed)
    try:
        return not known or checksum(folder) in known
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


def install(fresh: Path, folder: Path) -> None:
    """Move a download from the scratch folder to its place, and any damaged one there out of the way."""
    (fresh / CHECKSUM_FILE).write_text(checksum(fresh), "ascii")
    # Colleagues may read it, and NLTK reads nothing that they could write.
    for path in (fresh, *fresh.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    for parent in (folder.parent.parent, folder.parent):
        parent.mkdir(exist_ok=True, mode=0o755)
    if folder.exists():
        folder.rename(fresh.with_name(f"{fresh.name}.damaged"))
    fresh.rename(folder)


def tidy() -> None:
    """Remove what killed downloads left, as far as the cache may be written."""
    cache = cache_folder()
    for folder in (cache, *cache.glob("[!.]*/")):
        remove_leftovers(folder)
    for channel in cache.glob("tmp????????/channel"):  # Release 1.0 downloaded into such folders.
        shutil.rmtree(channel.parent, ignore_errors=True)


def _listing(folder: Path) -> Iterator[tuple[str, int, int]]:
    for parent, _, names in os.walk(folder, onerror=_raise):
        prefix = Path(parent).relative_to(folder).as_posix()
        for name in names:
            size = crc = 0
            # Plain strings, since making a Path takes longer than reading one of Reuters' ten thousand files.
            with open(f"{parent}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                while block := file.read(1 << 17):
                    size += len(block)
                    crc = zlib.crc32(block, crc)
            yield f"{prefix}/{name}".removeprefix("./"), size, crc


def _raise(error: OSError) -> None:
    raise error
