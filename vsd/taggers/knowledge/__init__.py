"""Choosing senses with no training data, from WordNet and the index's counts."""

from vsd.taggers.knowledge.methods import METHODS, open_method

__all__ = ["METHODS", "open_method"]
