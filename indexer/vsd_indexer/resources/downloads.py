"""Pipelines and encoders, by name: found, checked for damage, and fetched into the cache if need be."""

import importlib.util
import logging
import os
import sys
import tarfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from vsd_indexer.resources.cache import cache_folder, downloading, install, is_sound
from vsd_indexer.resources.table import BUILTIN_PARSER, ENCODER, ENCODER_REVISIONS, PIPELINES, RESOURCES, File
from vsd_indexer.support.compression import zstd
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import load_settings

ENCODER_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
BASE_WEIGHTS = "model.safetensors"
HUGGING_FACE = "https://huggingface.co"
# A server or proxy that sends nothing for this long is given up on.
SECONDS_OF_SILENCE = 30


def pipeline_folder(name: str) -> Path:
    """The folder of a spaCy pipeline: the one named, an installed package's, or a pinned download."""
    if name not in PIPELINES and (Path(name) / "config.cfg").is_file():
        return Path(name)
    package = importlib.util.find_spec(name) if name.isidentifier() else None
    if package and package.origin and (configs := sorted(Path(package.origin).parent.glob("*/config.cfg"))):
        return configs[-1].parent
    if name not in PIPELINES:
        raise UsageError(
            f"There is no spaCy pipeline {name!r}. Install it, give its folder, or use {BUILTIN_PARSER} or one "
            "that vsd can download, such as en_core_web_sm or de_core_news_sm."
        )
    folder = _cached_pipeline(name)
    by_hand = f"install it with `python -m spacy download {name}`"
    provide(name, folder, _fetch_pipeline, f"the spaCy pipeline {name}", by_hand)
    return folder


def encoder_files(name: str) -> tuple[Path, Path]:
    """The ONNX network and the tokenizer of an encoder, given a folder or its name at Hugging Face."""
    folder = Path(name)
    if name in ENCODER_REVISIONS or not folder.is_dir():
        folder = _cached_encoder(name, "encoders")
        by_hand = "give --encoder a folder with model.onnx and tokenizer.json"
        fetch = _fetch_encoder if name in ENCODER_REVISIONS else _fetch_named_encoder
        provide(name, folder, fetch, f"the encoder {name}", by_hand)
    networks = [folder / file for file in ENCODER_NETWORKS if (folder / file).is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        raise UsageError(f"{folder} is not an encoder: it needs model.onnx and tokenizer.json.")
    return networks[0], folder / TOKENIZER


def base_files(name: str) -> tuple[Path, Path]:
    """The weights and the tokenizer of one of `BASES`."""
    folder = _cached_encoder(name, "bases")
    provide(name, folder, _fetch_encoder, f"the encoder {name}", "name a mirror in VSD_MIRROR")
    return folder / BASE_WEIGHTS, folder / TOKENIZER


def cached_pipelines() -> list[str]:
    """The names of the pipelines that have been downloaded."""
    return sorted(name for name in PIPELINES if _cached_pipeline(name).is_dir())


def check_again() -> None:
    """Forget which downloads this process has found sound."""
    provide.cache_clear()


def _cached_pipeline(name: str) -> Path:
    return cache_folder() / "pipelines" / f"{name}-{RESOURCES[name].version}"


def _cached_encoder(name: str, kind: str) -> Path:
    return cache_folder() / kind / name.replace("\\", "/").replace("/", "--")


def _fetch_pipeline(name: str, scratch: Path) -> Path:
    """A wheel is a zip file, and a conda package is a zip file that holds a tar file."""
    with zipfile.ZipFile(retrieve(RESOURCES[name].files[0], scratch)) as members:
        members.extractall(scratch)
    for inner in scratch.glob("pkg-*.tar.zst"):
        with zstd.open(inner) as plain, tarfile.open(fileobj=plain, mode="r|") as packed:
            packed.extraction_filter = getattr(tarfile, "data_filter", None)  # It came with Python 3.11.4.
            packed.extractall(scratch)
    (config,) = scratch.rglob(f"{name}/*/config.cfg")
    return config.parent


def _fetch_encoder(name: str, scratch: Path) -> Path:
    """One of vsd's own, whose files are pinned."""
    for file in RESOURCES[name].files:
        retrieve(file, scratch / "encoder")
    return scratch / "encoder"


def _fetch_named_encoder(name: str, scratch: Path) -> Path:
    """Any other model at Hugging Face. Its own client knows the user's token, which a private model needs."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    for network in ENCODER_NETWORKS:
        with suppress(EntryNotFoundError):  # Listing a model's files would be simpler, but that call has no timeout.
            get_hf_file_metadata(hf_hub_url(name, network), timeout=SECONDS_OF_SILENCE)
            break
    else:
        raise UsageError(f"{name} has no ONNX network. Name an ONNX export, such as {ENCODER}.")
    fresh = scratch / "encoder"
    fresh.mkdir()
    for file in (network, TOKENIZER):
        Path(hf_hub_download(name, file, local_dir=scratch / "hub")).replace(fresh / Path(file).name)
    return fresh


@cache
def provide(name: str, folder: Path, fetch: Callable[[str, Path], Path], what: str, by_hand: str) -> None:
    """Unless `folder` is sound, replace it by the one that `fetch` makes from the name and a scratch folder.

    A process checks each folder once. `what` the download is, and how to get it `by_hand`, are for messages.
    """
    if is_sound(name, folder):
        return
    was_damaged = folder.exists()
    if was_damaged:
        log.warning("%s is damaged or incomplete. Downloading %s again.", folder, what)
    else:
        log.info("Downloading %s, once, to %s", what, cache_folder())
    try:
        with downloading() as scratch:
            if not is_sound(name, folder):  # Another process may have fetched it meanwhile.
                install(name, fetch(name, scratch), folder)
    except VsdError:
        raise
    except Exception as error:  # The libraries for networks and archives each have error classes of their own.
        failure = f"Could not download {what} to {cache_folder()} ({reason_of(error)})"
        if was_damaged:
            failure += ", and the copy there is damaged"
        if isinstance(error, OSError) and error.errno:
            raise VsdError(f"{failure}. Set VSD_CACHE_DIR to a folder that you can write to, with room.") from error
        raise VsdError(
            f"{failure}. Check the network and any proxy; or run `vsd download` where there is a network, and point "
            f"VSD_CACHE_DIR at a copy of its folder; or {by_hand}."
        ) from error


def retrieve(file: File, folder: Path) -> Path:
    """Download a file into a folder, under its own name. One with the wrong checksum is a `ValueError`."""
    import pooch
    from requests import RequestException

    shows_bar = log.isEnabledFor(logging.INFO) and sys.stderr.isatty()
    downloader = pooch.HTTPDownloader(progressbar=shows_bar, chunk_size=1 << 16, timeout=SECONDS_OF_SILENCE)
    address = _mirrored(file.address)
    name = file.address.rpartition("/")[2]
    poochs_log = pooch.get_logger()  # It would print each address, even under --quiet.
    poochs_log.disabled = True
    try:
        return Path(pooch.retrieve(address, file.sha256, name, folder, downloader=downloader))
    except RequestException as error:
        cause: BaseException = error
        while cause.__context__:  # The innermost error has the plain reason, such as "timed out".
            cause = cause.__context__
        raise ConnectionError(f"{urlsplit(address).hostname}: {reason_of(cause)}") from error
    finally:
        poochs_log.disabled = False


def _mirrored(address: str) -> str:
    """A mirror has https://HOST/PATH as MIRROR/HOST/PATH. Hugging Face's own variable moves only its files."""
    if mirror := load_settings().indexer.mirror:
        return f"{mirror.rstrip('/')}/{address.partition('://')[2]}"
    return address.replace(HUGGING_FACE, os.environ.get("HF_ENDPOINT", "").rstrip("/") or HUGGING_FACE)


def reason_of(error: BaseException) -> str:
    """An error's first line."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
