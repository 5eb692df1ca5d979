"""Where pipelines, corpora and encoders come from, and the cache folder that keeps them."""

import hashlib
import importlib.util
import os
import shutil
import tarfile
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from types import SimpleNamespace
from typing import Any

from vsd_indexer.support.atomic import new_folder
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.reporting import log, progress

PIPELINE_VERSION = "3.8.0"
PIPELINES = frozenset(
    f"{family}_{size}"
    for family in ("en_core_web", *(f"{code}_core_news" for code in ("de", "es", "fr", "it", "nl", "pt")))
    for size in ("sm", "md", "lg")
) | {"en_core_web_trf"}

NLTK_CORPORA = ("wordnet", "semcor", "verbnet", "propbank", "reuters")
NLTK_DATA_VERSION = "2022.05.27"

ENCODER = "Xenova/all-MiniLM-L6-v2"
ENCODER_REVISIONS = {ENCODER: "751bff37182d3f1213fa05d7196b954e230abad9"}
ENCODER_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("VSD_CACHE_DIR") or user_cache_path("vsd", appauthor=False)).expanduser().resolve()


def pipeline_folder(name: str) -> Path:
    """The folder of a spaCy pipeline: the one named, an installed package's, or a pinned download."""
    if name not in PIPELINES and (Path(name) / "config.cfg").is_file():
        return Path(name)
    package = importlib.util.find_spec(name) if name.isidentifier() else None
    if package and package.origin and (configs := sorted(Path(package.origin).parent.glob("*/config.cfg"))):
        return configs[-1].parent
    if name not in PIPELINES:
        raise UsageError(
            f"There is no spaCy pipeline {name!r}. Install it, give its folder, or use one that vsd "
            "can download, such as en_core_web_sm or de_core_news_sm."
        )
    folder = cache_folder() / "pipelines" / f"{name}-{PIPELINE_VERSION}"
    if not folder.is_dir():
        from rattler.package_streaming import extract

        with (
            _fetching(f"the spaCy pipeline {name}", f"install it with `python -m spacy download {name}`"),
            _conda_package(f"spacy-model-{name}", PIPELINE_VERSION, "noarch") as archive,
            new_folder(folder) as partial,
        ):
            extract(archive, archive.parent / "unpacked")
            (config,) = archive.parent.glob(f"unpacked/site-packages/{name}/*/config.cfg")
            shutil.copytree(config.parent, partial, dirs_exist_ok=True)
    return folder


def nltk_corpus(name: str) -> Any:
    """NLTK's reader for one of `NLTK_CORPORA`, from the user's own NLTK data or else from our cache."""
    import nltk

    folder = cache_folder() / "nltk_data"
    if str(folder) not in nltk.data.path:
        nltk.data.path.append(str(folder))
    if not _nltk_has(name):
        with (
            _fetching(f"NLTK's {name} corpus", f"install it with `python -m nltk.downloader {name}`"),
            new_folder(folder) as partial,
            warnings.catch_warnings(action="ignore"),
        ):
            downloader = nltk.downloader.Downloader(download_dir=str(partial))
            try:
                downloader.download(list(NLTK_CORPORA), quiet=True, raise_on_error=True, print_error_to=_Discard())
            except ValueError:
                _corpora_from_conda(partial / "corpora")
        if not _nltk_has(name):
            raise VsdError(f"{folder} lacks NLTK's {name} corpus. Delete that folder and run `vsd download`.")
    return getattr(nltk.corpus, name)


def encoder_files(name: str) -> tuple[Path, Path]:
    """The ONNX network and the tokenizer of an encoder, given a folder or its name at Hugging Face."""
    folder = Path(name)
    if name in ENCODER_REVISIONS or not folder.is_dir():
        folder = cache_folder() / "encoders" / name.replace("\\", "/").replace("/", "--")
    if not folder.is_dir():
        with (
            _fetching(f"the encoder {name}", "give --encoder a folder with model.onnx and tokenizer.json"),
            new_folder(folder) as partial,
        ):
            _encoder_from_hub(name, partial)
    networks = [folder / network for network in ENCODER_NETWORKS if (folder / network).is_file()]
    if not networks or not (folder / "tokenizer.json").is_file():
        raise UsageError(f"{folder} is not an encoder: it needs model.onnx and tokenizer.json.")
    return networks[0], folder / "tokenizer.json"


class _Discard:
    def write(self, _text: str) -> None:
        pass


def _nltk_has(name: str) -> bool:
    import nltk

    for resource in (f"corpora/{name}", f"corpora/{name}.zip"):
        with suppress(LookupError):
            nltk.data.find(resource)
            return True
    return False


def _encoder_from_hub(name: str, folder: Path) -> None:
    import huggingface_hub as hub

    revision = ENCODER_REVISIONS.get(name)

    def installed(file: str) -> str | None:
        path = hub.try_to_load_from_cache(name, file, revision=revision)
        return path if isinstance(path, str) else None

    # A pinned encoder is known to have the first of the networks, so a copy that the user holds needs no connection.
    files = ENCODER_NETWORKS if revision else hub.list_repo_files(name)
    network = next((file for file in ENCODER_NETWORKS if file in files), None)
    if network is None:
        raise UsageError(f"{name} has no ONNX network. Name an ONNX export, such as {ENCODER}.")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for file in (network, "tokenizer.json"):
            path = installed(file) or hub.hf_hub_download(name, file, revision=revision, local_dir=scratch)
            shutil.copyfile(path, folder / Path(file).name)


def _corpora_from_conda(folder: Path) -> None:
    """Keep our corpora out of conda-forge's archive of NLTK data, as the plain private files that NLTK insists on."""
    with (
        _conda_package("nltk_data", NLTK_DATA_VERSION, "linux-64") as archive,
        archive.open("rb") as packed,
        tarfile.open(fileobj=packed, mode="r:bz2") as members,
        progress("Unpacking NLTK's corpora", archive.stat().st_size) as advance,
    ):
        position = 0
        for member in members:
            advance(packed.tell() - position)
            position = packed.tell()
            parts = PurePosixPath(member.name).parts[2:]
            wanted = len(parts) > 2 and parts[0] == "corpora" and parts[1] in NLTK_CORPORA and ".." not in parts
            if wanted and member.isfile() and (content := members.extractfile(member)):
                path = folder.joinpath(*parts[1:])
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.read())
    for path in (folder, *folder.rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)


@contextmanager
def _conda_package(name: str, version: str, platform: Any) -> Iterator[Path]:
    """Download a conda-forge package, checked against the channel's checksum, into a temporary folder."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    from rattler import Client, Gateway
    from rattler.package_streaming import download_to_writer

    async def download(scratch: Path) -> Path:
        gateway = Gateway(cache_dir=scratch / "channel")
        found = await gateway.query(["conda-forge"], [platform], [f"{name} =={version}"], recursive=False)
        package = max((record for records in found for record in records), default=None)
        if package is None:
            raise LookupError(f"conda-forge has no {name} {version}")
        archive, digest = scratch / package.file_name, hashlib.sha256()
        with archive.open("wb") as file, progress(f"Downloading {name}", package.size) as advance:

            def write(block: bytes) -> int:
                digest.update(block)
                advance(len(block))
                return file.write(block)

            await download_to_writer(Client(), package.url, SimpleNamespace(write=write))
        if digest.digest() != package.sha256:
            raise ValueError("its checksum is wrong")
        return archive

    # A thread of its own, because a notebook's thread already runs an event loop.
    with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch, ThreadPoolExecutor(1) as thread:
        yield thread.submit(asyncio.run, download(Path(scratch))).result()


@contextmanager
def _fetching(what: str, by_hand: str) -> Iterator[None]:
    log.info("Downloading %s, once, to %s", what, cache_folder())
    try:
        cache_folder().mkdir(parents=True, exist_ok=True, mode=0o755)
        yield
    except VsdError:
        raise
    except Exception as error:  # Three network libraries, each with error classes of its own.
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise VsdError(
            f"Could not download {what} to {cache_folder()} ({reason}). Run `vsd download` where there is a "
            f"network and point VSD_CACHE_DIR at a copy of its folder, or {by_hand}."
        ) from error
