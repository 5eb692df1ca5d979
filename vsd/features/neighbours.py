"""The `ddn` feature group: what the counts say about a word's partners, in a form that a model can carry."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np
from msgspec import msgpack

from vsd.features.contexts import Context
from vsd.features.partners import partners_of
from vsd.features.vectors import Vector, key_of
from vsd.features.weights import in_8_bits
from vsd_indexer.records.record import MODIFIER, OBJECT, SUBJECT, head_word
from vsd_indexer.store.counts.entries import Partners
from vsd_search.collocations.measures import Ranking

if TYPE_CHECKING:
    from vsd_search.collocations.profiles import CountMatrix

SLOTS = ("object", "subject", "oblique")
# A noun's slots, by the relation of the partner that fills each. Each keeps only its commonest partners.
OF_NOUNS = ("object of", "subject of", "modified by")
SLOT_OF_RELATION = dict(zip((OBJECT, SUBJECT, MODIFIER), OF_NOUNS, strict=True))
MOST_PARTNERS = 4_000
CONTEXT = "context"
DIMENSIONS = 160
# A noun four words from the verb has the weight 1 / sqrt(4). One in the sentence before or after has this weight.
AROUND_WEIGHT = 0.15
# Stand-ins for a name and for a common noun that the counts lack. No real lemma has a tab.
A_NAME = "\tname"
A_NOUN = "\tnoun"


@dataclass(frozen=True)
class Form:
    """The slots whose nouns give their top neighbours as features, and those that give a dense vector.

    Among the dense ones, `CONTEXT` stands for all the nouns near the verb.
    """

    listed: tuple[str, ...]
    dense: tuple[str, ...]


FORMS = {
    "paper": Form((OBJECT, *OF_NOUNS), ()),
    "blended": Form((OBJECT, *OF_NOUNS), (*SLOTS, *OF_NOUNS, CONTEXT)),
}


@dataclass(frozen=True)
class Neighbours:
    """What a model knows of each noun: the verbs that take it as their object, and a dense vector of all its contexts.

    Noun `n`'s neighbours, best first, are the `verbs` numbered by `lists[bounds[n]:bounds[n + 1]]`. A model
    of nouns has rows for verbs and modifiers too, named like "object of\\teat", whose neighbours are nouns.
    """

    form: Form
    nouns: list[str]
    verbs: list[str]
    bounds: np.ndarray
    lists: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, matrix: "CountMatrix", form: Form, ranking: Ranking, vectors: np.ndarray | None) -> "Neighbours":
        """The neighbours of a matrix's nouns. `vectors` are its `dense_vectors`, if the form needs them."""
        top = [*matrix.neighbours(ranking), [], []]  # The two stand-ins have no neighbours.
        contexts, lists = np.unique(np.fromiter(chain.from_iterable(top), int), return_inverse=True)
        bounds = np.cumsum([0, *map(len, top)])
        return cls(
            form,
            [*matrix.nouns, A_NAME, A_NOUN],
            [matrix.contexts[context][0] for context in contexts],
            bounds.astype(np.int32),
            lists.astype(np.min_scalar_type(len(contexts))),
            np.empty((0, 0), np.int8) if vectors is None else vectors,
        )

    def with_partners(self, partners: Iterable[tuple[str, str, Partners]], top: int) -> "Neighbours":
        """With a row for each relation and word: its `top` nouns, and the mean of their vectors."""
        words = {word: number for number, word in enumerate(self.verbs)}
        names, lists, vectors = [], [], [self.vectors]
        by_relation = groupby(sorted(partners, key=lambda each: (each[0], -each[2].total)), itemgetter(0))
        for relation, word, listed in (each for _, own in by_relation for each in islice(own, MOST_PARTNERS)):
            pairs = [(noun, count) for noun, count in listed.pairs(top or None) if noun in self._numbers]
            names.append(f"{SLOT_OF_RELATION[relation]}\t{word}")
            lists.append([words.setdefault(noun, len(words)) for noun, _ in pairs])
            if self.form.dense:
                own = _unit(self.vectors[[self._numbers[noun] for noun, _ in pairs]])
                vectors.append(in_8_bits(np.log1p([[count for _, count in pairs]]) @ own)[0])
        bounds = np.append(self.bounds, self.bounds[-1] + np.cumsum(list(map(len, lists)))).astype(np.int32)
        joined = np.concatenate([self.lists, *lists]).astype(np.min_scalar_type(len(words)))
        return Neighbours(self.form, self.nouns + names, list(words), bounds, joined, np.vstack(vectors))

    def packed(self) -> bytes:
        """For the cache."""
        arrays = [(array.dtype.str, array.shape, array.tobytes()) for array in (self.bounds, self.lists, self.vectors)]
        return msgpack.encode((self.nouns, self.verbs, arrays))

    @classmethod
    def unpacked(cls, form: Form, packed: bytes) -> "Neighbours":
        """What `packed` was made from."""
        nouns, verbs, arrays = msgpack.decode(packed)
        return cls(form, nouns, verbs, *(np.frombuffer(data, kind).reshape(shape) for kind, shape, data in arrays))

    def of_objects(self, context: Context) -> np.ndarray:
        """The numbers among `verbs` of the neighbours of a verb's objects."""
        lists = [self._list(row) for place, _, row in self._rows(context) if place == OBJECT]
        return np.unique(np.concatenate([np.empty(0, int), *lists]))

    def vector(self, context: Context) -> Vector:
        """A context's features in this group."""
        sparse: dict[str, list[np.ndarray]] = {}
        dense: dict[str, np.ndarray] = {}
        for place, _, row in self._rows(context):
            if place in self.form.listed:
                block = f"ddn blended {place}" if self.form.dense else f"ddn {place}"
                sparse.setdefault(block, []).append(self._keys[place][self._list(row)])
            if place in self.form.dense:
                dense[f"ddn dense {place}"] = dense.get(f"ddn dense {place}", 0) + _unit(self.vectors[row])
        if CONTEXT in self.form.dense and (nearby := self._nearby(context)):
            rows = [self._numbers[noun] for noun, _ in nearby]
            dense[f"ddn dense {CONTEXT}"] = np.array([weight for _, weight in nearby]) @ _unit(self.vectors[rows])
        return Vector(
            {block: np.unique(np.concatenate(keys)) for block, keys in sparse.items()},
            {block: _unit(total).astype(np.float16) for block, total in dense.items()},
        )

    def names(self, context: Context) -> dict[int | str, str]:
        """Words for the features of `vector`: for each key, and for each dense block."""
        nearest = dict.fromkeys(noun for noun, _ in sorted(self._nearby(context), key=lambda pair: -pair[1])[:3])
        names: dict[int | str, str] = {f"ddn dense {CONTEXT}": f"ddn: the nouns nearby ({', '.join(nearest)})"}
        for place, noun, row in self._rows(context):
            verbs = [self.verbs[verb] for verb in self._list(row)]
            if place in self.form.listed:
                names |= {key_of(f"ddn {place}: {verb}"): f"ddn: {noun} has the neighbour {verb}" for verb in verbs}
            known = f", with neighbours {', '.join(verbs[:4])}" if verbs else ""
            role = place if place in OF_NOUNS else f"the {place}"
            names.setdefault(f"ddn dense {place}", f"ddn: {role} {noun}{known}")
        return names

    def _rows(self, context: Context) -> Iterator[tuple[str, str, int]]:
        """Each argument's slot, noun and row. A noun that is not known stands for its kind.

        A noun has its verbs and modifiers instead, and an adjective has what it describes as its subject.
        """
        for kind, relation, word in partners_of(context) if context.pos != "verb" else ():
            place = SLOT_OF_RELATION.get(relation)
            if place and (row := self._numbers.get(f"{place}\t{word}")):
                yield place, word, row
            elif kind in ("modifiers", "describes") and (known := self._known(word)):
                yield SUBJECT, word, self._numbers[known]
        for relation, token in context.arguments:
            if noun := context.clauses.noun_lemma(token):
                yield slot(relation), noun, self._numbers[self._known(noun) or (A_NOUN if noun.islower() else A_NAME)]

    def _nearby(self, context: Context) -> list[tuple[str, float]]:
        own = context.sentence.nouns.items()
        weighted = [(noun, abs(token - context.token) ** -0.5) for token, noun in own if token != context.token]
        weighted += [(noun, AROUND_WEIGHT) for sentence in context.sentence.around for noun in sentence.nouns.values()]
        return [(known, weight) for noun, weight in weighted if (known := self._known(noun))]

    def _known(self, noun: str) -> str | None:
        """The noun itself, or else a name's last word, or else the last part of a hyphenated word."""
        if noun in self._numbers:
            return noun
        word = head_word(noun)
        part = word.rpartition("-")[2]
        return next((it for it in (word, word.lower(), part, part.lower()) if it in self._numbers), None)

    def _list(self, row: int) -> np.ndarray:
        return self.lists[self.bounds[row] : self.bounds[row + 1]]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.nouns, range(len(self.nouns)), strict=True))

    @cached_property
    def _keys(self) -> dict[str, np.ndarray]:
        """For each listed slot, the key of each of the `verbs` as a feature."""
        return {
            place: np.array([key_of(f"ddn {place}: {verb}") for verb in self.verbs], np.uint32)
            for place in self.form.listed
        }


def slot(relation: str) -> str:
    """`object`, `subject` or `oblique`. Semantic features are too sparse to keep the other relations apart."""
    return relation if relation in (OBJECT, SUBJECT) else "oblique"


def dense_vectors(matrix: "CountMatrix", seed: int) -> np.ndarray:
    """Each noun's PPMI profile, reduced by SVD and rounded to bytes. The last two rows are `A_NAME` and `A_NOUN`."""
    from sklearn.utils.extmath import randomized_svd

    profiles = matrix.profiles()
    # A verb that was seen with only one noun cannot show that two nouns are alike. Tiny counts may have no others.
    least_nouns = 2 if profiles.nnz > 10_000 else 1
    profiles = profiles[:, np.flatnonzero(np.bincount(profiles.indices) >= least_nouns)]
    left, values, _ = randomized_svd(profiles, min(DIMENSIONS, *profiles.shape), n_iter=3, random_state=seed)
    vectors = _unit(left * np.sqrt(values))
    sizes = matrix.frequencies.sum(axis=1)
    is_rare = sizes <= np.quantile(sizes, 0.8)
    is_name = np.array([not noun.islower() for noun in matrix.nouns])
    vectors = np.vstack([vectors, vectors[is_rare & is_name].sum(axis=0), vectors[is_rare & ~is_name].sum(axis=0)])
    return in_8_bits(vectors)[0]


def _unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32)
    return vectors / (np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)) + 1e-9)
