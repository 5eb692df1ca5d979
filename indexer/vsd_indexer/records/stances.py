"""Did it happen? Whether a verb's use is negated, and its modality, from its clause and the word that governs it."""

from typing import NamedTuple

from vsd_indexer.records.labels import AUXILIARIES, SUBJECTS, Link, collapsed_preposition
from vsd_indexer.records.phrases import preposition_at
from vsd_indexer.records.subjects import DEEPEST
from vsd_indexer.records.tree import Tree

_PARTICIPANTS = (*SUBJECTS, Link.OBJECT, Link.INDIRECT_OBJECT)
_PREDICATES = ("acomp", "attr", "oprd", "pd")
_BY_FEATURE = {"Mood=Imp": "command", "Mood=Cnd": "hypothetical", "Tense=Fut": "future"}
_SENTENCE_ENDS = (".", "!", "?", ";", ":", "")


class Stance(NamedTuple):
    """In "will not raise", it is negated and future."""

    negated: bool = False
    modality: str = "asserted"


class _Clause(NamedTuple):
    """What a word's own dependents say. `modal` is the modality of an auxiliary, and `frame` that of such as "if"."""

    is_negated: bool
    has_negative_subject: bool
    has_subject: bool
    has_auxiliary: bool
    is_infinitive: bool
    modal: str | None
    frame: str | None


def stance_of(tree: Tree, word: int, depth: int = 0) -> Stance:
    """Two negations cancel only if one is the governor's, as in "cannot fail to raise"."""
    own = _own_clause(tree, word)
    above = _inherited(tree, word, own, depth + 1) if depth < DEEPEST else Stance()
    return Stance(own.is_negated != above.negated, own.frame or own.modal or above.modality)


def _own_clause(tree: Tree, word: int) -> _Clause:
    language = tree.language
    is_negated = has_negative_subject = has_subject = has_auxiliary = is_infinitive = False
    modal = frame = None
    for child in tree.children.get(word, ()):
        link = tree.links[child]
        text = tree.lower[child]
        if link in _PARTICIPANTS or tree.labels[child] in _PREDICATES:
            has_subject |= link in SUBJECTS
            if _is_negative_phrase(tree, child):
                is_negated = True
                has_negative_subject |= link in SUBJECTS
        elif link in AUXILIARIES or link == Link.MARKER:
            is_infinitive |= text in language.infinitive_markers
            has_auxiliary |= link != Link.MARKER and text not in language.infinitive_markers
            is_perfect = child + 1 == word and tree.is_participle(word)  # The "'d" of "I'd had" is no "would".
            modal = (_modal(tree, child) if link == Link.AUXILIARY and not is_perfect else None) or modal
            frame = language.conditions.get(text, frame)
            is_negated |= text in language.negations or text in language.negative_prepositions
        elif _is_negation(tree, child):
            is_negated = True
    if tree.morphs[word] and not modal:
        modal = next((name for feature, name in _BY_FEATURE.items() if feature in tree.morphs[word]), None)
    if "?" in tree.parse.text and _is_asked(tree, word):
        frame = "question"
    return _Clause(is_negated, has_negative_subject, has_subject, has_auxiliary, is_infinitive, modal, frame)


def _modal(tree: Tree, auxiliary: int) -> str | None:
    return tree.language.modals.get(tree.lower[auxiliary]) or tree.language.modals.get(tree.lemmas[auxiliary])


def _is_negation(tree: Tree, token: int) -> bool:
    """So is "never" and the "longer" of "no longer", but not the "not" of "not only" or of "whether or not"."""
    language = tree.language
    word = tree.lower[token]
    if word not in language.negations and "Polarity=Neg" not in tree.morphs[token]:
        return tree.links[token] == Link.ADVERB and f"{tree.lower[token - 1]} {word}" in language.long_negations
    pairs = f"{word} {tree.lower[token + 1]}", f"{tree.lower[token - 1]} {word}"
    return language.false_negations.isdisjoint(pairs)


def _is_negative_phrase(tree: Tree, noun: int) -> bool:
    """Such as "nobody", "no taxes" and "not a soul"."""
    language = tree.language
    for token in (noun, *tree.children.get(noun, ())):
        is_its_own = token == noun or tree.links[token] in (Link.DETERMINER, Link.NEGATION, Link.PREPOSITIONAL_OBJECT)
        word = tree.lower[token]
        if is_its_own and (word in language.negative_words or (word in language.negations and token < noun)):
            return f"{word} {tree.lower[token + 1]}" not in language.false_negations
    return False


def _is_asked(tree: Tree, verb: int) -> bool:
    """Whether it is the main verb of a question, which may be quoted."""
    is_main = tree.heads[verb] == verb or (tree.labels[verb] == "ccomp" and tree.heads[verb] > verb)
    auxiliaries = tree.dependents(verb, Link.AUXILIARY)[:1]
    is_inverted = any(subject > first for first in auxiliaries for subject in tree.dependents(verb, Link.SUBJECT))
    end = next(word for word in tree.lower[verb:] if word in _SENTENCE_ENDS or "?" in word)
    return (is_main or is_inverted) and "?" in end


def _inherited(tree: Tree, word: int, own: _Clause, depth: int) -> Stance:
    link = tree.links[word]
    label = tree.labels[word]
    head = tree.heads[word]
    is_bare = tree.tags[word] in tree.language.bare_tags and not own.is_infinitive
    if link == Link.CONJUNCT:
        return _of_conjunct(tree, word, own, depth)
    if link == Link.GOVERNED_VERB or label in _PREDICATES or link == Link.OBJECT:
        above = stance_of(tree, head, depth)
        # "He has no plans" is negated once, and its negation is that of "plans".
        is_shared = above.negated and not own.is_negated
        modal = _modal(tree, head) if link == Link.GOVERNED_VERB and not tree.is_participle(word) else None
        return Stance(is_shared, modal or above.modality)
    if link == Link.PREPOSITIONAL_CLAUSE:
        return _of_gerund(tree, word, depth)
    if is_bare and not own.has_subject and not own.modal and (head == word or label in ("ccomp", "parataxis")):
        return Stance(False, "command")
    if label in ("xcomp", "ccomp") or (own.is_infinitive and head != word):
        return _governed(tree, word, own, depth)
    return Stance()


def _of_conjunct(tree: Tree, verb: int, own: _Clause, depth: int) -> Stance:
    """In "will not raise taxes or cut jobs", both verbs have the auxiliary and its negation."""
    first = tree.heads[verb]
    first = tree.heads[first] if tree.links[first] == Link.CONJUNCTION else first
    conjunctions = {
        tree.lower[token]
        for token in range(first, verb)
        if tree.pos[token] == "CCONJ" and tree.heads[token] in (first, verb)
    }
    is_denied = not own.is_negated and not conjunctions.isdisjoint(tree.language.negations)
    if tree.pos[first] not in ("VERB", "AUX", "ADJ") or first > verb:
        return Stance(is_denied)
    theirs = _own_clause(tree, first)
    if own.has_subject or own.has_auxiliary or tree.tags[verb] in tree.language.finite_tags:
        is_denied |= theirs.has_negative_subject and not own.has_subject
        return Stance(is_denied, theirs.frame if theirs.frame and not own.has_subject else "asserted")
    above = stance_of(tree, first, depth)
    has_negative_object = any(_is_negative_phrase(tree, it) for it in tree.dependents(first, Link.OBJECT))
    is_apart = own.is_negated or has_negative_object or not conjunctions.isdisjoint(tree.language.contrasts)
    return Stance(is_denied or (above.negated and not is_apart), above.modality)


def _of_gerund(tree: Tree, verb: int, depth: int) -> Stance:
    """As in "without raising", "kept them from raising" and "will save money by raising"."""
    language = tree.language
    governor = tree.heads[verb]
    if not (preposition := collapsed_preposition(tree.labels[verb])):
        preposition, governor = preposition_at(tree, governor), tree.heads[governor]
    kind = language.governors.get(f"{tree.lemmas[governor].lower()}_{preposition}")
    if preposition in language.negative_prepositions:
        return Stance(True, stance_of(tree, governor, depth).modality)
    if kind:
        return _under(kind, stance_of(tree, governor, depth))
    return Stance(False, stance_of(tree, governor, depth).modality if preposition in language.means else "asserted")


def _governed(tree: Tree, verb: int, own: _Clause, depth: int) -> Stance:
    """The stance of a complement or an infinitive, by the kind of word that it hangs on."""
    language = tree.language
    governor = tree.heads[verb]
    is_statement = tree.is_finite(verb) and tree.labels[verb] == "ccomp"
    form = "that" if is_statement else "ing" if tree.is_gerund(verb) else "to" if own.is_infinitive else "bare"
    if tree.lemmas[governor] in language.copulas:  # In "it is necessary to act", the adjective governs.
        predicates = (
            it for it in range(governor, verb) if tree.heads[it] == governor and tree.labels[it] in _PREDICATES
        )
        governor = next((it for it in predicates if _kind(tree, it, form)), governor)
    kind = _kind(tree, governor, form)
    is_purpose = tree.labels[verb] == "advcl" and tree.pos[governor] == "VERB"
    if is_purpose and kind not in ("wanted", "required"):
        return Stance(False, "asserted" if tree.lower[verb - 2] in language.results else "wanted")
    if kind:
        return _under(kind, stance_of(tree, governor, depth))
    is_ranked = not language.ranking_adjectives.isdisjoint(tree.lower[max(governor - 2, 0) : governor + 1])
    if not own.is_infinitive or is_ranked:  # As in "the first woman to win".
        return Stance()
    return Stance(False, "hypothetical" if tree.pos[governor] in ("ADJ", "ADV", "AUX") else "wanted")


def _kind(tree: Tree, governor: int, form: str) -> str | None:
    lemma = tree.lemmas[governor].lower()
    keys = f"{tree.lower[governor]}_{form}", f"{lemma}_{form}", lemma * (form != "that")
    return next(filter(None, map(tree.language.governors.get, keys)), None)


def _under(kind: str, governor: Stance) -> Stance:
    """`kind` is a modality or "same", with "not_" before it if it turns the governor's negation round."""
    modality = kind.removeprefix("not_")
    is_kept = modality == "same" or (modality == "future" and governor.modality in ("question", "hypothetical"))
    return Stance(governor.negated != (modality != kind), governor.modality if is_kept else modality)
