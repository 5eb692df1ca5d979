"""Index which verbs go with which nouns, search it, and tell verb senses apart. docs/python.md is the guide.

Names are imported on first use, so that a look-up never waits for spaCy or scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from indexer.errors import NotFoundError, VsdError
    from indexer.records import Record
    from search.ranking import Hit
    from vsd.evaluation import Evaluation, cross_validate, evaluate, score
    from vsd.index import Index
    from vsd.inventory import senses
    from vsd.loading import load, tag
    from vsd.model import Model
    from vsd.preparing import download
    from vsd.settings import Settings, load_settings
    from vsd.study import experiment
    from vsd.tagging import Tag, Tagger
    from vsd.training import train
    from vsd.valency import fit, frames

__all__ = [
    "Evaluation",
    "Hit",
    "Index",
    "Model",
    "NotFoundError",
    "Record",
    "Settings",
    "Tag",
    "Tagger",
    "VsdError",
    "cross_validate",
    "download",
    "evaluate",
    "experiment",
    "fit",
    "frames",
    "load",
    "load_settings",
    "score",
    "senses",
    "tag",
    "train",
]

_HOMES = {
    "indexer.errors": "NotFoundError VsdError",
    "indexer.records": "Record",
    "search.ranking": "Hit",
    "vsd.evaluation": "Evaluation cross_validate evaluate score",
    "vsd.index": "Index",
    "vsd.inventory": "senses",
    "vsd.loading": "load tag",
    "vsd.model": "Model",
    "vsd.preparing": "download",
    "vsd.settings": "Settings load_settings",
    "vsd.study": "experiment",
    "vsd.tagging": "Tag Tagger",
    "vsd.training": "train",
    "vsd.valency": "fit frames",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'vsd' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
