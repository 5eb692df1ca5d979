"""The evidence for each sense of a target, by kind. A method is a choice of weights for these kinds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log

from vsd.features.contexts import Context, sentences_of
from vsd.inventories import wordnet
from vsd.inventories.wordnet import Sense
from vsd.taggers.knowledge import lesk
from vsd.taggers.knowledge.frames import frame_fit
from vsd.taggers.knowledge.names import Meanings, animacy, meanings
from vsd.taggers.knowledge.preferences import Preferences
from vsd_indexer.parsing import Parser
from vsd_indexer.records.record import OBJECT, PRONOUNS, SUBJECT
from vsd_indexer.support.settings import SenseSettings
from vsd_indexer.text.cleaning import clean

LEAST_NOUNS = 3
# Shrinks a mean over few synonyms towards 0.
DOUBT = 0.05

# A value, and the words that explain it with their parts of it.
Clue = tuple[float, dict[str, float]]
Clues = dict[str, Clue]


@dataclass(frozen=True)
class Filler:
    """An argument of the target."""

    relation: str
    noun: str
    meanings: Meanings


class Sources:
    """What clues are drawn from. The counts are opened only when one needs them."""

    def __init__(
        self, preferences: Callable[[], Preferences], parser: Callable[[], Parser], settings: SenseSettings
    ) -> None:
        self._preferences, self._parser, self.settings = preferences, parser, settings
        self.example_fillers = lru_cache(5_000)(self._example_fillers)

    @cached_property
    def preferences(self) -> Preferences:
        return self._preferences()

    def _example_fillers(self, synset: str) -> list[tuple[str, str]]:
        """The relations and nouns that a verb sense has in WordNet's examples."""
        meaning, found = wordnet.synset(synset), []
        verbs = {name.partition("_")[0] for name in meaning.lemma_names()}
        for parse in self._parser().parse(list(filter(None, map(clean, meaning.examples())))):
            clauses = sentences_of(parse)[0].clauses
            for token in (at for at, word in enumerate(parse.words) if verbs & {*wordnet.base_forms(word, "verb")}):
                found += [(relation, clauses.noun_lemma(noun) or "") for relation, noun in clauses.arguments(token)]
        return found


class Target:
    """One context, and the clues that it gives to any of its senses."""

    def __init__(self, context: Context, names: dict[int, Meanings], sources: Sources) -> None:
        self._context, self._names, self._sources = context, names, sources

    def order(self, sense: Sense) -> Clues:
        rank = wordnet.senses(self._context.lemma, self._context.pos).index(sense)
        return {
            "order": _plain(-log(1 + rank), "WordNet's order"),
            "count": _plain(log(sense.count + 0.5), "WordNet's order"),
        }

    def gloss(self, sense: Sense) -> Clues:
        return {"gloss": self._overlap(lesk.sense_bag(sense.synset, (), 0))}

    def related_glosses(self, sense: Sense) -> Clues:
        settings = self._sources.settings
        return {
            "related glosses": self._overlap(lesk.sense_bag(sense.synset, settings.lesk_relations, settings.lesk_depth))
        }

    def frames(self, sense: Sense) -> Clues:
        if self._context.pos != "verb":
            return {}
        animacies = {it.relation: 0.0 if it.noun == "it" else animacy(it.meanings) for it in self._fillers}
        return {kind: _plain(fit, f"fits a {kind}") for kind, fit in frame_fit(sense, self._context, animacies).items()}

    def preferences(self, sense: Sense) -> Clues:
        if self._context.pos != "verb":
            return {"class": self._class_preference(sense)}
        shown = {relation for relation, _ in self._sources.example_fillers(sense.synset)} - {SUBJECT, OBJECT}
        return {
            "synonyms": _summed(self._synonym_fit(sense)),
            "examples": _summed(self._example_fit(sense)),
            "example's preposition": _summed(
                {f"its examples have {it.relation} too": 1 for it in self._fillers if it.relation in shown}
            ),
        }

    @cached_property
    def _fillers(self) -> list[Filler]:
        nouns = ((relation, self._context.noun(token), token) for relation, token in self._context.arguments)
        return [Filler(relation, noun, self._names.get(token) or meanings(noun)) for relation, noun, token in nouns]

    @cached_property
    def _bag(self) -> lesk.Bag:
        glosses = self._sources.settings.lesk_context == "glosses"
        return lesk.context_bag(
            self._context, self._names, lambda name: self._sources.preferences.verbs_of(name), glosses
        )

    def _overlap(self, bag: lesk.Bag) -> Clue:
        return _summed(
            {f"overlap: {word}": part for word, part in lesk.overlap(bag, self._bag, self._context.lemma).items()}
        )

    def _class_preference(self, sense: Sense) -> Clue:
        """Resnik's method: a noun's sense is the one under the class that its verb prefers most."""
        clauses, parts = self._context.clauses, {}
        for verb in (verb for verb in clauses.verbs() if verb in self._context.sentence.tokens):
            for relation in (relation for relation, token in clauses.arguments(verb) if token == self._context.token):
                lemma = clauses.verb_lemma(verb)
                association, name = self._sources.preferences.slot(lemma, relation).best_class(sense.synset)
                parts[f"preference: the {relation} of {lemma} often falls under {name}"] = max(association, 0)
        return _summed(parts)

    def _synonym_fit(self, sense: Sense) -> dict[str, float]:
        """How well the arguments suit the sense's synonyms and hypernyms. A verb with few senses says most."""
        meaning = wordnet.synset(sense.synset)
        verbs = dict.fromkeys((name for parent in meaning.hypernyms() for name in parent.lemma_names()), 0.5)
        verbs |= dict.fromkeys(sense.synonyms, 1.0)
        verbs.pop(self._context.lemma.replace(" ", "_"), None)
        parts = {}
        for filler in (it for it in self._fillers if it.noun not in PRONOUNS):
            fits = []
            for verb, weight in verbs.items():
                spelling = verb.replace("_", " ")
                slot = self._sources.preferences.slot(spelling, filler.relation)
                if len(slot.nouns) >= LEAST_NOUNS:
                    fit = self._sources.preferences.fit(spelling, filler.relation, filler.noun, filler.meanings)
                    fits.append((fit, weight / len(wordnet.senses(verb)) ** 0.5, spelling))
            if fits:
                mean = sum(fit * weight for fit, weight, _ in fits) / (sum(weight for _, weight, _ in fits) + DOUBT)
                parts[f"preference: {filler.noun} suits {max(fits)[2]} as its {filler.relation}"] = (
                    _importance(filler) * mean
                )
        return parts

    def _example_fit(self, sense: Sense) -> dict[str, float]:
        """How like the arguments are to those of the sense's examples, and to the nouns of its definition."""
        shown = self._sources.example_fillers(sense.synset)
        defining = [forms[0] for word in lesk.content_words(sense.gloss) if (forms := wordnet.base_forms(word, "noun"))]
        parts = {}
        for filler in (it for it in self._fillers if it.noun not in PRONOUNS):
            peers = dict.fromkeys(defining if filler.relation != SUBJECT else (), 0.6)
            peers |= {
                noun: 1.0 for relation, noun in shown if relation == filler.relation and noun and noun not in PRONOUNS
            }
            # A name that the counts lack is compared as its class: a person, an organization.
            spellings = [
                filler.noun,
                *(name.partition(".")[0] for name, _ in filler.meanings[:1] if not filler.noun.islower()),
            ]
            likeness = self._sources.preferences.likeness
            if scored := [
                (weight * likeness(each, peer) ** 0.5, peer) for peer, weight in peers.items() for each in spellings
            ]:
                best, peer = max(scored)
                parts[f"preference: the {filler.relation} {filler.noun} is like this sense's {peer}"] = (
                    _importance(filler) * best
                )
        return parts


def _importance(filler: Filler) -> float:
    return 1 if filler.relation == OBJECT else 0.5


def _plain(value: float, words: str) -> Clue:
    return value, {words: value}


def _summed(parts: dict[str, float]) -> Clue:
    return sum(parts.values()), parts
