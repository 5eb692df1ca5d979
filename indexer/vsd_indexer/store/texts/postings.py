"""The columns that a volume derives from its others, so that a search or a commit reads only what it needs."""

from collections.abc import Callable
from functools import partial

import numpy as np

from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded, Column
from vsd_indexer.support.arrays import bounds_of
from vsd_indexer.text.characters import unaccented

# What a token may be the first of, in `token.opens`.
OPENINGS = {"sentence": 1, "paragraph": 2}
# The columns whose strings a query may type without their accents.
_SPELT = "type.word type.lemma type.tag type.pos token.dep records.noun grammar.verb grammar.noun".split()


def term_of(word: str) -> str:
    """A word or a lemma as Whoosh's index has it, whatever its case and accents."""
    return unaccented(word.lower()).lower().encode(errors="replace").decode()


def terms_of(table: Table) -> set[str]:
    return set(map(term_of, {*table.lexicon("type.word").values, *table.lexicon("type.lemma").values}))


def key_prefixes(keys: np.ndarray) -> np.ndarray:
    """Half of each paragraph's key, which is enough to find the few that may be its copies."""
    return (keys.astype(np.uint64) >> 32).astype(np.uint32)


def _in_order_of(values: np.ndarray) -> np.ndarray:
    """The rows sorted by value, and then by row. One plain sort is several times as fast as a stable `argsort`."""
    pairs = values.astype(np.uint64) << 32 | np.arange(len(values), dtype=np.uint32)
    pairs.sort()
    return pairs.astype(np.uint32)


def _openings(table: Table) -> np.ndarray:
    """It has one more row than there are tokens, for the place after the last."""
    sentences = bounds_of(table.numbers("sentence.token"))
    openings = np.zeros(sentences[-1] + 1, np.uint8)
    openings[sentences] = OPENINGS["sentence"]
    openings[sentences[bounds_of(table.numbers("paragraph.sentence"))]] = OPENINGS["paragraph"]
    return openings


def _without_accents(name: str, table: Table) -> Coded:
    """A row for each of a column's distinct strings. It is empty unless the string has accents."""
    return Coded.of([plain if (plain := unaccented(value)) != value else "" for value in table.lexicon(name).values])


def _by_chunk(name: str, table: Table) -> np.ndarray:
    return np.add.reduceat(table.numbers(name), bounds_of(table.numbers("chunk.paragraph"))[:-1], dtype=np.int64)


_WORTH_STORING: dict[str, Callable[[Table], Column]] = {
    "posting.token": lambda table: _in_order_of(table.numbers("token.type")),
    "key.prefix": lambda table: np.sort(key_prefixes(table.numbers("paragraph.key"))),
    "key.paragraph": lambda table: _in_order_of(key_prefixes(table.numbers("paragraph.key"))),
    "token.opens": _openings,
    "type.word.plain": partial(_without_accents, "type.word"),
    **{f"sum.{it}": partial(_by_chunk, f"paragraph.{it}") for it in ("words", "records", "document", "sentence")},
}
STORED = list(_WORTH_STORING)
DERIVED = {f"{name}.plain": partial(_without_accents, name) for name in _SPELT} | _WORTH_STORING
