"""The knowledge-based methods, behind the same interface as a trained model."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from vsd.api.index import Corpora, Index
from vsd.features.contexts import Context
from vsd.inventories import wordnet
from vsd.inventories.wordnet import Sense
from vsd.taggers.knowledge.clues import Clues, Sources, Target
from vsd.taggers.knowledge.lesk import check_relations
from vsd.taggers.knowledge.names import name_meanings
from vsd.taggers.knowledge.preferences import Preferences
from vsd.taggers.tagger import Decision, Evidence, Tagger, ranking, strongest, undecided
from vsd_indexer.support.errors import UsageError, VsdError
from vsd_indexer.support.settings import SenseSettings
from vsd_search.corpora.counts import Counts

FALLBACK = "first-sense fallback"
PRIORS = ("order", "count")
OVERLAPS = ("gloss", "related glosses")
# About one shared word of middling rarity. It keeps a tiny best overlap from looking decisive.
MODEST_OVERLAP = 5


@dataclass(frozen=True)
class Method:
    """Where its clues come from, and the weight of each kind. `python -m recipes.knowledge` fits the weights."""

    sources: tuple[Callable[[Target, Sense], Clues], ...]
    weights: dict[str, float]
    noun_weights: dict[str, float] | None = None


METHODS = {
    "first-sense": Method((Target.order,), {"order": 0.001, "count": 1}),
    "lesk": Method((Target.gloss,), {"gloss": 1}),
    "extended-lesk": Method((Target.related_glosses,), {"related glosses": 1}),
    "selectional": Method(
        (Target.preferences, Target.frames),
        {
            "class": 21.81,
            "synonyms": 1.96,
            "examples": 4.7,
            "example's preposition": 0.56,
            "frame": 1.15,
            "frame's complement": 1.58,
            "frame's subject": 1.17,
            "frame's object": 0.86,
            "frame's preposition": 1.71,
        },
    ),
    "knowledge": Method(
        (Target.order, Target.gloss, Target.related_glosses, Target.preferences, Target.frames),
        {
            "order": 0.49,
            "count": 0.46,
            "gloss": 0.68,
            "related glosses": 0.33,
            "synonyms": 2.16,
            "examples": 4.41,
            "example's preposition": 0.29,
            "frame": 0.65,
            "frame's complement": 0.44,
            "frame's subject": 0.85,
            "frame's object": 0.37,
            "frame's preposition": 1.38,
        },
        {"order": 0.59, "count": 0.63, "gloss": 0.19, "related glosses": 1.89, "class": 17.7},
    ),
}


class KnowledgeTagger(Tagger):
    tags_nouns = True

    def __init__(self, name: str, index: Index, corpus: Corpora, settings: SenseSettings) -> None:
        self._name, self._index, self._corpus = name, index, corpus
        self._sources = Sources(self._preferences, lambda: self.parser, settings)
        lesk = {key: value for key, value in vars(settings).items() if key.startswith("lesk_")}
        self.about = {"method": name, "settings": lesk, "counts": None}

    def knows(self, verb: str) -> bool:
        return bool(wordnet.senses(verb))

    def verb_meant(self, word: str) -> str:
        return word if wordnet.senses(word, "noun") else super().verb_meant(word)

    def describe(self, sense: str) -> tuple[str | None, str | None]:
        senses = wordnet.senses(sense.partition("%")[0], "verb" if "%2" in sense else "noun")
        return next((it.synset, it.gloss) for it in senses if it.key == sense)

    def baseline(self, lemma: str, pos: str) -> str | None:
        return next((sense.key for sense in wordnet.senses(lemma, pos)), None)

    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]:
        return [
            self._decide(context, clues, explain) for context, clues in zip(contexts, self.clues(contexts), strict=True)
        ]

    def clues(self, contexts: Sequence[Context]) -> list[list[Clues]]:
        """For each context, the clues to each of its senses. Overlaps are relative to the best sense's."""
        names = name_meanings(contexts, self.parser) if self._name != "first-sense" else [{}] * len(contexts)
        found = []
        for context, named in zip(contexts, names, strict=True):
            target, senses = Target(context, named, self._sources), wordnet.senses(context.lemma, context.pos)
            sources = METHODS[self._name].sources if len(senses) > 1 else ()
            by_sense = [
                {kind: clue for source in sources for kind, clue in source(target, it).items()} for it in senses
            ]
            for kind in (kind for kind in OVERLAPS if by_sense and kind in by_sense[0]):
                scale = max(clues[kind][0] for clues in by_sense) + MODEST_OVERLAP
                for clues in by_sense:
                    clues[kind] = (
                        clues[kind][0] / scale,
                        {words: part / scale for words, part in clues[kind][1].items()},
                    )
            found.append(by_sense)
        return found

    def _decide(self, context: Context, by_sense: list[Clues], explain: bool) -> Decision:
        keys, method = [sense.key for sense in wordnet.senses(context.lemma, context.pos)], METHODS[self._name]
        weights = method.noun_weights if context.pos == "noun" and method.noun_weights else method.weights
        if not keys:
            return undecided(f"WordNet has no {context.pos} {context.lemma!r}")
        if len(keys) == 1:
            return Decision([(keys[0], 1.0)], "only-sense")
        kinds = [kind for kind in weights if kind in by_sense[0]]
        parts = np.array([[weights[kind] * clues[kind][0] for kind in kinds] for clues in by_sense]).round(9)
        scores = parts.sum(axis=1)
        if self._name == "first-sense":  # In a few entries the counts and the order disagree, and the order rules.
            return Decision(ranking(keys, np.minimum.accumulate(scores)), self._name)
        ranked, evidence = ranking(keys, scores), parts[:, [kind not in PRIORS for kind in kinds]]
        if (evidence == evidence[0]).all() or ranked[0][1] == ranked[1][1]:
            first = sorted(ranked, key=lambda pair: pair[0] != keys[0])
            return Decision(first, FALLBACK, "the evidence does not set one sense above the rest")
        found: dict[str, float] = defaultdict(float)
        if explain:
            best, rival = (by_sense[keys.index(key)] for key, _ in ranked[:2])
            for kind in kinds:
                for words, part in best[kind][1].items():
                    is_shared = kind in PRIORS or kind.startswith("frame")
                    found[words] += weights[kind] * (part - (rival[kind][0] if is_shared else 0))
        return Decision(ranked, self._name, evidence=strongest([Evidence(*each) for each in found.items()]))

    def _preferences(self) -> Preferences:
        counts = english_counts(self._index, self._corpus)
        self.about["counts"] = {"corpora": counts.names, "fingerprint": counts.fingerprint}
        return Preferences.of(counts)


def english_counts(index: Index, corpus: Corpora) -> Counts:
    counts = index.counts(corpus)
    if counts.language not in ("en", None):
        raise VsdError(f"WordNet is for English, and the index is in {counts.language!r}. Use --corpus builtin:news.")
    return counts


def open_method(name: str, index: Index, corpus: Corpora, settings: SenseSettings) -> Tagger:
    if name not in METHODS:
        raise UsageError(f"There is no method {name!r}. Use one of: {', '.join(METHODS)}.")
    check_relations(settings.lesk_relations)
    if corpus or "index" in index.settings.given:
        english_counts(index, corpus)
    return KnowledgeTagger(name, index, corpus, settings)
