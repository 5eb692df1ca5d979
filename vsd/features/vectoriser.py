"""Turns contexts into feature vectors, with whatever resources the chosen groups need."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vsd.features import groups as features
from vsd.features.cache import cached
from vsd.features.contexts import Context
from vsd.features.groups import Blocks, Entities
from vsd.features.neighbours import Neighbours
from vsd.taggers.svm import Vector, key_of, keys_of
from vsd_indexer.parsing import Parser

if TYPE_CHECKING:
    from vsd.features.encoder import Encoder


@dataclass(frozen=True)
class Describer:
    """`neighbours` and `encoder` are there exactly when their groups are. Only `entities` opens the parser."""

    groups: tuple[str, ...]
    parser: Callable[[], Parser]
    neighbours: Neighbours | None = None
    encoder: "Encoder | None" = None

    def vectors(self, contexts: Sequence[Context], cache_megabytes: int = 0, threads: int = 1) -> list[Vector]:
        vectors = [
            Vector({block: keys_of(names) for block, names in blocks.items()})
            for blocks in self._named(contexts, cache_megabytes)
        ]
        if self.neighbours:
            vectors = [
                vector | self.neighbours.vector(context) for vector, context in zip(vectors, contexts, strict=True)
            ]
        if self.encoder:
            targets = [(context.sentence.text, context.span(context.token)) for context in contexts]
            for vector, encoded in zip(vectors, self.encoder.vectors(targets, cache_megabytes, threads), strict=True):
                vector.dense["encoder"] = encoded
        return vectors

    def names(self, context: Context) -> dict[int | str, str]:
        """Words for each key and each dense block of a context's vector."""
        names: dict[int | str, str] = {"encoder": "encoder: the verb in its sentence"}
        names |= {key_of(name): name for block in next(self._named([context], 0)).values() for name in block}
        return names | (self.neighbours.names(context) if self.neighbours else {})

    def _named(self, contexts: Sequence[Context], cache_megabytes: int) -> Iterator[Blocks]:
        entities = entities_of(contexts, self.parser(), cache_megabytes) if "entities" in self.groups else None
        for number, context in enumerate(contexts):
            blocks = features.entity_types(context, entities[number]) if entities else {}
            for group in self.groups:
                blocks |= features.NAMED[group](context) if group in features.NAMED else {}
            yield blocks


def entities_of(contexts: Sequence[Context], parser: Parser, cache_megabytes: int) -> list[Entities]:
    def compute(sentences: list[str]) -> list[bytes]:
        return [json.dumps(found).encode() for found in parser.entity_types(sentences)]

    sentences = [context.sentence.text for context in contexts if context.arguments]
    packed = cached(f"entities {parser.info}", sentences, compute, cache_megabytes, "Finding names")
    return [json.loads(packed.get(context.sentence.text, "[]")) for context in contexts]
