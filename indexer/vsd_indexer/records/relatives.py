"""The noun that a relative clause is about: "the book that she wrote", or with no pronoun, "the book she wrote"."""

import numpy as np

from vsd_indexer.records.forest import Arcs, Forest
from vsd_indexer.records.labels import SUBJECTS, Link
from vsd_indexer.records.phrases import Phrases, is_spelt_out
from vsd_indexer.records.record import OBJECT, PREPOSITIONAL

# A verb with one of these links is in the same clause as its head.
_WITHIN_CLAUSE = (Link.CONJUNCT, Link.CONJUNCTION, Link.GOVERNED_VERB)


class Relatives:
    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._is_pronoun = forest.lower.among(forest.language.relative_pronouns) | forest.morphs.having("Rel")
        tops = forest.follow(forest.links.among(_WITHIN_CLAUSE) | forest.labels.among("xcomp"), forest.heads)
        # From each verb to the head of the relative clause that it is in.
        self._clauses = tops * forest.links.among(Link.RELATIVE_CLAUSE)[tops]

    def antecedents(self, arguments: np.ndarray, verbs: np.ndarray) -> np.ndarray:
        """For a verb's argument that is a relative pronoun, the noun that it stands for. Any other stays."""
        clauses = self._clauses[verbs]
        is_relative = self._is_pronoun[arguments] & (arguments < verbs) & (clauses > 0)
        return np.where(is_relative, self._forest.heads[clauses], arguments)

    def gaps(self, is_wanted: np.ndarray, phrases: Phrases) -> Arcs:
        """For some active verbs with no object, the argument that a clause with no pronoun leaves out.

        It is the object in "the book she wrote", and belongs to the preposition in "the house she lives in".
        """
        forest = self._forest
        language = forest.language
        verbs = np.flatnonzero(is_wanted & (self._clauses > 0))
        verbs = verbs[self._are_bare(self._clauses[verbs])]
        nouns = forest.heads[self._clauses[verbs]]
        is_preposition = forest.pos.among("ADP") & forest.links.is_given & ~forest.links.among(Link.PARTICLE)
        is_preposition &= phrases.prepositions.where(is_spelt_out)
        is_stranded = is_preposition & ~forest.has_child(forest.links.is_given)
        is_clause = forest.labels.among(("xcomp", "ccomp"))
        ends = forest.first_child((is_stranded | is_clause) & forest.is_after_head)[verbs]
        is_adverbial = forest.lower_lemmas[nouns].among(language.adverbial_nouns)
        relations = forest.strings.choose(
            (is_clause[ends], ""),
            (ends > 0, phrases.prepositions[ends].map(PREPOSITIONAL.__add__)),
            (~is_adverbial & ~forest.lemmas[verbs].among(language.objectless_verbs), OBJECT),
        )
        return Arcs(verbs, relations, nouns).only(relations.is_given)

    def _are_bare(self, clauses: np.ndarray) -> np.ndarray:
        """Whether each has a subject, and no word such as "which" or "where" that stands for its noun."""
        forest = self._forest
        question_tags = forest.language.question_tags
        nouns = forest.heads[clauses]
        is_opening = (self._is_pronoun | forest.tags.among(question_tags)) & ~forest.links.among(Link.MARKER)
        has_opening = forest.next_such(is_opening, nouns + 1) < clauses
        is_whole = forest.has(SUBJECTS)[clauses] & forest.is_finite[clauses] & (nouns < clauses)
        return is_whole & ~has_opening & bool(question_tags)
