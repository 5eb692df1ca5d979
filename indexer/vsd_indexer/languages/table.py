"""The shape of a language's table: all the words and tags that reading its clauses depends on."""

from collections.abc import Mapping
from typing import NamedTuple


def words(spaced: str) -> frozenset[str]:
    """The words of a string, as a set."""
    return frozenset(spaced.split())


def grouped(groups: Mapping[str, str]) -> dict[str, str]:
    """Each member's group: `grouped({"NOUN": "NN NNS"})` is `{"NN": "NOUN", "NNS": "NOUN"}`."""
    return {member: group for group, members in groups.items() for member in members.split()}


class Language(NamedTuple):
    """One language's words, tags and habits. A rule whose entry is empty does not apply."""

    name: str = ""
    # The commonest words, by which a text's language is told. They include those that other languages share.
    function_words: frozenset[str] = frozenset()
    # Its own words that are spelt like another language's function words.
    lookalikes: frozenset[str] = frozenset()

    # The tags of the language's own treebanks. `verb_tags` occur in no other language, so they tell which this is.
    verb_tags: frozenset[str] = frozenset()
    finite_tags: frozenset[str] = frozenset()
    modal_tags: frozenset[str] = frozenset()
    participle_tags: frozenset[str] = frozenset()
    personal_tags: frozenset[str] = frozenset()
    # Names with these tags stay as written, where UD would make "State" of "the United States".
    name_tags: frozenset[str] = frozenset()
    # Words with these tags are lemmatised if a file gives no lemmas.
    inflected_tags: frozenset[str] = frozenset()
    # A word that follows an article is a noun, even if tagged as one of these: "a fair", "the posting".
    mistaken_noun_tags: frozenset[str] = frozenset()
    # The universal word class of the common tags, for files that give only the tag.
    word_classes: Mapping[str, str] = {}
    # The feature that marks a participle which may be passive, if the tags are not enough.
    participle_feature: str = "VerbForm=Part"

    # Verbs that give no records.
    copulas: frozenset[str] = frozenset()
    # Verbs that make a passive of the participle below them.
    passive_auxiliaries: frozenset[str] = frozenset()
    # Forms that stand for the auxiliary of the passive and of the perfect alike, and verbs that settle which.
    ambiguous_auxiliaries: frozenset[str] = frozenset()
    never_passive: frozenset[str] = frozenset()
    # Verbs whose clause never lends them its subject as an object.
    reporting_verbs: frozenset[str] = frozenset()
    # The lemma that a (form, parser's lemma) really has when it takes an object.
    transitive_lemmas: Mapping[tuple[str, str], str] = {}
    # Participles that work as prepositions, whatever the parser calls them.
    prepositional_verbs: frozenset[str] = frozenset()
    # The preposition in each word that joins one to an article, where spaCy's lemma does not show it.
    contractions: Mapping[str, str] = {}
    # Prepositions that bring in the agent of a passive.
    agent_prepositions: frozenset[str] = frozenset()

    # Particles that parsers and treebanks often call adverbs.
    adverbial_particles: frozenset[str] = frozenset()
    # Particles that stay a word of their own in a verb's lemma: "pick up".
    free_particles: frozenset[str] = frozenset()
    # Any other particle is written in front of a lemma that has one of these endings: "aufstehen".
    separable_endings: tuple[str, ...] = ()
    # Tags that only such a particle has.
    separable_tags: frozenset[str] = frozenset()

    # What marks a verb's clause as an infinitive, and as a gerund.
    infinitive_markers: frozenset[str] = frozenset()
    gerund_tags: frozenset[str] = frozenset()

    # Endings that the tokenizer may cut off a word, as in "don't" and "gonna".
    cut_endings: tuple[str, ...] = ()

    articles: frozenset[str] = frozenset()
    relative_pronouns: frozenset[str] = frozenset()
    # Personal pronouns, as lemmas and as the inflected forms that other tools' exports keep.
    pronouns: frozenset[str] = frozenset()
    # Pronouns with these tags take their lemma from `pronoun_lemmas`, since parsers and treebanks differ over it.
    listed_pronoun_tags: frozenset[str] = frozenset()
    pronoun_lemmas: Mapping[str, str] = {}
    # Plurals that are nouns in their own right.
    own_lemmas: frozenset[str] = frozenset()

    # A capital inside a sentence makes a name. Taggers waver over "the Committee", which would split its counts.
    capitalises_only_names: bool = False
    # A verb's only object is the direct one. Recent UD calls that of "told reporters" indirect.
    lone_object_is_direct: bool = False
    # The "me" of "let me know" is an object of the first verb. UD says so, and spaCy does not.
    raises_subjects: bool = False
