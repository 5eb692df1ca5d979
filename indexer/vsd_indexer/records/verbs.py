"""A verb as records spell it, with its particle."""

from vsd_indexer.records.labels import Link
from vsd_indexer.records.phrases import opens_limit
from vsd_indexer.records.tree import Tree
from vsd_indexer.records.words import hyphenated

_ADVERB = Link.ADVERB
_PARTICLE = Link.PARTICLE


def verb_lemma(tree: Tree, verb: int) -> str:
    """Such as "pick up", or for a separable verb "aufstehen"."""
    return phrasal_lemma(tree, verb, particle_of(tree, verb))


def phrasal_lemma(tree: Tree, verb: int, particle: int | None) -> str:
    """`verb_lemma`, for a caller that knows the particle."""
    parse = tree.parse
    word = tree.lower[verb]
    lemma = hyphenated(tree, verb, parse.lemmas[verb]).lower()
    if (word, lemma) in tree.language.transitive_lemmas and tree.has(verb, Link.OBJECT):
        lemma = tree.language.transitive_lemmas[word, lemma]
    if " " in lemma and " " not in word:  # spaCy's lemma of Spanish "comerlo" is "comer él".
        lemma = lemma.partition(" ")[0]
    if particle is None:
        return lemma
    part = tree.lower[particle]
    if not _is_separable(tree, particle, lemma):
        return f"{lemma.removesuffix(f'_{part}')} {part}"
    is_in_lemma = lemma.startswith(part) and not word.startswith(part)  # Some treebanks have put it there.
    return lemma if is_in_lemma else part + lemma


def particle_of(tree: Tree, verb: int) -> int | None:
    """The token of a verb's particle, if it has one."""
    for child in tree.children.get(verb, ()):
        link = tree.links[child]
        if link is _PARTICLE:
            is_particle = tree.parse.words[child].isalpha()
        else:
            is_particle = link is _ADVERB and child > verb and _is_adverbial_particle(tree, child)
        if is_particle and not opens_limit(tree, child, verb):
            return child
    return None


def _is_adverbial_particle(tree: Tree, token: int) -> bool:
    language = tree.language
    return tree.lower[token] in language.adverbial_particles or tree.parse.tags[token] in language.separable_tags


def _is_separable(tree: Tree, particle: int, lemma: str) -> bool:
    """Whether a particle is written in front of its verb's lemma."""
    language = tree.language
    if tree.parse.tags[particle] in language.separable_tags or tree.parse.labels[particle] == "svp":
        return True
    return lemma.endswith(language.separable_endings) and tree.lower[particle] not in language.free_particles
