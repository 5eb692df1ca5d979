"""The answers of spaCy's English attribute ruler and lemmatizer, worked out once for each distinct word."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

from vsd_indexer.languages.corrections import mended

MOST_REMEMBERED = 500_000


class Reading(NamedTuple):
    lemma: str
    pos: str
    morph: str


class _Rule(NamedTuple):
    tokens: list[dict[str, Any]]
    target: int
    sets: dict[str, str]


class Lemmatizer(dict[tuple[str, str, str], Reading]):
    """Maps (word, Penn tag, dependency label) to a reading. `correct` applies the few rules that span two words."""

    def __init__(self, nlp: Any) -> None:
        self._vocab = nlp.vocab
        self._lemmatizer = nlp.get_pipe("lemmatizer")
        # spaCy searches its lists of known lemmas from the start, every time.
        known = self._lemmatizer.lookups.get_table("lemma_index")
        for pos in ("noun", "verb", "adj", "adv"):
            known[pos] = frozenset(known[pos])
        rules = [
            _Rule(tokens, rule["index"], rule["attrs"])
            for rule in nlp.get_pipe("attribute_ruler").patterns
            for tokens in rule["patterns"]
        ]
        self._rules = [rule for rule in rules if len(rule.tokens) == 1]
        self._pair_rules = [rule for rule in rules if len(rule.tokens) == 2]
        self._is_named = _word_test(self._rules)
        self.opens_pair = _word_test(self._pair_rules)
        self._ruled: dict[tuple[str, str, str], dict[str, str]] = {}
        self._lemmas: dict[tuple[str, str, str], Reading] = {}
        self._morphs: dict[str, Any] = {}

    def __missing__(self, key: tuple[str, str, str]) -> Reading:
        if len(self) > MOST_REMEMBERED:
            self.clear()
            self._lemmas.clear()
            self._lemmatizer.cache.clear()
        word, tag, label = key
        reading = self._read(word, self._attributes(word.lower(), tag, label))
        if (lemma := mended(word, tag, reading.lemma)) != reading.lemma:
            reading = reading._replace(lemma=lemma)
        self[key] = reading
        return reading

    def correct(self, tokens: list[tuple[str, str, str]], readings: list[Reading], first: int) -> None:
        """Apply the two-word rules to the pair of tokens that begins at `first`."""
        pair = [{"LOWER": word.lower(), "TAG": tag, "DEP": label} for word, tag, label in tokens[first : first + 2]]
        for rule in self._pair_rules:
            if len(pair) == 2 and all(map(_matches, rule.tokens, pair)):
                word, tag, label = tokens[first + rule.target]
                readings[first + rule.target] = self._read(word, self._attributes(word.lower(), tag, label) | rule.sets)

    def _attributes(self, lower: str, tag: str, label: str) -> dict[str, str]:
        key = (lower if self._is_named(lower) else "", tag, label)
        if key not in self._ruled:
            token = {"LOWER": key[0], "TAG": tag, "DEP": label, "IS_SPACE": False}
            matching = (rule for rule in self._rules if _matches(rule.tokens[0], token))
            self._ruled[key] = {name: value for rule in matching for name, value in rule.sets.items()}
        return self._ruled[key]

    def _read(self, word: str, attributes: dict[str, str]) -> Reading:
        pos, features = attributes.get("POS", "X"), attributes.get("MORPH", "_")
        if features not in self._morphs:
            from spacy.tokens import MorphAnalysis

            parsed = MorphAnalysis(self._vocab, features)
            self._morphs[features] = SimpleNamespace(key=features, to_dict=parsed.to_dict().copy, text=str(parsed))
        morph = self._morphs[features]
        if "LEMMA" in attributes:
            return Reading(attributes["LEMMA"], pos, morph.text)
        key = (word, pos, features)
        if key not in self._lemmas:
            token = SimpleNamespace(text=word, orth=word, pos=pos, pos_=pos, morph=morph)
            self._lemmas[key] = Reading(self._lemmatizer.rule_lemmatize(token)[0], pos, morph.text)
        return self._lemmas[key]


def _matches(pattern: dict[str, Any], token: dict[str, Any]) -> bool:
    for attribute, wanted in pattern.items():
        value = token[attribute]
        match wanted:
            case {"IN": values}:
                fits = value in values
            case {"NOT_IN": values}:
                fits = value not in values
            case {"REGEX": expression}:
                fits = re.search(expression, value) is not None
            case _:
                fits = value == wanted
        if not fits:
            return False
    return True


def _word_test(rules: list[_Rule]) -> Callable[[str], bool]:
    """A test of whether any of the rules begins by naming a word."""
    words, expressions = set(), []
    for rule in rules:
        match rule.tokens[0].get("LOWER"):
            case {"IN": values}:
                words.update(values)
            case {"REGEX": expression}:
                expressions.append(expression)
            case str(word):
                words.add(word)
    search = re.compile("|".join(expressions) or "(?!)").search
    return lambda word: word.lower() in words or search(word.lower()) is not None
