"""A model on disk: a zip file of JSON and NumPy arrays, which holds no code. docs/formats.md lists its members."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vsd.features.neighbours import Form, Neighbours
from vsd.features.tuning import Tuning
from vsd.taggers.svm import Classifier
from vsd_indexer.support.atomic import output_file
from vsd_indexer.support.errors import InputError, VsdError
from vsd_search.corpora.builtin import BUILTIN

FORMAT = 2
HEADER = "model.json"
LARGEST_UNPACKED = 2**32
_NEIGHBOUR_ARRAYS = ("bounds", "lists", "vectors")


@dataclass(frozen=True)
class Contents:
    """All that a model's file holds.

    `glosses` has the synset and gloss of each sense that an inventory knows. `extras` and `tables` are a
    built-in model's arrays and lists. A `tuning`, or in format 1 an `adapter`, tunes the encoder.
    """

    about: dict[str, Any]
    classifiers: Mapping[str, Classifier]
    neighbours: Neighbours | None = None
    glosses: Mapping[str, list[str]] = field(default_factory=dict)
    adapter: bytes = b""
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)
    tables: Mapping[str, Any] = field(default_factory=dict)
    tuning: Tuning | None = None


class _Part(NamedTuple):
    """Where one verb's classifier is in the flat arrays, and the number of rows in each of its dense blocks."""

    senses: list[str]
    keys: slice
    weights: slice
    dense_rows: dict[str, int]


class _Classifiers(Mapping[str, Classifier]):
    """Cuts a verb's part out of the flat arrays when it is asked for, since a model may have thousands."""

    def __init__(self, verbs: dict[str, Any], keys: np.ndarray, weights: np.ndarray) -> None:
        self._keys = keys
        self._weights = weights
        self._parts = {}
        key_start = weight_start = 0
        for verb, (senses, key_count, dense_rows) in verbs.items():
            key_end = key_start + key_count
            weight_end = weight_start + (1 + key_count + sum(dense_rows.values())) * len(senses)
            self._parts[verb] = _Part(senses, slice(key_start, key_end), slice(weight_start, weight_end), dense_rows)
            key_start = key_end
            weight_start = weight_end
        if key_start != len(keys) or weight_start != len(weights):
            raise ValueError("its arrays do not fit its verbs")

    def __getitem__(self, verb: str) -> Classifier:
        part = self._parts[verb]
        keys = self._keys[part.keys]
        rows = self._weights[part.weights].reshape(-1, len(part.senses))
        ends = np.cumsum([1, len(keys), *part.dense_rows.values()])
        bias, weights, *dense = np.split(rows, ends[:-1])
        return Classifier(part.senses, keys, weights, dict(zip(part.dense_rows, dense, strict=True)), bias[0])

    def __contains__(self, verb: object) -> bool:
        return verb in self._parts

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


def write(path: Path, contents: Contents) -> None:
    """Write a model's file, whole or not at all. The same contents give the same bytes."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with output_file(path) as file, zipfile.ZipFile(file, "w") as archive:
            for name, value in _members(contents).items():
                member = zipfile.ZipInfo(name)  # It has no date.
                is_dense = name.endswith(".npy") and name != "neighbours/lists.npy"
                member.compress_type = zipfile.ZIP_STORED if is_dense else zipfile.ZIP_DEFLATED
                with archive.open(member, "w") as stream:
                    if name.endswith(".json"):
                        stream.write(json.dumps(value, indent=2 if name == HEADER else None).encode())
                    else:
                        np.lib.format.write_array(stream, value, allow_pickle=False)
    except OSError as error:
        raise VsdError(f"Cannot write {path} ({error.strerror}). Any model that was there is unchanged.") from error


def read(path: Path) -> Contents:
    """Read a model's file, of this format or any earlier one."""
    with _opened(path) as archive:

        def array(name: str) -> np.ndarray:
            with archive.open(name) as stream:
                return np.lib.format.read_array(stream, allow_pickle=False)

        def members(folder: str) -> dict[str, str]:
            return {Path(name).stem: name for name in archive.namelist() if name.startswith(f"{folder}/")}

        about = _header(archive, path)
        tuning = None
        if changes := {name: array(member) for name, member in members("tuning").items()}:
            tuning = Tuning(about["encoder"]["name"], about["encoder"]["checksum"], changes)
        neighbours = None
        if "ddn" in about["features"]:
            stored = json.loads(archive.read("neighbours.json"))
            form = Form(**{name: tuple(slots) for name, slots in stored["form"].items()})
            arrays = (array(f"neighbours/{name}.npy") for name in _NEIGHBOUR_ARRAYS)
            neighbours = Neighbours(form, stored["nouns"], stored["verbs"], *arrays)
        return Contents(
            about,
            _Classifiers(json.loads(archive.read("verbs.json")), array("keys.npy"), array("weights.npy")),
            neighbours,
            json.loads(archive.read("glosses.json")),
            array("adapter.npy").tobytes(),
            {name: array(member) for name, member in members("extras").items()},
            {name: json.loads(archive.read(member)) for name, member in members("tables").items()},
            tuning,
        )


def check_replaceable(path: Path, counts: dict[str, Any] | None) -> None:
    """Refuse to write over what is not a model, or to lose a user's own neighbours to the built-in ones by accident."""
    if path.is_dir():
        raise VsdError(f"{path} is a folder. A model is one file: name one, such as {path / 'model.vsd'}.")
    if not path.exists() or not path.stat().st_size:
        return
    try:
        with _opened(path) as archive:
            before = _header(archive, path)["counts"]
    except InputError:
        raise VsdError(
            f"{path} exists and is not a model, so it is left alone. Name another file, or delete it."
        ) from None
    if counts and counts["fell_back"] and before and before["corpora"] != [BUILTIN]:
        raise VsdError(
            f"{path} was trained with your own index, but there is none here. Run in the folder that has it, or give "
            f"--index. To replace the model with one from the built-in counts, give --corpus {BUILTIN}."
        )


def _members(contents: Contents) -> dict[str, Any]:
    """The value of each file in the archive."""
    verbs = {}
    keys = [np.empty(0, np.uint32)]
    weights = [np.empty(0, np.float16)]
    for verb, classifier in contents.classifiers.items():
        dense_rows = {block: len(rows) for block, rows in classifier.dense.items()}
        verbs[verb] = [classifier.senses, len(classifier.keys), dense_rows]
        keys.append(classifier.keys)
        weights += [part.ravel() for part in (classifier.bias, classifier.weights, *classifier.dense.values())]
    members: dict[str, Any] = {
        HEADER: contents.about | {"vsd_model_format": FORMAT},
        "verbs.json": verbs,
        "glosses.json": contents.glosses,
        "keys.npy": np.concatenate(keys),
        "weights.npy": np.concatenate(weights, dtype=np.float16),
        "adapter.npy": np.frombuffer(contents.adapter, np.uint8),
        **{f"extras/{name}.npy": array for name, array in contents.extras.items()},
        **{f"tables/{name}.json": table for name, table in contents.tables.items()},
    }
    if contents.tuning:
        members |= {f"tuning/{name}.npy": array for name, array in contents.tuning.arrays.items()}
    if neighbours := contents.neighbours:
        words = {"nouns": neighbours.nouns, "verbs": neighbours.verbs}
        members["neighbours.json"] = {"form": asdict(neighbours.form), **words}
        members |= {f"neighbours/{name}.npy": getattr(neighbours, name) for name in _NEIGHBOUR_ARRAYS}
    return members


def _header(archive: zipfile.ZipFile, path: Path) -> dict[str, Any]:
    about: dict[str, Any] = json.loads(archive.read(HEADER))
    if (version := about["vsd_model_format"]) > FORMAT:
        raise VsdError(f"{path} has model format {version}, and this vsd reads up to {FORMAT}. Upgrade vsd.")
    if missing := {"features", "language", "parser", "encoder", "counts"} - about.keys():
        raise KeyError(min(missing))
    return about


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise ValueError("it unpacks to over 4 GB")
            yield archive
    except OSError as error:
        raise InputError(f"Cannot read the model {path} ({error.strerror or error}). Check the path.") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        TypeError,
        AttributeError,
        RuntimeError,
        MemoryError,
    ) as error:
        raise InputError(f"{path} is not a vsd model, or is damaged ({error}). Make one with `vsd train`.") from None
