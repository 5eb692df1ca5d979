"""Sense-tagged data: Senseval and all-words XML, SemCor, OntoNotes, and users' own rows."""

from vsd.datasets.instance import Instance
from vsd.datasets.loading import Data, Dataset, load_dataset

__all__ = ["Data", "Dataset", "Instance", "load_dataset"]
