"""Each verb sense's typical objects, counted in a sample of the benchmark text that the model has tagged."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from recipes.senses.sources import rows_of
from vsd.features.contexts import Context, sentences_of
from vsd.taggers.models import Model
from vsd.taggers.texts import batched
from vsd.taggers.words import words_of
from vsd.usage.entries import lists_of
from vsd_indexer.records.clauses import clauses_of
from vsd_indexer.text.paragraphs import paragraphs

# The words to read from each file.
WORDS = {
    "allsides-2": 500_000,
    "reuters-c50": 300_000,
    "news-crawl": 500_000,
    "oanc-slate": 400_000,
    "wikipedia": 300_000,
}
SHOWN = 6
# A noun is listed once the sense has had it this often, each time with at least this confidence.
LEAST_COUNT = 2
LEAST_CONFIDENCE = 0.6
# Only so many uses of one verb with one object are tagged.
MOST_ALIKE = 3


def typical(models: list[Model], data: Path) -> dict[str, list[str]]:
    """By key, given the model for each inventory."""
    uses = list(_uses_with_objects(models[0], data))
    contexts = [context for context, _ in uses]
    vectors = models[0].with_options(threads=0).vectors(contexts)
    counts = defaultdict(Counter)
    for (context, nouns), vector in zip(uses, vectors, strict=True):
        for model in models:
            if readings := model.scorer.readings(context):
                decision = model.scorer.choose_among(context, readings, vector, model.options())
                counts[decision.sense].update(nouns if decision.confidence >= LEAST_CONFIDENCE else {})
    listed = {
        key: [noun for noun, count in tally.most_common(SHOWN) if count >= LEAST_COUNT] for key, tally in counts.items()
    }
    return {key: nouns for key, nouns in sorted(listed.items()) if nouns}


def _uses_with_objects(model: Model, data: Path) -> Iterator[tuple[Context, dict[str, float]]]:
    """Some uses, each with what it counts for towards each of its objects. A pair that is seen once is left out."""
    alike = defaultdict(list)
    for batch in batched((text for file, words in WORDS.items() for text in _sample(data, file, words)), len):
        for sentence in (each for own in clauses_of(model.parser.parse(batch)) for each in sentences_of(own)):
            for verb in words_of(sentence, model.scorer, ["verb"]):
                for noun in filter(str.islower, lists_of(verb, pronouns=False).get("objects", ())):
                    alike[verb.lemma, noun].append(verb)
    for (_, noun), uses in alike.items():
        shortest = sorted(uses, key=lambda use: len(use.sentence.tokens))[:MOST_ALIKE]
        yield from ((use, {noun: len(uses) / len(shortest)}) for use in shortest if len(uses) >= LEAST_COUNT)


def _sample(data: Path, file: str, words: int) -> Iterator[str]:
    """Paragraphs of random documents."""
    rows = list(rows_of(data / "text" / f"{file}.jsonl.xz"))
    random.Random(0).shuffle(rows)
    for row in rows:
        for paragraph in paragraphs(row["text"][:30_000]):
            yield paragraph
            words -= paragraph.count(" ") + 1
        if words < 0:
            return
