"""Did it happen? Whether a verb's use is negated, and its modality, from its clause and the word that governs it."""

from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.records.columns import Column
from vsd_indexer.records.forest import Forest, after, before, dispatched
from vsd_indexer.records.labels import AUXILIARIES, SUBJECTS, Link
from vsd_indexer.records.phrases import Phrases

# "Wants to try to begin to leave" is rare, and a file's heads may run in a circle.
DEEPEST = 6
ASSERTED = "asserted"
# In place of a modality: the governor's, whatever that is.
SAME = "same"
# A future that is only foreseen, as in "is it going to rain?", has the governor's modality if that is one of `_OPEN`.
_FORESEEN = "foreseen"
_OPEN = ("question", "hypothetical")

_PARTICIPANTS = (*SUBJECTS, Link.OBJECT, Link.INDIRECT_OBJECT, Link.PREDICATE)
_PREDICATES = ("acomp", "attr", "oprd", "pd")
_BY_FEATURE = {"Mood=Imp": "command", "Mood=Cnd": "hypothetical", "Tense=Fut": "future"}
_SENTENCE_ENDS = (".", "!", "?", ";", ":", "")


class _Bequest(NamedTuple):
    """What each of some words gets from above: a modality, and its governor's negation if that `reaches` it.

    With `denies`, the negation is turned round, as by "failed to" or "without".
    """

    governors: Any = 0
    modalities: Column | str = ASSERTED
    reaches: Any = False
    denies: Any = False


class Stances:
    """`is_negated` is a mask, and `modalities` has each word's. In "will not raise", it is negated and future."""

    def __init__(self, forest: Forest, phrases: Phrases) -> None:
        self._forest = forest
        self._language = language = forest.language
        self._choose = forest.strings.choose
        self._phrases = phrases
        self._modals = forest.lower.looked_up(language.modals).or_else(forest.lemmas.looked_up(language.modals))
        self._opens_false_negation = forest.opens_pair(map(str.split, language.false_negations))
        self._is_negative = self._negative_phrases()
        self._is_helper = forest.links.among((*AUXILIARIES, Link.MARKER))
        # What a word's own dependents say. A frame is the modality of such as "if".
        self._has_negation = forest.has_child(self._negations())
        self._frames = self._choose((self._is_asked(), "question"), otherwise=self._conditions())
        self._own_modals = self._modals_of_auxiliaries()
        self.is_negated, self.modalities = self._inherited()

    def _negations(self) -> np.ndarray:
        """So are "never" and the "longer" of "no longer", but not the "not" of "not only" or of "whether or not"."""
        forest, language = self._forest, self._language
        is_word = forest.lower.among(language.negations)
        is_false = self._opens_false_negation | before(self._opens_false_negation)
        is_long = forest.links.among(Link.ADVERB) & before(forest.opens_pair(map(str.split, language.long_negations)))
        is_participant = forest.links.among(_PARTICIPANTS)
        is_adverb = np.where(is_word | forest.morphs.having("Polarity=Neg"), ~is_false, is_long)
        is_other = forest.links.is_given & ~is_participant & ~self._is_helper
        is_without = is_word | forest.lower.among(language.negative_prepositions)
        return (is_participant & self._is_negative) | (self._is_helper & is_without) | (is_other & is_adverb)

    def _negative_phrases(self) -> np.ndarray:
        """Such as "nobody", "no taxes" and "not a soul"."""
        forest = self._forest
        is_word = forest.lower.among(self._language.negative_words)
        is_negative = is_word | (forest.lower.among(self._language.negations) & ~forest.is_after_head)
        is_its_own = forest.links.among((Link.DETERMINER, Link.NEGATION, Link.PREPOSITIONAL_OBJECT))
        words = np.where(is_word, forest.places, forest.first_child(is_negative & is_its_own))
        return (words > 0) & ~self._opens_false_negation[words]

    def _conditions(self) -> Column:
        conditions = self._forest.lower.looked_up(self._language.conditions)
        return conditions[self._forest.last_child(self._is_helper & conditions.is_given)]

    def _modals_of_auxiliaries(self) -> Column:
        forest = self._forest
        is_perfect = (forest.heads == forest.places + 1) & after(forest.is_participle)  # The "'d" of "I'd had".
        auxiliaries = forest.last_child(forest.links.among(Link.AUXILIARY) & self._modals.is_given & ~is_perfect)
        moods = forest.morphs.map(lambda morph: next((it for key, it in _BY_FEATURE.items() if key in morph), None))
        return self._modals[auxiliaries].or_else(moods)

    def _is_asked(self) -> np.ndarray:
        """Whether a word is the main verb of a question, which may be quoted."""
        forest = self._forest
        is_main = forest.is_root | (forest.labels.among("ccomp") & ~forest.is_after_head)
        auxiliaries = forest.first_child(forest.links.among(Link.AUXILIARY))
        is_inverted = (auxiliaries > 0) & (forest.last_child(forest.links.among(Link.SUBJECT)) > auxiliaries)
        is_mark = forest.lower.having("?")
        verbs = np.flatnonzero(is_main | is_inverted)
        return forest.mask(verbs[is_mark[forest.next_such(is_mark | forest.lower.among(_SENTENCE_ENDS), verbs)]])

    def _inherited(self) -> tuple[np.ndarray, Column]:
        """Two negations cancel only if one is the governor's, as in "cannot fail to raise"."""
        forest = self._forest
        is_bare = forest.tags.among(self._language.bare_tags) & ~forest.is_infinitive & ~self._own_modals.is_given
        is_main = forest.is_root | forest.labels.among(("ccomp", "parataxis"))
        is_clausal_subject = forest.labels.among(("csubj", "csubjpass"))
        has_subject = forest.has(SUBJECTS) | forest.has_child(is_clausal_subject)
        rules = [
            (forest.links.among(Link.CONJUNCT), self._of_conjuncts),
            (forest.links.among((Link.GOVERNED_VERB, Link.OBJECT)) | forest.labels.among(_PREDICATES), self._of_parts),
            (forest.links.among(Link.PREPOSITIONAL_CLAUSE), self._of_gerunds),
            (is_clausal_subject & forest.is_gerund, lambda verbs: _Bequest(forest.heads[verbs], SAME)),
            (is_bare & is_main & ~has_subject, lambda _: _Bequest(modalities="command")),
            (forest.labels.among(("xcomp", "ccomp")) | (forest.is_infinitive & ~forest.is_root), self._of_complements),
        ]
        own = self._frames.or_else(self._own_modals)
        is_negated = self._has_negation.copy()
        modalities = own.or_else(ASSERTED)
        bequests = [(words, rule(words)) for rule, words in dispatched(forest.places > 0, rules)]
        for _ in range(DEEPEST):
            earlier = is_negated.copy(), modalities.numbers.copy()
            for words, (governors, given, reaches, denies) in bequests:
                is_negated[words] = self._has_negation[words] ^ (is_negated[governors] & reaches) ^ denies
                above = modalities[governors + np.zeros_like(words)]
                modalities.numbers[words] = own[words].or_else(self._under(given, above)).numbers
            if all(map(np.array_equal, earlier, (is_negated, modalities.numbers))):
                break
        return is_negated, modalities

    def _under(self, given: Column | str, above: Column) -> Column | str:
        if isinstance(given, str):
            return above if given == SAME else given
        is_foreseen = given.among(_FORESEEN)
        is_same = given.among(SAME) | (is_foreseen & above.among(_OPEN))
        return self._choose((is_same, above), (is_foreseen, "future"), otherwise=given)

    def _of_parts(self, words: np.ndarray) -> _Bequest:
        """An object or a predicate is part of its verb's clause. "He has no plans" is negated once."""
        forest = self._forest
        heads = forest.heads[words]
        is_below_modal = forest.links[words].among(Link.GOVERNED_VERB) & ~forest.is_participle[words]
        return _Bequest(heads, self._modals[heads * is_below_modal].or_else(SAME), ~self._has_negation[words])

    def _of_conjuncts(self, verbs: np.ndarray) -> _Bequest:
        """In "will not raise taxes or cut jobs", both verbs have the auxiliary and its negation."""
        forest, language = self._forest, self._language
        firsts = forest.earlier_conjuncts[verbs]

        def is_joined_by(words: frozenset[str]) -> np.ndarray:
            is_conjunction = forest.pos.among("CCONJ") & forest.lower.among(words)
            of_first = forest.first_child(is_conjunction & forest.is_after_head)[firsts]
            has_own = forest.has_child(is_conjunction & ~forest.is_after_head)[verbs]
            return has_own | ((of_first > 0) & (of_first < verbs))

        def has_negative(links: str | tuple[str, ...]) -> np.ndarray:
            return forest.has_child(forest.links.among(links) & self._is_negative)[firsts]

        is_auxiliary = forest.links.among(AUXILIARIES) & ~forest.lower.among(language.infinitive_markers)
        has_tense = forest.has_child(is_auxiliary)[verbs] | forest.tags[verbs].among(language.finite_tags)
        follows_verb = forest.pos[firsts].among(("VERB", "AUX", "ADJ")) & (firsts < verbs)
        shares_subject = follows_verb & ~forest.has(SUBJECTS)[verbs]
        shares_all = shares_subject & ~has_tense
        is_denied = ~self._has_negation[verbs] & is_joined_by(language.negations)
        is_denied |= shares_subject & has_tense & has_negative(SUBJECTS)
        is_apart = self._has_negation[verbs] | has_negative(Link.OBJECT) | is_joined_by(language.contrasts)
        modalities = self._choose((shares_all, SAME), (shares_subject, self._frames[firsts])).or_else(ASSERTED)
        return _Bequest(firsts, modalities, shares_all & ~is_apart & ~is_denied, is_denied)

    def _of_gerunds(self, verbs: np.ndarray) -> _Bequest:
        """As in "without raising", "kept them from raising" and "will save money by raising"."""
        language = self._language
        governors, prepositions = self._phrases.of_gerunds(verbs)
        lemmas = self._forest.lower_lemmas[governors]
        kinds = lemmas.map_with(prepositions, "{}_{}".format).looked_up(language.governors)
        is_without = prepositions.among(language.negative_prepositions)
        otherwise = self._choose((is_without | prepositions.among(language.means), SAME), otherwise=ASSERTED)
        bequest = _by_kind(governors, self._choose((~is_without, kinds)), otherwise)
        return bequest._replace(denies=bequest.denies | is_without)

    def _of_complements(self, verbs: np.ndarray) -> _Bequest:
        """That of a complement or an infinitive, by the kind of word that it hangs on."""
        forest, language = self._forest, self._language
        is_infinitive = forest.is_infinitive[verbs]
        is_statement = forest.is_finite[verbs] & forest.labels[verbs].among("ccomp")
        forms = self._choose(
            (is_statement, "that"), (forest.is_gerund[verbs], "ing"), (is_infinitive, "to"), otherwise="bare"
        )
        governors = forest.heads[verbs]
        # In "it is necessary to act", the adjective governs.
        predicates = forest.first_child(forest.labels.among(_PREDICATES) & forest.is_after_head)[governors]
        predicates *= forest.lemmas[governors].among(language.copulas) & (predicates < verbs)
        of_predicates = self._kinds(predicates, forms)
        kinds = of_predicates.or_else(self._kinds(governors, forms))
        governors = np.where(of_predicates.is_given, predicates, governors)

        is_purpose = forest.labels[verbs].among("advcl") & forest.pos[governors].among("VERB")
        is_purpose &= ~kinds.among(("wanted", "required"))
        is_purpose |= before(forest.opens_pair(map(str.split, language.purposes)))[governors]
        is_ranking = forest.lower.among(language.ranking_adjectives)
        is_ranked = (is_ranking | before(is_ranking) | before(is_ranking, 2))[governors]  # "The first woman to win."
        otherwise = self._choose(
            (is_purpose & forest.lower[verbs - 2].among(language.results), ASSERTED),
            (is_purpose, "wanted"),
            (~is_infinitive | is_ranked, ASSERTED),
            (forest.pos[governors].among(("ADJ", "ADV", "AUX")), "hypothetical"),
            otherwise="wanted",
        )
        return _by_kind(governors, self._choose((~is_purpose, kinds)), otherwise)

    def _kinds(self, governors: np.ndarray, forms: Column) -> Column:
        """The table may have a governor's word or its lemma with a form, or the lemma alone for any but "that"."""
        table = self._language.governors
        lemmas = self._forest.lower_lemmas[governors]
        by_word, by_lemma = (
            words.map_with(forms, lambda word, form: table.get(f"{word}_{form}"))
            for words in (self._forest.lower[governors], lemmas)
        )
        return by_word.or_else(by_lemma).or_else(self._choose((~forms.among("that"), lemmas.looked_up(table))))


def _by_kind(governors: np.ndarray, kinds: Column, otherwise: Column) -> _Bequest:
    """A kind is a modality or `SAME`, with "not_" before it if it turns the governor's negation round."""
    modalities = kinds.map(lambda kind: kind.removeprefix("not_").replace("future", _FORESEEN))
    return _Bequest(governors, modalities.or_else(otherwise), kinds.is_given, kinds.having("not_"))
