"""Parsed paragraphs as a worker has them, and the columns of a volume that they become."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from vsd_indexer.parsing import Parse
from vsd_indexer.parsing.parse import sentence_ends
from vsd_indexer.readers.document import Metadata
from vsd_indexer.records.arguments import Occurrence
from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded, bounds_of, ranges, sizes_of
from vsd_indexer.store.texts.volumes import TYPE_COLUMNS, Columns, with_sorted_types

NO_TOKENS = Parse("", [], [], [], [], [], [], [], [])


class Heading(NamedTuple):
    """What is known of a document besides its text."""

    id: str = ""
    metadata: Metadata = ()


class ParsedParagraph(NamedTuple):
    """Copies of a paragraph share a `key`, which is 0 for one that always counts. A document's first has a heading."""

    parse: Parse
    words: int
    key: int
    heading: Heading | None
    records: list[Occurrence]
    grammar: list[Occurrence]

    def without_text(self) -> "ParsedParagraph":
        """Only what counting needs: its size, its key, and its records in no telling order."""
        records = sorted(Occurrence(occurrence.record, 0, 0) for occurrence in self.records)
        heading = None if self.heading is None else Heading()
        return ParsedParagraph(NO_TOKENS, self.words, self.key, heading, records, [])


class ParsedChunk(NamedTuple):
    """`parse_name` is the same for any chunk of the same text and parser, and empty if the parse is not stored."""

    name: str
    parse_name: str
    paragraphs: list[ParsedParagraph]


def pack_volume(chunks: Sequence[ParsedChunk]) -> bytes:
    paragraphs = [paragraph for chunk in chunks for paragraph in chunk.paragraphs]
    columns = {
        "chunk.name": Coded.of([chunk.name for chunk in chunks]),
        "chunk.parse": Coded.of([chunk.parse_name for chunk in chunks]),
        "chunk.paragraph": sizes_of([chunk.paragraphs for chunk in chunks]),
        "paragraph.words": np.array([paragraph.words for paragraph in paragraphs]),
        "paragraph.key": np.array([paragraph.key for paragraph in paragraphs], np.uint64),
        **_documents([paragraph.heading for paragraph in paragraphs]),
        **occurrence_columns("records", [paragraph.records for paragraph in paragraphs]),
        **occurrence_columns("grammar", [paragraph.grammar for paragraph in paragraphs]),
        **_tokens([paragraph.parse for paragraph in paragraphs]),
    }
    return Table(with_sorted_types(columns)).pack()


def _documents(headings: list[Heading | None]) -> Columns:
    documents = [heading for heading in headings if heading is not None]
    pairs = [pair for document in documents for pair in document.metadata]
    return {
        "paragraph.document": np.array([heading is not None for heading in headings]),
        "document.id": Coded.of([document.id for document in documents]),
        "document.metadata": sizes_of([document.metadata for document in documents]),
        "metadata.name": Coded.of([name for name, _ in pairs]),
        "metadata.value": Coded.of([value for _, value in pairs]),
    }


def occurrence_columns(level: str, by_paragraph: Sequence[list[Occurrence]]) -> Columns:
    """A token is given by its place in its paragraph, and the noun's by its distance from the verb's."""
    occurrences = list(chain.from_iterable(by_paragraph))
    records = [occurrence.record for occurrence in occurrences]
    return {
        f"paragraph.{level}": sizes_of(by_paragraph),
        f"{level}.verb": Coded.of([verb for verb, _, _ in records]),
        f"{level}.relation": Coded.of([relation for _, relation, _ in records]),
        f"{level}.noun": Coded.of([noun for _, _, noun in records]),
        f"{level}.token": np.array([occurrence.verb for occurrence in occurrences], int),
        f"{level}.distance": np.array([occurrence.noun - occurrence.verb for occurrence in occurrences], int),
    }


def _tokens(parses: list[Parse]) -> Columns:
    """A head is given by its distance from its token."""
    sizes = sizes_of([parse.words for parse in parses])
    numbering: dict[tuple[str, ...], int] = defaultdict(count().__next__)
    attributes = (zip(it.words, it.lemmas, it.tags, it.pos, it.morphs, strict=True) for it in parses)
    types = np.fromiter(map(numbering.__getitem__, chain.from_iterable(attributes)), np.int32)
    starts = np.fromiter(chain.from_iterable(parse.starts for parse in parses), np.int32)
    heads = np.fromiter(chain.from_iterable(parse.heads for parse in parses), np.int32)
    ends = starts + sizes_of([attributes[0] for attributes in numbering])[types]
    has_space = np.roll(starts, -1) > ends
    has_space[bounds_of(sizes[sizes > 0])[1:] - 1] = False
    to_heads = heads - ranges(np.zeros_like(sizes), sizes)
    after_sentences = sentence_ends(np.arange(len(heads)) + to_heads)
    return {
        "paragraph.sentence": np.diff(after_sentences.searchsorted(bounds_of(sizes), side="right")),
        "sentence.token": np.diff(after_sentences, prepend=0),
        "token.type": types,
        "token.space": has_space,
        "token.head": to_heads,
        "token.dep": Coded.of(list(chain.from_iterable(parse.labels for parse in parses))),
        **{name: Coded.of([each[at] for each in numbering]) for at, name in enumerate(TYPE_COLUMNS)},
    }
