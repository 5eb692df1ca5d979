"""Dates as people type them, turned into ISO form: "1990", "1990-03" or "1990-03-08", as precise as they were given."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime
from typing import NamedTuple

from dateutil import parser

_ISO = re.compile(r"(\d{4})(?:([-/.]?)(\d\d)\2(\d\d)(?:[T ]\d\d?:?\d\d.*)?)?")
# dateutil finds a date in nearly anything, so a value must have a year in full, or be three parts of one.
_LIKELY = re.compile(r".*(?<!\d)[12]\d{3}(?!\d).*|\d\d?([/. -])(\d\d?|[A-Za-z]{3,9})\1\d\d\b.*|[A-Za-z]{3}-\d\d")
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)[/. -] ?(\d\d?)[/. -] ?\d\d(?!:)")
LONGEST_DATE = 60


class Readings(NamedTuple):
    """What a value means with the day first, and with the month first. They differ only for one such as 03/08/1990."""

    day_first: str | None
    month_first: str | None


class _PastYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """A year of two digits is the latest such year that has begun."""
        if year >= 100 or century_specified:
            return year
        now = date.today().year
        return now - (now - year) % 100


def readings(typed: str) -> Readings:
    if iso := _ISO.fullmatch(typed):
        with suppress(ValueError):
            day = date(int(iso[1]), int(iso[3]), int(iso[4])).isoformat() if iso[3] else iso[1]
            return Readings(day, day)
    if len(typed) > LONGEST_DATE or not _LIKELY.fullmatch(typed):
        return Readings(None, None)
    # A spreadsheet shows March 1990 as Mar-90.
    typed = re.sub(r"^([A-Za-z]{3})-(\d\d)$", lambda it: f"{it[1]} {_PastYears().convertyear(int(it[2]))}", typed)
    month_first = _parsed(typed, is_day_first=False)
    numbers = _YEAR_LAST.search(typed)
    if not month_first or not numbers or any(map(parser.parserinfo().month, re.findall("[A-Za-z]+", typed))):
        return Readings(month_first, month_first)
    first, second = map(int, numbers.groups())
    return Readings(
        _parsed(typed, is_day_first=True) if second <= 12 and first <= 31 else None,
        month_first if first <= 12 and second <= 31 else None,
    )


def first_day(period: str) -> str:
    """Of a year, a month or a day in ISO form."""
    return f"{period}-01-01"[:10]


def last_day(period: str) -> str:
    year, month, *_ = map(int, f"{period}-12".split("-"))
    return period if len(period) == 10 else f"{year:04}-{month:02}-{monthrange(year, month)[1]}"


def _parsed(typed: str, is_day_first: bool) -> str | None:
    """Parsing with two different defaults shows which parts were given."""
    info = _PastYears(dayfirst=is_day_first)
    try:
        one, other = (
            parser.parse(typed, info, default=default, ignoretz=True).date()
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
    except (ValueError, OverflowError):
        return None
    if one.year != other.year:
        return None
    given = 4 if one.month != other.month else 7 if one.day != other.day else 10
    return one.isoformat()[:given]
