"""Opening a model: a built-in one or a file, for an inventory, and with or without a fallback."""

import os
from pathlib import Path

from vsd.datasets.inventories import InventoryName, open_inventory
from vsd.features.encoder import trusted_encoder
from vsd.inventories import WORDNET, Inventory
from vsd.inventories.dictionary import Dictionary
from vsd.taggers import modelfile
from vsd.taggers.builtin import SMALL, builtin_model, gloss_model, is_builtin
from vsd.taggers.fallback import WithFallback
from vsd.taggers.model import Model
from vsd.taggers.semcor import SemcorModel
from vsd.taggers.tagger import Tagger
from vsd_indexer.parsing import describe_parser, trusted_parser
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings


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
        name = str(model or SMALL)
        if fallback and not isinstance(senses, Dictionary):
            raise UsageError("--fallback is for what your own senses leave out. Give --model, or --inventory FILE.")
        own = builtin_model(name, senses or WORDNET)
        own.abstains = abstain
        return WithFallback(own, builtin_model(name)) if fallback else own
    trained = _open_file(Path(model), None if fallback else senses, settings)
    trained.abstains = abstain
    if fallback and trained.language != "en":
        raise UsageError(f"The built-in model is for English, and yours for {trained.language!r}. Drop --fallback.")
    return WithFallback(trained, builtin_model(SMALL, senses or WORDNET)) if fallback else trained


def _open_file(path: Path, inventory: Inventory | None, settings: Settings) -> Model:
    contents = modelfile.read(path)
    owner = f"The model {path}"
    trained_with = contents.about["parser"]
    parser = trusted_parser(trained_with["name"], settings.named("parser"), owner)
    wanted = f"{trained_with['name']} {trained_with['version']}"
    found = str(describe_parser(parser))
    if found != wanted:
        log.warning("The model was trained with the parser %s, and runs with %s.", wanted, found)
    if "meanings" in contents.extras:
        return gloss_model(contents, parser, inventory)
    if inventory:
        raise UsageError(f"{owner} has senses of its own. Leave out --inventory, or add --fallback for other verbs.")
    encoder = contents.tuning.base if contents.tuning else None
    if contents.about["encoder"] and not encoder:
        encoder = trusted_encoder(contents.about["encoder"]["name"], settings.named("encoder"), owner)
    kind = SemcorModel if "synset_vectors" in contents.extras else Model
    return kind(contents, parser, encoder)
