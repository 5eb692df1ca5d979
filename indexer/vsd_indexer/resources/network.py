"""What all downloads share: their messages, their patience, and conda-forge as a source."""

import hashlib
import threading
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from vsd_indexer.resources.cache import cache_folder, downloading, tidy
from vsd_indexer.resources.table import RESOURCES
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log, progress

CHANNEL = "conda-forge"
# A server or proxy that sends nothing for this long is given up on.
SECONDS_OF_SILENCE = 30


@contextmanager
def fetching(what: str, folder: Path, by_hand: str) -> Iterator[Path]:
    """Yield a scratch folder for downloading `what` to `folder`, and turn any failure into advice."""
    was_damaged = folder.exists()
    if was_damaged:
        log.warning("%s is damaged or incomplete. Downloading %s again.", folder, what)
    else:
        log.info("Downloading %s, once, to %s", what, cache_folder())
    try:
        tidy()
        with downloading() as scratch:
            yield scratch
    except VsdError:
        raise
    except Exception as error:  # Three network libraries, each with error classes of its own.
        failure = f"Could not download {what} to {cache_folder()} ({reason_of(error)})"
        if was_damaged:
            failure += ", and the copy there is damaged"
        if isinstance(error, OSError) and error.filename:
            raise VsdError(f"{failure}. Set VSD_CACHE_DIR to a folder that you can write to, with room.") from error
        raise VsdError(
            f"{failure}. Check the network and any proxy; or run `vsd download` where there is a network, and point "
            f"VSD_CACHE_DIR at a copy of its folder; or {by_hand}."
        ) from error


def reason_of(error: BaseException) -> str:
    """An error's first line, and its notes."""
    first_line = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
    return "; ".join([first_line, *getattr(error, "__notes__", ())])


def mention_licence(name: str) -> None:
    """Tell the user who has just downloaded something if it is not for commercial use."""
    if name in RESOURCES and RESOURCES[name].non_commercial:
        log.warning("%s is for non-commercial use only. Its licence: %s.", name, RESOURCES[name].licence)


def conda_package(name: str, version: str, platform: str, scratch: Path) -> Path:
    """Download a conda-forge package's archive into `scratch`, and check it against the channel's checksum."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    stop = threading.Event()
    # A thread of its own, because a notebook's thread already runs an event loop.
    with ThreadPoolExecutor(1) as thread:
        try:
            download = _conda_download(name, version, platform, scratch)
            return thread.submit(asyncio.run, _watched(download, scratch, stop)).result()
        finally:
            stop.set()  # Or Ctrl-C would wait for the download to end.


async def _conda_download(name: str, version: str, platform: Any, scratch: Path) -> Path:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    gateway = Gateway(cache_dir=scratch / "channel")
    found = await gateway.query([CHANNEL], [platform], [f"{name} =={version}"], recursive=False)
    package = max((record for records in found for record in records), default=None)
    if package is None:
        raise LookupError(f"conda-forge has no {name} {version}")
    archive = scratch / package.file_name
    digest = hashlib.sha256()
    with archive.open("wb") as file, progress(f"Downloading {name}", package.size) as advance:

        def write(block: bytes) -> int:
            digest.update(block)
            advance(len(block))
            return file.write(block)

        await download_to_writer(Client(), package.url, SimpleNamespace(write=write))
    if digest.digest() != package.sha256:
        raise ValueError("its checksum is wrong")
    return archive


async def _watched(download: Coroutine[Any, Any, Path], scratch: Path, stop: threading.Event) -> Path:
    """Wait for a download as long as its folder grows. rattler's own timeout would also end a slow one."""
    import asyncio

    task = asyncio.create_task(download)
    size = 0
    grew_at = time.monotonic()
    while not task.done() and not stop.is_set():
        await asyncio.wait([task], timeout=0.2)
        with suppress(FileNotFoundError):
            new_size = sum(path.stat().st_size for path in scratch.rglob("*"))
            if new_size != size:
                size = new_size
                grew_at = time.monotonic()
        if time.monotonic() - grew_at > SECONDS_OF_SILENCE:
            raise TimeoutError(f"conda-forge sent nothing for {SECONDS_OF_SILENCE} seconds")
    task.cancel()
    return await task
