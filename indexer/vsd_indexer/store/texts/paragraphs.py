"""Parsed paragraphs as a worker has them, and the columns of a volume that they become."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vsd_indexer.parsing.parse import Parse, sentence_ends
from vsd_indexer.parsing.tokens import Tokens
from vsd_indexer.readers.document import Metadata
from vsd_indexer.records.columns import Column
from vsd_indexer.records.grammar import triples_of
from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.volumes import Columns, with_sorted_types
from vsd_indexer.support.arrays import bounds_of, sizes_of


class Heading(NamedTuple):
    """What is known of a document besides its text."""

    id: str = ""
    metadata: Metadata = ()


class Unit(NamedTuple):
    """A cleaned paragraph, a CoNLL sentence that starts at `line`, or a block of records.

    A document's first has its `heading`. Copies of a paragraph share a `key`, which is 0 for one that always counts.
    """

    text: str
    words: int
    heading: Heading | None
    key: int = 0
    line: int = 0


class NamedChunk(NamedTuple):
    """`parse_name` is the same for any chunk of the same text and parser, and empty if the parse is not stored."""

    name: str
    parse_name: str
    units: list[Unit]


def pack_volume(chunks: Sequence[NamedChunk], tokens: Tokens) -> bytes:
    """`tokens` has a paragraph for each unit of the chunks, which either all store their parses or do not."""
    units = [unit for chunk in chunks for unit in chunk.units]
    headings = [unit.heading for unit in units]
    counted = counted_columns(tokens)
    if not chunks[0].parse_name:
        headings = [heading and Heading() for heading in headings]
        counted = _without_text(counted)
        tokens = Tokens.of([Parse("", [], [], [], [], [], [], [], [])] * len(units))
    columns = {
        "chunk.name": Coded.of([chunk.name for chunk in chunks]),
        "chunk.parse": Coded.of([chunk.parse_name for chunk in chunks]),
        "chunk.paragraph": sizes_of([chunk.units for chunk in chunks]),
        "paragraph.words": np.array([unit.words for unit in units]),
        "paragraph.key": np.array([unit.key for unit in units], np.uint64),
        **_documents(headings),
        **counted,
        **_token_columns(tokens),
    }
    return Table(with_sorted_types(columns)).pack()


def counted_columns(tokens: Tokens) -> Columns:
    """Those of the levels `records` and `grammar`. The noun's token is given by its distance from the verb's."""
    columns: Columns = {}
    for level, ((verbs, arcs, nouns), sizes) in triples_of(tokens).items():
        columns |= {
            f"paragraph.{level}": sizes,
            f"{level}.verb": _coded(verbs),
            f"{level}.relation": _coded(arcs.names),
            f"{level}.noun": _coded(nouns),
            f"{level}.token": arcs.firsts,
            f"{level}.distance": arcs.seconds - arcs.firsts,
        }
    return columns


def _coded(column: Column) -> Coded:
    return Coded.sorted_from(column.strings.values.tolist(), column.numbers)


def _without_text(counted: Columns) -> Columns:
    """Only what counting needs: each paragraph's records, in no telling order."""
    sizes = counted["paragraph.records"]
    fields = [counted[f"records.{name}"] for name in ("verb", "relation", "noun")]
    order = np.lexsort([*(field.numbers for field in fields), np.arange(len(sizes)).repeat(sizes)])
    bare = {"paragraph.records": sizes, "paragraph.grammar": 0 * sizes}
    for name in counted.keys() - bare.keys():
        column = counted[name][order if name.startswith("records.") else order[:0]]
        bare[name] = column.pruned() if isinstance(column, Coded) else 0 * column
    return {name: bare[name] for name in counted}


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


def _token_columns(tokens: Tokens) -> Columns:
    after_sentences = sentence_ends(np.arange(len(tokens.types)) + tokens.to_heads)
    return {
        "paragraph.sentence": np.diff(after_sentences.searchsorted(bounds_of(tokens.sizes), side="right")),
        "sentence.token": np.diff(after_sentences, prepend=0),
        "token.type": tokens.types,
        "token.space": tokens.has_space,
        "token.head": tokens.to_heads,
        "token.dep": Coded.sorted_from(tokens.label_names, tokens.labels),
        **{f"type.{name}": Coded.of(strings) for name, strings in tokens.attributes.items()},
    }
