"""The built-in model's accuracy: WordNet's senses, PropBank's rolesets, and dictionaries that it has never seen."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import vsd
from benchmarks.common import arguments
from recipes.senses import sources
from vsd.datasets import Instance, load_dataset
from vsd.datasets.instance import by_word
from vsd.features.contexts import contexts_of
from vsd.inventories import PARTS_OF_SPEECH, WORDNET
from vsd.taggers.tags import Decision
from vsd.usage.entries import SURE
from vsd.usage.uses import shares_of
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.support.spreadsheets import marked

EXAMPLES = 5
LEAST_USES = 10


def decided(tagger: vsd.Tagger, instances: list[Instance]) -> tuple[list[Decision], np.ndarray]:
    """The decisions, and whether each is right."""
    decisions = tagger.with_options(threads=0).decide(contexts_of(instances, tagger.parser))
    return decisions, np.array([each.sense in it.senses for each, it in zip(decisions, instances, strict=True)])


def from_raw_text(instances: list[Instance]) -> np.ndarray:
    """Whether each is right, when the tagger must find each word, its lemma and its part of speech itself."""
    texts = list(dict.fromkeys(it.text for it in instances))
    tags = dict(zip(texts, vsd.load().with_options(threads=0).pipe(texts, pos="all"), strict=True))
    return np.array(
        [
            any(tag.start < it.end and it.start < tag.end and tag.sense in it.senses for tag in tags[it.text])
            for it in instances
        ]
    )


def all_words(data: Path) -> None:
    folder = data / "senses" / "all-words"
    tagger = vsd.load()
    instances = load_dataset(folder / "ALL.data.xml", folder / "ALL.gold.key.txt", DEFAULT_PARSER, "all").instances
    decisions, right = decided(tagger, instances)
    raw = from_raw_text(instances)
    confidence = np.array([decision.confidence for decision in decisions])
    is_first = np.array([tagger.baseline(it.lemma, it.pos) in it.senses for it in instances])
    for name, chosen in {
        "ALL": np.ones(len(right), bool),
        **{f"{pos}s": np.array([it.pos == pos for it in instances]) for pos in PARTS_OF_SPEECH},
        "first senses": is_first,
        "other senses": ~is_first,
        "sure": confidence >= SURE,
        "doubtful": confidence < SURE,
    }.items():
        scores = (100 * each[chosen].mean() for each in (right, raw, is_first))
        print("{}: {:.1f}, from raw text {:.1f}, first sense {:.1f}, of {}".format(name, *scores, chosen.sum()))
    bins = np.minimum(confidence * 10, 9).astype(int)
    print(f"Calibration error, 10 bins: {np.abs(np.bincount(bins, right - confidence)).sum() / len(right):.3f}")


def news(data: Path) -> None:
    for name, instances in sources.development(data).items():
        decisions, right = decided(vsd.load(), instances)
        raw = from_raw_text(instances)
        print(f"{name}: {100 * right.mean():.1f}, from raw text {100 * raw.mean():.1f}, of {len(right)}")
        _shares(instances, decisions)


def propbank(data: Path) -> None:
    instances = sources.propbank(data, "ewt-dev")
    decisions, right = decided(vsd.load(inventory="propbank"), instances)
    print(f"Rolesets: {100 * right.mean():.1f} of {len(right)}")
    _shares(instances, decisions)
    in_wordnet, _ = decided(vsd.load(), [replace(it, is_lemma_given=False) for it in instances])
    linked = [each.sense and WORDNET.links(each.sense).roleset for each in in_wordnet]
    are_right = [key in it.senses for key, it in zip(linked, instances, strict=True)]
    print(f"The rolesets of WordNet tags: {100 * np.mean(are_right):.1f}")


def _shares(instances: list[Instance], decisions: list[Decision]) -> None:
    """How far common words' shares are from their labels'. A use with two labels counts as half of each."""
    distances = []
    for numbers in (numbers for numbers in by_word(instances).values() if len(numbers) >= LEAST_USES):
        labelled = Counter()
        for senses in (instances[number].senses for number in numbers):
            labelled.update(dict.fromkeys(senses, 1 / len(senses)))
        counted = Counter(decisions[number].sense for number in numbers)
        expected = sum((Counter(shares_of(decisions[number])) for number in numbers), Counter())
        distances.append([(labelled - each).total() / len(numbers) for each in (expected, counted)])
    by_confidence, by_count = np.mean(distances, axis=0)
    print(f"  Error in {len(distances)} words' shares: {by_confidence:.3f} by confidences, {by_count:.3f} by counting")


def dictionaries(data: Path) -> None:
    """Senseval-3's senses, from five examples each and no glosses. Those of its verbs are Wordsmyth's."""
    folder = data / "senses" / "senseval3"
    train = load_dataset(folder / "train.xml.gz", None, DEFAULT_PARSER, "all").instances
    examples = defaultdict(list)
    for it in (it for it in train if it.senses[0] != "U"):
        examples[it.lemma, it.pos, it.senses[0]].append(marked(it.text, (it.start, it.end)))
    rows = [
        {"lemma": lemma, "pos": pos, "sense": sense, "examples": own[:EXAMPLES]}
        for (lemma, pos, sense), own in sorted(examples.items(), key=lambda pair: -len(pair[1]))
    ]
    tagger = vsd.load(inventory=rows).with_options(threads=0)
    for pos in ("verb", "noun"):
        result = vsd.evaluate(folder / "test.xml.gz", tagger, key=folder / "test.key", pos=pos)
        print(f"A dictionary of {pos}s: {result.accuracy:.1f} of {result.instances}, first sense {result.baseline:.1f}")


if __name__ == "__main__":
    given = arguments(__doc__, "data")
    for measure in (all_words, news, propbank, dictionaries):
        measure(given.data)
