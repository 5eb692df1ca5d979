"""A built-in model that tags with a user's own dictionary, with no training.

A sense that only gathers WordNet senses has the sum of their confidences. Any other is known by the vectors of its
gloss and its examples: by how near they are to the verb's, and by whether they point to the same WordNet senses.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from vsd.datasets.instance import Instance
from vsd.datasets.targets import at_mark
from vsd.features.contexts import Context, contexts_of
from vsd.inventories.dictionary import Dictionary, Entry
from vsd.taggers.expressions import EXPRESSION_SIGNALS, Expressions, Reading
from vsd.taggers.glosses import GlossModel, as_example, evidence_of
from vsd.taggers.modelfile import Contents
from vsd.taggers.tags import Decision, Evidence, ranked_choices, softmax, strongest, undecided
from vsd_indexer.support.errors import InputError

SIGNALS = ("examples", "nearest", "gloss", "bare", "agreement", "order")
# How sharply a vector is turned into shares of WordNet's senses, and what is added to keep their logarithm finite.
SHARPNESS = 12
SLACK = 0.02
LEAST_GATHERED = 0.1
_REASONS = {
    "encoder: the verb in its sentence is nearer this sense's gloss and examples": SIGNALS[:4],
    "WordNet: the verb has the same senses there as this sense's gloss and examples": ("agreement",),
    "order: this sense is earlier in the dictionary": ("order",),
    "expression: the words after the verb": EXPRESSION_SIGNALS,
}


class _Profile(NamedTuple):
    """A sense's vectors: the mean of all, and those of its examples; and their mean shares of WordNet's senses."""

    centre: np.ndarray
    examples: np.ndarray
    shares: np.ndarray


class DictionaryModel(GlossModel):
    """A sense's vectors are worked out when its verb is first met."""

    method = "dictionary"

    def __init__(self, contents: Contents, parser: str, dictionary: Dictionary) -> None:
        entries = [entry for listed in dictionary.entries.values() for entry in listed]
        named = contents.about | {"inventory": "dictionary", "dictionary": dictionary.name}
        super().__init__(replace(contents, about=named, tables={**contents.tables, "dictionary": entries}), parser)
        self.inventory = dictionary
        self._wordnet = GlossModel(replace(contents, about=contents.about | {"inventory": "wordnet"}), parser)
        self._entries = dictionary.entries
        self._expressions = Expressions(self._entries)
        self._profiles: dict[str, list[_Profile]] = {}
        self._gathered = {(entry.lemma, entry.sense): self._keys_gathered(entry) for entry in entries if entry.wordnet}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_by_name"}

    @property
    def verbs(self) -> list[str]:
        """The dictionary's verbs."""
        return list(self._entries)

    def knows(self, verb: str) -> bool:
        return verb.replace("_", " ") in self._entries

    def describe(self, sense: str, lemma: str = "") -> tuple[str | None, str | None]:
        entries = self._entries.get(lemma.replace("_", " "), ())
        return None, next((entry.gloss or None for entry in entries if entry.sense == sense), None)

    def readings(self, context: Context) -> list[Reading]:
        return self._expressions.readings(context, is_settled=False)

    def signals(self, readings: list[Reading], vector: np.ndarray) -> np.ndarray:
        """A row for each sense of each reading in turn: its `SIGNALS`, and then its `EXPRESSION_SIGNALS`."""
        rows = []
        for reading in readings:
            shares = self._shares(reading.lemma, vector[None])[0]
            for place, profile in enumerate(self._profiles_of(reading.lemma)):
                nearness = profile.centre @ vector
                if len(profile.examples):
                    own = [nearness, (profile.examples @ vector).max(), 0, 0]
                else:
                    own = [0, 0, nearness, 1]
                rows.append([*own, np.log(profile.shares @ shares + SLACK), -np.log1p(place), *reading.signals])
        return np.array(rows)

    def _begins_a_lemma(self, verb: str) -> bool:
        """WordNet's verbs count too, or with only *found* in the dictionary, "she found it" would be a use of that."""
        return self._expressions.has_head(verb) or super()._begins_a_lemma(verb)

    def senses_of(self, lemma: str) -> list[str]:
        return [entry.sense for entry in self._entries.get(lemma.replace("_", " "), ())]

    def _needs_vector(self, readings: list[Reading]) -> bool:
        choices = self.choices(readings)
        return len(choices) > 1 or any(choice in self._gathered or " " in choice[0] for choice in choices)

    def choose_among(self, context: Context, readings: list[Reading], vector: np.ndarray, explain: bool) -> Decision:
        choices = self.choices(readings)
        if self.abstains and self._is_plain_verb(context, readings, vector):
            return undecided(f"{self.inventory.name} has no verb {context.lemma!r}")
        if self._only_gathers(readings):
            return self._summed(context, choices, vector, explain)
        weights = self.about["dictionary_weights"]
        parts = self.signals(readings, vector) * [weights[name] for name in (*SIGNALS, *EXPRESSION_SIGNALS)]
        decision = ranked_choices(choices, softmax(parts.sum(axis=1)), self.method)
        if not explain or len(choices) < 2:
            return decision
        return decision._replace(evidence=evidence_of(parts, (*SIGNALS, *EXPRESSION_SIGNALS), _REASONS))

    def _is_plain_verb(self, context: Context, readings: list[Reading], vector: np.ndarray) -> bool:
        """Whether a verb that the dictionary has only in expressions is used alone, as in "gave up to $5 million"."""
        if any(" " not in each.lemma or not self._wordnet.knows(each.lemma) for each in readings):
            return False
        return " " not in next(iter(self._in_wordnet(context, vector).lemmas), " ")

    def _in_wordnet(self, context: Context, vector: np.ndarray) -> Decision:
        readings = self._wordnet.readings(replace(context, is_lemma_given=False))
        return self._wordnet.choose_among(context, readings, vector, False) if readings else undecided("")

    def _only_gathers(self, readings: list[Reading]) -> bool:
        """Whether each sense has no examples, and gathers WordNet senses of its own verb."""
        for entry in (entry for reading in readings for entry in self._entries[reading.lemma]):
            keys = self._gathered.get((entry.lemma, entry.sense), [])
            if entry.examples or not keys or any(_head(key) != _head(entry.lemma) for key in keys):
                return False
        return True

    def _summed(self, context: Context, choices: list[tuple[str, str]], vector: np.ndarray, explain: bool) -> Decision:
        """What belongs to a WordNet sense that nothing gathers is left out, so a plain use of that gets no sense."""
        confidences = dict(self._in_wordnet(context, vector).ranked)
        sums = np.array([sum(confidences.get(key, 0) for key in self._gathered[choice]) for choice in choices])
        if self.abstains and sums.sum() < LEAST_GATHERED:
            return undecided(f"no sense of {self.inventory.name} gathers this use's WordNet sense")
        decision = ranked_choices(choices, sums, self.method)
        best = self._gathered[choices[sums.argmax()]] if explain else []
        found = [Evidence(f"WordNet: it gathers {key}", confidences.get(key, 0)) for key in best]
        return decision._replace(evidence=strongest(found))

    def _profiles_of(self, lemma: str) -> list[_Profile]:
        if lemma not in self._profiles:
            self._profiles[lemma] = list(map(self._profile, self._entries[lemma]))
        return self._profiles[lemma]

    def _profile(self, entry: Entry) -> _Profile:
        instances = [Instance("", entry.lemma, *at_mark(example, "An example")) for example in entry.examples]
        examples = self.vectors(contexts_of(instances, self.parser, 0)) if instances else []
        described = self._encoded([as_example(entry.lemma, entry.gloss)] if entry.gloss else [])
        for key in self._gathered.get((entry.lemma, entry.sense), ()):
            senses = self._lexicon.senses(key.partition("%")[0].replace("_", " "))
            described.append(senses.vectors[senses.keys.index(key)])
        every = np.array(examples + described)
        centre = every.sum(axis=0)
        return _Profile(centre / np.linalg.norm(centre), np.array(examples), self._shares(entry.lemma, every).mean(0))

    def _shares(self, lemma: str, vectors: np.ndarray) -> np.ndarray:
        """For each vector, its shares of the WordNet senses of a lemma's verb, plain and phrasal."""
        lemmas = self._lexicon.expressions.beginning_with(_head(lemma))
        if not lemmas:
            return np.ones((len(vectors), 1))
        meanings = np.concatenate([self._lexicon.senses(each).vectors for each in lemmas])
        return softmax(SHARPNESS * vectors @ meanings.T)

    def _keys_gathered(self, entry: Entry) -> list[str]:
        """A synset stands for the verb's own sense in it, and failing that for a synonym's."""
        gathered = []
        for name in entry.wordnet:
            keys = self._by_name.get(name.lower().removesuffix("::"))
            if not keys:
                raise InputError(
                    f"{self.inventory.name}: the sense {entry.sense!r} of {entry.lemma!r} gathers {name!r}, which is "
                    f"no key or synset of a verb in WordNet 3.0; `vsd senses {_head(entry.lemma)}` lists them"
                )
            gathered += [key for key in keys if _head(key) == _head(entry.lemma)] or keys[:1]
        return list(dict.fromkeys(gathered))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """WordNet's keys by themselves, without the colons at their ends, and by their synsets."""
        keys: dict[str, list[str]] = {}
        for key, (synset, _) in self._contents.glosses.items():
            if synset:
                keys[key.removesuffix("::")] = [key]
                keys.setdefault(synset, []).append(key)
        return keys


def _head(lemma_or_key: str) -> str:
    return lemma_or_key.partition("%")[0].replace("_", " ").partition(" ")[0]
