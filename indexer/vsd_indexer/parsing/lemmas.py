"""The answers of spaCy's English attribute ruler and lemmatizer, worked out once for each distinct word."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, NamedTuple

from vsd_indexer.languages.corrections import corrected_lemma

MOST_REMEMBERED = 500_000

# A word, its Penn tag and its dependency label.
Token = tuple[str, str, str]


class Analysis(NamedTuple):
    """A token's lemma, universal word class and morphological features."""

    lemma: str
    pos: str
    morph: str


class _Rule(NamedTuple):
    """One of the ruler's patterns, which of its tokens it changes, and the attributes that it gives that one."""

    tokens: list[dict[str, Any]]
    target: int
    sets: dict[str, str]


class Lemmatizer(dict[Token, Analysis]):
    """Maps a token to its analysis, which it works out on first being asked."""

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
        self._attribute_cache: dict[Token, dict[str, str]] = {}
        self._morph_cache: dict[str, Any] = {}

    def __missing__(self, token: Token) -> Analysis:
        if len(self) > MOST_REMEMBERED:
            self.clear()
            self._lemmatizer.cache.clear()
        self[token] = self._analysis(token, self._attributes(token))
        return self[token]

    def apply_pair_rules(self, tokens: list[Token], analyses: list[Analysis], first: int) -> None:
        """Change `analyses` by the few rules that span two words, for the pair of tokens that begins at `first`."""
        pair = [{"LOWER": word.lower(), "TAG": tag, "DEP": label} for word, tag, label in tokens[first : first + 2]]
        for rule in self._pair_rules:
            if len(pair) == 2 and all(map(_matches, rule.tokens, pair)):
                target = tokens[first + rule.target]
                analyses[first + rule.target] = self._analysis(target, self._attributes(target) | rule.sets)

    def _attributes(self, token: Token) -> dict[str, str]:
        """What the one-word rules give a token. All the words that no rule names share their answers."""
        word, tag, label = token
        lower = word.lower() if self._is_named(word) else ""
        if (lower, tag, label) not in self._attribute_cache:
            seen_by_rules = {"LOWER": lower, "TAG": tag, "DEP": label, "IS_SPACE": False}
            attributes: dict[str, str] = {}
            for rule in self._rules:
                if _matches(rule.tokens[0], seen_by_rules):
                    attributes |= rule.sets
            self._attribute_cache[lower, tag, label] = attributes
        return self._attribute_cache[lower, tag, label]

    def _analysis(self, token: Token, attributes: dict[str, str]) -> Analysis:
        word, tag, _ = token
        pos = attributes.get("POS", "X")
        morph = self._morph(attributes.get("MORPH", "_"))
        if "LEMMA" in attributes:
            lemma = attributes["LEMMA"]
        else:
            stand_in = SimpleNamespace(text=word, orth=word, pos=pos, pos_=pos, morph=morph)
            lemma = self._lemmatizer.rule_lemmatize(stand_in)[0]
        return Analysis(corrected_lemma(word, tag, lemma), pos, morph.text)

    def _morph(self, features: str) -> Any:
        """A stand-in for spaCy's `MorphAnalysis`, with only what its lemmatizer reads."""
        if features not in self._morph_cache:
            from spacy.tokens import MorphAnalysis

            parsed = MorphAnalysis(self._vocab, features)
            self._morph_cache[features] = SimpleNamespace(key=features, to_dict=parsed.to_dict().copy, text=str(parsed))
        return self._morph_cache[features]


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
    words = set()
    expressions = []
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
