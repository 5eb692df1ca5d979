"""A pretrained encoder's vector for a word in its sentence, run by ONNX Runtime on the CPU."""

import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path

import numpy as np

from vsd.features.cache import cached
from vsd.features.pieces import Pieces, Span
from vsd_indexer.resources.downloads import ENCODER, ENCODER_REVISIONS, encoder_files
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.workers import worker_count

# The built-in model's encoder. It is not the default, since it has seen SemCor and would flatter any test on that text.
TUNED = "builtin:semcor"


class Encoder:
    """`adapter` is a compressed change to each byte of the network's file, which tunes it."""

    def __init__(self, name: str, adapter: bytes = b"") -> None:
        import onnxruntime

        network, tokenizer = encoder_files(name)
        self.name, self.adapter = name, adapter
        self._network = network
        options = onnxruntime.SessionOptions()
        # One thread a sentence and one sentence a run: the int8 network scales by the whole batch's range, so in a
        # batch a sentence's vector would depend on the others.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            source = _adapted(network.read_bytes(), adapter) if adapter else str(network)
            self._session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
            self._pieces = Pieces(tokenizer)
            self._inputs = [each.name for each in self._session.get_inputs()]
            self.width = self.encode("a", [(0, 1)]).shape[1]
        except Exception as error:  # Neither library has a class for its errors.
            reason = str(error).partition("\n")[0]
            raise VsdError(
                f"Cannot run the encoder in {network.parent} ({reason}). It must be a BERT-like ONNX export."
            ) from error

    @cached_property
    def fingerprint(self) -> str:
        if self.name in ENCODER_REVISIONS:
            return hashlib.sha256(ENCODER_REVISIONS[self.name].encode() + self.adapter).hexdigest()[:16]
        return hashlib.sha256(self._network.read_bytes() + self.adapter).hexdigest()[:16]

    def encode(self, sentence: str, targets: Sequence[Span]) -> np.ndarray:
        """For each target, the mean of its pieces in the last layer, at unit length."""
        vectors: dict[int, np.ndarray] = {}
        for ids, found in self._pieces.windows(sentence, targets):
            row = np.array([ids], np.int64)
            given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
            outputs = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
            vectors |= {number: outputs[pieces].mean(axis=0) for number, pieces in found.items()}
        stacked = np.array([vectors[number] for number in range(len(targets))])
        return (stacked / np.linalg.norm(stacked, axis=1, keepdims=True)).astype(np.float16)

    def vectors(
        self, targets: Sequence[tuple[str, Span]], cache_megabytes: int = 0, threads: int = 1
    ) -> list[np.ndarray]:
        """Each sentence is run once for all its targets."""
        spans: dict[str, list[Span]] = defaultdict(list)
        for sentence, span in dict.fromkeys(targets):
            spans[sentence].append(span)
        if cache_megabytes or threads != 1:
            keys = {sentence: json.dumps([sentence, listed]) for sentence, listed in spans.items()}
            with ThreadPoolExecutor(worker_count(threads)) as pool:

                def compute(new: list[str]) -> list[bytes]:
                    return list(pool.map(lambda key: self.encode(*json.loads(key)).tobytes(), new))

                packed = cached(
                    f"encoder {self.fingerprint}", list(keys.values()), compute, cache_megabytes, "Encoding"
                )
            found = {text: np.frombuffer(packed[key], np.float16).reshape(-1, self.width) for text, key in keys.items()}
        else:
            found = {sentence: self.encode(sentence, listed) for sentence, listed in spans.items()}
        return [found[sentence][spans[sentence].index(span)] for sentence, span in targets]


def open_encoder(name: str) -> Encoder:
    if name == TUNED:
        from vsd.taggers.builtin import builtin_adapter

        return Encoder(ENCODER, builtin_adapter())
    is_path = name not in ENCODER_REVISIONS and Path(name).is_dir()
    return Encoder(str(Path(name).resolve()) if is_path else name)


def trusted_encoder(stored: str, named: str | None, owner: str) -> str:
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
