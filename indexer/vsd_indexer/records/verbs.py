"""Which tokens are verbs, and a verb as records spell it, with its particle."""

import numpy as np

from vsd_indexer.languages.lemmas import usual_spelling
from vsd_indexer.records.forest import Forest
from vsd_indexer.records.hyphens import hyphenated, word_tokens
from vsd_indexer.records.labels import AUXILIARIES, CLAUSES, MODIFIER_LABELS, SUBJECTS, Link
from vsd_indexer.records.phrases import opens_limit
from vsd_indexer.records.tree import Tree

_OF_VERBS = (*AUXILIARIES, *SUBJECTS, Link.OBJECT)


def are_verbs(forest: Forest) -> np.ndarray:
    """Every verb that is not an auxiliary, a preposition ("including") or part of a modifier ("pick-up truck")."""
    language = forest.language
    is_prepositional = forest.labels.among("acl") & forest.lower.among(language.prepositional_verbs)
    is_prepositional |= forest.labels.among("prep")
    is_verb = forest.pos.among(("VERB", "AUX")) & ~forest.is_auxiliary & ~is_prepositional
    is_verb &= ~forest.walk(_is_semi_modal, is_verb & forest.lower.among(language.semi_modals))
    has_hyphen = is_verb & (forest.is_by_hyphen | forest.lower.having("-"))
    return (is_verb & ~has_hyphen) | forest.walk(_is_verb_despite_hyphen, has_hyphen)


def verb_tokens(tree: Tree, token: int) -> range:
    """All three tokens of "re-elected", given any. The last stands for the verb. Most verbs have only their own."""
    word = word_tokens(tree.parse, token)
    return word if tree.pos[word[-1]] == "VERB" else range(token, token + 1)


def verb_lemma(tree: Tree, verb: int, particle: int | None) -> str:
    """Such as "pick up", or for a separable verb "aufstehen"."""
    word = tree.lower[verb]
    lemma = hyphenated(tree.parse, verb, tree.lemmas[verb]).lower()
    if tree.language.verb_prefixes:
        lemma = usual_spelling(lemma)
    if tree.language.transitive_forms.get(word) == lemma and tree.dependents(verb, Link.OBJECT):
        lemma = word
    if " " in lemma and " " not in word:  # spaCy's lemma of Spanish "comerlo" is "comer él".
        lemma = lemma.partition(" ")[0]
    if particle is None:
        return lemma
    part = tree.lower[particle]
    if not _is_separable(tree, particle, lemma):
        return f"{lemma.removesuffix(f'_{part}')} {part}"
    is_in_lemma = lemma.startswith(part) and not word.startswith(part)  # Some treebanks have put it there.
    return lemma if is_in_lemma else part + lemma


def particles_of(forest: Forest) -> np.ndarray:
    """From each verb to its particle."""
    language = forest.language
    is_adverbial = forest.lower.among(language.adverbial_particles) | forest.tags.among(language.separable_tags)
    marked = np.flatnonzero(forest.links.among(Link.PARTICLE))
    is_particle = forest.mask(marked[forest.words[marked].where(str.isalpha)])
    is_particle |= forest.links.among(Link.ADVERB) & forest.is_after_head & is_adverbial
    is_limit = opens_limit(forest) & ~forest.lemmas.among(language.movement_verbs)[forest.heads]
    return forest.first_child(is_particle & ~is_limit)


def _is_semi_modal(forest: Forest, verb: int) -> bool:
    """Whether a verb only gives its tense or mood to an infinitive, as in "is going to rain" and "has to leave"."""
    tree = forest.tree
    language = tree.language
    word = tree.lower[verb]
    marker = verb + 1
    if tree.lower[marker] not in language.infinitive_markers:
        return word.endswith(language.cut_endings)  # A file may keep "gonna" whole.
    if tree.parse.end(verb) == tree.parse.starts[marker]:  # "Gonna" and "gotta", as the tokenizer cuts them.
        return True
    # With its infinitive left out, as in "I'm not going to", the marker takes its place.
    if tree.labels[marker if tree.heads[marker] == verb else tree.heads[marker]] != "xcomp":
        return False
    has_auxiliary = forest.has(Link.AUXILIARY)[verb]
    if forest.is_gerund[verb] and tree.lemmas[verb] in language.movement_verbs:  # Not in "by going to see her".
        return has_auxiliary or forest.has(Link.SUBJECT)[verb] or tree.links[verb] not in CLAUSES
    if tree.links[verb] == Link.RELATIVE_CLAUSE and tree.lower[verb - 1] not in language.relative_pronouns:
        return False  # "The loan he used to buy it."
    needs_auxiliary = forest.is_participle[verb] or word in language.perfect_semi_modals
    return has_auxiliary and not forest.has(Link.PASSIVE_AUXILIARY)[verb] if needs_auxiliary else True


def _is_verb_despite_hyphen(forest: Forest, token: int) -> bool:
    """So it is in "they hand-picked him" and "may opt-out", but not in "a well-known man" or "a stand-up comedian"."""
    tree = forest.tree
    word = word_tokens(tree.parse, token)
    if len(word) == 1 and "-" not in tree.words[token][1:]:
        return tree.words[token] != "-"
    if tree.heads[token] in word and tree.heads[token] != token:  # "Weaker-than-expected."
        return False
    first = forest.first_conjuncts.item(token)
    if tree.labels[first] in MODIFIER_LABELS:
        return False
    if forest.is_finite[token] or forest.has(_OF_VERBS)[token]:
        return True
    return tree.pos[first] == "VERB" and (tree.links[first] in CLAUSES or tree.heads[first] == first)


def _is_separable(tree: Tree, particle: int, lemma: str) -> bool:
    """Whether a particle is written in front of its verb's lemma."""
    if tree.tags[particle] in tree.language.separable_tags or tree.labels[particle] == "svp":
        return True
    return lemma.endswith(tree.language.separable_endings) and tree.lower[particle] not in tree.language.free_particles
