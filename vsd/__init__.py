"""Index which verbs go with which nouns, search it, and tell verb senses apart. docs/python.md is the guide.

Names are imported on first use, so that a look-up never waits for spaCy or scikit-learn.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vsd.api.download import download
    from vsd.api.frames import fit, frames
    from vsd.api.index import Index
    from vsd.api.senses import senses
    from vsd.api.tagging import load, tag
    from vsd.learning.evaluation import Evaluation, cross_validate, evaluate, score
    from vsd.learning.study import experiment
    from vsd.learning.training import train
    from vsd.taggers.model import Model
    from vsd.taggers.tagger import Tag, Tagger
    from vsd_indexer.records.record import Record
    from vsd_indexer.support.errors import NotFoundError, VsdError
    from vsd_indexer.support.settings import Settings, load_settings
    from vsd_search.collocations.ranking import Hit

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
    "vsd_indexer.support.errors": "NotFoundError VsdError",
    "vsd_indexer.records.record": "Record",
    "vsd_search.collocations.ranking": "Hit",
    "vsd.learning.evaluation": "Evaluation cross_validate evaluate score",
    "vsd.api.index": "Index",
    "vsd.api.senses": "senses",
    "vsd.api.tagging": "load tag",
    "vsd.taggers.model": "Model",
    "vsd.api.download": "download",
    "vsd_indexer.support.settings": "Settings load_settings",
    "vsd.learning.study": "experiment",
    "vsd.taggers.tagger": "Tag Tagger",
    "vsd.learning.training": "train",
    "vsd.api.frames": "fit frames",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(module), name)
        raise AttributeError(f"module 'vsd' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
