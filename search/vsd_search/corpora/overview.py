"""What an index holds, for `vsd index list`: its corpora, their files and their fields."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vsd_indexer.store.snapshot import StoredCorpus

if TYPE_CHECKING:
    from vsd_search.corpora.fields import Field

VALUES_LISTED = 10


@dataclass(frozen=True)
class CorpusInfo:
    """A corpus's sizes. `words` leaves out the `repeats`. `records` are distinct, and `occurrences` their sum."""

    corpus: str
    files: int
    words: int
    records: int
    occurrences: int
    language: str | None
    parser: str
    repeats: int


@dataclass(frozen=True)
class FileInfo:
    """A file of a corpus. `has_text` says whether `find` and `where` can search it."""

    corpus: str
    file: str
    words: int
    parser: str
    has_text: bool


@dataclass(frozen=True)
class FieldInfo:
    """A field of a corpus's documents: how many have it, and its range, or its commonest values with their documents.

    `kind` is "number", "date" or "text". `warning` says why dates could not be read.
    """

    corpus: str
    field: str
    kind: str
    documents: int
    distinct: int
    lowest: str | int | float | None
    highest: str | int | float | None
    commonest: dict[str, int]
    warning: str | None


def corpus_info(corpus: StoredCorpus) -> CorpusInfo:
    state = corpus.state
    records = state.counts["records"]
    return CorpusInfo(
        corpus.name,
        state.files,
        state.words,
        records.distinct,
        sum(records.totals.values()),
        corpus.snapshot.manifest.language,
        ", ".join(state.parsers),
        state.repeats,
    )


def file_infos(corpus: StoredCorpus) -> list[FileInfo]:
    catalog = corpus.snapshot.catalog.corpora[corpus.name]
    contents = ((name, catalog.contents[version.content]) for name, version in catalog.versions())
    return [FileInfo(corpus.name, name, it.words, it.parser, it.stored == "text") for name, it in contents]


def field_infos(corpus: StoredCorpus, names: list[str] | None = None) -> list[FieldInfo]:
    """Of all its metadata, or of some fields."""
    from vsd_search.corpora.fields import Fields, public_name

    if corpus.text is None:
        return []
    fields = Fields(corpus, corpus.text)
    wanted = fields.stored if names is None else map(public_name, names)
    return [_field_info(corpus.name, fields.get(name)) for name in wanted]


def _field_info(corpus: str, field: "Field") -> FieldInfo:
    tally = Counter(field.values[number] for number in field.numbers.tolist())
    commonest = sorted(tally, key=lambda value: (-tally[value], value))[:VALUES_LISTED]
    has_range = field.kind != "text"
    return FieldInfo(
        corpus,
        field.name,
        field.kind,
        len(set(field.documents.tolist())),
        len(tally),
        min(tally) if has_range else None,
        max(tally) if has_range else None,
        {str(value): tally[value] for value in commonest},
        field.doubt if field.is_ambiguous else None,
    )
