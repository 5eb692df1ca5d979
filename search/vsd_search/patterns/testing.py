"""Which of a volume's tokens pass a test. A value is compared once for each distinct string, not for each token."""

import time

import numpy as np

from vsd_indexer.records.record import PATTERN, is_relation
from vsd_indexer.store.columns import Coded, distinct
from vsd_indexer.store.volumes import Volume
from vsd_indexer.support.errors import UsageError
from vsd_search.patterns.tree import And, Is, Not, Or, Test, Unspaced

SECONDS_FOR_EXPRESSION = 5
# Comparing every token with a range of types takes a tenth as long as looking each one up.
MOST_RANGES = 6
_COLUMNS = {"dep": "token.dep", "verb": "grammar.verb", "pattern": "grammar.noun"}

# Whether each string met so far passes a regular expression. Volumes share most of their words.
Verdicts = dict[Is, dict[str, bool]]


class Tester:
    def __init__(self, volume: Volume, verdicts: Verdicts) -> None:
        self.size = volume.rows("token.type")
        self._volume = volume
        self._verdicts = verdicts
        self._accepted: dict[Is, np.ndarray] = {}
        self._estimates: dict[Is, int] = {}

    def estimate(self, test: Test) -> int:
        """About how many tokens pass, and 0 only if none does. It reads no column of tokens."""
        match test:
            case Is():
                if test not in self._estimates:
                    self._estimates[test] = self._count(test)
                return self._estimates[test]
            case And(tests):
                return min(map(self.estimate, tests), default=self.size)
            case Or(tests):
                return sum(map(self.estimate, tests))
        return self.size

    def tokens(self, test: Test) -> np.ndarray:
        """All that pass, in order."""
        if not self.estimate(test):
            return np.empty(0, int)
        match test:
            case Is(attribute) if _is_of_verbs(attribute):
                return self._verbs(test)
            case Is(attribute) if attribute != "dep":
                return self._of_types(self._passing(test))
            case And(tests) if tests:
                candidates = self.tokens(min(tests, key=self.estimate))
                return candidates[self.passes(test, candidates)]
            case Or(tests):
                return distinct(np.concatenate(list(map(self.tokens, tests))))
        return np.flatnonzero(self.passes(test, np.arange(self.size)))

    def passes(self, test: Test, tokens: np.ndarray) -> np.ndarray:
        match test:
            case Is("dep"):
                return self._passing(test)[self._volume.numbers("token.dep")[tokens]]
            case Is(attribute) if _is_of_verbs(attribute):
                return np.isin(tokens, self._verbs(test))
            case Is():
                return self._passing(test)[self._volume.numbers("token.type")[tokens]]
            case Unspaced():
                return ~self._volume.numbers("token.space")[tokens]
            case Not(inner):
                return ~self.passes(inner, tokens)
            case Or(tests):
                return np.logical_or.reduce([self.passes(each, tokens) for each in tests])
        return np.logical_and.reduce([np.ones(len(tokens), bool), *(self.passes(each, tokens) for each in test.tests)])

    def _count(self, test: Is) -> int:
        passing = self._passing(test)
        if not passing.any():
            return 0
        if test.attribute == "dep":
            return max(self.size * int(passing.sum()) // len(passing), 1)
        if _is_of_verbs(test.attribute):
            return int(passing.sum())
        return int(self._volume.numbers("type.tokens")[passing].sum())

    def _passing(self, test: Is) -> np.ndarray:
        """For each row of the attribute's level, whether it passes: a type, a label, or a row of counts."""
        if test not in self._accepted:
            name = _column(test.attribute)
            values = Coded(self._volume.values(name), np.empty(0, int))
            accepted = np.zeros(len(values.values), bool)
            accepted[self._numbers(test, values)] = True
            if test.attribute != "dep":
                rows = self._volume.rows(name)
                accepted = accepted.take(self._volume.numbers(name)) if accepted.any() else np.zeros(rows, bool)
            self._accepted[test] = accepted
        return self._accepted[test]

    def _numbers(self, test: Is, column: Coded) -> list[int]:
        """Of the values that pass."""
        if test.spellings:
            spelt = ((number, spelling) for spelling in test.spellings for number in column.spelt(spelling))
            return [number for number, spelling in spelt if test.any_case or column.values[number] == spelling]
        candidates = column.starting_with(test.prefix)
        values = column.values_at(np.arange(candidates.start, candidates.stop))
        verdicts = self._verdicts.setdefault(test, {})
        verdicts |= _judged(test, set(values) - verdicts.keys())
        return [number for number, value in zip(candidates, values, strict=True) if verdicts[value]]

    def _of_types(self, is_passing: np.ndarray) -> np.ndarray:
        types = self._volume.numbers("token.type")
        edges = np.flatnonzero(np.diff(is_passing, prepend=False, append=False)).tolist()
        if len(edges) > 2 * MOST_RANGES:
            return np.flatnonzero(is_passing.take(types))
        passes = np.zeros(len(types), bool)
        for first, end in zip(edges[::2], edges[1::2], strict=True):
            passes |= (types >= first) & (types <= end - 1)
        return np.flatnonzero(passes)

    def _verbs(self, test: Is) -> np.ndarray:
        volume = self._volume
        level, relation = ("records", test.attribute) if is_relation(test.attribute) else ("grammar", PATTERN)
        rows = volume.strings(f"{level}.relation").rows_of(relation)
        return distinct(volume.first_tokens(level, rows[self._passing(test)[rows]]))


def _column(attribute: str) -> str:
    return "records.noun" if is_relation(attribute) else _COLUMNS.get(attribute, f"type.{attribute}")


def _is_of_verbs(attribute: str) -> bool:
    return attribute in ("verb", "pattern") or is_relation(attribute)


def _judged(test: Is, values: set[str]) -> dict[str, bool]:
    import regex

    matches = regex.compile(test.expression, regex.IGNORECASE if test.any_case else 0).fullmatch
    deadline = time.monotonic() + SECONDS_FOR_EXPRESSION
    try:
        return {value: bool(matches(value, timeout=max(deadline - time.monotonic(), 0))) for value in values}
    except TimeoutError:
        raise UsageError(
            f"The expression {test.expression!r} ran away, and was stopped. Use fewer repeats inside one another."
        ) from None
