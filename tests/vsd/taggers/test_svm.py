import subprocess
import sys

import numpy as np
import pytest

from tests.helpers import PREPARE
from vsd.features.vectors import Vector
from vsd.taggers import svm


@pytest.mark.parametrize(("sense_count", "cost"), [(2, 1), (5, 0.25), (5, 4)])
def test_few_rows_get_the_weights_that_liblinear_gives(monkeypatch, sense_count, cost):
    generator = np.random.default_rng(0)
    labels = generator.integers(sense_count, size=60)
    vectors = [
        Vector(
            {"words": generator.choice(40, 5, replace=False).astype(np.uint32)},
            {"encoder": generator.normal(label, 2, 8)},
        )
        for label in labels
    ]
    senses = [(str(label),) for label in labels]
    direct = svm.fit(vectors, senses, cost, seed=0)
    monkeypatch.setattr(svm, "FEW_ROWS", 0)
    iterated = svm.fit(vectors, senses, cost, seed=0)
    assert direct.senses == iterated.senses
    assert direct.scores(vectors) == pytest.approx(iterated.scores(vectors), abs=0.05)


def test_training_on_few_rows_does_not_wait_for_scikit_learn():
    program = f"import sys, vsd; vsd.train({PREPARE}, features='lexical'); print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
