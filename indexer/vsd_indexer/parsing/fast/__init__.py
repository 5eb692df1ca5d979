"""The weights of `en_core_web_sm`, run without spaCy's overheads, to the same parses.

`lexicon` tokenises and embeds each distinct word once, `weights` lays out the rest of the network, `kernels` holds
the compiled arithmetic and the greedy transition loop, and `network` joins them.
The tests compare every column of the result with spaCy's.
"""

from vsd_indexer.parsing.fast.network import FastParser

__all__ = ["FastParser"]
