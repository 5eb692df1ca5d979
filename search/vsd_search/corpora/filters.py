"""`--where`: the documents of a corpus that match a filter, by their fields and their words."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from vsd_indexer.store.columns import distinct
from vsd_indexer.store.filters import matching_documents
from vsd_indexer.store.syntax import Condition, parse
from vsd_indexer.store.text import CorpusText
from vsd_indexer.support.errors import UsageError, error_at
from vsd_search.corpora.dates import first_day, last_day, readings
from vsd_search.corpora.fields import Field, Fields, Value, plain_value
from vsd_search.patterns.matching import Matcher
from vsd_search.patterns.phrases import parse_phrase

EXAMPLE = "party:Democratic AND year:>=1990 AND text:(tax OR budget)"
WORDS = "text"


class Filter:
    """`hints` gathers what may explain an empty answer."""

    def __init__(self, where: str, fields: list[str]) -> None:
        if not isinstance(where, str):
            raise TypeError(f"Give the filter as a string, not a {type(where).__name__}.")
        self._where = " ".join(where.split())
        self._tree = parse(where, sorted({*fields, WORDS}), [WORDS], EXAMPLE)
        self.hints: list[str] = []

    def documents(self, text: CorpusText, fields: Fields) -> np.ndarray:
        """For each document, whether it matches."""

        def postings(condition: Condition) -> list[int]:
            if condition.field == WORDS:
                return self._with_words(condition, text).tolist()
            return self._with_value(condition, fields.get(condition.field)).tolist()

        matches = np.zeros(len(text.document_bounds) - 1, bool)
        matches[matching_documents(self._tree, len(matches), postings)] = True
        return matches

    def _with_words(self, condition: Condition, text: CorpusText) -> np.ndarray:
        if not condition.value or condition.edits:
            raise self._error(condition, "`text` takes a word or a phrase", "Use * and ? for other spellings")
        sizes = text.tally(Matcher(parse_phrase(condition.value)).paragraphs)
        return distinct(text.documents[sizes[text.places] > 0])

    def _with_value(self, condition: Condition, field: Field) -> np.ndarray:
        is_accepted = np.array(list(map(self._test(condition, field), field.values)), bool)
        if field.kind == "text" and condition.is_exact and not is_accepted.any():
            self._hint(field, condition.prefix)
        return distinct(field.documents[is_accepted[field.numbers]])

    def _test(self, condition: Condition, field: Field) -> Callable[[Value], bool]:
        is_compared = condition.is_exact or condition.value is None
        if is_compared and field.kind == "number":
            return condition.test(lambda typed: self._number(typed, condition))
        if is_compared and field.kind == "date":
            return self._date_test(condition)
        has_digits = any(re.match(r"-?\d", end or "") for end in (condition.low, condition.high))
        if field.is_ambiguous or (field.values and field.doubt and has_digits) or _wants_dates(condition, field):
            raise self._error(condition, f"The field {field.name!r} cannot be compared", f"In it, {field.doubt}")
        accepts = replace(condition, value=condition.value and condition.value.casefold()).test(str.casefold)
        if field.name == "file":
            return lambda path: any(map(accepts, _endings(str(path).casefold())))
        return lambda value: accepts(str(value).casefold())

    def _date_test(self, condition: Condition) -> Callable[[Value], bool]:
        """A date is compared as precisely as it is asked for, so `<=1990` takes in all of 1990."""
        if condition.value is not None:
            condition = replace(condition, value=None, low=condition.value, high=condition.value)
        low = condition.low and self._date(condition.low, condition)
        high = condition.high and self._date(condition.high, condition)
        is_above = replace(condition, low=low, high=None).test(str)
        is_below = replace(condition, low=None, high=high).test(str)

        def is_inside(period: Value) -> bool:
            """A document that has only a year or a month must lie inside with all of it."""
            starts_inside = is_above(first_day(str(period))[: len(low or "")])
            return starts_inside and is_below(last_day(str(period))[: len(high or "")])

        return is_inside

    def _number(self, typed: str, condition: Condition) -> Value:
        if isinstance(number := plain_value(typed), str):
            raise self._error(condition, f"The field {condition.field!r} holds numbers", "Give one in plain digits")
        return number

    def _date(self, typed: str, condition: Condition) -> str:
        meanings = set(filter(None, readings(typed)))
        if len(meanings) != 1:
            problem = f"{typed!r} may have the day first or the month" if meanings else f"{typed!r} is not a date"
            raise self._error(condition, problem, "Write it like 1990, 1990-03 or 1990-03-08")
        return meanings.pop()

    def _hint(self, field: Field, wanted: str) -> None:
        values = list(map(str, field.values))
        near = [value for value in values if wanted.casefold() in value.casefold()][:3]
        if near := near or get_close_matches(wanted, values[:10_000], 3):
            quoted = " or ".join(f'{field.name}:"{value}"' for value in near)
            self.hints.append(f"Did you mean {quoted}?")

    def _error(self, condition: Condition, problem: str, advice: str) -> UsageError:
        return error_at(self._where, condition.place, problem, advice)


def _wants_dates(condition: Condition, field: Field) -> bool:
    """Whether a date is sought in a field that a few odd values keep from being one of dates."""
    if not field.doubt or not condition.is_exact or not any(readings(condition.value or "")):
        return False
    sample = field.values[:: len(field.values) // 100 + 1]
    return 2 * sum(any(readings(str(value))) for value in sample) > len(sample)


def _endings(path: str) -> list[str]:
    """A file is named by its whole path, or by any number of its last parts."""
    parts = re.split(r"[/\\]", path)
    return [path, *("/".join(parts[start:]) for start in range(len(parts)))]
