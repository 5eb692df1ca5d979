"""The words that go with a noun, an adjective or an adverb in its sentence, as a verb's arguments go with it."""

from collections.abc import Iterator
from typing import NamedTuple

from vsd.features.contexts import Context
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.labels import MODIFIER_LABELS, Link
from vsd_indexer.records.record import FRAME_PREFIXES, MODIFIER, is_relation, is_word


class Partner(NamedTuple):
    """A word, and the list of an entry that it belongs in: `verbs`, `modifiers`, `frames` or `describes`.

    A verb's `relation` is that of a record, such as `object`. A frame's word is such as "over money".
    """

    kind: str
    relation: str
    word: str


def partners_of(context: Context) -> Iterator[Partner]:
    """A noun's verbs, modifiers and frames; or what an adjective or an adverb describes, and an adjective's frames."""
    clauses = context.clauses
    prefix = FRAME_PREFIXES.get(context.pos, "no prefix")
    tokens = context.tokens
    for (first, relation, second), of_first, of_second in context.sentence.occurrences:
        if of_first in tokens and of_second not in tokens and relation.startswith(prefix):
            yield Partner("frames", relation, f"{relation.removeprefix(prefix).replace('_', ' ')} {second}")
        elif of_second in tokens and of_first not in tokens and context.pos == "noun":
            if relation == MODIFIER:
                yield Partner("modifiers", relation, first)
            elif is_relation(relation):
                yield Partner("verbs", relation, first)
    top = next((token for token in reversed(tokens) if clauses.heads[token] not in tokens), context.token)
    for token in _described(clauses, top) if context.pos != "noun" else ():
        if is_word(word := context.noun(token)) and token not in tokens:
            yield Partner("describes", "describes", word)


def _described(clauses: Clauses, token: int) -> list[int]:
    """The "trade" of both "free trade" and "trade is free", and the verb or adjective of an adverb."""
    first = token
    while clauses.links[first] == Link.CONJUNCT and clauses.heads[first] < first:
        first = clauses.heads[first]
    head = clauses.heads[first]
    if clauses.pos[token] != "ADJ" or clauses.labels[first] in (*MODIFIER_LABELS, "nk"):
        return [head]
    return [subject for subject in clauses.said_of(token) if clauses.noun_lemma(subject)]
