"""The evidence for each sense of a target, by kind. A method is a choice of weights for these kinds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import log
from statistics import fmean
from typing import NamedTuple

from vsd.features.contexts import Context
from vsd.inventories import Sense, wordnet
from vsd.taggers.knowledge import lesk
from vsd.taggers.knowledge.preferences import PERSON, Meanings, Preferences, animacy, meanings
from vsd_indexer.parsing import Parser
from vsd_indexer.records.clauses import clauses_of
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, PRONOUNS, SUBJECT
from vsd_indexer.support.settings import SenseSettings
from vsd_indexer.text.paragraphs import clean

# A synonym's slot with fewer nouns than this shows no preference.
LEAST_NOUNS = 3
# Shrinks a mean over few synonyms towards 0.
DOUBT = 0.05
# A class with fewer bits is no evidence: "get" takes any object, so the classes that it prefers are noise.
LEAST_BITS = 0.02

# A hypernym counts half as much as a synonym, and a noun of a definition less than a noun of an example.
HYPERNYM_WEIGHT = 0.5
DEFINITION_WEIGHT = 0.6
# The class of each kind of name.
ENTITY_CLASSES = {
    "PERSON": PERSON,
    "NORP": PERSON,
    "ORG": "organization.n.01",
    "GPE": "administrative_district.n.01",
    "LOC": "region.n.03",
    "FAC": "structure.n.01",
    "PRODUCT": "artifact.n.01",
    "EVENT": "event.n.01",
    "WORK_OF_ART": "creation.n.02",
    "LAW": "law.n.02",
    "LANGUAGE": "language.n.01",
    "DATE": "time_period.n.01",
}


# Words that speak for a sense, each with its part of the clue's value, as in {"overlap: burn": 1.2}.
Clue = dict[str, float]
Clues = dict[str, Clue]


@dataclass(frozen=True)
class Filler:
    """An argument of the target."""

    relation: str
    noun: str
    meanings: Meanings

    @property
    def importance(self) -> float:
        """The object tells senses apart best."""
        return 1 if self.relation == OBJECT else 0.5


@dataclass
class Target:
    """One context, and the clues that it gives to any of its senses. It opens the counts only if a clue needs them."""

    context: Context
    names: dict[int, Meanings]
    parser: Parser
    settings: SenseSettings
    open_preferences: Callable[[], Preferences]

    def order(self, sense: Sense) -> Clues:
        """The sense's place in WordNet, and its count in SemCor."""
        rank = wordnet.senses(self.context.lemma, self.context.pos).index(sense)
        return {"order": {"WordNet's order": -log(1 + rank)}, "count": {"WordNet's order": log(sense.count + 0.5)}}

    def gloss(self, sense: Sense) -> Clues:
        """The context's overlap with the sense's gloss."""
        return {"gloss": self._overlap(lesk.sense_bag(sense.synset, (), 0))}

    def related_glosses(self, sense: Sense) -> Clues:
        """The context's overlap with the glosses of the sense and those around it."""
        bag = lesk.sense_bag(sense.synset, self.settings.lesk_relations, self.settings.lesk_depth)
        return {"related glosses": self._overlap(bag)}

    def frames(self, sense: Sense) -> Clues:
        """How well a verb's clause fits the sense's frames."""
        if self.context.pos != "verb":
            return {}
        animacies = {it.relation: 0.0 if it.noun == "it" else animacy(it.meanings) for it in self._fillers}
        fits = _frame_fit(sense, self.context, animacies)
        return {kind: {f"fits a {kind}": fit} for kind, fit in fits.items()}

    def preferences(self, sense: Sense) -> Clues:
        """How well a verb's arguments suit the sense, or a noun's sense suits its verb."""
        if self.context.pos != "verb":
            return {"class": self._class_preference(sense)}
        shown = _example_arguments(sense.synset, self.parser)
        obliques = {relation for relation, _ in shown} - {SUBJECT, OBJECT}
        shared = [filler.relation for filler in self._fillers if filler.relation in obliques]
        return {
            "synonyms": self._synonym_fit(sense),
            "examples": self._example_fit(sense, shown),
            "example's preposition": {f"its examples have {relation} too": 1 for relation in shared},
        }

    @cached_property
    def _fillers(self) -> list[Filler]:
        nouns = [(relation, token, self.context.noun(token)) for relation, token in self.context.arguments]
        return [Filler(relation, noun, self.names.get(token) or meanings(noun)) for relation, token, noun in nouns]

    @cached_property
    def _noun_fillers(self) -> list[Filler]:
        return [filler for filler in self._fillers if filler.noun not in PRONOUNS]

    @cached_property
    def _bag(self) -> lesk.Bag:
        with_glosses = self.settings.lesk_context == "glosses"
        return lesk.context_bag(
            self.context, self.names, lambda name: self.open_preferences().verbs_of(name), with_glosses
        )

    def _overlap(self, bag: lesk.Bag) -> Clue:
        shared = lesk.overlap(bag, self._bag, self.context.lemma)
        return {f"overlap: {word}": part for word, part in shared.items()}

    def _class_preference(self, sense: Sense) -> Clue:
        """Resnik's method: a noun's sense is the one under the class that its verb prefers most."""
        clauses = self.context.clauses
        slots = [
            (clauses.verb_lemma(verb), relation)
            for verb in clauses.verbs
            if verb in self.context.sentence.tokens
            for relation, token in clauses.arguments(verb)
            if token == self.context.token
        ]
        parts = {}
        for verb, relation in slots:
            slot = self.open_preferences().slot(verb, relation)
            ((association, name),) = slot.best_classes([wordnet.named(sense.synset)])
            if association * slot.strength >= LEAST_BITS:
                parts[f"preference: the {relation} of {verb} often falls under {name}"] = association
        return parts

    def _synonym_fit(self, sense: Sense) -> Clue:
        """How well the arguments suit the sense's synonyms and hypernyms."""
        related = _related_verbs(sense, self.context.lemma)
        parts = {}
        for filler in self._noun_fillers:
            preferences = self.open_preferences()
            fits = {
                verb: preferences.fit(verb, filler.relation, filler.noun, filler.meanings)
                for verb in related
                if len(preferences.slot(verb, filler.relation).nouns) >= LEAST_NOUNS
            }
            if fits:
                mean = sum(fits[verb] * related[verb] for verb in fits) / (sum(related[verb] for verb in fits) + DOUBT)
                best = max(fits, key=lambda verb: (fits[verb], verb))
                parts[f"preference: {filler.noun} suits {best} as its {filler.relation}"] = filler.importance * mean
        return parts

    def _example_fit(self, sense: Sense, shown: list[tuple[str, str]]) -> Clue:
        """How like the arguments are to those `shown` in the sense's examples, and to the nouns of its definition."""
        defining = [forms[0] for word in lesk.content_words(sense.gloss) if (forms := wordnet.base_forms(word, "noun"))]
        parts = {}
        for filler in self._noun_fillers:
            in_examples = [noun for relation, noun in shown if relation == filler.relation and noun not in PRONOUNS]
            of_examples = self._likenesses(filler, filter(None, in_examples))
            of_definition = self._likenesses(filler, defining if filler.relation != SUBJECT else ())
            scored = [(DEFINITION_WEIGHT * likeness, peer) for peer, likeness in of_definition.items()]
            # The mean counts too, or a sense would gain merely by having many examples.
            usual = fmean(of_examples.values()) if of_examples else 0
            scored += [((likeness + usual) / 2, peer) for peer, likeness in of_examples.items()]
            if scored:
                best, peer = max(scored)
                words = f"preference: the {filler.relation} {filler.noun} is like this sense's {peer}"
                parts[words] = filler.importance * best
        return parts

    def _likenesses(self, filler: Filler, peers: Iterable[str]) -> dict[str, float]:
        """A name that the counts lack is compared as its class: a person, an organization."""
        spellings = [filler.noun]
        if filler.meanings and not filler.noun.islower():
            spellings.append(next(iter(filler.meanings)).name.partition(".")[0])
        likeness = self.open_preferences().profiles.likeness
        return {peer: max(likeness(spelling, peer) for spelling in spellings) ** 0.5 for peer in peers}


def _related_verbs(sense: Sense, target: str) -> dict[str, float]:
    """A sense's synonyms and hypernyms, with weights. One with many senses, such as "make", weighs little."""
    parents = wordnet.named(sense.synset).related("hypernyms")
    weights = dict.fromkeys((name for parent in parents for name in parent.words), HYPERNYM_WEIGHT)
    weights |= dict.fromkeys(sense.synonyms, 1.0)
    weights.pop(target.replace(" ", "_"), None)
    return {verb.replace("_", " "): weights[verb] / len(wordnet.senses(verb)) ** 0.5 for verb in sorted(weights)}


@lru_cache(5_000)
def _example_arguments(synset: str, parser: Parser) -> list[tuple[str, str]]:
    """The relations and nouns that a verb sense has in WordNet's examples."""
    meaning = wordnet.named(synset)
    verbs = {name.partition("_")[0] for name in meaning.words}
    found = []
    for clauses in clauses_of(parser.parse(list(filter(None, map(clean, meaning.examples))))):
        for token, word in enumerate(clauses.words):
            if verbs.intersection(wordnet.base_forms(word, "verb")):
                found += [(relation, clauses.noun_lemma(noun) or "") for relation, noun in clauses.arguments(token)]
    return found


def name_meanings(contexts: Sequence[Context], parser: Parser) -> list[dict[int, Meanings]]:
    """For each context, the meanings of its sentence's names, by their last tokens."""
    sentences = (it.sentence for it in contexts if any(it.parse.pos[token] == "PROPN" for token in it.sentence.tokens))
    with_names = list(dict.fromkeys(sentence.text for sentence in sentences))
    entities = dict(zip(with_names, parser.entity_types(with_names), strict=True)) if with_names else {}
    found = []
    for context in contexts:
        names: dict[int, Meanings] = {}
        for start, end, kind in entities.get(context.sentence.text, ()):
            first, last = (context.parse.token_at(context.sentence.start + offset) for offset in (start, end - 1))
            if kind in ENTITY_CLASSES and context.parse.pos[last] == "PROPN":
                name = context.sentence.text[start:end]
                own = _meanings_of_name(name, context.parse.words[last], ENTITY_CLASSES[kind])
                names |= dict.fromkeys({last, *_heads(context, range(first, last))}, own)
        found.append(names)
    return found


def _heads(context: Context, tokens: range) -> list[int]:
    """The tokens that stand for a name as an argument: in "Bank of England" it is "Bank", not the last."""
    return [context.clauses.heads_of(token)[0] for token in tokens if context.parse.pos[token] == "PROPN"]


def _meanings_of_name(name: str, last_word: str, entity_class: str) -> Meanings:
    """WordNet's entry for the whole name, else those for its last word that fit its class, else the class."""
    whole = name.removeprefix("the ").replace(" ", "_")
    if "_" in whole and meanings(whole):
        return meanings(whole)
    kind = wordnet.named(entity_class)
    fitting = {synset: share for synset, share in meanings(last_word).items() if kind in wordnet.ancestors(synset)}
    return fitting or {kind: 1.0}


class Frame(NamedTuple):
    """One of WordNet's frames: whether its subject and any object are a "somebody", and what else the verb takes."""

    animate_subject: bool
    has_object: bool
    animate_object: bool | None
    complement: str

    @property
    def core(self) -> str:
        """Its complement, unless that is only a prepositional phrase."""
        return self.complement if self.complement in _CORE else ""


_COMPLEMENTS = {
    "CLAUSE": "clause",
    "INFINITIVE": "infinitive",
    "VERB-ing": "gerund",
    "Adjective": "predicate",
    "somebody something": "two objects",
    "PP": "any preposition",
    **{f" {word} ": word for word in ("into", "to", "on", "from", "with", "of")},
}
_CORE = ("clause", "infinitive", "gerund", "predicate", "two objects")


def _frame_fit(sense: Sense, context: Context, animacies: dict[str, float | None]) -> dict[str, float]:
    """From 0 to 1: whether some frame has the clause's shape, its kinds of subject and object, and its preposition."""
    relations = {relation for relation, _ in context.arguments}
    complement = "two objects" if INDIRECT_OBJECT in relations else _complement(context)
    is_passive = context.clauses.use_of(context.token).is_passive
    has_object = OBJECT in relations or is_passive
    prepositions = {name.removeprefix(PREPOSITIONAL) for name in relations if name.startswith(PREPOSITIONAL)}

    frames = list(map(_read_frame, wordnet.sentence_frames(sense)))
    shaped = [frame for frame in frames if frame.has_object == has_object and frame.core == complement]
    subject_fits = [_agreement(frame.animate_subject, animacies.get(SUBJECT)) for frame in shaped or frames]
    object_fits = [_agreement(frame.animate_object, animacies.get(OBJECT)) for frame in shaped or frames]
    return {
        "frame": float(bool(shaped)),
        "frame's complement": float(bool(complement) and any(frame.complement == complement for frame in frames)),
        "frame's subject": max(subject_fits, default=0),
        "frame's object": max(object_fits, default=0),
        "frame's preposition": max((_preposition_fit(frame, prepositions) for frame in shaped), default=0),
    }


@cache
def _read_frame(text: str) -> Frame:
    """From text such as "Somebody give somebody something"."""
    subject, _verb, *rest = text.replace(" is ", " ").replace("'s (body part)", "s").split(" ")
    complement = next((name for mark, name in _COMPLEMENTS.items() if mark in f" {' '.join(rest)} "), "")
    if not rest or rest[0] not in ("somebody", "something"):
        return Frame(subject == "Somebody", False, None, complement)
    return Frame(subject == "Somebody", True, rest[0] == "somebody" and complement != "two objects", complement)


def _agreement(wants_animate: bool | None, animacy: float | None) -> float:
    if wants_animate is None or animacy is None:
        return 0.5
    return animacy if wants_animate else 1 - animacy


def _preposition_fit(frame: Frame, prepositions: set[str]) -> float:
    if frame.complement in prepositions:
        return 1
    return 0.5 if prepositions and frame.complement == "any preposition" else 0


def _complement(context: Context) -> str:
    """Which of `_CORE` the target's clause has, or ""."""
    parse = context.parse
    heads_of_objects = {parse.heads[noun] for relation, noun in context.arguments if relation == OBJECT}
    for token in context.clauses.children(context.token):
        match parse.labels[token]:
            case "xcomp":
                return "gerund" if parse.tags[token] == "VBG" else "infinitive"
            case "ccomp" if token in heads_of_objects:
                return "infinitive" if parse.pos[token] in ("VERB", "AUX") else "predicate"
            case "ccomp":
                return "clause"
            case "acomp" | "attr" | "oprd":
                return "predicate"
    return ""
