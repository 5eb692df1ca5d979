"""Everything that takes part in a verb's event, each with its whole phrase. Only the nouns among them give records."""

from collections.abc import Iterator
from typing import NamedTuple

from vsd_indexer.records.clauses import Clause, Clauses
from vsd_indexer.records.labels import Link
from vsd_indexer.records.record import OBJECT, SUBJECT

CLAUSE = "clause"
# The relations of "said that it rose", "became president" and "rose 5%", by their labels.
_RELATIONS = {
    **dict.fromkeys(("ccomp", "xcomp", "csubj", "csubjpass", "csubj:pass"), CLAUSE),
    **dict.fromkeys(("attr", "acomp", "oprd", "pd"), "predicate"),
    **dict.fromkeys(("npadvmod", "obl:npmod"), "amount"),
}
_OUTSIDE_PHRASE = (Link.CASE, Link.CONJUNCT, Link.CONJUNCTION)
_EDGES = ("PUNCT", "CCONJ", "SPACE")


class Participant(NamedTuple):
    """`token` heads it, `words` are those that its `lemma` spells, and `phrase` all of its tokens."""

    relation: str
    lemma: str
    token: int
    words: range
    phrase: range


def participants_of(clauses: Clauses, use: Clause) -> list[Participant]:
    """In the order of the text."""
    found = {token: relation for relation, token in (*_others(clauses, use), *reversed(use.arguments))}
    participants = []
    for token, relation in sorted(found.items()):
        noun = clauses.noun_lemma(token) if relation != CLAUSE else None
        words = clauses.noun_tokens(token) if noun else range(token, token + 1)
        phrase = _phrase(clauses, token, use.verb, relation == CLAUSE)
        whole = range(min(words.start, phrase.start), max(words.stop, phrase.stop))
        participants.append(Participant(relation, noun or clauses.lemmas[token].lower(), token, words, whole))
    return participants


def _others(clauses: Clauses, use: Clause) -> Iterator[tuple[str, int]]:
    verb = use.verb
    label = clauses.labels[verb]
    for child in clauses.children(verb):
        relation = _RELATIONS.get(clauses.labels[child])
        is_verbless = relation == CLAUSE and clauses.pos[child] in ("ADJ", "NOUN")
        if is_verbless and not clauses.dependents(child, Link.AUXILIARY):
            yield "predicate", child
        elif relation and (relation != "amount" or _is_amount(clauses, child, verb)):
            yield relation, child
        elif clauses.links[child] == Link.PREPOSITION:  # As in "accused them of cheating".
            yield from ((CLAUSE, gerund) for gerund in clauses.dependents(child, Link.PREPOSITIONAL_CLAUSE))
        elif clauses.labels[child] == "prep" and child > verb and clauses.pos[child] == "VERB":
            yield CLAUSE, child
    if label == "amod":  # The noun of "rising prices" and of "the closed factory".
        yield OBJECT if clauses.is_participle(verb) else SUBJECT, clauses.heads[verb]
    elif label == "parataxis" and not clauses.dependents(verb, Link.OBJECT, Link.CLAUSE):
        yield CLAUSE, clauses.heads[verb]  # "Prices, she said, would rise."


def _is_amount(clauses: Clauses, token: int, verb: int) -> bool:
    """So is "5%" after a verb, and not "last year"."""
    return token > verb and any(clauses.pos[it] == "NUM" for it in (token, *clauses.children(token)))


def _phrase(clauses: Clauses, token: int, verb: int, is_clause: bool) -> range:
    """A word with all that hangs on it, less any preposition, conjunct, and part that has the verb itself."""
    top = token
    for above in (clauses.heads[token], clauses.heads[clauses.heads[token]]):
        if not is_clause and above != verb and clauses.pos[above] != "ADP" and token in clauses.heads_of(above):
            top = above  # The "thousands" of "thousands of women".
    first = last = top
    for child in clauses.children(top):
        start, end = clauses.extents[child]
        if (is_clause or clauses.links[child] not in _OUTSIDE_PHRASE) and not start <= verb <= end:
            is_past_verb = end < verb < top or top < verb < start
            if is_clause or not is_past_verb or clauses.labels[verb] == "amod":
                first, last = min(first, start), max(last, end)
    while first < top and clauses.pos[first] in _EDGES and clauses.words[first] not in '("':
        first += 1
    while last > top and clauses.pos[last] in _EDGES and clauses.words[last] not in ')"':
        last -= 1
    return range(first, last + 1)
