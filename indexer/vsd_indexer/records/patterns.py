"""The pattern of a verb's use: what follows it, or that it is passive."""

import numpy as np

from vsd_indexer.records.columns import Column
from vsd_indexer.records.forest import Arcs, Forest
from vsd_indexer.records.labels import Link
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT

_QUOTATION_TAGS = ("``", "''")


def patterns_of(forest: Forest, arguments: Arcs, is_passive: np.ndarray) -> Column:
    """Each verb's, among `PATTERNS`: the first that fits, so that a verb's shares of them add up to 1."""

    def has(relation: str) -> np.ndarray:
        return forest.mask(arguments.firsts[arguments.names.among(relation)])

    # With an odd number of quotation marks between a word and its head, one is inside and the other outside.
    is_inside = np.logical_xor.accumulate(forest.words.among('"') | forest.tags.among(_QUOTATION_TAGS))
    is_quoted = is_inside != is_inside[forest.heads]
    clauses = _clauses(forest, arguments, is_quoted)
    first_clauses = clauses[forest.first_child(clauses.is_given)]
    return forest.strings.choose(
        (is_passive, "passive"),
        (forest.labels.among("parataxis") & is_quoted, "quotation"),
        (first_clauses.is_given, first_clauses),
        (~has(OBJECT), "intransitive"),
        (has(INDIRECT_OBJECT), "ditransitive"),
        otherwise="transitive",
    )


def _clauses(forest: Forest, arguments: Arcs, is_quoted: np.ndarray) -> Column:
    """The pattern that each clause gives the verb above it, if any."""
    language = forest.language
    heads = forest.heads
    # spaCy's English scheme calls the clauses adverbial in "believe that it is so and that it will last".
    follows_verb = heads[heads] == forest.places - 1
    has_that = forest.has_child(forest.lower.among(language.complementisers) & follows_verb)
    is_statement = forest.labels.among("ccomp") | has_that
    # In "we want him to go" and "we saw him going", the clause's subject is the verb's object.
    lenders = heads[arguments.seconds]
    has_own_subject = is_statement & ~forest.mask(lenders[heads[lenders] == arguments.firsts])
    is_between = (heads[heads] < forest.places) & ~forest.is_after_head
    return forest.strings.choose(
        (~forest.of(Link.CLAUSE) | ~(is_statement | forest.labels.among("xcomp")), ""),
        (has_own_subject & is_quoted, "quotation"),
        (has_own_subject, "that-clause"),
        (forest.has_child(forest.lower.among(language.infinitive_markers) & is_between), "to-infinitive"),
        (forest.tags.among(language.gerund_tags), "-ing"),
    )
