import numpy as np

from vsd.features.encoder import Encoder
from vsd_indexer.resources.table import ENCODER


def test_a_long_context_is_cut_around_the_target():
    encoder, filler = Encoder(ENCODER), "and so on " * 300
    vectors = [
        encoder.encode(f"{before}she prepared dinner {filler}", [(len(before) + 4, len(before) + 12)])[0]
        for before in (filler, filler * 2)
    ]
    other = encoder.encode(f"{filler}she prepared dinner {filler}", [(len(filler) + 13, len(filler) + 19)])[0]
    assert np.array_equal(*vectors) and vectors[0] @ other < 0.9
