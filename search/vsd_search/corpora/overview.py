"""What an index holds, for `vsd index list` and the page's menus: its corpora, their files and their fields."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from vsd_indexer.records.record import OBJECT, PRONOUNS, Role
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_search.corpora.counts import Counts

if TYPE_CHECKING:
    from vsd_search.corpora.fields import Field

VALUES_LISTED = 10
VALUES_SHOWN = 5
WORDS_LISTED = 8


@dataclass(frozen=True)
class CorpusInfo:
    """A corpus's sizes. `words` leaves out the `repeats`. `records` are distinct, and `occurrences` their sum.

    The `fingerprint` is the same wherever the same text has been parsed and counted in the same way.
    """

    corpus: str
    files: int
    words: int
    records: int
    occurrences: int
    language: str | None
    parser: str
    repeats: int
    fingerprint: str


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

    `kind` is "number", "date" or "text". `warning` says why what looks like numbers or dates is only text.
    """

    COLUMNS = ("corpus", "field", "kind", "documents", "distinct", "values")

    corpus: str
    field: str
    kind: str
    documents: int
    distinct: int
    lowest: str | int | float | None
    highest: str | int | float | None
    commonest: dict[str, int]
    warning: str | None

    @property
    def values(self) -> str:
        """Its range, or its few commonest values, in words."""
        if self.kind != "text":
            return f"{self.lowest} to {self.highest}"
        commonest = [f"{value} ({documents:,})" for value, documents in self.commonest.items()][:VALUES_SHOWN]
        return ", ".join(commonest) + (", …" if self.distinct > len(commonest) else "")


@dataclass(frozen=True)
class FieldRange:
    """A field of the whole corpora, with its least and greatest values if it holds numbers or dates."""

    name: str
    kind: str
    distinct: int
    lowest: str | int | float | None
    highest: str | int | float | None


@dataclass(frozen=True)
class ScopeInfo:
    """Some chosen text. `words` is 0 if unknown, all files are under `folder`, and `verbs` and `nouns` are common."""

    corpora: list[str]
    words: int
    has_text: bool
    folder: str
    fields: list[FieldRange]
    verbs: list[str]
    nouns: list[str]


def corpus_info(corpus: StoredCorpus) -> CorpusInfo:
    state = corpus.state
    return CorpusInfo(
        corpus.name,
        state.files,
        state.words,
        state.records,
        sum(state.totals.get("records", {}).values()),
        corpus.snapshot.manifest.language,
        ", ".join(state.parsers),
        state.repeats,
        state.fingerprint,
    )


def file_infos(corpus: StoredCorpus) -> list[FileInfo]:
    catalog = corpus.snapshot.catalog.corpora[corpus.name]
    contents = ((name, catalog.contents[version.content]) for name, version in catalog.versions())
    return [FileInfo(corpus.name, name, it.words, it.parser, it.stored == "text") for name, it in contents]


def field_infos(corpus: StoredCorpus) -> list[FieldInfo]:
    from vsd_search.corpora.documents import Documents, Fields, first_places

    if corpus.text is None:
        return []
    documents = Documents(corpus, corpus.text)
    fields = Fields([documents])
    originals = set(first_places(documents.stored).tolist())
    return [_field_info(corpus.name, fields.get(name), originals) for name in fields.metadata_names]


def ambiguous_fields(corpus: StoredCorpus, stored_names: list[str]) -> list["Field"]:
    """Those of some fields whose values can be read in two ways."""
    from vsd_search.corpora.documents import Documents, Fields, public_name

    fields = Fields([Documents(corpus, corpus.text)] if corpus.text else [])
    return [field for name in stored_names if fields.corpora and (field := fields.get(public_name(name))).ambiguity]


def scope_info(counts: Counts, whole: Counts) -> ScopeInfo:
    """`whole` are the same corpora with no filter."""
    folder = whole.cached("folder", lambda: _common_folder(whole))
    fields = whole.cached("fields", lambda: _field_ranges(whole))
    common = whole.cached("common", lambda: (_common(whole, "verb"), _common(whole, "noun")))
    return ScopeInfo(counts.names, counts.words, whole.has_text, folder, fields, *common)


def _field_info(corpus: str, field: "Field", originals: set[int]) -> FieldInfo:
    """Only the `originals` count, and not the documents of a file's copies."""
    rows = zip(field.documents.tolist(), map(field.values.__getitem__, field.places.tolist()), strict=True)
    held = {(document, value) for document, value in rows if value is not None and document in originals}
    tally = Counter(value for _, value in held)
    commonest = sorted(field.ordered, key=lambda value: -tally[value])[:VALUES_LISTED]
    has_range = field.kind != "text"
    return FieldInfo(
        corpus,
        field.name,
        field.kind,
        len({document for document, _ in held}),
        len(tally),
        field.ordered[0] if has_range else None,
        field.ordered[-1] if has_range else None,
        {str(value): tally[value] for value in commonest},
        field.doubt if field.ambiguity else None,
    )


def _common_folder(counts: Counts) -> str:
    files = (Path(info.file) for corpus in counts.corpora for info in file_infos(corpus))
    try:
        return os.path.commonpath([file.parent for file in files if file.is_absolute()]).rstrip(os.sep) + os.sep
    except ValueError:  # There are none, or they are on several drives.
        return ""


def _field_ranges(counts: Counts) -> list[FieldRange]:
    """A field with one value divides nothing, and a document's id is no way to choose several."""
    from vsd_search.corpora.documents import Documents, Fields
    from vsd_search.corpora.values import as_json

    corpora = [Documents(corpus, corpus.text) for corpus in counts.corpora if corpus.text]
    fields = Fields(corpora)
    ranges = []
    for field in (fields.get(name) for name in fields.names if corpora and name != "document"):
        distinct = len(field.ordered)
        if field.kind == "date":
            ranges.append(FieldRange(field.name, "date", distinct, field.ordered[0], field.ordered[-1]))
        elif field.kind == "number":
            numbers = [key for key in field.keys if key is not None]
            ranges.append(FieldRange(field.name, "number", distinct, as_json(min(numbers)), as_json(max(numbers))))
        elif distinct > 1 or 0 < len(set(field.documents.tolist())) < fields.bounds[-1]:
            ranges.append(FieldRange(field.name, "text", distinct, None, None))
    return ranges


def _common(counts: Counts, role: Role) -> list[str]:
    """The very commonest verbs, such as "have", make dull examples, so a few are passed over if there are plenty."""
    totals = Counter(counts.totals(role, OBJECT))
    words = [word for word, _ in totals.most_common(8 * WORDS_LISTED) if word not in PRONOUNS and len(word) > 2]
    return words[WORDS_LISTED if len(words) > 4 * WORDS_LISTED else 0 :][:WORDS_LISTED]
