"""What the user asks of an addition."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, get_args

from vsd_indexer.parsing.choosing import language_code
from vsd_indexer.readers import ReadOptions
from vsd_indexer.readers.metadata import field_name
from vsd_indexer.store.catalog import Options
from vsd_indexer.support.errors import UsageError

# The value that makes a corpus forget an option that it remembers.
AUTO = "auto"
DATE_ORDERS = ("day-first", "month-first")

Changed = Literal["stop", "replace", "keep-both", "sync"]


@dataclass(frozen=True)
class Request:
    """`changed` says what to do when a known path has new content.

    `options` are those of `format`, `text_field`, `encoding` and `fields` that were given. The rest, and whatever else
    is None, come from what the corpus remembers.
    """

    corpus: str
    options: Options = field(default_factory=dict)
    changed: Changed = "stop"
    parser: str | None = None
    language: str | None = None
    cluster: str | None = None
    keep_repeats: bool | None = None
    dates: str | None = None
    as_records: bool = False
    is_corpus_named: bool = True

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w .+-]{0,99}", self.corpus):
            raise UsageError(f"{self.corpus!r} cannot name a corpus. Use letters, digits, spaces and . _ + -")
        if self.changed not in get_args(Changed):
            raise UsageError(f"`changed` cannot be {self.changed!r}. Use one of: {', '.join(get_args(Changed))}.")
        if self.dates not in (None, *DATE_ORDERS):
            raise UsageError(f"--dates cannot be {self.dates!r}. Use {' or '.join(DATE_ORDERS)}.")
        read_options(self.options_over({}))

    @property
    def language_code(self) -> str | None:
        return language_code(self.language) if self.language else None

    @property
    def replaces(self) -> bool:
        return self.changed in ("replace", "sync")

    def options_over(self, remembered: Options) -> Options:
        return {name: value for name, value in (remembered | self.options).items() if value != AUTO}


def options_of(
    format: str | None, text_field: str | None, encoding: str | None, fields: str | Iterable[str] | None
) -> Options:
    """Those that are given. `fields` are names, as a list or between commas, or "all" or "none"."""
    if isinstance(fields, str) and fields in ("all", "none", AUTO):
        fields = "" if fields == "none" else AUTO
    elif fields is not None:
        names = fields.split(",") if isinstance(fields, str) else fields
        fields = ",".join(sorted({field_name(name) for name in names} - {""}))
    options = {"format": format, "text_field": text_field, "encoding": encoding, "fields": fields}
    return {name: value for name, value in options.items() if value is not None}


def read_options(options: Options) -> ReadOptions:
    return ReadOptions(options.get("format"), options.get("text_field"), options.get("encoding"))


def fields_of(options: Options) -> list[str] | None:
    """The metadata fields to keep, or None for all."""
    return list(filter(None, options["fields"].split(","))) if "fields" in options else None
