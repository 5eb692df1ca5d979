"""A verb's arguments, with passives undone and what is understood filled in. The index and the classifier share them.

The rules here and in the modules beside it name no word or tag of any language: those are in the tables of
`vsd_indexer.languages`.
"""

import numpy as np

from vsd_indexer.records.forest import Arcs, Forest, after
from vsd_indexer.records.labels import SUBJECTS, Link
from vsd_indexer.records.phrases import PHRASES, Phrases, is_spelt_out, opens_limit
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, SUBJECT
from vsd_indexer.records.relatives import Relatives
from vsd_indexer.records.subjects import Subjects
from vsd_indexer.records.words import Words

# What may stand between two verbs that share an object: "designs, builds and then sells ships".
_BETWEEN_VERBS = ("CCONJ", "PUNCT", "ADV", "SYM")


class Arguments:
    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._relatives = Relatives(forest)
        self.phrases = Phrases(forest)
        self.words = Words(forest, self.phrases)
        self.subjects = Subjects(forest, self.phrases, self._relatives)

    def of(self, is_wanted: np.ndarray) -> Arcs:
        """From some verbs to the heads of their arguments, named by their relations. Each one's subjects come first."""
        forest = self._forest
        is_passive = self.subjects.is_passive
        own = Arcs.joined(self._objects(), self._of_phrases())
        own = own.only(is_wanted[own.firsts])
        own = own.only(own.seconds.argsort(kind="stable"))
        lacks_object = is_wanted & ~forest.mask(own.firsts[own.names.among(OBJECT)])
        is_intransitive = lacks_object & ~is_passive

        gifts = self._gifts() * is_passive
        kept = forest.arcs(lacks_object & (gifts > 0), forest.places, OBJECT, gifts).spread(forest.coordinations)
        subjects = self._real_subjects(is_wanted, is_intransitive)
        verbs = subjects.firsts
        relations = forest.strings.choose(
            (gifts[verbs] > 0, INDIRECT_OBJECT), (is_passive[verbs], OBJECT), otherwise=SUBJECT
        )
        others = self._with_objects_from_elsewhere(own, is_intransitive)
        return self._to_heads(Arcs.joined(subjects._replace(names=relations), others, kept))

    def _real_subjects(self, is_wanted: np.ndarray, is_intransitive: np.ndarray) -> Arcs:
        """Without the "it" of "it seems that"."""
        forest = self._forest
        verbs = np.flatnonzero(is_wanted)
        subjects = self.subjects.of(verbs, verbs)
        is_impersonal = forest.lemmas.among(forest.language.impersonal_verbs) & forest.has(Link.CLAUSE)
        is_dummy = forest.lower.among(forest.language.dummy_subjects)
        return subjects.only(~((is_impersonal & is_intransitive)[subjects.firsts] & is_dummy[subjects.seconds]))

    def _to_heads(self, found: Arcs) -> Arcs:
        prepositions = self.phrases.as_conjunctions(found.seconds)
        relations = prepositions.map(lambda it: it and PREPOSITIONAL + it).or_else(found.names)
        found = self.words.to_heads(found._replace(names=relations))
        # The "whom" of "some of whom" has come to light only now.
        found = self.words.to_heads(found._replace(seconds=self._relatives.antecedents(found.seconds, found.firsts)))
        # A parser may take "Smith & Co" for two conjuncts, which now have one head.
        pairs = found.firsts * len(self._forest.places) + found.seconds
        _, rows = np.unique(pairs * len(self._forest.strings.numbers) + found.names.numbers, return_index=True)
        rows.sort()
        return found.only(rows[found.firsts[rows].argsort(kind="stable")])

    def _objects(self) -> Arcs:
        forest = self._forest
        direct = forest.arcs(forest.of(Link.OBJECT), forest.heads, OBJECT, forest.places)
        raised = self._raised()
        return Arcs.joined(direct, forest.arcs(raised > 0, forest.heads, OBJECT, raised)).spread(forest.coordinations)

    def _raised(self) -> np.ndarray:
        """From a clause to its subject, if that is also its verb's object: "let me know", "makes me happy"."""
        forest = self._forest
        language = forest.language
        subjects = forest.first_child(forest.links.among(SUBJECTS))
        is_finite = forest.tags.among(language.finite_tags)
        openers = forest.last_child((is_finite | forest.labels.among("mark")) & ~forest.is_after_head)
        is_small = forest.labels.among("ccomp") & ~is_finite & (openers <= forest.heads)
        is_between = (forest.heads < subjects) & (subjects < forest.places)
        is_reported = forest.lemmas.among(language.reporting_verbs)[forest.heads]
        return subjects * (is_small & is_between & ~is_reported & language.raises_subjects)

    def _of_phrases(self) -> Arcs:
        """Those that are prepositional phrases, agents and indirect objects."""
        forest = self._forest
        language = forest.language
        is_argument = forest.of((*PHRASES, Link.AGENT, Link.INDIRECT_OBJECT))
        tops, prepositions, nouns = self.phrases.nouns.only(is_argument[self.phrases.nouns.firsts])
        # Parsers hang the phrase of "go back to work" on its particle, and that of "ahead of" on the adverb.
        hands_on = self.words.is_particle | (forest.of(Link.ADVERB) & self.phrases.opens_long)
        verbs = np.where(hands_on, forest.heads, forest.places)[forest.heads[tops]]
        # A parser may take the "to" of "raise up to five million dollars" for a preposition.
        has_limit = after(opens_limit(forest)) & ~forest.lemmas.among(language.movement_verbs)
        is_next = (tops == verbs + 1) | (tops == verbs + 2) | (tops == forest.heads[verbs + 2])
        is_by = self.subjects.is_passive[verbs] & prepositions.among(language.agent_prepositions)
        relations = forest.strings.choose(
            (forest.links[tops].among(Link.AGENT) | is_by, SUBJECT),
            (has_limit[verbs] & is_next, OBJECT),
            (prepositions.where(is_spelt_out), prepositions.map(PREPOSITIONAL.__add__)),
            (forest.links[tops].among(Link.INDIRECT_OBJECT), INDIRECT_OBJECT),
        )
        return Arcs(verbs, relations, nouns).only(relations.is_given)

    def _with_objects_from_elsewhere(self, own: Arcs, is_intransitive: np.ndarray) -> Arcs:
        """For a verb with no object: one that it shares, the noun of its relative clause, or its indirect object."""
        forest = self._forest
        objects = self._shared_objects() * is_intransitive
        shared = forest.arcs(objects > 0, forest.places, OBJECT, objects).spread(forest.coordinations)
        is_left = is_intransitive & (objects == 0)
        gaps = self._relatives.gaps(is_left, self.phrases)
        is_left[gaps.firsts] = False
        is_direct = is_left[own.firsts] & own.names.among(INDIRECT_OBJECT) & forest.language.lone_object_is_direct
        relations = forest.strings.choose((is_direct, OBJECT), otherwise=own.names)
        return Arcs.joined(own._replace(names=relations), shared, gaps)

    def _shared_objects(self) -> np.ndarray:
        """To the object that follows a run of coordinated verbs. Parsers hang it on the first verb or on the last."""
        forest = self._forest
        intransitive = forest.language.intransitive_verbs
        verbs = np.flatnonzero(forest.coordinations)
        following = forest.next_such(~forest.pos.among(_BETWEEN_VERBS), verbs + 1)
        nexts = forest.pointer(verbs, following * (forest.coordinations[following] == forest.coordinations[verbs]))
        lasts = forest.follow(nexts > 0, nexts)
        objects = np.flatnonzero(forest.of(Link.OBJECT))
        objects = objects[objects > lasts[forest.heads[objects]]]
        may_share = ~forest.lemmas.among(intransitive) & (self.words.particles == 0) & bool(intransitive)
        return forest.pointer(lasts[forest.heads[objects]], objects)[lasts] * may_share

    def _gifts(self) -> np.ndarray:
        """To the object that a passive keeps, so that its subject is the recipient: "was given a medal"."""
        forest = self._forest
        objects = forest.first_child(forest.links.among(Link.OBJECT) & forest.is_after_head)
        titles = forest.first_child(forest.links.among(Link.PREDICATE) & forest.pos.among("NOUN"))
        gifts = np.where(objects > 0, objects, titles * forest.lemmas.among(forest.language.giving_verbs))
        return gifts * ~forest.lemmas.among(forest.language.naming_verbs)
