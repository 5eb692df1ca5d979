import numpy as np

from vsd.features.encoder import Encoder
from vsd_indexer.resources.table import ENCODER


def test_a_long_context_is_cut_around_the_target():
    filler = "and so on " * 300
    targets = [
        (f"{before}she prepared dinner {filler}", (len(before) + 4, len(before) + 12))
        for before in (filler, filler * 2)
    ]
    targets.append((targets[0][0], (len(filler) + 13, len(filler) + 19)))
    near, far, other = Encoder(ENCODER).vectors(targets)
    assert np.array_equal(near, far) and near @ other < 0.9
