"""Release 2.0's encoder and its vectors of the verbs' meanings, which training goes on from.

That release's own recipe made them, by tuning `all-mpnet-base-v2` and teaching `all-MiniLM-L12-v2` its answers. On a
processor, that takes longer than all the rest.
"""

import json
import subprocess
from io import BytesIO

import numpy as np

from recipes.senses import meanings
from vsd.features.weights import Weights
from vsd.inventories import NAMED
from vsd.taggers.old_formats import tuned_weights
from vsd_indexer.resources.table import SMALL_BASE

RELEASED = "68af43a:vsd/taggers/data/small.vsd"


def released() -> tuple[Weights, np.ndarray]:
    """The encoder's weights, and the first `meanings.rows`."""
    members = np.load(BytesIO(subprocess.check_output(["git", "show", RELEASED])))
    changes = {name.removeprefix("tuning/"): members[name] for name in members if name.startswith("tuning/")}
    old_rows = {}
    for name, inventory in NAMED.items():
        for senses in json.loads(members[f"tables/{name}.json"]).values():
            old_rows |= {meanings.row_of(inventory.sense(key)): row for key, row, _ in senses}
    vectors = members["extras/meanings"][[old_rows[row] for row in range(len(old_rows))]].astype(np.float32)
    return tuned_weights(SMALL_BASE, changes), vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
