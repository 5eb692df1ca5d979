"""The knowledge-based methods, as a scorer."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from vsd.features.contexts import Context
from vsd.features.counts import counts_for_senses
from vsd.inventories import WORDNET, Sense
from vsd.taggers.expressions import Reading
from vsd.taggers.knowledge.clues import Clues, Target, name_meanings
from vsd.taggers.knowledge.lesk import check_relations
from vsd.taggers.knowledge.preferences import Preferences
from vsd.taggers.scorer import Options, Scorer
from vsd.taggers.tagger import Tagger
from vsd.taggers.tags import Decision, Evidence, by_confidence, strongest
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.settings import SenseSettings
from vsd_search.corpora.counts import Corpora, IndexReader

FALLBACK = "first-sense fallback"
PRIORS = ("order", "count")
OVERLAPS = ("gloss", "related glosses")
# About one shared word of middling rarity. It keeps a tiny best overlap from looking decisive.
MODEST_OVERLAP = 5


# Where each method's clues come from. `WEIGHTS` has the weight of each kind, by method and part of speech.
METHODS: dict[str, tuple[Callable[[Target, Sense], Clues], ...]] = {
    "first-sense": (Target.order,),
    "lesk": (Target.gloss,),
    "extended-lesk": (Target.related_glosses,),
    "selectional": (Target.preferences, Target.frames),
    "knowledge": (Target.order, Target.gloss, Target.related_glosses, Target.preferences, Target.frames),
}
WEIGHTS = tomllib.loads(Path(__file__).with_name("weights.toml").read_text(encoding="utf-8"))


class KnowledgeScorer(Scorer):
    """One of the `METHODS`. It opens the counts only when a clue needs them."""

    inventory = WORDNET
    parts_of_speech = named_parts = ("verb", "noun")

    def __init__(self, name: str, reader: IndexReader, corpus: Corpora, settings: SenseSettings) -> None:
        if name not in METHODS:
            raise UsageError(f"There is no method {name!r}. Use one of: {', '.join(METHODS)}.")
        check_relations(settings.lesk_relations)
        self._name = name
        self._reader = reader
        self._corpus = corpus
        self._settings = settings
        lesk = {key: getattr(settings, key) for key in ("lesk_context", "lesk_relations", "lesk_depth")}
        self.about = {"method": name, "settings": lesk, "counts": None}

    def takes_whole(self, compound: str, pos: str) -> bool:
        """The classic example for Lesk is "pine cone", whose words each have a sense."""
        return " " not in compound and self.knows(compound, pos)

    def features(self, contexts: Sequence[Context], options: Options) -> list[list[Clues]]:
        """For each context of a word that WordNet has, the clues to each of its senses."""
        names = name_meanings(contexts, options.parser) if self._name != "first-sense" else [{}] * len(contexts)
        found = []
        for context, named in zip(contexts, names, strict=True):
            target = Target(context, named, options.parser, self._settings, lambda: self._preferences)
            by_sense = [self._clues(target, sense) for sense in WORDNET.senses(context.lemma, context.pos)]
            _scale_overlaps(by_sense)
            found.append(by_sense)
        return found

    def choose_among(self, context: Context, _: list[Reading], by_sense: list[Clues], options: Options) -> Decision:
        keys = self.senses(context.lemma, context.pos)
        weights = WEIGHTS[self._name].get(context.pos, WEIGHTS[self._name]["verb"])
        # A row for each sense, and a column for each kind of clue.
        values = np.array([[sum(clues[kind].values()) for kind in weights] for clues in by_sense], float)
        parts = (values * list(weights.values())).round(9)
        scores = parts.sum(axis=1)
        if self._name == "first-sense":  # In a few entries the counts and the order disagree, and the order rules.
            return Decision(by_confidence(keys, np.minimum.accumulate(scores)), self._name)

        ranked = by_confidence(keys, scores)
        (best, best_confidence), (rival, rival_confidence) = ranked[:2]
        evidence = parts[:, [kind not in PRIORS for kind in weights]]
        if (evidence == evidence[0]).all() or best_confidence == rival_confidence:
            first_on_top = sorted(ranked, key=lambda pair: pair[0] != keys[0])
            why = "the evidence does not set one sense above the rest" if evidence.any() else "there is no evidence"
            return Decision(first_on_top, FALLBACK, why)
        found = _explained(by_sense[keys.index(best)], by_sense[keys.index(rival)], weights) if options.explain else []
        return Decision(ranked, self._name, evidence=found)

    def _clues(self, target: Target, sense: Sense) -> Clues:
        return {kind: clue for source in METHODS[self._name] for kind, clue in source(target, sense).items()}

    @cached_property
    def _preferences(self) -> Preferences:
        counts = counts_for_senses(self._reader, self._corpus)
        self.about["counts"] = {"corpora": counts.names, "fingerprint": counts.fingerprint}
        return Preferences.of(counts)


def open_method(name: str, reader: IndexReader, corpus: Corpora, settings: SenseSettings) -> Tagger:
    """A tagger with one of the `METHODS`."""
    return Tagger(KnowledgeScorer(name, reader, corpus, settings))


def _scale_overlaps(by_sense: list[Clues]) -> None:
    """Make each kind of overlap relative to the best sense's."""
    for kind in by_sense[0].keys() & OVERLAPS:
        scale = max(sum(clues[kind].values()) for clues in by_sense) + MODEST_OVERLAP
        for clues in by_sense:
            clues[kind] = {words: part / scale for words, part in clues[kind].items()}


def _explained(best: Clues, rival: Clues, weights: dict[str, float]) -> list[Evidence]:
    """The best sense's clues. Of a kind that every sense has some of, only its lead over the rival counts."""
    found: dict[str, float] = defaultdict(float)
    for kind, weight in weights.items():
        is_shared = kind in PRIORS or kind.startswith("frame")
        for words, part in best[kind].items():
            found[words] += weight * (part - (sum(rival[kind].values()) if is_shared else 0))
    return strongest([Evidence(words, weight) for words, weight in found.items()])
