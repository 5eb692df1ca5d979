"""A verb's subject and voice. A subject may be the verb's own, shared by coordination, or understood."""

from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.records.columns import Column, choose
from vsd_indexer.records.forest import Arcs, Forest, before, dispatched
from vsd_indexer.records.labels import CLAUSES, SUBJECTS, Link
from vsd_indexer.records.phrases import Phrases
from vsd_indexer.records.record import SUBJECT
from vsd_indexer.records.relatives import Relatives


class _Source(NamedTuple):
    """Where each of some verbs finds its subject: in a noun, or failing that in the subject of a `lender`.

    With `needs_real`, an "it" will not do, since it stands for the verb itself: "it takes time to learn".
    """

    nouns: Any = 0
    lenders: Any = 0
    needs_real: Any = False


class Subjects:
    """`is_passive` is a mask, and `of` gives the grammatical subjects."""

    def __init__(self, forest: Forest, phrases: Phrases, relatives: Relatives) -> None:
        self._forest = forest
        self._language = forest.language
        self._phrases = phrases
        self._relatives = relatives
        own = forest.last_child(forest.links.among(SUBJECTS))
        is_below_auxiliary = forest.links.among(Link.GOVERNED_VERB) & forest.is_auxiliary[forest.heads]
        shares = (forest.links.among(Link.CONJUNCT) | is_below_auxiliary) & (own == 0)
        # From each verb to the one that has the subject which they share, or would have it.
        self._holders = forest.follow(shares, forest.earlier_conjuncts)
        is_understood = forest.links.among((*CLAUSES, Link.GOVERNED_VERB)) & ~forest.is_finite & ~shares & (own == 0)
        self.is_passive = self._voices(shares, own > 0, is_understood)

        # Recent UD calls the object of "told them to go" indirect.
        direct, indirect = (forest.first_child(forest.links.among(it)) for it in (Link.OBJECT, Link.INDIRECT_OBJECT))
        self._objects = np.where(direct > 0, direct, indirect)
        self._named = self._named_by_prepositions()
        self._find_sources(own, is_understood)

    def of(self, verbs: np.ndarray, origins: np.ndarray) -> Arcs:
        """From each of the `origins` to the subjects of one of the `verbs`, with relative pronouns resolved."""
        forest = self._forest
        sources = self._sources[verbs]
        nouns = self._nouns[sources]
        found = Arcs(origins, forest.strings.repeated(SUBJECT, len(verbs)), nouns)
        # In "men working and women", the clause is about its own noun alone.
        is_alone = (nouns == forest.heads[sources]) & (nouns > 0)
        found = Arcs.joined(found.only((nouns > 0) & ~is_alone).spread(forest.coordinations), found.only(is_alone))
        governors = forest.heads[forest.first_conjuncts[found.seconds]]
        return found._replace(seconds=self._relatives.antecedents(found.seconds, governors))

    def _voices(self, shares: np.ndarray, has_own: np.ndarray, is_understood: np.ndarray) -> np.ndarray:
        """A bare participle takes its voice from what it hangs on: "was designed and built"."""
        forest = self._forest
        is_marked = forest.has((Link.PASSIVE_SUBJECT, Link.PASSIVE_AUXILIARY))
        is_bare = forest.is_participle & ~is_marked & ~forest.has(Link.AUXILIARY)
        makes_passive = is_marked | forest.lemmas.among(self._language.passive_auxiliaries)
        above = forest.follow(shares & is_bare & ~makes_passive, forest.earlier_conjuncts)[forest.earlier_conjuncts]
        is_passive = is_marked | (is_bare & shares & makes_passive[above])
        is_undecided = is_bare & (~shares | (is_bare & ~makes_passive)[above])

        holders = self._holders
        may_be_passive = (has_own & self._is_caused()) | (
            is_understood & ~forest.lemmas.among(self._language.objectless_verbs)
        )
        return (is_passive & ~(has_own & self._is_perfect())[holders]) | (is_undecided & may_be_passive[holders])

    def _is_caused(self) -> np.ndarray:
        """As in "had the car repaired". Any other participle with a subject is likely a mistagged past tense."""
        forest = self._forest
        is_caused = forest.labels.among("ccomp") & forest.lemmas.among(self._language.causatives)[forest.heads]
        return is_caused & ~forest.has(Link.OBJECT) & ~forest.has(Link.CLAUSE)

    def _is_perfect(self) -> np.ndarray:
        """The "'s" of "she's eaten the cake" and "he's gone" is "has", which parsers take for a passive's "is"."""
        forest = self._forest
        is_auxiliary = forest.links.among(Link.PASSIVE_AUXILIARY)
        is_ambiguous = forest.words.among(self._language.ambiguous_auxiliaries)
        has_only_such = forest.has_child(is_auxiliary & is_ambiguous) & ~forest.has_child(is_auxiliary & ~is_ambiguous)
        return has_only_such & (forest.has(Link.OBJECT) | forest.lemmas.among(self._language.never_passive))

    def _named_by_prepositions(self) -> np.ndarray:
        """From the "called" of "called on them to go" to its "them"."""
        forest = self._forest
        wanted = self._language.controlling_prepositions
        following = self._phrases.following
        verbs, prepositions, nouns = following.only(forest.lemmas[following.firsts].among(tuple(wanted)))
        own = forest.lemmas[verbs].map_with(prepositions, lambda verb, it: it if it in wanted[verb] else "")
        return forest.pointer(verbs[own.is_given], nouns[own.is_given])

    def _find_sources(self, own: np.ndarray, is_understood: np.ndarray) -> None:
        """An infinitive or a participle takes its subject from the word that it hangs on, which may do the same."""
        forest = self._forest
        is_noun_clause = forest.links.among(Link.NOUN_CLAUSE)
        is_below_verb = forest.pos.among("VERB")[forest.heads]
        is_of_noun = forest.links.among(Link.RELATIVE_CLAUSE) | (is_noun_clause & ~is_below_verb)
        is_adverbial = is_noun_clause | forest.labels.where(lambda label: label.startswith("advcl"))
        is_of_verb = is_below_verb | (self._named[forest.heads] > 0)
        rules = [
            (forest.labels.among("xcomp") | forest.links.among(Link.GOVERNED_VERB), self._of_complements),
            (forest.lower.among(self._language.dangling_participles) & ~is_noun_clause, lambda *_: _Source()),
            (forest.links.among(Link.PREPOSITIONAL_CLAUSE), self._of_prepositional_gerunds),
            (is_of_noun & forest.is_infinitive, self._of_noun_infinitives),
            (is_of_noun, self._of_noun_participles),
            (is_adverbial & forest.is_infinitive & is_of_verb, self._of_purposes),
            (is_adverbial & forest.is_infinitive, self._of_complements),
            (is_adverbial & forest.is_gerund & forest.has(Link.MARKER), self._of_marked_gerunds),
            (is_adverbial & (forest.is_gerund | forest.is_participle), lambda _, heads: _Source(lenders=heads)),
        ]
        self._nouns = nouns = own.copy()
        lenders = np.zeros_like(own)
        needs_real = np.zeros(len(own), bool)
        for rule, verbs in dispatched(is_understood, rules):
            nouns[verbs], lenders[verbs], needs_real[verbs] = rule(verbs, forest.heads[verbs])

        borrows = (nouns == 0) & (lenders > 0)
        is_dummy = forest.lower.among(self._language.dummy_subjects)[nouns]
        lenders = self._holders[lenders]
        borrows &= ~(needs_real & is_dummy[forest.follow(borrows, lenders)])
        self._sources = forest.follow(borrows, lenders)[self._holders]

    def _of_complements(self, verbs: np.ndarray, governors: np.ndarray) -> _Source:
        """The subject in "the firm plans to pay", and the object in "they ordered the firm to pay"."""
        forest, language = self._forest, self._language
        lemmas = forest.lower_lemmas[governors]
        is_verb = forest.pos[governors].among(("VERB", "AUX"))
        is_full_verb = is_verb & ~lemmas.among(language.copulas)
        named, objects = self._named[governors], self._objects[governors]
        is_bare = ~forest.is_infinitive[verbs] & ~forest.is_gerund[verbs]
        is_for_object = is_bare | ~lemmas.among(language.subject_control_verbs)
        nouns = choose((~is_full_verb, 0), (named > 0, named), (is_for_object, objects))

        is_nobodys = ~self.is_passive[governors] & (objects == 0) & lemmas.among(language.uncontrolling_verbs)
        is_adjective = ~is_verb & lemmas.among(language.controlling_adjectives)
        # UD gives an adjective its subject. The other schemes give it to the verb above.
        is_below_verb = forest.labels[governors].among(("acomp", "oprd"))
        lenders = choose(
            (is_adjective & is_below_verb, forest.heads[governors]),
            (is_adjective | (is_full_verb & ~is_nobodys), governors),
        )
        # As in "it takes time to learn" and "it seems hard to learn".
        is_late = (objects > 0) | (forest.next_such(forest.pos.among("ADJ"), governors) < verbs)
        return _Source(nouns, lenders, is_verb & is_late)

    def _of_prepositional_gerunds(self, verbs: np.ndarray, _heads: np.ndarray) -> _Source:
        return self._of_gerunds(*self._phrases.of_gerunds(verbs))

    def _of_marked_gerunds(self, verbs: np.ndarray, governors: np.ndarray) -> _Source:
        markers = self._forest.first_child(self._forest.links.among(Link.MARKER))[verbs]
        return self._of_gerunds(governors, self._phrases.prepositions[markers])

    def _of_gerunds(self, governors: np.ndarray, prepositions: Column) -> _Source:
        """The subject in "won by cheating", and the object in "accused them of cheating"."""
        language = self._language
        governors = governors * self._forest.pos[governors].among("VERB")
        objects = self._objects[governors]
        is_for_object = prepositions.among(language.object_gerund_prepositions)
        is_for_subject = np.where(
            self.is_passive[governors],
            is_for_object | prepositions.among(language.passive_gerund_prepositions),
            (objects == 0) | prepositions.among(language.subject_gerund_prepositions),
        )
        return _Source(objects * is_for_object, governors * is_for_subject)

    def _of_purposes(self, _verbs: np.ndarray, governors: np.ndarray) -> _Source:
        """The subject in "borrowed to build". A passive's purpose is its agent's."""
        return _Source(self._named[governors], governors * ~self.is_passive[governors], needs_real=True)

    def _of_noun_infinitives(self, _verbs: np.ndarray, nouns: np.ndarray) -> _Source:
        """The firm, in "the first firm to pay", "the firm's plan to pay" and "the firm has a plan to pay"."""
        forest = self._forest
        is_ranking = forest.lower.among(self._language.ranking_adjectives)
        is_ranked = (before(is_ranking) | before(is_ranking, 2))[nouns]
        possessors = forest.first_child(forest.links.among(Link.POSSESSOR))[nouns]
        owners = forest.heads[nouns]
        is_owned = forest.links[nouns].among(Link.OBJECT) & forest.lemmas[owners].among(self._language.owning_verbs)
        return _Source(np.where(is_ranked, nouns, possessors), owners * is_owned, needs_real=True)

    def _of_noun_participles(self, verbs: np.ndarray, nouns: np.ndarray) -> _Source:
        """The noun in "women working" and "women arrested"."""
        forest = self._forest
        is_reduced = (forest.is_gerund | forest.is_participle) & forest.is_after_head & ~forest.has(Link.MARKER)
        return _Source(nouns * is_reduced[verbs])
