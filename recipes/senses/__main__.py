"""Train the built-in encoder, in about two hours on two cores. Needs the `finetune` extra and the history in git.

    python -m recipes.senses DATA_FOLDER WORK_FOLDER

It uses a GPU if there is one. The job resumes from WORK_FOLDER, and leaves the encoder and the vectors of the meanings
there for `recipes.tagger`. Its workers do not wait for each other, so two runs differ a little.
"""

from itertools import count, islice
from pathlib import Path

import numpy as np
import torch

from recipes.options import arguments
from recipes.senses import export, lessons, meanings, sources, start, training
from recipes.senses.meanings import Meanings
from recipes.senses.network import DEVICE, Network, batches_of
from recipes.senses.steps import kept, result_of
from vsd.features.pieces import Pieces
from vsd.features.weights import Weights, base_weights
from vsd_indexer.resources.downloads import base_files
from vsd_indexer.resources.table import LARGE_BASE, SMALL_BASE
from vsd_indexer.support.reporting import log

RANK = 32
FROZEN_LAYERS = 2
# A little over two passes.
STEPS = 5_800
# The scales of the 8-bit network are set on so many batches.
SAMPLE_BATCHES = 12
# The share of each source that is in a pass, and what its labels count for. The start has learnt the verbs' already.
DIET = {
    "SemCor": (1.0, 1.0),
    "SemCor in runs": (1.0, 1.0),
    "SemCor's verbs": (0.25, 1.0),
    "MASC in runs": (0.5, 0.6),
    "WordNet's examples": (0.9, 1.0),
    "glosses": (0.12, 0.6),
    "written verbs": (0.55, 1.2),
    "written words": (1.0, 1.3),
    "news verbs": (0.65, 1.7),
    "news words": (1.0, 1.7),
    "PropBank": (0.9, 2.0),
    "frames' examples": (0.6, 1.7),
    "be, have and do": (0.1, 1.0),
}


def learner_of(work: Path, pieces: Pieces) -> training.Learner:
    weights, of_verbs = kept(work, "start", start.released)
    large, tokenizer = base_files(LARGE_BASE)
    readings = kept(work, "readings", lambda: meanings.readings(Network(weights), pieces))
    large_pieces = Pieces(tokenizer.read_bytes())
    summaries = kept(work, "summaries", lambda: meanings.summaries(Network(base_weights(large)), large_pieces))
    views = meanings.views(readings, summaries)
    return training.Learner(Network(weights, RANK, FROZEN_LAYERS), Meanings(torch.tensor(of_verbs), views))


def lessons_of(data: Path, work: Path, pieces: Pieces) -> dict[str, list[lessons.Lesson]]:
    taught, _ = kept(work, "instances", lambda: (sources.training(data), sources.development(data)))
    taught["SemCor in runs"] = sources.in_runs(taught["SemCor"])
    taught["MASC in runs"] = sources.in_runs(taught.pop("MASC"))
    return lessons.lessons_of(taught, pieces)


def exported(learner: training.Learner, batches: list[lessons.Batch]) -> tuple[Weights, dict[str, np.ndarray]]:
    """The encoder's weights, and the vector of each meaning by its name."""
    vectors = dict(zip(meanings.rows(), learner.table().cpu().numpy(), strict=True))
    return export.weights_of(learner.network, batches[:SAMPLE_BATCHES]), vectors


def main(data: Path, work: Path) -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_default_device(DEVICE if DEVICE == "cuda" else None)
    work.mkdir(parents=True, exist_ok=True)
    pieces = Pieces(base_files(SMALL_BASE)[1].read_bytes())
    every = kept(work, "lessons", lambda: lessons_of(data, work, pieces))
    learner = learner_of(work, pieces)
    batches = list(islice((batch for seed in count() for batch in lessons.one_pass(every, DIET, seed)), STEPS))
    training.train(learner, batches, work / "checkpoint.pt")
    kept(work, "tuned", lambda: exported(learner, batches))
    for name, own in lessons.lessons_of(result_of(work, "instances")[1], pieces).items():
        log.info("%s, by nearness alone: %.1f", name, learner.accuracy(list(batches_of(own))))


if __name__ == "__main__":
    main(**arguments(__doc__, "data", "work"))
