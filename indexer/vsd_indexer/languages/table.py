"""Each language's table, from the files in `data`: all the words and tags that reading its clauses depends on."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vsd_indexer.languages.inflections import PRONOUN_LEMMAS, VERB_PREFIXES

DATA = Path(__file__).parent / "data"


def words(spaced: str) -> frozenset[str]:
    """The words of a string, as a set."""
    return frozenset(spaced.split())


def grouped(groups: Mapping[str, str]) -> dict[str, str]:
    """Each member's group: `grouped({"NOUN": "NN NNS"})` is `{"NN": "NOUN", "NNS": "NOUN"}`."""
    return {member: group for group, members in groups.items() for member in members.split()}


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))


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
    plural_tags: frozenset[str] = frozenset()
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
    # Forms that are auxiliaries before an infinitive: "is going to rain", "has to leave", "used to smoke".
    semi_modals: frozenset[str] = frozenset()
    # Those of them that are so only in the perfect: "has got to leave", but not "got to know her".
    perfect_semi_modals: frozenset[str] = frozenset()
    # Prefixes that a hyphen may join to a verb: "re-elect".
    verb_prefixes: frozenset[str] = frozenset()
    # Auxiliaries that parsers take for the main verb before such a prefix: "got re-elected".
    linking_verbs: frozenset[str] = frozenset()
    # Verbs that make a passive of the participle below them.
    passive_auxiliaries: frozenset[str] = frozenset()
    # Forms that stand for the auxiliary of the passive and of the perfect alike, and verbs that settle which.
    ambiguous_auxiliaries: frozenset[str] = frozenset()
    never_passive: frozenset[str] = frozenset()
    # Verbs whose clause is passive with no auxiliary: "had the car repaired".
    causatives: frozenset[str] = frozenset()
    # Verbs whose clause never lends them its subject as an object.
    reporting_verbs: frozenset[str] = frozenset()
    # Forms that are a verb of their own when they take an object, and the lemma that parsers give them all the same.
    transitive_forms: Mapping[str, str] = {}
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

    # What marks a verb's clause as a statement, as an infinitive, and as a gerund.
    complementisers: frozenset[str] = frozenset()
    infinitive_markers: frozenset[str] = frozenset()
    gerund_tags: frozenset[str] = frozenset()

    # The verbs whose infinitive belongs to their subject even if they have an object: "promised her to go".
    subject_control_verbs: frozenset[str] = frozenset()
    # Verbs whose infinitive or gerund belongs to nobody in the sentence: "recommends leaving".
    uncontrolling_verbs: frozenset[str] = frozenset()
    # A verb, and the prepositions whose noun is the subject of its infinitive: "called on them to go".
    controlling_prepositions: Mapping[str, list[str]] = {}
    # Adjectives whose subject is also their infinitive's: "able to go", but not "easy to read".
    controlling_adjectives: frozenset[str] = frozenset()
    # Where a verb has an object, the prepositions whose gerund belongs to it, and those whose belongs to the subject.
    object_gerund_prepositions: frozenset[str] = frozenset()
    subject_gerund_prepositions: frozenset[str] = frozenset()
    # Other prepositions whose gerund belongs to a passive's subject: "was held after stealing".
    passive_gerund_prepositions: frozenset[str] = frozenset()
    # Verbs whose subject is also that of their object's infinitive: "has a plan to go".
    owning_verbs: frozenset[str] = frozenset()
    # Adjectives whose noun is the subject of its infinitive: "the first woman to win".
    ranking_adjectives: frozenset[str] = frozenset()
    # Participles that need no subject: "given the cost", "judging by this".
    dangling_participles: frozenset[str] = frozenset()
    # A subject that may stand for the infinitive itself: "it takes time to learn".
    dummy_subjects: frozenset[str] = frozenset()
    # Verbs whose subject is always such a one if they have a clause: "it seems that".
    impersonal_verbs: frozenset[str] = frozenset()

    # The tags of words such as "where" and "whose", which open a relative clause.
    question_tags: frozenset[str] = frozenset()
    # Nouns that a relative clause with no pronoun tells the time, place or manner of: "the day she left".
    adverbial_nouns: frozenset[str] = frozenset()
    # Verbs that never have an object, and all those that take none from a verb beside them: "came and took the money".
    objectless_verbs: frozenset[str] = frozenset()
    intransitive_verbs: frozenset[str] = frozenset()
    # Verbs whose passive has a title, and no object, after it: "was named chairman".
    naming_verbs: frozenset[str] = frozenset()
    # Verbs whose passive has an object after it, even if the parser takes that for a title: "was given a medal".
    giving_verbs: frozenset[str] = frozenset()

    # Words that only count the noun after the `partitive`: "thousands of women". Some do not do so after "the".
    partitive: str = ""
    quantities: frozenset[str] = frozenset()
    indefinite_quantities: frozenset[str] = frozenset()
    indefinite_articles: frozenset[str] = frozenset()
    # UD hangs a month on its day, and the other schemes the day on its month.
    months: frozenset[str] = frozenset()
    # Prepositions of two or three words, by their first two.
    long_prepositions: Mapping[tuple[str, ...], tuple[str, ...]] = {}
    # The one that sets a limit before a number, as in "up to five", unless its verb is one of movement.
    limit: tuple[str, ...] = ()
    movement_verbs: frozenset[str] = frozenset()

    # The words of names are in small letters, without full stops.
    # Words that come before a person's name, and those that may also begin another name, as in "General Motors".
    titles: frozenset[str] = frozenset()
    doubtful_titles: frozenset[str] = frozenset()
    # Words that follow a name, and are no part of it.
    name_suffixes: frozenset[str] = frozenset()
    # Nouns whose name goes on after the partitive: "Bank of England".
    institutions: frozenset[str] = frozenset()
    # Nouns that are common nouns whatever their capital and article, and those that a capital always makes a name.
    never_names: frozenset[str] = frozenset()
    always_names: frozenset[str] = frozenset()
    # Common nouns that have a capital and no article, unless they end a name: "Parliament".
    bare_nouns: frozenset[str] = frozenset()
    # Members of parties, who are that whatever word comes before: "Texas Republicans", unlike "Cleveland Indians".
    parties: frozenset[str] = frozenset()

    # Endings that the tokenizer may cut off a word, as in "don't" and "gonna".
    cut_endings: tuple[str, ...] = ()

    # The conjunctions that put two events in order.
    additive_conjunctions: frozenset[str] = frozenset()

    # Words that negate a verb, pairs that do, and pairs in which a negation negates nothing: "not only".
    negations: frozenset[str] = frozenset()
    long_negations: frozenset[str] = frozenset()
    false_negations: frozenset[str] = frozenset()
    # Pairs of words whose infinitive is a purpose, whatever the second governs elsewhere: "in order".
    purposes: frozenset[str] = frozenset()
    # Determiners and pronouns that negate the verb whose argument they are in, and prepositions that negate a gerund.
    negative_words: frozenset[str] = frozenset()
    negative_prepositions: frozenset[str] = frozenset()
    # Conjunctions that a negation does not reach past.
    contrasts: frozenset[str] = frozenset()
    # The modality that each auxiliary gives its verb, and each subordinating conjunction.
    modals: Mapping[str, str] = {}
    conditions: Mapping[str, str] = {}
    # What a verb, an adjective or a noun makes of the verb that it governs. english.toml has the kinds.
    governors: Mapping[str, str] = {}
    # Prepositions whose gerund has its governor's modality, and words before an infinitive that make it no purpose.
    means: frozenset[str] = frozenset()
    results: frozenset[str] = frozenset()
    # The tags of a verb's plain form, which with no subject is a command.
    bare_tags: frozenset[str] = frozenset()

    articles: frozenset[str] = frozenset()
    relative_pronouns: frozenset[str] = frozenset()
    # Pronouns with these tags take their lemma from `pronoun_lemmas`, since parsers and treebanks differ over it.
    listed_pronoun_tags: frozenset[str] = frozenset()
    pronoun_lemmas: Mapping[str, str] = {}
    # Words that taggers take for nouns.
    false_nouns: frozenset[str] = frozenset()
    # Plurals that are nouns in their own right.
    own_lemmas: frozenset[str] = frozenset()

    # Its common nouns have no capital, so one that has it anyway, as in "the Committee", is told by the lexicon.
    capitalises_only_names: bool = False
    # A verb's only object is the direct one. Recent UD calls that of "told reporters" indirect.
    lone_object_is_direct: bool = False
    # The "me" of "let me know" is an object of the first verb. UD says so, and spaCy does not.
    raises_subjects: bool = False


# How a field is read from its file, unless it is a set of words or needs no change.
_FIELD_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("word_classes", "modals", "conditions", "governors"), grouped),
    **dict.fromkeys(
        ("long_negations", "false_negations", "purposes"), lambda pairs: frozenset(map(str.strip, pairs.split(",")))
    ),
    "long_prepositions": lambda phrases: {tuple(own[:2]): tuple(own) for own in map(str.split, phrases.split(","))},
}


def _language(entries: dict[str, Any]) -> Language:
    fields = {}
    for name, entry in entries.items():
        kind = type(Language._field_defaults[name])
        fields[name] = _FIELD_READERS.get(name, words if kind is frozenset else kind)(entry)
    return Language(**fields)


def _combined(languages: Iterable[Language]) -> Language:
    """The words and tags of all the languages, and the habits of none."""
    entries: dict[str, Any] = {}
    for name in Language._fields:
        values = [getattr(language, name) for language in languages]
        if isinstance(values[0], frozenset):
            entries[name] = frozenset().union(*values)
        elif isinstance(values[0], tuple):
            entries[name] = sum(values, ())
        elif isinstance(values[0], Mapping):
            entries[name] = {key: entry for value in values for key, entry in value.items()}
    return Language(**entries)


ENGLISH = _language(read_data("english"))._replace(pronoun_lemmas=PRONOUN_LEMMAS, verb_prefixes=VERB_PREFIXES)
GERMAN = _language(read_data("german"))
LANGUAGES = {"en": ENGLISH, "de": GERMAN} | {code: _language(entries) for code, entries in read_data("others").items()}
ANY_LANGUAGE = _combined(LANGUAGES.values())
# Those that their verbs' tags tell.
TAGGED_LANGUAGES = ENGLISH, GERMAN


def language_of_tags(tags: list[str]) -> Language:
    """A parsed file does not name its language, but its verbs' tags may. If they do not, all the tables apply."""
    for language in TAGGED_LANGUAGES:
        if not language.verb_tags.isdisjoint(tags):
            return language
    return ANY_LANGUAGE
