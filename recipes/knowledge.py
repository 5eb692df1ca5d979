"""Fit the weights of the `selectional` and `knowledge` methods, to copy into vsd/taggers/knowledge/weights.toml.

    python -m recipes.knowledge DATA_FOLDER

They are fitted on semeval2007 and a sample of SemCor, with the built-in counts. The same few serve every word.
"""

import random
from math import log
from pathlib import Path

import numpy as np

from recipes import choices
from recipes.choices import Choices
from recipes.options import arguments
from vsd.api.index import Index
from vsd.datasets import Instance
from vsd.datasets.formats import read_semcor
from vsd.features.contexts import contexts_of
from vsd.inventories import wordnet
from vsd.taggers.knowledge.methods import OVERLAPS, PRIORS, KnowledgeScorer
from vsd.taggers.scorer import Options
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.support.settings import SenseSettings
from vsd_search.corpora.builtin import BUILTIN

SAMPLE = {"verb": 2_500, "noun": 800}


def clues_of(instances: list[Instance], is_semcor: bool) -> tuple[list[str], Choices]:
    """The kinds of clue, and their values for each sense of the ambiguous instances."""
    instances = [it for it in instances if len(wordnet.senses(it.lemma, it.pos)) > 1]
    parser = load_parser(DEFAULT_PARSER)
    contexts = contexts_of(instances, parser)
    scorer = KnowledgeScorer("knowledge", Index().reader, BUILTIN, SenseSettings())
    found = scorer.features(contexts, Options(parser))
    signals = []
    right = []
    for instance, by_sense in zip(instances, found, strict=True):
        senses = wordnet.senses(instance.lemma, instance.pos)
        right.append([sense.key in instance.senses for sense in senses])
        for sense, clues, is_right in zip(senses, by_sense, right[-1], strict=True):
            if is_semcor and is_right:  # WordNet's counts come from SemCor, so they include this very instance.
                clues["count"] = {"WordNet's order": log(max(sense.count - 1, 0) + 0.5)}
        signals.append(np.array([[sum(clue.values()) for clue in clues.values()] for clues in by_sense]))
    return list(found[0][0]), Choices.of(signals, right)


def main(data: Path) -> None:
    semcor = list(read_semcor())
    for pos, size in SAMPLE.items():
        sample = random.Random(0).sample([it for it in semcor if it.pos == pos], size)
        kinds, in_semcor = clues_of(sample, is_semcor=True)
        _, in_semeval = clues_of(choices.semeval2007(data, pos), is_semcor=False)
        for method, left_out in {"knowledge": (), "selectional": (*PRIORS, *OVERLAPS)}.items():
            columns = [column for column, kind in enumerate(kinds) if kind not in left_out]
            sets = {"SemCor": in_semcor.only(columns), "semeval2007": in_semeval.only(columns)}
            weights = choices.fit(list(sets.values()), signed=False)
            print(f"[{method}.{pos}]  # {choices.accuracies(sets, weights)}")
            for column, weight in zip(columns, weights.round(2).tolist(), strict=True):
                print(f'"{kinds[column]}" = {weight}')


if __name__ == "__main__":
    main(**arguments(__doc__, "data"))
