"""`--where`: the documents that match a filter, by their fields and their words."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from difflib import get_close_matches
from typing import Any

import numpy as np

from vsd_indexer.records.record import respelt
from vsd_indexer.support.arrays import distinct
from vsd_indexer.support.errors import UsageError, error_at
from vsd_search.corpora.documents import OWN_FIELDS, Fields
from vsd_search.corpora.fields import Field
from vsd_search.corpora.syntax import Bound, Condition, Parser, evaluate, quoted
from vsd_search.corpora.values import Number, Period, date_readings, number_readings
from vsd_search.patterns.matching import Matcher
from vsd_search.patterns.words import parse_phrase, sort_key

EXAMPLE = "party:Democratic AND year:>=1990 AND text:(tax OR budget)"
WORDS = "text"


class Filter:
    def __init__(self, where: str, fields: Fields) -> None:
        if not isinstance(where, str):
            raise TypeError(f"Give the filter as a string, not a {type(where).__name__}.")
        self._where = respelt(where)
        self._fields = fields
        self._tree = Parser(sorted({*fields.names, WORDS}), [WORDS], EXAMPLE, fields.name_of).parse(where)
        self._missed: list[Condition] = []

    def documents(self) -> list[np.ndarray]:
        """For each corpus, the documents that match."""
        matches = evaluate(self._tree, self._matches)
        return list(map(np.flatnonzero, np.split(matches, self._fields.bounds[1:-1])))

    def hints(self) -> list[str]:
        """For the first few values that no document has, some that may have been meant."""
        hints = []
        for condition in self._missed[:3]:
            wanted = condition.value or ""
            values = list(dict.fromkeys(self._fields.get(condition.field).values))
            near = [value for value in values if wanted.casefold() in value.casefold()][:3]
            if near := near or get_close_matches(wanted[:50], values[:2_000], 3):
                hints.append(f"Did you mean {' or '.join(f'{condition.field}:{quoted(value)}' for value in near)}?")
        return list(dict.fromkeys(hints))

    def _matches(self, condition: Condition) -> np.ndarray:
        """For each document, whether it meets a condition."""
        if condition.field == WORDS:
            return self._has_words(condition)
        if _is_plain_text(condition):  # Then the field's kind does not matter, and its other values need not be read.
            value = respelt(condition.value or "")
            found = [np.isin(it.stored, it.spelt(condition.field, value)) for it in self._fields.corpora]
            if any(map(np.any, found)):
                return np.concatenate(found)
        field = self._fields.get(condition.field)
        is_accepted = np.zeros(len(field.typed), bool)
        is_accepted[self._accepted(condition, field)] = True
        matches = np.zeros(self._fields.bounds[-1], bool)
        matches[field.documents[is_accepted[field.places]]] = True
        return matches

    def _has_words(self, condition: Condition) -> np.ndarray:
        if not condition.value or condition.edits:
            raise self._error(condition, "`text` takes a word or a phrase", "Use * and ? for other spellings")
        matcher = Matcher(parse_phrase(condition.value))
        found = []
        for documents in self._fields.corpora:
            text = documents.text
            has_hit = np.zeros(text.size("document"), bool)
            for volume in matcher.volumes(documents.corpus):
                excerpt = text.excerpt(volume, with_copies=True)
                paragraphs = excerpt.find("token", matcher.spans(excerpt.volume)[0]).paragraphs
                has_hit[text.documents(distinct(paragraphs))] = True
            found.append(has_hit[documents.stored])
        return np.concatenate(found)

    def _accepted(self, condition: Condition, field: Field) -> list[int]:
        """The places of the field's values that meet a condition."""
        if condition.value is None:
            return self._in_range(condition, field)
        same = _spelt(field, condition.value) if condition.is_quoted or not condition.is_loose else []
        if field.kind == "date" and not condition.is_loose and (not same or len(_dates(condition.value)) == 1):
            ends = Bound(condition.value, operator.ge), Bound(condition.value, operator.le)
            return self._in_range(replace(condition, bounds=ends), field)
        if _may_be_misread(condition, field, bool(same)):
            raise self._doubt(condition, field)
        if same:
            return same
        if condition.is_loose:
            fitting = filter(replace(condition, value=field.folded(condition.value)).loose_test(), field.spellings)
            return [place for it in fitting for place in field.spellings[it] if field.values[place] is not None]
        if field.kind == "number":
            wanted = self._number(condition.value, condition, field)
            return _places(field.keys, lambda number: number == wanted)
        self._missed.append(condition)
        return []

    def _in_range(self, condition: Condition, field: Field) -> list[int]:
        if field.kind == "date":
            return _places(field.keys, self._period_test(condition, field))
        has_digits = any(re.match(r"[-+.]?\d", bound.text) for bound in condition.bounds)
        if field.keys and (has_digits or field.kind == "number"):
            return _places(field.keys, condition.range_test(lambda typed: self._number(typed, condition, field)))
        if field.ambiguity or (field.doubt and has_digits):
            raise self._doubt(condition, field)
        is_inside = condition.range_test(sort_key)
        return _places(field.values, lambda value: is_inside(sort_key(value)))

    def _period_test(self, condition: Condition, field: Field) -> Callable[[Period], bool]:
        """A bound is as precise as it is typed, so `<=1990` takes in all of 1990 and `>1990` none of it."""
        limits = []
        for bound in condition.bounds:
            period = self._date(bound.text, condition)
            limits.append((bound.compare, period.last if bound.compare in (operator.le, operator.gt) else period.first))
        if any(limit.tzinfo for _, limit in limits):
            for place in _places(field.keys, lambda period: not period.first.tzinfo):
                problem = f"The date {field.typed[place]!r} has no time zone"
                raise self._error(condition, problem, "Leave the zone out, to compare times as they are written")

        def is_inside(period: Period) -> bool:
            """A document that has only a year, a month or a day must lie inside with all of it."""
            return all(compare(_moment(period, compare, limit), limit) for compare, limit in limits)

        return is_inside

    def _number(self, typed: str, condition: Condition, field: Field) -> Number:
        """1.200 is read as the field's own values are."""
        numbers = [number for number in dict.fromkeys(number_readings(typed)) if number is not None]
        if not numbers:
            raise self._error(condition, f"The field {field.name!r} holds numbers", "Give one in plain digits")
        if len(numbers) > 1 and field.reading is None:
            spellings = f"{min(numbers):.4f} or {max(numbers)}"
            raise self._error(condition, f"{typed!r} can be read in two ways", f"Write it as {spellings}")
        return numbers[(field.reading or 0) if numbers[1:] else 0]

    def _date(self, typed: str, condition: Condition) -> Period:
        meanings = _dates(typed)
        if len(meanings) != 1:
            problem = f"{typed!r} may have the day first or the month" if meanings else f"{typed!r} is not a date"
            raise self._error(condition, problem, "Write it like 1990, 1990-03, 1990-03-08 or 1990-03-08T14:30")
        return meanings.pop()

    def _doubt(self, condition: Condition, field: Field) -> UsageError:
        return self._error(condition, f"The field {field.name!r} cannot be compared", f"In it, {field.doubt}")

    def _error(self, condition: Condition, problem: str, advice: str) -> UsageError:
        return error_at(self._where, condition.place, problem, advice)


def _is_plain_text(condition: Condition) -> bool:
    """Whether it asks for one id, or for one value that can be no number and no date."""
    if condition.value is None or condition.is_loose or condition.field in ("corpus", "file", "date", "year"):
        return False
    readings = (*number_readings(condition.value), *date_readings(condition.value))
    return condition.field == "document" or readings == (None,) * 4


def _places(values: Sequence[Any], test: Callable[[Any], object]) -> list[int]:
    """Of those that are no blank, and pass a test."""
    return [place for place, value in enumerate(values) if value is not None and test(value)]


def _spelt(field: Field, wanted: str) -> list[int]:
    """The places of the values that were typed so, in any case. The ids aB and Ab stay apart, though."""
    places = field.spellings.get(field.folded(wanted), [])
    if field.name in OWN_FIELDS:
        return [place for place in places if respelt(field.typed[place]).endswith(wanted)] or places
    return places


def _may_be_misread(condition: Condition, field: Field, is_held: bool) -> bool:
    """Whether matching a value as text could miss documents, in a field that only just fails to be numbers or dates.

    `date:1990` would miss 1990-03-08. A quoted value that some document holds is meant as text.
    """
    value = condition.value or ""
    if not field.doubt or field.name in OWN_FIELDS or (is_held and condition.is_quoted):
        return False
    if field.ambiguity == "date":
        return value != "*"
    if field.ambiguity:
        return field.ambiguity == "decimal mark" and not is_held and number_readings(value) != (None, None)
    if not _dates(value):
        return False
    if field.name == "date" and not is_held:
        return True
    sample = field.typed[:: len(field.typed) // 100 + 1]
    dates = [typed for typed in sample if _dates(typed)]
    return 2 * len(dates) > len(sample) and not all(map(str.isdecimal, dates))


def _dates(typed: str) -> set[Period]:
    return set(filter(None, date_readings(typed)))


def _moment(period: Period, compare: Any, limit: datetime) -> datetime:
    """The end of a document's date that must be within a limit. A limit with no zone goes by the time as written."""
    moment = period.first if period.has_time or compare in (operator.ge, operator.gt) else period.last
    return moment.replace(tzinfo=None) if moment.tzinfo and not limit.tzinfo else moment
