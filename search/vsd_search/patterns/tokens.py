"""Which of a volume's tokens pass a test. A value is compared once for each distinct string, not for each token."""

import time
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import compress
from typing import TypeGuard

import numpy as np

from vsd_indexer.records.record import FLAGS, PATTERN, is_relation
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.arrays import bounds_of, distinct, is_among, ranges
from vsd_indexer.support.errors import UsageError
from vsd_indexer.text.characters import unaccented
from vsd_search.patterns.tree import And, Is, Not, Or, Test, Unspaced

# Testing this many tokens takes about as long as one step of a walk.
TESTS_A_STEP = 8
SECONDS_A_VOLUME = 5
# Where more than one token in this many passes, looking at them all is quicker than merging postings.
DENSE = 12
FEW_TOKENS = 1_000
_OF_TYPES = ("word", "lemma", "tag", "pos")
_COLUMNS = {"dep": "token.dep", "verb": "grammar.verb", **dict.fromkeys((PATTERN, *FLAGS), "grammar.noun")}
_NONE = np.empty(0, int)


class Verdicts:
    """Whether strings match expressions. Volumes share most of their words, so each string is tried only once."""

    def __init__(self) -> None:
        self._known: dict[Is, dict[str, bool]] = {}
        self.start_clock()

    def start_clock(self) -> None:
        self._seconds_left: float = SECONDS_A_VOLUME

    def of(self, test: Is, values: list[str]) -> list[bool]:
        import regex

        deadline = time.monotonic() + self._seconds_left
        matches = regex.compile(test.expression, regex.IGNORECASE if test.any_case else 0).fullmatch
        known = self._known.setdefault(test, {})
        try:
            for value in set(values) - known.keys():
                known[value] = bool(matches(value, timeout=max(deadline - time.monotonic(), 0)))
        except TimeoutError:
            raise UsageError(
                "The query's regular expressions or wildcards ran away, and were stopped. "
                "Use fewer of them, and fewer repeats inside one another."
            ) from None
        self._seconds_left = deadline - time.monotonic()
        return list(map(known.__getitem__, values))


class Tokens:
    """`spend` is told of the work, so that it can stop a pattern with hundreds of tests."""

    def __init__(self, volume: Volume, verdicts: Verdicts, spend: Callable[[int], None]) -> None:
        self.size = volume.rows("token.type")
        self._volume = volume
        self._verdicts = verdicts
        self._spend = spend

    def estimate(self, test: Test) -> int:
        """About how many tokens pass, and 0 only if none does. It reads no column of tokens."""
        match test:
            case Is():
                return self.accepted(test)[1]
            case And(tests):
                return min(map(self.estimate, tests), default=self.size)
            case Or(tests):
                return sum(map(self.estimate, tests))
        return self.size

    def passing(self, test: Test, window: range) -> np.ndarray:
        """All the tokens in a window that pass, in order."""
        estimate = self.estimate(test)
        if not estimate:
            return _NONE
        if estimate > max(self.size // DENSE, FEW_TOKENS) or not _has_postings(test):
            tokens = np.arange(window.start, window.stop)
            return tokens[self.passes(test, tokens)]
        if isinstance(test, Or) and not _is_of_types(test):
            return distinct(np.concatenate([self.passing(each, window) for each in test.tests]))
        tests = test.tests if isinstance(test, And) else (test,)
        rarest = min(filter(_has_postings, tests), key=self.estimate)
        others = [each for each in tests if each is not rarest]
        if _is_of_types(rarest):  # A test of tags narrows the word's types, so that no token need be read.
            types = self.accepted(rarest)[0] if isinstance(rarest, Is) else np.flatnonzero(self._marks(rarest))
            for each in list(filter(_is_of_types, others)):
                types = types[self._marks(each)[types]]
                others.remove(each)
            tokens = self._volume.tokens_of(types)
        else:
            tokens = self.accepted(rarest)[0] if isinstance(rarest, Is) else self.passing(rarest, window)
        if len(window) < self.size:
            tokens = tokens[slice(*tokens.searchsorted([window.start, window.stop]))]
        return tokens[self.passes(And(tuple(others)), tokens)] if others else tokens

    def passes(self, test: Test, tokens: np.ndarray, ends: np.ndarray | None = None) -> np.ndarray:
        """Whether each token passes, or with `ends`, the split word that it starts."""
        self._spend(len(tokens) // TESTS_A_STEP)
        match test:
            case Is() if ends is not None:
                return self._split_words_pass(test, tokens, ends)
            case Is(attribute) if attribute in _OF_TYPES or attribute == "dep":
                return self._marks(test).take(self._volume.numbers(_COLUMNS.get(attribute, "token.type"), tokens))
            case Is():  # Only verbs have the other attributes.
                return is_among(tokens, self.accepted(test)[0])
            case Unspaced():
                return ~self._volume.numbers("token.space", tokens)
            case Not(inner):
                return ~self.passes(inner, tokens, ends)
            case Or(tests):
                return reduce(np.logical_or, (self.passes(each, tokens, ends) for each in tests))
        each = [self.passes(it, tokens, ends) for it in test.tests]
        return reduce(np.logical_and, each) if each else np.ones(len(tokens), bool)

    def _split_words_pass(self, test: Is, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The lemma of "re-elected" is that or "re-elect". For a tag, it is enough that one of its tokens passes."""
        if test.attribute not in ("word", "lemma"):
            sizes = ends - starts
            return np.logical_or.reduceat(self.passes(test, ranges(starts, sizes)), bounds_of(sizes)[:-1])
        stems = self._volume.texts(starts, ends - 1)
        passes = np.zeros(len(starts), bool)
        for attribute in {"word", test.attribute}:
            endings = self._volume.attribute(attribute, ends - 1).tolist()
            words = [stem + ending for stem, ending in zip(stems, endings, strict=True)]
            column = Coded.of(list(map(unaccented, words)) if test.any_accent else words)
            passes |= np.isin(column.numbers, _passing_values(test, column, self._verdicts))
        return passes

    def accepted(self, test: Is) -> tuple[np.ndarray, int]:
        """The types, the labels of `dep` or the verbs' tokens that pass, and about how many tokens they come to."""
        return self._volume.cached(test, lambda: self._accept(test))

    def _accept(self, test: Is) -> tuple[np.ndarray, int]:
        volume = self._volume
        name = _column_of(test.attribute)
        values = _passing_values(test, volume.lexicon(name), self._verdicts)
        if test.any_accent and (plain := _passing_values(test, volume.lexicon(f"{name}.plain"), self._verdicts)):
            spellings = volume.strings(f"{name}.plain")
            is_accented = np.isin(spellings.numbers, [number for number in plain if spellings.values[number]])
            values = sorted({*values, *np.flatnonzero(is_accented).tolist()})
        if not values:
            return _NONE, 0
        if test.attribute == "dep":
            return np.array(values), max(self.size * len(values) // volume.rows(f"{name}.values"), 1)
        rows = volume.rows_with(name, values)
        if test.attribute in _OF_TYPES:
            return rows, int(volume.numbers("type.tokens", rows).sum())
        level = name.partition(".")[0]
        relation = PATTERN if test.attribute == "verb" else test.attribute
        verbs = distinct(volume.first_tokens(level, rows[volume.strings(f"{level}.relation", rows).rows_of(relation)]))
        return verbs, len(verbs)

    def _marks(self, test: Is | Or) -> np.ndarray:
        """Whether each type or label passes. Those of words are quickly made, and too many to keep."""
        if isinstance(test, Or):
            return reduce(np.logical_or, map(self._marks, filter(_is_of_types, test.tests)))

        def marks() -> np.ndarray:
            passes = np.zeros(self._volume.rows("token.dep.values" if test.attribute == "dep" else "type.word"), bool)
            passes[self.accepted(test)[0]] = True
            return passes

        return marks() if len(self.accepted(test)[0]) < 100 else self._volume.cached((test, "marks"), marks)


def _passing_values(test: Is, column: Coded, verdicts: Verdicts) -> list[int]:
    """The numbers of a column's strings that pass, in order."""
    if test.expression:
        near = column.starting_with(test.prefix)
        return list(compress(near, verdicts.of(test, column.values_at(np.arange(near.start, near.stop)))))
    spelt = ((number, spelling) for spelling in test.spellings for number in column.spelt(spelling))
    return sorted({number for number, spelling in spelt if test.any_case or column.values[number] == spelling})


def _is_of_types(test: Test) -> TypeGuard[Is | Or]:
    """Whether it asks only about a word, a lemma or a tag, or about a choice of those."""
    if isinstance(test, Or):
        return all(map(_is_of_types, test.tests))
    return isinstance(test, Is) and test.attribute in _OF_TYPES


def _has_postings(test: Test) -> bool:
    """Whether the tokens that may pass can be listed without looking at them all."""
    match test:
        case And(tests):
            return any(map(_has_postings, tests))
        case Or(tests):
            return all(map(_has_postings, tests))
    return isinstance(test, Is) and test.attribute != "dep"


def _column_of(attribute: str) -> str:
    return "records.noun" if is_relation(attribute) else _COLUMNS.get(attribute, f"type.{attribute}")


def unknown_label(test: Is, volumes: Iterable[Volume]) -> str | None:
    """What to tell the user if a test of `tag` or `dep` accepts none that the text's parser gives."""
    used: set[str] = set()
    for volume in volumes:
        used.update(volume.lexicon(_column_of(test.attribute)).values)
        if accepts_any(test, used):
            return None
    from vsd_indexer.parsing.builtin.network import FOLDER, Weights

    # A short text lacks some of the built-in parser's labels, and asking for those is no mistake.
    weights = Weights.read(FOLDER)
    builtin = {tag for tag, _, _ in weights.analyses} if test.attribute == "tag" else set(weights.labels)
    known = builtin if used <= builtin else used
    if accepts_any(test, known):
        return None
    typed = test.expression or "|".join(test.spellings)
    return f"There is no {test.attribute} {typed!r}. Use: {' '.join(sorted(known))}"


def accepts_any(test: Is, labels: Iterable[str]) -> bool:
    return bool(_passing_values(test, Coded.of(list(labels)), Verdicts()))
