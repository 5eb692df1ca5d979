"""The scorer by which a built-in model tags with a user's own dictionary, with no training.

A sense that only gathers WordNet senses has the sum of their confidences. Any other is known by the vectors of its
gloss and its examples: by how near they are to the word's, and by whether they point to the same WordNet senses.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vsd.datasets.instance import Instance
from vsd.datasets.targets import at_mark
from vsd.features.contexts import Context, contexts_of
from vsd.inventories import WORDNET, Sense, wordnet
from vsd.inventories.inventory import Dictionary, Entry, with_article
from vsd.taggers.expressions import READING_SIGNALS, Reading, spaced
from vsd.taggers.glosses import GlossScorer, as_example, evidence_of
from vsd.taggers.scorer import Contents, Options
from vsd.taggers.tags import Choice, Decision, Evidence, ranked_choices, softmax, strongest, undecided
from vsd_indexer.parsing import Parser
from vsd_indexer.support.errors import InputError

SIGNALS = ("examples", "nearest", "gloss", "bare", "agreement", "order")
# How sharply a vector is turned into shares of WordNet's senses, and what is added to keep their logarithm finite.
SHARPNESS = 12
SLACK = 0.02
LEAST_GATHERED = 0.1
_REASONS = {
    "encoder: the word in its sentence is nearer this sense's gloss and examples": SIGNALS[:4],
    "WordNet: the word has the same senses there as this sense's gloss and examples": ("agreement",),
    "order: this sense is earlier in the dictionary": ("order",),
    "expression: the words after the verb": READING_SIGNALS,
}


class _Profile(NamedTuple):
    """A sense's vectors: the mean of all, and those of its examples; and their mean shares of WordNet's senses."""

    centre: np.ndarray
    examples: np.ndarray
    shares: np.ndarray


class DictionaryScorer(GlossScorer):
    """A sense's vectors are worked out when its word is first met."""

    inventory: Dictionary

    def __init__(self, contents: Contents, dictionary: Dictionary) -> None:
        super().__init__(contents, dictionary)
        self.about = contents.about | {"inventory": "dictionary", "dictionary": dictionary.name}
        self.contents = replace(contents, about=self.about, tables=contents.tables | {"dictionary": dictionary.entries})
        self._take_own_parts()
        self._wordnet = GlossScorer(contents)
        self._profiles: dict[tuple[str, str], list[_Profile]] = {}
        self._gathered = {_choice(entry): self._senses_gathered(entry) for entry in dictionary.entries if entry.wordnet}

    def lemmas(self, pos: str) -> list[str]:
        return self.inventory.lemmas(pos)

    def readings(self, context: Context) -> list[Reading]:
        return self._own_readings(context)

    def signals(self, readings: list[Reading], vector: np.ndarray, options: Options) -> np.ndarray:
        """A row for each sense of each reading in turn: its `SIGNALS`, and then its `READING_SIGNALS`."""
        rows = []
        for reading in readings:
            shares = self._shares(reading.lemma, reading.pos, vector[None])[0]
            for place, profile in enumerate(self._profiles_of(reading.lemma, reading.pos, options.parser)):
                nearness = profile.centre @ vector
                if len(profile.examples):
                    own = [nearness, (profile.examples @ vector).max(), 0, 0]
                else:
                    own = [0, 0, nearness, 1]
                rows.append([*own, np.log(profile.shares @ shares + SLACK), -np.log1p(place), *reading.marks])
        return np.array(rows)

    def _is_verb(self, lemma: str) -> bool:
        """WordNet's verbs count too, or with only *found* in the dictionary, "she found it" would be a use of that."""
        return super()._is_verb(lemma) or self._wordnet._is_verb(lemma)

    def _needs_features(self, readings: list[Reading], options: Options) -> bool:
        choices = self.choices(readings)
        return len(choices) > 1 or any(choice in self._gathered or " " in choice.lemma for choice in choices)

    def choose_among(self, context: Context, readings: list[Reading], vector: np.ndarray, options: Options) -> Decision:
        choices = self.choices(readings)
        if options.abstains and self._is_plain_verb(context, readings, vector, options):
            return undecided(f"{self.inventory.name} has no verb {context.lemma!r}")
        if self._only_gathers(readings):
            return self._summed(context, choices, vector, options)
        weights = self.about["dictionary_weights"]
        parts = self.signals(readings, vector, options) * [weights[name] for name in (*SIGNALS, *READING_SIGNALS)]
        decision = ranked_choices(choices, softmax(parts.sum(axis=1)), "dictionary")
        if not options.explain:
            return decision
        return decision._replace(evidence=evidence_of(parts, (*SIGNALS, *READING_SIGNALS), _REASONS))

    def _is_plain_verb(self, context: Context, readings: list[Reading], vector: np.ndarray, options: Options) -> bool:
        """Whether a verb that the dictionary has only in expressions is used alone, as in "gave up to $5 million"."""
        if context.pos != "verb" or not all(
            " " in it.lemma and self._wordnet.knows(it.lemma, it.pos) for it in readings
        ):
            return False
        return any(" " not in best.lemma for best in self._in_wordnet(context, vector, options).choices[:1])

    def _in_wordnet(self, context: Context, vector: np.ndarray, options: Options) -> Decision:
        readings = self._wordnet.readings(replace(context, is_lemma_given=False, rivals=()))
        if not readings:
            return undecided("")
        return self._wordnet.choose_among(context, readings, vector, options._replace(explain=False))

    def _only_gathers(self, readings: list[Reading]) -> bool:
        """Whether each sense has no examples, and gathers WordNet senses of its own word."""
        for entry in (entry for lemma, pos, _ in readings for entry in self.inventory.entries_of(lemma, pos)):
            senses = self._gathered.get(_choice(entry), [])
            if entry.examples or not senses or not all(_is_own(sense, entry) for sense in senses):
                return False
        return True

    def _summed(self, context: Context, choices: list[Choice], vector: np.ndarray, options: Options) -> Decision:
        """If no sense gathers WordNet's "lift", then "raised his hand" has next to no confidence, and gets no sense."""
        confidences = dict(self._in_wordnet(context, vector, options).ranked)
        sums = np.array([sum(confidences.get(it.key, 0) for it in self._gathered[choice]) for choice in choices])
        if options.abstains and sums.sum() < LEAST_GATHERED:
            return undecided(f"no sense of {self.inventory.name} gathers this use's WordNet sense")
        decision = ranked_choices(choices, sums, "dictionary")
        best = self._gathered[choices[sums.argmax()]] if options.explain else []
        found = [Evidence(f"WordNet: it gathers {it.key}", confidences.get(it.key, 0)) for it in best]
        return decision._replace(evidence=strongest(found))

    def _profiles_of(self, lemma: str, pos: str, parser: Parser) -> list[_Profile]:
        if (lemma, pos) not in self._profiles:
            entries = self.inventory.entries_of(lemma, pos)
            self._profiles[lemma, pos] = [self._profile(entry, Options(parser)) for entry in entries]
        return self._profiles[lemma, pos]

    def _profile(self, entry: Entry, options: Options) -> _Profile:
        """A gathered sense that has no vector is known by its gloss."""
        lemma, pos = entry.lemma, entry.pos
        instances = [Instance("", lemma, *at_mark(example, "An example"), pos=pos) for example in entry.examples]
        examples = self.vectors([context.target for context in contexts_of(instances, options.parser)], options)
        described = self.vectors([as_example(lemma, pos, entry.gloss)] if entry.gloss else [], options)
        for sense in self._gathered.get(_choice(entry), ()):
            senses = self._wordnet.listed(WORDNET.lemma_of(sense.key), pos)
            vector = senses.vectors[senses.keys.index(sense.key)]
            described += [vector] if vector.any() else self.vectors([as_example(lemma, pos, sense.gloss)], options)
        every = np.array(examples + described)
        centre = every.sum(axis=0)
        return _Profile(centre / np.linalg.norm(centre), np.array(examples), self._shares(lemma, pos, every).mean(0))

    def _shares(self, lemma: str, pos: str, vectors: np.ndarray) -> np.ndarray:
        """For each vector, its shares of the WordNet senses of a word. A verb's take in those of its expressions."""
        head = _head(lemma, pos)
        lemmas = [head, *self._wordnet.expressions.beginning_with(head)] if pos == "verb" else [head]
        meanings = np.concatenate([self._wordnet.listed(each, pos).vectors for each in lemmas])
        return softmax(SHARPNESS * vectors @ meanings.T) if len(meanings) else np.ones((len(vectors), 1))

    def _senses_gathered(self, entry: Entry) -> list[Sense]:
        """A synset stands for the word's own sense in it, and failing that for a synonym's."""
        gathered = []
        for name in entry.wordnet:
            senses = [it for it in wordnet.senses_named(name) if wordnet.pos_of(it.key) == entry.pos]
            if not senses:
                raise InputError(
                    f"{self.inventory.name}: the sense {entry.sense!r} of {entry.lemma!r} gathers {name!r}, which is "
                    f"no key or synset of {with_article(entry.pos)} in WordNet 3.0; "
                    f"`vsd senses {_head(entry.lemma, entry.pos)} --pos {entry.pos}` lists them"
                )
            gathered += [sense for sense in senses if _is_own(sense, entry)] or senses[:1]
        return list(dict.fromkeys(gathered))


def _choice(entry: Entry) -> Choice:
    return Choice(entry.lemma, entry.pos, entry.sense)


def _is_own(sense: Sense, entry: Entry) -> bool:
    return _head(WORDNET.lemma_of(sense.key), entry.pos) == _head(entry.lemma, entry.pos)


def _head(lemma: str, pos: str) -> str:
    """A verb without the rest of its expression."""
    return spaced(lemma).partition(" ")[0] if pos == "verb" else spaced(lemma)
