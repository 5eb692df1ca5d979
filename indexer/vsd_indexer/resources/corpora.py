"""Puts NLTK's corpora where NLTK will read them.

NLTK reads nothing that another account owns or could write to. So a corpus in a shared cache is checked, and then
copied to a folder of this user's own.
"""

import io
import os
import shutil
import socket
import tarfile
import tempfile
import warnings
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

import nltk

from vsd_indexer.resources import network
from vsd_indexer.resources.cache import checksum, checksum_of_listing, install, is_sound
from vsd_indexer.resources.table import NLTK_CORPORA, NLTK_DATA_VERSION, RESOURCES
from vsd_indexer.support.atomic import scratch_folder
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log, progress

# The folders that we have added to NLTK's search path.
_our_roots: set[str] = set()


def provide(name: str, root: Path) -> None:
    """Let NLTK find a corpus: the user's own copy, or else a sound one in the data folder `root`."""
    if _user_has(name):
        return
    folder = root / "corpora" / name
    if not _is_held(folder):
        _download(folder)
    _add_root(root, len(nltk.data.path))
    if not _is_found(name, [root]):
        _add_root(_private_copy(folder), 0)


def _add_root(root: Path, place: int) -> None:
    if str(root) not in nltk.data.path:
        nltk.data.path.insert(place, str(root))
    _our_roots.add(str(root))


def _user_has(name: str) -> bool:
    return _is_found(name, [root for root in nltk.data.path if root not in _our_roots])


def _is_found(name: str, roots: list[Path]) -> bool:
    with warnings.catch_warnings(action="ignore"):  # Of the folders that NLTK will not read.
        for resource in (f"corpora/{name}", f"corpora/{name}.zip"):
            with suppress(LookupError):
                nltk.data.find(resource, list(map(str, roots)))
                return True
    return False


def _is_held(folder: Path) -> bool:
    """Whether the cache has a sound copy. Release 1.0 kept NLTK's zip files, some of them also unpacked."""
    if is_sound(folder, RESOURCES[folder.name].checksum):
        return True
    try:
        if folder.exists():
            return checksum(folder) == _checksum_of_zip(folder.with_suffix(".zip"))
        with zipfile.ZipFile(folder.with_suffix(".zip")) as archive:
            return archive.testzip() is None
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error):
        return False


def _checksum_of_zip(path: Path) -> str:
    """The checksum that the one folder in a zip file will have."""
    with zipfile.ZipFile(path) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
    return checksum_of_listing((file.filename.partition("/")[2], file.file_size, file.CRC) for file in files)


def _download(folder: Path) -> None:
    name = folder.name
    by_hand = f"install it with `python -m nltk.downloader {name}`"
    with network.fetching(f"NLTK's {name} corpus", folder, by_hand) as scratch:
        if _is_held(folder):  # Another process has fetched it meanwhile.
            return
        unpacked = scratch / "unpacked"
        try:
            _from_nltk(name, scratch, unpacked)
        except (ValueError, OSError, zipfile.BadZipFile) as error:
            refusal = f"NLTK's own downloader said: {network.reason_of(error)}"
            log.warning("%s. Trying conda-forge's archive of NLTK's data, which is 496 MB.", refusal)
            shutil.rmtree(unpacked, ignore_errors=True)
            # The archive is so large that it had better be fetched only once.
            lacking = [each for each in NLTK_CORPORA if not _user_has(each) and not _is_held(folder.with_name(each))]
            try:
                _from_conda(lacking, scratch, unpacked)
            except Exception as second_error:
                second_error.add_note(refusal)
                raise
        for fresh in sorted(unpacked.iterdir()):
            install(fresh, folder.with_name(fresh.name))
            network.mention_licence(fresh.name)


def _from_nltk(name: str, scratch: Path, unpacked: Path) -> None:
    downloader = nltk.downloader.Downloader(download_dir=str(scratch))
    usual_timeout = socket.getdefaulttimeout()
    socket.setdefaulttimeout(network.SECONDS_OF_SILENCE)  # NLTK 3.9 would wait for ever.
    try:
        with warnings.catch_warnings(action="ignore"):
            downloader.download(name, quiet=True, raise_on_error=True, print_error_to=io.StringIO())
    finally:
        socket.setdefaulttimeout(usual_timeout)
    with zipfile.ZipFile(scratch / "corpora" / f"{name}.zip") as archive:
        archive.extractall(unpacked)


def _from_conda(names: list[str], scratch: Path, unpacked: Path) -> None:
    """Keep some corpora out of conda-forge's archive of all NLTK's data."""
    archive = network.conda_package("nltk_data", NLTK_DATA_VERSION, "linux-64", scratch)
    with (
        archive.open("rb") as packed,
        tarfile.open(fileobj=packed, mode="r:bz2") as members,
        progress("Unpacking NLTK's corpora", archive.stat().st_size) as advance,
    ):
        position = 0
        for member in members:
            advance(packed.tell() - position)
            position = packed.tell()
            parts = PurePosixPath(member.name).parts[2:]  # After lib/nltk_data.
            is_wanted = len(parts) > 2 and parts[0] == "corpora" and parts[1] in names and ".." not in parts
            if is_wanted and member.isfile() and (content := members.extractfile(member)):
                path = unpacked.joinpath(*parts[1:])
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())


def _private_copy(folder: Path) -> Path:
    """Copy a corpus to this user's temporary folder, unless it is there already, and return the data folder."""
    name = folder.name
    try:
        root = Path(tempfile.gettempdir()) / f"vsd-nltk-data-{os.geteuid()}"
        root.mkdir(exist_ok=True, mode=0o700)
        if root.lstat().st_uid != os.geteuid():
            raise PermissionError(f"{root} is another user's")
        copy = root / "corpora" / name
        wanted = checksum(folder) if folder.is_dir() else _checksum_of_zip(folder.with_suffix(".zip"))
        with scratch_folder(root / "copy") as scratch:
            if not copy.is_dir() or checksum(copy) != wanted:
                if folder.is_dir():
                    shutil.copytree(folder, scratch / name, copy_function=shutil.copyfile)
                    (scratch / name).chmod(0o755)
                else:
                    shutil.unpack_archive(folder.with_suffix(".zip"), scratch)
                install(scratch / name, copy)
    except OSError as error:
        raise VsdError(
            f"NLTK will not read {folder}, since another account can write to it, and it cannot be copied "
            f"({network.reason_of(error)}). Set TMPDIR, or VSD_CACHE_DIR, to a folder of your own."
        ) from None
    return root
