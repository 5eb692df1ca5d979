"""An encoder's vector for a word in its sentence, run by ONNX Runtime on the CPU."""

import hashlib
import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from vsd.features.cache import Cache, cached
from vsd.features.pieces import Pieces, Span, Window
from vsd.features.weights import Weights
from vsd_indexer.resources.downloads import encoder_files
from vsd_indexer.resources.table import ENCODER_REVISIONS
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.workers import worker_count

# With more pieces in one run of the network, its states would not fit in the processor's cache.
PIECES_A_RUN = 512


@dataclass(frozen=True, eq=False)
class TunedNetwork:
    """An encoder that was tuned on senses, whole: its `rounded` weights, and its tokenizer's file."""

    weights: Weights = field(repr=False)
    tokenizer: bytes = field(repr=False)

    def __eq__(self, other: object) -> bool:
        """Every model carries its own copy, and equal copies share one `Encoder`."""
        return isinstance(other, TunedNetwork) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return len(self.tokenizer)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.tokenizer)
        for name, array in sorted(self.weights.items()):
            digest.update(name.encode() + array.tobytes())
        return digest.hexdigest()[:16]

    def embeddings(self, ids: np.ndarray) -> np.ndarray:
        """The graph's input for some rows of pieces."""
        weights = self.weights
        return weights["pieces"][ids] * weights["pieces.steps"][ids, None] + weights["places"][: ids.shape[1]]


def graph_file(weights: Weights) -> Path:
    """The ONNX graph that runs a tuned encoder, once it is given the weights. `recipes/networks.py` makes it."""
    return Path(__file__).with_name("data") / ("mpnet.onnx" if "distances" in weights else "minilm.onnx")


class Encoder:
    """A BERT-like network and its tokenizer, which threads may share. `open_encoder` gives one.

    Unless it is `tuned`, its files are found by its `name`.
    """

    def __init__(self, name: str, tuned: TunedNetwork | None = None) -> None:
        import onnxruntime

        self.name = name
        self.tuned = tuned
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        if not tuned:
            self._file, tokenizer_file = encoder_files(name)
        try:
            if tuned:
                given = {name: it for name, it in tuned.weights.items() if not name.startswith(("pieces", "places"))}
                values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, given.values()))
                options.add_external_initializers(list(given), values)
                # Optimising would fuse each sum and its norm into a kernel that is eight times as slow.
                options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
            self._session = onnxruntime.InferenceSession(self._source(), options, ["CPUExecutionProvider"])
            self._pieces = Pieces(tuned.tokenizer if tuned else tokenizer_file.read_bytes())
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.width = self._encode([("a", [(0, 1)])], map)[0].shape[1]
        except Exception as error:  # Neither library has a class for its errors.
            reason = str(error).partition("\n")[0]
            advice = "The model is damaged: train again" if tuned else "It must be a BERT-like ONNX export"
            raise VsdError(f"Cannot run the encoder {name} ({reason}). {advice}.") from error

    @cached_property
    def fingerprint(self) -> str:
        """A checksum of the network. A pinned network is known by its revision."""
        if self.tuned:
            return self.tuned.fingerprint
        is_pinned = self.name in ENCODER_REVISIONS
        network = ENCODER_REVISIONS[self.name].encode() if is_pinned else self._file.read_bytes()
        return hashlib.sha256(network).hexdigest()[:16]

    @property
    def about(self) -> dict[str, str]:
        """What a model records of it."""
        return {"name": self.name, "fingerprint": self.fingerprint}

    def vectors(
        self, targets: Sequence[tuple[str, Span]], cache: Cache | None = None, threads: int = 1
    ) -> list[np.ndarray]:
        """For each span in its sentence, the mean of its pieces in the last layer, at unit length.

        A sentence is run once for all its targets.
        """
        spans: dict[str, list[Span]] = defaultdict(list)
        for sentence, span in dict.fromkeys(targets):
            spans[sentence].append(span)
        sentences = list(spans.items())
        is_bulk = cache or threads != 1
        rows = self._encode_in_bulk(sentences, cache, threads) if is_bulk else self._encode(sentences, map)
        encoded = dict(zip(spans, rows, strict=True))
        return [encoded[sentence][spans[sentence].index(span)] for sentence, span in targets]

    def _source(self) -> str | bytes:
        return graph_file(self.tuned.weights).read_bytes() if self.tuned else str(self._file)

    def _encode_in_bulk(
        self, sentences: list[tuple[str, list[Span]]], cache: Cache | None, threads: int
    ) -> list[np.ndarray]:
        def compute(new: list[str]) -> list[bytes]:
            return [rows.tobytes() for rows in self._encode(list(map(json.loads, new)), pool.map)]

        questions = list(map(json.dumps, sentences))
        with ThreadPoolExecutor(worker_count(threads)) as pool:
            answers = cached(cache, f"encoder {self.fingerprint}", questions, compute, "Encoding")
        return [np.frombuffer(answers[question], np.float16).reshape(-1, self.width) for question in questions]

    def _encode(self, sentences: list[tuple[str, list[Span]]], mapper: Callable[..., Iterable]) -> list[np.ndarray]:
        """A row for each target of each sentence. `mapper` is `map`, or that of a pool of threads."""
        by_length: dict[int, list[tuple[int, Window]]] = defaultdict(list)
        for number, (sentence, spans) in enumerate(sentences):
            for window in self._pieces.windows(sentence, spans):
                by_length[len(window.ids)].append((number, window))
        runs = []
        for length, alike in by_length.items():
            # Others' networks in 8 bits scale by the range of a whole run, so a sentence must have one to itself.
            size = PIECES_A_RUN // length if self.tuned else 1
            runs += [alike[start : start + size] for start in range(0, len(alike), size)]
        found: dict[tuple[int, int], np.ndarray] = {}
        for run, rows in zip(runs, mapper(self._run, ([window for _, window in run] for run in runs)), strict=True):
            found.update(zip(((number, target) for number, it in run for target in it.targets), rows, strict=True))
        return [
            np.array([found[number, target] for target in range(len(spans))])
            for number, (_, spans) in enumerate(sentences)
        ]

    def _run(self, windows: list[Window]) -> np.ndarray:
        """A row for each target of some windows that have one length."""
        wanted: list[tuple[int, int]] = []
        firsts = []
        for row, window in enumerate(windows):
            for pieces in window.targets.values():
                firsts.append(len(wanted))
                wanted += [(row, place) for place in range(pieces.start, pieces.stop)]
        ids = np.array([window.ids for window in windows], np.int64)
        given: dict[str, Any] = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "embeddings": self.tuned and self.tuned.embeddings(ids),
            "wanted": np.array(wanted, np.int64),
        }
        output = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        sums = np.add.reduceat(output if self.tuned else output[tuple(given["wanted"].T)], firsts)
        return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float16)


_pinned = lru_cache(3)(Encoder)
_opening = threading.Lock()


def open_encoder(name: str, tuned: TunedNetwork | None = None) -> Encoder:
    """The encoder of that name or folder. One of vsd's own cannot change, so it is opened once in a process."""
    if tuned or name in ENCODER_REVISIONS:
        with _opening:
            return _pinned(name, tuned)
    return Encoder(str(Path(name).resolve()) if Path(name).is_dir() else name)
