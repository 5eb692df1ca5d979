"""What each WordNet verb sense is called elsewhere.

No table maps all its senses to rolesets. So a sense gets the roleset of its verb whose vector is nearest its own, with
a bonus for a common one and for one that VerbNet puts in the same class.
"""

import csv
import lzma
from collections import defaultdict
from pathlib import Path

import numpy as np

from recipes.inventories import top_class
from vsd.inventories import PROPBANK, WORDNET, Sense, propbank, tables

SHARPNESS = 14
COUNT_WEIGHT = 0.4
CLASS_BONUS = 1.5
# With no roleset as near as this, and none in the same class, PropBank is taken to lack the sense.
LEAST_NEARNESS = 0.3


def of_wordnet(data: Path, vectors: dict[str, np.ndarray]) -> dict[str, list]:
    """For each key: its interlingual id, its roleset, and its VerbNet classes."""
    with lzma.open(data / "inventories" / "wordnet-verb-ids.tsv.xz", "rt", encoding="utf-8") as lines:
        ids = {row["key30"]: row["ili"] for row in csv.DictReader(lines, delimiter="\t")}
    classes = defaultdict(list)
    for name, (_, _, members) in tables.read("verbnet").items():
        for key in members:
            classes[key].append(name)
    return {
        sense.key: [ids.get(sense.key) or None, _roleset(verb, sense, classes[sense.key], vectors), classes[sense.key]]
        for verb in WORDNET.lemmas("verb")
        for sense in WORDNET.senses(verb)
    }


def _roleset(verb: str, sense: Sense, classes: list[str], vectors: dict[str, np.ndarray]) -> str | None:
    """An expression that PropBank lacks, such as "look for", may have a roleset of its first words."""
    words = verb.split("_")
    beginnings = (" ".join(words[:length]) for length in range(len(words), 0, -1))
    scores = {}
    for candidate in next(filter(None, map(PROPBANK.senses, beginnings)), ()):
        nearness = vectors[sense.synset] @ vectors[candidate.key]
        is_linked = bool(set(map(top_class, classes)) & set(map(top_class, propbank.roleset(candidate.key).verbnet)))
        if is_linked or nearness >= LEAST_NEARNESS:
            frequency = COUNT_WEIGHT * np.log(candidate.count + 0.5)
            scores[candidate.key] = SHARPNESS * nearness + frequency + CLASS_BONUS * is_linked
    return max(scores, key=scores.__getitem__, default=None)
