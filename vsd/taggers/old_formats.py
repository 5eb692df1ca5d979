"""Models of formats 1 and 2. No other module knows how they differ from today's.

Release 2.0 could save a model of format 1 again, so a file of format 2 may have all that is particular to format 1.
"""

import hashlib
import zlib
from functools import cached_property
from typing import Any

import numpy as np

from vsd.features.contexts import Context
from vsd.features.encoder import Encoder
from vsd.features.vectors import Vector
from vsd.features.weights import Weights, base_weights, rounded
from vsd.inventories import NAMED, WORDNET
from vsd.inventories.wordnet import tidy_gloss
from vsd.taggers.expressions import READING_SIGNALS, Expressions, Reading, spaced
from vsd.taggers.glosses import FREQUENCY_SIGNALS, senses_in
from vsd.taggers.scorer import Contents, Options
from vsd.taggers.tags import Decision, Evidence, by_confidence, strongest
from vsd.taggers.trained import SvmScorer
from vsd_indexer.resources.downloads import base_files
from vsd_indexer.resources.table import BASES, ENCODER_REVISIONS, RESOURCES
from vsd_indexer.support.errors import InputError


def upgrade(members: dict[str, Any]) -> None:
    """Change the members of an old file, by their names without suffixes, to those of format 3."""
    about = members["model"]
    # These formats had only verbs.
    centres = members.pop("tables/centres", {})
    members["classifiers"] = [
        [verb, "verb", *shapes, len(range(*centres.get(verb, (0, 0))))] for verb, shapes in members["verbs"].items()
    ]
    members["centres"] = members.pop("extras/centres", np.empty((0, 0)))
    if changes := {name.removeprefix("tuning/"): members[name] for name in members if name.startswith("tuning/")}:
        _make_encoder_whole(members, changes)
    if "inventory" in about:
        about |= {"scorer": "gloss", "parts_of_speech": ["verb"], "roleset_scale": 1}
        for name in ("weights", "dictionary_weights"):
            about[name] = dict.fromkeys(READING_SIGNALS, 0) | about[name]
        _list_senses(members, [it for name in NAMED for own in members.pop(f"tables/{name}").values() for it in own])
        members["glosses"] = {}
        return
    about["scorer"] = "svm"
    for key, described in members["glosses"].items():
        if WORDNET.is_key(key):  # Release 1.0 kept what was left of a gloss's examples.
            described[1] = tidy_gloss(described[1])
    if len(members["adapter"]):
        about["scorer"] = "svm-1"
        members["extras/adapter"] = members["adapter"]
    if "weights" in about:
        about["scorer"] = "builtin-1"
        rows, counts = (members.pop(f"extras/{name}").tolist() for name in ("synset_rows", "counts"))
        _list_senses(members, list(zip(members["glosses"], rows, counts, strict=True)))
        members["extras/meanings"] = members.pop("extras/synset_vectors")


def tuned_weights(base: str, changes: Weights) -> Weights:
    """Format 2 stores changes to a pretrained encoder, which is downloaded.

    For each matrix `NAME.weight`, the product of `NAME.up`, `NAME.steps` and `NAME.down` is added to it. Any other
    array takes the place of the one with its name.
    """
    weights = base_weights(base_files(base)[0])
    for name, array in changes.items():
        matrix, _, part = name.rpartition(".")
        if part == "up":
            weights[f"{matrix}.weight"] += (array * changes[f"{matrix}.steps"]) @ changes[f"{matrix}.down"]
        elif part not in ("down", "steps"):
            weights[name] = array.astype(np.float32)
    return weights


def _make_encoder_whole(members: dict[str, Any], changes: Weights) -> None:
    encoder = members["model"]["encoder"]
    base = encoder["name"]
    if base not in BASES or RESOURCES[base].checksum != encoder["checksum"]:
        raise InputError(f"The model's encoder is tuned from {base!r}, which this vsd lacks. Train again.")
    weights = rounded(tuned_weights(base, changes))
    pieces = weights["pieces"]
    weights |= {"pieces": pieces.astype(np.float16), "pieces.steps": np.ones(len(pieces), np.float32)}
    members |= {f"encoder/{name}": array for name, array in weights.items()}
    members["tokenizer"] = np.fromfile(base_files(base)[1], np.uint8)


def _list_senses(members: dict[str, Any], senses: list[tuple[str, int, int]]) -> None:
    """From each sense's key, the row of its meaning, and its count."""
    members["tables/rows"] = {members["glosses"][key][0] or key: row for key, row, _ in senses}
    members["tables/counts"] = {key: count for key, _, count in senses}


class _AdaptedEncoder(Encoder):
    """Format 1 tunes an encoder with an `adapter`, a compressed change to each byte of its file."""

    def __init__(self, name: str, adapter: bytes) -> None:
        self._adapter = adapter
        super().__init__(name)

    @cached_property
    def fingerprint(self) -> str:
        base = ENCODER_REVISIONS[self.name].encode() if self.name in ENCODER_REVISIONS else self._file.read_bytes()
        return hashlib.sha256(base + self._adapter).hexdigest()[:16]

    def _source(self) -> bytes:
        network = self._file.read_bytes()
        changes = zlib.decompressobj().decompress(self._adapter, len(network) + 1)
        return (np.frombuffer(network, np.uint8) + np.frombuffer(changes, np.uint8)).tobytes()


class _AdaptedScorer(SvmScorer):
    """A model that a user trained with release 1.0's tuned encoder."""

    def _open_encoder(self, name: str) -> Encoder:
        return _AdaptedEncoder(name, self.contents.extras["adapter"].tobytes())


class _FirstBuiltinScorer(_AdaptedScorer):
    """A copy of release 1.0's built-in model.

    A sense's score is a weighted sum of how near the encoder puts the verb to the sense's gloss, the margin of the
    verb's SVM if SemCor has the sense, and how common the sense is.
    """

    inventory = WORDNET

    def __init__(self, contents: Contents, encoder_name: str | None) -> None:
        super().__init__(contents, encoder_name)
        self._expressions = Expressions(map(spaced, contents.extras["expressions"].tobytes().decode().split()))

    def lemmas(self, pos: str) -> list[str]:
        return list(dict.fromkeys(map(WORDNET.lemma_of, self.contents.glosses))) if pos == "verb" else []

    def senses(self, lemma: str, pos: str) -> list[str]:
        return [sense.key for sense in WORDNET.senses(lemma, pos) if sense.key in self.contents.glosses]

    def choose_among(self, context: Context, readings: list[Reading], vector: Vector, options: Options) -> Decision:
        keys, _, meanings, frequencies = senses_in(self.contents, WORDNET, context.lemma, "verb")
        weights = self.about["weights"]
        nearness = weights["nearness"] * (meanings @ vector.dense["encoder"].astype(np.float32)).astype(float)
        frequency = frequencies @ [weights[name] for name in FREQUENCY_SIGNALS]
        margins = {}
        if len(super().senses(context.lemma, "verb")) > 1:
            classifier = self._classifier(context)
            margins = dict(zip(classifier.senses, classifier.scores([vector])[0].tolist(), strict=True))
        margin = weights["margin"] * np.array([margins.get(key, -1) for key in keys])
        ranked = by_confidence(keys, nearness + margin + frequency)
        best, rival = (keys.index(key) for key, _ in ranked[:2])
        method = "gloss+svm" if keys[best] in margins else "gloss"
        if not options.explain:
            return Decision(ranked, method)
        reasons = {
            "encoder: the verb in its sentence is nearer this sense's gloss": nearness,
            "frequency: this sense's count in SemCor and place in WordNet": frequency,
        }
        found = [Evidence(reason, float(scores[best] - scores[rival])) for reason, scores in reasons.items()]
        features = self._evidence(context, vector, ranked, options)[0] if keys[best] in margins else []
        found += [Evidence(each.feature, each.weight * weights["margin"]) for each in features]
        return Decision(ranked, method, evidence=strongest(found))


SCORERS = {"svm-1": _AdaptedScorer, "builtin-1": _FirstBuiltinScorer}
