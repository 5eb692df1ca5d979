"""What a small index does to a small model: 30 rows of "raise", with 500,000 words of one's own news."""

import random
from itertools import islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import vsd
from benchmarks.common import arguments, texts
from vsd.datasets import Dataset, load_dataset
from vsd.learning.evaluation import VerbFolds
from vsd.learning.plan import Plan, make_plan
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_search.corpora.builtin import BUILTIN

ARTICLES = 1_000
ROWS = 30
DRAWS = 100


def accuracy(dataset: Dataset, plan: Plan) -> float:
    """The mean over many draws of the rows to train on, each scored on all the other rows."""
    vectors = plan.vectors(plan.vectoriser(), plan.contexts(dataset))
    senses = [instance.senses for instance in dataset.instances]
    scores = []
    for draw in range(DRAWS):
        taught = random.Random(draw).sample(range(len(vectors)), ROWS)
        verb = VerbFolds(vectors, senses, folds=[int(number in taught) for number in range(len(vectors))], seed=0)
        answers = verb.test(0, plan.settings.vsd.cost)
        scores.append(100 * mean(verb.is_right(number, answer) for number, answer in answers.items()))
    return mean(scores)


def main(data: Path) -> None:
    dataset = load_dataset(data / "senses" / "noad-verbs.jsonl.xz", None, DEFAULT_PARSER).only("raise")
    settings = vsd.Settings().updated(features="lexical,syntactic,ddn")  # The encoder has learnt these very rows.
    with TemporaryDirectory() as scratch:
        index = vsd.Index(Path(scratch) / "index")
        added = index.add_texts(islice(texts(data / "text" / "reuters-c50.jsonl.xz"), ARTICLES))
        print(f"{added.words:,} words, and {len(dataset.instances)} rows")
        for corpus in ("default", BUILTIN, None):
            plan = make_plan(settings, index.reader, corpus)
            print(f"{' and '.join(plan.counts.names)}: {accuracy(dataset, plan):.1f}", flush=True)


if __name__ == "__main__":
    main(arguments(__doc__, "data").data)
