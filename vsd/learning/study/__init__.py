"""`vsd experiment`: the paper's tables, and the studies that it left for later."""

from vsd.learning.study.running import experiment

__all__ = ["experiment"]
