"""The knowledge-based methods on all-words/ALL, Lesk's settings, and Resnik's method on SemCor's object nouns."""

from statistics import mean

import vsd
from benchmarks.common import arguments
from vsd.datasets import load_dataset
from vsd.features.contexts import Context, contexts_of
from vsd.inventories import wordnet
from vsd.taggers.knowledge.methods import METHODS
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.records.record import OBJECT
from vsd_search.corpora.builtin import BUILTIN


def is_object(context: Context) -> bool:
    clauses = context.clauses
    return any((OBJECT, context.token) in clauses.arguments(verb) for verb in clauses.verbs)


def main() -> None:
    folder = arguments(__doc__, "data").data / "senses" / "all-words"
    trials = [{"method": method} for method in METHODS]
    trials += [{"method": method, "lesk_context": "words"} for method in ("lesk", "extended-lesk")]
    trials += [{"method": "extended-lesk", "lesk_depth": depth} for depth in (2, 3)]
    for options in trials:
        result = vsd.evaluate(
            folder / "ALL.data.xml", vsd.load(corpus=BUILTIN, **options), key=folder / "ALL.gold.key.txt"
        )
        print(f"{options}: {result.accuracy:.1f}", flush=True)

    tagger = vsd.load(method="selectional", corpus=BUILTIN)
    nouns = [
        it
        for it in load_dataset("semcor", None, DEFAULT_PARSER, "noun").instances
        if len(wordnet.senses(it.lemma, "noun")) > 1
    ]
    pairs = [pair for pair in zip(nouns, contexts_of(nouns, tagger.parser), strict=True) if is_object(pair[1])]
    decisions = tagger.decide([context for _, context in pairs])
    right = mean(decision.sense in it.senses for decision, (it, _) in zip(decisions, pairs, strict=True))
    first = mean(tagger.baseline(it.lemma, "noun") in it.senses for it, _ in pairs)
    chance = mean(len(it.senses) / len(wordnet.senses(it.lemma, "noun")) for it, _ in pairs)
    print(
        f"{len(pairs):,} ambiguous object nouns: selectional {right:.1%}, random {chance:.1%}, first sense {first:.1%}"
    )


if __name__ == "__main__":
    main()
