"""Pipelines, corpora and encoders, by name: found, checked for damage once in a process, and downloaded if need be."""

import importlib.util
import shutil
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from vsd_indexer.resources import network
from vsd_indexer.resources.cache import cache_folder, checksum, downloading, install, is_sound, known_checksums
from vsd_indexer.resources.table import (
    BASES,
    BUILTIN_PARSER,
    ENCODER,
    ENCODER_REVISIONS,
    PIPELINE_VERSION,
    PIPELINES,
    RESOURCES,
)
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.reporting import log

ENCODER_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
TOKENIZER = "tokenizer.json"
BASE_WEIGHTS = "model.safetensors"

# NLTK's search path is shared by all threads.
_nltk_turn = threading.Lock()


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
    _provide(name, folder, _pipeline_from_conda, f"the spaCy pipeline {name}", by_hand)
    return folder


def encoder_files(name: str) -> tuple[Path, Path]:
    """The ONNX network and the tokenizer of an encoder, given a folder or its name at Hugging Face."""
    folder = Path(name)
    if name in ENCODER_REVISIONS or not folder.is_dir():
        folder = _cached_encoder(name, "encoders")
        by_hand = "give --encoder a folder with model.onnx and tokenizer.json"
        _provide(name, folder, _encoder_from_hub, f"the encoder {name}", by_hand)
    networks = [folder / file for file in ENCODER_NETWORKS if (folder / file).is_file()]
    if not networks or not (folder / TOKENIZER).is_file():
        raise UsageError(f"{folder} is not an encoder: it needs model.onnx and tokenizer.json.")
    return networks[0], folder / TOKENIZER


def base_files(name: str) -> tuple[Path, Path]:
    """The weights and the tokenizer of one of `BASES`."""
    folder = _cached_encoder(name, "bases")
    _provide(name, folder, _base_from_hub, f"the encoder {name}", "copy it into your Hugging Face cache")
    return folder / BASE_WEIGHTS, folder / TOKENIZER


@cache
def provide_prepared(folder: Path, write: Callable[[Path], None], needs: Callable[[], object]) -> None:
    """Unless a folder of the cache is sound, `write` it anew, after the downloads that it `needs`."""
    if is_sound(folder, None):
        return
    needs()
    log.info("Preparing the encoder, once, in %s", cache_folder())
    try:
        with downloading() as scratch:
            if not is_sound(folder, None):  # Another process may have made it meanwhile.
                (scratch / "fresh").mkdir()
                write(scratch / "fresh")
                install(scratch / "fresh", folder)
    except OSError as error:
        raise VsdError(
            f"Cannot write to {cache_folder()} ({error.strerror}). Set VSD_CACHE_DIR to a folder that you can write to."
        ) from None


def nltk_corpus(name: str) -> Any:
    """NLTK's reader for one of `NLTK_CORPORA`, from the user's own NLTK data or else from our cache."""
    import nltk

    with _nltk_turn:
        _provide_corpus(name, cache_folder() / "nltk_data")
    return getattr(nltk.corpus, name)


def cached_pipelines() -> list[str]:
    """The names of the pipelines that have been downloaded."""
    return sorted(name for name in PIPELINES if _cached_pipeline(name).is_dir())


def check_again() -> None:
    """Forget which downloads this process has found sound."""
    _provide.cache_clear()
    provide_prepared.cache_clear()
    _provide_corpus.cache_clear()


def advice_on_damage(folder: Path) -> str:
    """For the error when something will not load: what to do if it is a download that has no checksum."""
    is_unchecked = folder.is_relative_to(cache_folder()) and not known_checksums(folder, None)
    return f" If {folder} is damaged, delete it, and it will be downloaded again." if is_unchecked else ""


def _cached_pipeline(name: str) -> Path:
    return cache_folder() / "pipelines" / f"{name}-{PIPELINE_VERSION}"


def _cached_encoder(name: str, kind: str) -> Path:
    return cache_folder() / kind / name.replace("\\", "/").replace("/", "--")


@cache
def _provide(name: str, folder: Path, fetch: Callable[[str, Path], Path], what: str, by_hand: str) -> None:
    """Unless `folder` is sound, replace it by the one that `fetch` makes from a name and a scratch folder."""
    listed = RESOURCES[name].checksum if name in RESOURCES else None
    if is_sound(folder, listed):
        return
    with network.fetching(what, folder, by_hand) as scratch:
        if not is_sound(folder, listed):  # Another process may have fetched it meanwhile.
            install(fetch(name, scratch), folder)
            network.mention_licence(name)


@cache
def _provide_corpus(name: str, root: Path) -> None:
    from vsd_indexer.resources import corpora

    corpora.provide(name, root)


def _pipeline_from_conda(name: str, scratch: Path) -> Path:
    from rattler.package_streaming import extract

    archive = network.conda_package(f"spacy-model-{name}", PIPELINE_VERSION, "noarch", scratch)
    extract(archive, scratch / "unpacked")
    (config,) = scratch.glob(f"unpacked/site-packages/{name}/*/config.cfg")
    return config.parent


def _base_from_hub(name: str, scratch: Path) -> Path:
    return _from_hub(name, BASE_WEIGHTS, BASES[name], scratch)


def _encoder_from_hub(name: str, scratch: Path) -> Path:
    revision = ENCODER_REVISIONS.get(name)
    return _from_hub(name, ENCODER_NETWORKS[0] if revision else _network_at_hub(name), revision, scratch)


def _from_hub(name: str, weights: str, revision: str | None, scratch: Path) -> Path:
    import huggingface_hub as hub

    fresh = scratch / "encoder"
    fresh.mkdir()
    if revision:  # A sound copy in the user's own Hugging Face cache needs no connection.
        for file in (weights, TOKENIZER):
            if isinstance(held := hub.try_to_load_from_cache(name, file, revision=revision), str):
                shutil.copyfile(held, fresh / Path(file).name)
        if checksum(fresh) == RESOURCES[name].checksum:
            return fresh
    _has_file(name, weights, revision)  # It fails fast with no network, where a download would try again and again.
    for file in (weights, TOKENIZER):
        fetched = hub.hf_hub_download(name, file, revision=revision, local_dir=scratch / "hub")
        Path(fetched).replace(fresh / Path(file).name)
    if revision and checksum(fresh) != RESOURCES[name].checksum:
        raise ValueError("its checksum is wrong")
    return fresh


def _network_at_hub(name: str) -> str:
    """Which of `ENCODER_NETWORKS` a model has. Listing its files would be simpler, but that call has no timeout."""
    for file in ENCODER_NETWORKS:
        if _has_file(name, file, None):
            return file
    raise UsageError(f"{name} has no ONNX network. Name an ONNX export, such as {ENCODER}.")


def _has_file(name: str, file: str, revision: str | None) -> bool:
    import huggingface_hub as hub
    from huggingface_hub.errors import EntryNotFoundError

    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(name, file, revision=revision), timeout=network.SECONDS_OF_SILENCE)
    except EntryNotFoundError:
        return False
    return True
