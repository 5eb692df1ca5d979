"""Choosing senses with no training data, from WordNet and the index's counts."""

from vsd.taggers.knowledge.methods import METHODS, KnowledgeTagger

__all__ = ["METHODS", "KnowledgeTagger"]
