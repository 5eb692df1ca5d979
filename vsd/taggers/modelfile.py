"""A model on disk: a zip file of JSON and NumPy arrays, which holds no code. docs/formats.md lists its members."""

import json
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from vsd.features.encoder import TunedNetwork
from vsd.features.neighbours import Form, Neighbours
from vsd.taggers import old_formats
from vsd.taggers.scorer import Contents
from vsd.taggers.svm import Classifier
from vsd_indexer.support.atomic import output_file
from vsd_indexer.support.compression import zipfile, zstd
from vsd_indexer.support.errors import InputError, VsdError
from vsd_search.corpora.builtin import BUILTIN

FORMAT = 3
HEADER = "model.json"
LARGEST_UNPACKED = 2**32
_NEIGHBOUR_ARRAYS = ("bounds", "lists", "vectors")
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
    MemoryError,
)


def write(path: Path, contents: Contents) -> None:
    """Write a model's file, whole or not at all. The same contents give the same bytes."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with output_file(path) as file, zipfile.ZipFile(file, "w") as archive:
            for name, value in _members(contents).items():
                member = zipfile.ZipInfo(name)  # It has no date.
                # An earlier release can read the header, and so say that it needs upgrading.
                member.compress_type = zipfile.ZIP_DEFLATED if name == HEADER else zipfile.ZIP_ZSTANDARD
                member.compress_level = 1  # An encoder's weights shrink no further with more work.
                with archive.open(member, "w") as stream:
                    if name.endswith(".json"):
                        stream.write(json.dumps(value, indent=2 if name == HEADER else None).encode())
                    else:
                        np.lib.format.write_array(stream, value, allow_pickle=False)
    except OSError as error:
        raise VsdError(f"Cannot write {path} ({error.strerror}). Any model that was there is unchanged.") from error


def read(path: Path) -> Contents:
    """Read a model's file, of this format or any earlier one."""
    with _opened(path) as (archive, about), ThreadPoolExecutor(2) as pool:
        names = sorted(archive.namelist(), key=lambda name: -archive.getinfo(name).file_size)
        values = dict(zip(names, pool.map(partial(_member, archive), names), strict=True))
        members: dict[str, Any] = {name.rpartition(".")[0]: values[name] for name in archive.namelist()}
        members["model"] = about
        if about["vsd_model_format"] < FORMAT:
            old_formats.upgrade(members)

        def folder(prefix: str) -> dict[str, Any]:
            return {name.removeprefix(prefix): value for name, value in members.items() if name.startswith(prefix)}

        network = None
        if weights := folder("encoder/"):
            network = TunedNetwork(weights, members["tokenizer"].tobytes())
        neighbours = None
        if "ddn" in about["features"]:
            stored = members["neighbours"]
            form = Form(**{name: tuple(slots) for name, slots in stored["form"].items()})
            neighbours = Neighbours(form, stored["nouns"], stored["verbs"], **folder("neighbours/"))
        classifiers = _classifiers(*(members[name] for name in ("classifiers", "keys", "weights", "centres")))
        return Contents(
            about, classifiers, neighbours, members["glosses"], folder("extras/"), folder("tables/"), network
        )


def check_replaceable(path: Path, counts: dict[str, Any] | None) -> None:
    """Refuse to write over what is not a model, or to lose a user's own neighbours to the built-in ones by accident."""
    if path.is_dir():
        raise VsdError(f"{path} is a folder. A model is one file: name one, such as {path / 'model.vsd'}.")
    if not path.exists() or not path.stat().st_size:
        return
    try:
        with _opened(path) as (_, about):
            before = about["counts"]
    except InputError:
        raise VsdError(
            f"{path} exists and is not a model, so it is left alone. Name another file, or delete it."
        ) from None
    if counts and counts["fell_back"] and before and before["corpora"] != [BUILTIN]:
        raise VsdError(
            f"{path} was trained with your own index, but there is none here. Run in the folder that has it, or give "
            f"--index. To replace the model with one from the built-in counts, give --corpus {BUILTIN}."
        )


def _classifiers(
    shapes: list[Any], keys: np.ndarray, weights: np.ndarray, centres: np.ndarray
) -> dict[tuple[str, str], Classifier]:
    """Cut each lemma's part off the front of the arrays that `_members` joined."""
    classifiers = {}
    for lemma, pos, senses, key_count, dense_rows, centre_count in shapes:
        blocks = []
        for height in (1, key_count, *dense_rows.values()):
            blocks.append(weights[: height * len(senses)].reshape(height, len(senses)))
            weights = weights[height * len(senses) :]
        bias, sparse, *dense = blocks
        by_name = dict(zip(dense_rows, dense, strict=True))
        own_centres = centres[:centre_count] if centre_count else None
        classifiers[lemma, pos] = Classifier(
            senses, keys[:key_count].reshape(key_count), sparse, by_name, bias[0], own_centres
        )
        keys = keys[key_count:]
        centres = centres[centre_count:]
    if len(keys) or len(weights):
        raise ValueError("its arrays do not fit its lemmas")
    return classifiers


def _member(archive: zipfile.ZipFile, name: str) -> Any:
    with archive.open(name) as stream:
        if name.endswith(".npy"):
            return np.lib.format.read_array(stream, allow_pickle=False)
        return json.load(stream) if name.endswith(".json") else None


def _members(contents: Contents) -> dict[str, Any]:
    """The value of each file in the archive."""
    shapes = []
    keys = [np.empty(0, np.uint32)]
    weights = [np.empty(0, np.float16)]
    centres: list[np.ndarray] = []
    for (lemma, pos), classifier in contents.classifiers.items():
        dense_rows = {block: len(rows) for block, rows in classifier.dense.items()}
        own_centres = [] if classifier.centres is None else list(classifier.centres)
        shapes.append([lemma, pos, classifier.senses, len(classifier.keys), dense_rows, len(own_centres)])
        keys.append(classifier.keys)
        weights += [part.ravel() for part in (classifier.bias, classifier.weights, *classifier.dense.values())]
        centres += own_centres
    members: dict[str, Any] = {
        HEADER: contents.about | {"vsd_model_format": FORMAT},
        "classifiers.json": shapes,
        "glosses.json": contents.glosses,
        "keys.npy": np.concatenate(keys),
        "weights.npy": np.concatenate(weights, dtype=np.float16),
        "centres.npy": np.array(centres, np.float16),
        **{f"extras/{name}.npy": array for name, array in contents.extras.items()},
        **{f"tables/{name}.json": table for name, table in contents.tables.items()},
    }
    if contents.network:
        members |= {f"encoder/{name}.npy": array for name, array in contents.network.weights.items()}
        members["tokenizer.npy"] = np.frombuffer(contents.network.tokenizer, np.uint8)
    if neighbours := contents.neighbours:
        words = {"nouns": neighbours.nouns, "verbs": neighbours.verbs}
        members["neighbours.json"] = {"form": asdict(neighbours.form), **words}
        members |= {f"neighbours/{name}.npy": getattr(neighbours, name) for name in _NEIGHBOUR_ARRAYS}
    return members


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    """The archive and its header."""
    with reading_errors(path), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise ValueError("it unpacks to over 4 GB")
        about = json.loads(archive.read(HEADER))
        if (version := about["vsd_model_format"]) > FORMAT:
            raise VsdError(f"{path} has model format {version}, and this vsd reads up to {FORMAT}. Upgrade vsd.")
        if missing := {"features", "language", "parser", "encoder", "counts"} - about.keys():
            raise KeyError(min(missing))
        yield archive, about


@contextmanager
def reading_errors(path: Path) -> Iterator[None]:
    """Whatever goes wrong in making sense of a model's file becomes a message about that file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read the model {path} ({error.strerror or error}). Check the path.") from None
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{path} is not a vsd model, or is damaged ({error}). Make one with `vsd train`.") from None
