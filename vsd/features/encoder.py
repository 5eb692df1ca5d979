"""A pretrained encoder's vector for a word in its sentence, run by ONNX Runtime on the CPU."""

import hashlib
import json
import threading
import zlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from vsd.features.cache import cached
from vsd.features.pieces import Pieces, Span
from vsd_indexer.resources.downloads import encoder_files
from vsd_indexer.resources.table import ENCODER_REVISIONS
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.workers import worker_count

# The built-in model's encoder. It is not the default, since it has seen SemCor and would flatter any test on that text.
TUNED = "builtin:semcor"


class Encoder:
    """A BERT-like network and its tokenizer, which threads may share. `open_encoder` gives one.

    `adapter` is a compressed change to each byte of the network's file, which tunes it.
    """

    def __init__(self, name: str, adapter: bytes = b"") -> None:
        import onnxruntime

        self.name = name
        self.adapter = adapter
        self._network, tokenizer = encoder_files(name)
        options = onnxruntime.SessionOptions()
        # One thread a sentence and one sentence a run: the int8 network scales by the whole batch's range, so in a
        # batch a sentence's vector would depend on the others.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            source = _adapted(self._network.read_bytes(), adapter) if adapter else str(self._network)
            self._session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
            self._pieces = Pieces(tokenizer)
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.width = self.encode("a", [(0, 1)]).shape[1]
        except Exception as error:  # Neither library has a class for its errors.
            reason = str(error).partition("\n")[0]
            raise VsdError(
                f"Cannot run the encoder in {self._network.parent} ({reason}). It must be a BERT-like ONNX export."
            ) from error

    @cached_property
    def fingerprint(self) -> str:
        """A checksum of the network and its adapter. A pinned network is known by its revision."""
        is_pinned = self.name in ENCODER_REVISIONS
        network = ENCODER_REVISIONS[self.name].encode() if is_pinned else self._network.read_bytes()
        return hashlib.sha256(network + self.adapter).hexdigest()[:16]

    def encode(self, sentence: str, targets: Sequence[Span]) -> np.ndarray:
        """For each target, the mean of its pieces in the last layer, at unit length."""
        means: dict[int, np.ndarray] = {}
        for window in self._pieces.windows(sentence, targets):
            ids = np.array([window.ids], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            last_layer = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
            means |= {number: last_layer[pieces].mean(axis=0) for number, pieces in window.targets.items()}
        stacked = np.array([means[number] for number in range(len(targets))])
        return (stacked / np.linalg.norm(stacked, axis=1, keepdims=True)).astype(np.float16)

    def vectors(
        self, targets: Sequence[tuple[str, Span]], cache_megabytes: int = 0, threads: int = 1
    ) -> list[np.ndarray]:
        """The vector of each span in its sentence. A sentence is run once for all its targets."""
        spans: dict[str, list[Span]] = defaultdict(list)
        for sentence, span in dict.fromkeys(targets):
            spans[sentence].append(span)
        if cache_megabytes or threads != 1:
            encoded = self._encode_many(spans, cache_megabytes, threads)
        else:
            encoded = {sentence: self.encode(sentence, listed) for sentence, listed in spans.items()}
        return [encoded[sentence][spans[sentence].index(span)] for sentence, span in targets]

    def _encode_many(self, spans: dict[str, list[Span]], cache_megabytes: int, threads: int) -> dict[str, np.ndarray]:
        questions = {sentence: json.dumps([sentence, listed]) for sentence, listed in spans.items()}

        def answer(question: str) -> bytes:
            return self.encode(*json.loads(question)).tobytes()

        with ThreadPoolExecutor(worker_count(threads)) as pool:
            answers = cached(
                f"encoder {self.fingerprint}",
                list(questions.values()),
                lambda new: list(pool.map(answer, new)),
                cache_megabytes,
                "Encoding",
            )
        return {
            sentence: np.frombuffer(answers[question], np.float16).reshape(-1, self.width)
            for sentence, question in questions.items()
        }


_pinned = lru_cache(2)(Encoder)
_opening = threading.Lock()


def open_encoder(name: str, adapter: bytes = b"") -> Encoder:
    """The encoder of that name or folder. One of vsd's own cannot change, so it is opened once in a process."""
    if name in ENCODER_REVISIONS:
        with _opening:
            return _pinned(name, adapter)
    return Encoder(str(Path(name).resolve()) if Path(name).is_dir() else name, adapter)


def trusted_encoder(stored: str, named: str | None, owner: str) -> str:
    """The encoder to use for a model. A stranger's choice of what to download and run needs the user's."""
    named = None if named == TUNED else named  # A model carries its adapter.
    if named is None and stored not in ENCODER_REVISIONS:
        raise UsageError(
            f"{owner} was made with the encoder {stored!r}, which is not one of vsd's own. "
            "If you trust it, name it with --encoder."
        )
    return named or stored


def _adapted(network: bytes, adapter: bytes) -> bytes:
    changes = zlib.decompressobj().decompress(adapter, len(network) + 1)
    return (np.frombuffer(network, np.uint8) + np.frombuffer(changes, np.uint8)).tobytes()
