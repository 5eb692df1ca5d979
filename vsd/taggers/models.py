"""Models: the built-in one and users' files, opened for an inventory and with or without a fallback."""

import os
from collections.abc import Sequence
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np

from vsd.datasets.dataset import InventoryName, open_inventory
from vsd.features.contexts import Context
from vsd.features.encoder import Encoder
from vsd.inventories import NAMED, WORDNET, Inventory
from vsd.inventories.inventory import Dictionary, Entry
from vsd.taggers import modelfile, old_formats
from vsd.taggers.dictionary import DictionaryScorer
from vsd.taggers.glosses import GlossScorer
from vsd.taggers.scorer import Contents, StoredScorer, WithFallback
from vsd.taggers.tagger import Tagger
from vsd.taggers.trained import SvmScorer
from vsd_indexer.parsing import describe_parser, trusted_parser
from vsd_indexer.resources.table import ENCODER_REVISIONS
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings

BUILTIN = "builtin:small"
FILE = Path(__file__).with_name("data") / "small.vsd"
# With a smaller share of familiar text, a score is flattered by less than a point.
MOST_FAMILIAR = 0.05

# By the name in a model's header. The other name is "gloss", which takes an inventory.
SCORERS = {"svm": SvmScorer, **old_formats.SCORERS}


class Model(Tagger):
    """A `Tagger` that was trained on sense-tagged data. `vsd.train` makes one, and `vsd.load` opens one.

    `about` records the settings, versions and fingerprints that it was made with.
    """

    scorer: StoredScorer

    @property
    def verbs(self) -> list[str]:
        """The verbs that it can give a sense."""
        return self.words("verb")

    def words(self, pos: str) -> list[str]:
        """The lemmas of a part of speech that it can give a sense."""
        return self.scorer.lemmas(pos) if pos in self.parts_of_speech else []

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file. An earlier model there stays until the new one is whole."""
        modelfile.check_replaceable(Path(path), self.about["counts"])
        modelfile.write(Path(path), self.scorer.contents)

    def vectors(self, contexts: Sequence[Context]) -> list[np.ndarray]:
        """The encoder's vector for each target."""
        return self.scorer.vectors([context.target for context in contexts], self.options())


class _ShippedScorer(GlossScorer):
    """Every process has the package's files, so a pickle carries only a name."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _shipped, (self.about["inventory"],)


def is_builtin(name: object) -> bool:
    """Whether a name is that of the built-in model and its encoder, and not a path. Release 1.0 had the second."""
    if str(name).startswith("builtin:") and name not in (BUILTIN, "builtin:semcor"):
        raise UsageError(f"There is no {name}. The one built-in model is {BUILTIN}, the default: leave the name out.")
    return str(name).startswith("builtin:")


def builtin_model(inventory: Inventory = WORDNET) -> Model:
    """Each call's model has options of its own, and all share one copy of the file's contents."""
    if isinstance(inventory, Dictionary):
        return Model(DictionaryScorer(_contents(), inventory))
    return Model(_shipped(inventory.name.lower()))


def gloss_scorer(contents: Contents, inventory: Inventory | None) -> GlossScorer:
    """With no inventory, a saved copy has the one that it was saved with."""
    inventory = inventory or NAMED.get(contents.about["inventory"])
    inventory = inventory or Dictionary(contents.about["dictionary"], starmap(Entry, contents.tables["dictionary"]))
    if isinstance(inventory, Dictionary):
        return DictionaryScorer(contents, inventory)
    return GlossScorer(contents, inventory)


def builtin_encoder() -> Encoder:
    return _shipped("wordnet").encoder


def are_familiar(contexts: Sequence[Context]) -> np.ndarray:
    """For each target, whether the built-in encoder was taught its sense. A score on such text flatters it."""
    marks = [context.mark for context in contexts]
    known = _contents().extras["familiar"]
    return known.take(known.searchsorted(np.array(marks, np.uint32)), mode="clip") == marks


def familiar_share(contexts: Sequence[Context]) -> float:
    """The share of some targets that `are_familiar`."""
    return float(are_familiar(contexts).mean()) if contexts else 0.0


@cache
def _shipped(inventory: str) -> GlossScorer:
    return _ShippedScorer(_contents(), NAMED[inventory])


@cache
def _contents() -> Contents:
    return modelfile.read(FILE)


def open_model(
    model: str | os.PathLike[str] | None,
    inventory: InventoryName | Dictionary,
    settings: Settings,
    fallback: bool = False,
    abstain: bool = True,
) -> Tagger:
    """With a file and `fallback`, the inventory is that of the built-in model behind it."""
    senses = open_inventory(inventory)
    if model is None or is_builtin(model):
        if fallback and not isinstance(senses, Dictionary):
            raise UsageError("--fallback is for what your own senses leave out. Give --model, or --inventory FILE.")
        own = builtin_model(senses or WORDNET)
        other = builtin_model() if fallback else None
    else:
        own = _open_file(Path(model), None if fallback else senses, settings)
        if fallback and own.language != "en":
            raise UsageError(f"The built-in model is for English, and yours for {own.language!r}. Drop --fallback.")
        other = builtin_model(senses or WORDNET) if fallback else None
    tagger = Tagger(WithFallback(own.scorer, other.scorer), own.parser_name) if other else own
    return tagger.with_options(abstains=abstain)


def _open_file(path: Path, inventory: Inventory | None, settings: Settings) -> Model:
    contents = modelfile.read(path)
    owner = f"The model {path}"
    trained_with = contents.about["parser"]
    parser = trusted_parser(trained_with["name"], settings.named("parser"), owner)
    wanted = f"{trained_with['name']} {trained_with['version']}"
    found = str(describe_parser(parser))
    if found != wanted:
        log.warning("The model was trained with the parser %s, and runs with %s.", wanted, found)
    with modelfile.reading_errors(path):
        if contents.about["scorer"] == "gloss":
            return Model(gloss_scorer(contents, inventory), parser)
        if inventory:
            raise UsageError(
                f"{owner} has senses of its own. Leave out --inventory, or add --fallback for other words."
            )
        encoder = None
        if contents.about["encoder"] and not contents.network:
            encoder = _trusted_encoder(contents.about["encoder"]["name"], settings.named("encoder"), owner)
        return Model(SCORERS[contents.about["scorer"]](contents, encoder), parser)


def _trusted_encoder(stored: str, named: str | None, owner: str) -> str:
    """The encoder to use for a model. A stranger's choice of what to download and run needs the user's."""
    named = None if is_builtin(named) else named  # A model carries its tuned weights.
    if named is None and stored not in ENCODER_REVISIONS:
        raise UsageError(
            f"{owner} was made with the encoder {stored!r}, which is not one of vsd's own. "
            "If you trust it, name it with --encoder."
        )
    return named or stored
