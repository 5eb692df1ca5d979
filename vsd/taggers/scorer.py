"""What a tagger asks of its scorer: which senses a lemma has, and how well each suits a target."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from vsd.features.cache import Cache
from vsd.features.contexts import Context, parsed_lemma
from vsd.features.encoder import Encoder, TunedNetwork, open_encoder
from vsd.features.neighbours import Neighbours
from vsd.features.pieces import Span
from vsd.inventories import PARTS_OF_SPEECH, Inventory, Links, inventory_of
from vsd.taggers.expressions import Reading
from vsd.taggers.svm import Classifier
from vsd.taggers.tags import Choice, Decision, only_sense, undecided
from vsd_indexer.languages.inflections import base_forms, prefixed_spellings
from vsd_indexer.parsing import Parser
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.support.errors import VsdError


@dataclass(frozen=True)
class Contents:
    """`about["scorer"]` names the kind of scorer that reads the rest. `classifiers` go by lemma and part of speech.

    `glosses` has the synset and gloss of each sense that an inventory knows. `extras` and `tables` are a built-in
    model's arrays and lists.
    """

    about: dict[str, Any]
    classifiers: Mapping[tuple[str, str], Classifier] = field(default_factory=dict)
    neighbours: Neighbours | None = None
    glosses: Mapping[str, list[str]] = field(default_factory=dict)
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)
    tables: dict[str, Any] = field(default_factory=dict)
    network: TunedNetwork | None = None


class Options(NamedTuple):
    """How a tagger wants some targets decided. A scorer keeps none of this, so many taggers can share one."""

    parser: Parser
    cache: Cache | None = None
    threads: int = 1
    abstains: bool = True
    explain: bool = False


class Scorer:
    """One way of ranking senses, by default those of its `inventory`. A lemma may have spaces or underscores."""

    about: dict[str, Any]
    # A model of the user's own senses has none.
    inventory: Inventory | None = None
    language = "en"
    parts_of_speech: tuple[str, ...] = ("verb",)
    # The parts of speech that it tags with no --pos: in general, and for a word that is named with --word.
    usual_parts: tuple[str, ...] = ("verb",)
    named_parts: tuple[str, ...] = ("verb",)
    # Whether the sentences around a target's own count.
    reads_around = True
    # Whether its encoder is a built-in model's.
    is_tuned = False

    def __getstate__(self) -> dict[str, Any]:
        """What is opened on demand, such as an encoder, is left out of a pickle."""
        own = vars(self).copy()  # Another thread may add to it meanwhile.
        return {name: own[name] for name in own if not isinstance(getattr(type(self), name, None), cached_property)}

    def senses(self, lemma: str, pos: str) -> list[str]:
        """A lemma's senses, commonest first."""
        return [sense.key for sense in self.inventory.senses(lemma, pos)] if self.inventory else []

    def describe(self, sense: str, lemma: str, pos: str) -> tuple[str | None, str | None]:
        """A sense's synset and gloss. In a user's dictionary they also depend on its word."""
        if not self.inventory:
            return None, None
        own = (each for each in self.inventory.senses(lemma, pos) if each.key == sense)
        found = next(own, None) or self.inventory.sense(sense)
        return (found.synset or None, found.gloss or None) if found else (None, None)

    def knows(self, lemma: str, pos: str) -> bool:
        """Whether it has any sense for a lemma, as that is spelt."""
        return bool(self.senses(lemma, pos))

    def takes_whole(self, compound: str, pos: str) -> bool:
        """Whether such a lemma as "interest rate" is one word to it."""
        return self.knows(compound, pos)

    def is_usual(self, lemma: str, pos: str) -> bool:
        """Whether it tags a word with no --pos. Any verb is tagged, if only to say why it has no sense."""
        return pos in self.usual_parts and (pos == "verb" or self.knows(self.spelt(lemma, pos), pos))

    def decide(self, contexts: Sequence[Context], options: Options) -> list[Decision]:
        """Rank the senses of each target. Only those that need it get features."""
        contexts = list(map(self._respelt, contexts))
        readings = list(map(self.readings, contexts))
        needs = [bool(own) and self._needs_features(own, options) for own in readings]
        features = iter(self.features(list(compress(contexts, needs)), options) if any(needs) else ())
        decisions = []
        for context, own, need in zip(contexts, readings, needs, strict=True):
            if need:
                decisions.append(self.choose_among(context, own, next(features), options))
            elif own:
                choices = self.choices(own)
                decisions.append(only_sense(choices[0].sense)._replace(choices=choices))
            else:
                decisions.append(undecided(self._why_unknown(context)))
        return decisions

    def readings(self, context: Context) -> list[Reading]:
        """The known lemmas that a target may have."""
        return [Reading(context.lemma, context.pos)] if self.senses(context.lemma, context.pos) else []

    def choices(self, readings: list[Reading]) -> list[Choice]:
        """Each sense of each reading."""
        return [Choice(lemma, pos, sense) for lemma, pos, _ in readings for sense in self.senses(lemma, pos)]

    def features(self, contexts: Sequence[Context], options: Options) -> Sequence[Any]:
        """Whatever `choose_among` needs for each target, such as its vector."""
        raise NotImplementedError

    def choose_among(self, context: Context, readings: list[Reading], features: Any, options: Options, /) -> Decision:
        """Decide on a target that has some readings, given what `features` made of it."""
        raise NotImplementedError

    def links(self, sense: str, lemma: str, pos: str) -> Links:
        """What one of a lemma's senses is called in other inventories."""
        inventory = self.inventory or inventory_of(sense)
        return inventory.links(sense) if inventory else Links()

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        """The phrasal verb if it is known, else the plain one, else any known verb that the word is a form of."""
        return next(filter(self._is_verb, self._spellings(clauses, verb)), None) or parsed_lemma(clauses, verb)

    def spelt(self, lemma: str, pos: str) -> str:
        """A lemma as this scorer has it. A user's dictionary may have "re-elect" where the parser has "reelect"."""
        spellings = prefixed_spellings(lemma)
        if len(spellings) == 1 or self.language != "en" or self.senses(lemma, pos):
            return lemma
        return next((each for each in spellings if self.senses(each, pos)), lemma)

    def _needs_features(self, readings: list[Reading], options: Options) -> bool:
        return sum(len(self.senses(lemma, pos)) for lemma, pos, _ in readings) > 1

    def _why_unknown(self, context: Context) -> str:
        lacks = f"{self.inventory.name} has no" if self.inventory else "the model was not trained on the"
        return f"{lacks} {context.pos} {context.lemma!r}"

    def _respelt(self, context: Context) -> Context:
        lemma = self.spelt(context.lemma, context.pos)
        return context if lemma == context.lemma else replace(context, lemma=lemma)

    def _is_verb(self, lemma: str) -> bool:
        return self.knows(lemma, "verb")

    def _spellings(self, clauses: Clauses, verb: int) -> Iterator[str]:
        """The lemmas that a verb may have, likeliest first."""
        phrasal = clauses.verb_lemma(verb)
        for lemma in (phrasal, phrasal.partition(" ")[0], parsed_lemma(clauses, verb)):
            yield lemma
            if self.language == "en":
                yield from prefixed_spellings(lemma)
        if len(phrasal.partition("-")[0]) > 2:  # "Molly-coddle" is "mollycoddle", but "re-sign" is not "resign".
            yield phrasal.replace("-", "")
        if self.language == "en" and len(clauses.verb_tokens(verb)) == 1:
            word = clauses.parse.words[verb].lower()
            yield from sorted(base_forms(word) | {word})


class StoredScorer(Scorer, ABC):
    """A scorer that is wholly in a model's file. `encoder_name` is where the user says that its encoder is now."""

    def __init__(self, contents: Contents, encoder_name: str | None = None) -> None:
        self.contents = contents
        self.about = contents.about
        self.language = contents.about["language"]
        self.is_tuned = contents.network is not None
        self._encoder_name = encoder_name or (contents.about["encoder"] or {}).get("name")

    @abstractmethod
    def lemmas(self, pos: str) -> list[str]:
        """The lemmas that it has senses for."""

    def vectors(self, targets: Sequence[tuple[str, Span]], options: Options) -> list[np.ndarray]:
        """The encoder's vector for each span in its sentence. With no targets, the encoder is not even opened."""
        vectors = self.encoder.vectors(targets, options.cache, options.threads) if targets else []
        return [vector.astype(np.float32) for vector in vectors]

    @cached_property
    def encoder(self) -> Encoder:
        """The encoder that the model was trained with."""
        encoder = self._open_encoder(self._encoder_name)
        if not encoder.tuned and encoder.fingerprint != self.about["encoder"]["fingerprint"]:
            raise VsdError(f"The encoder {encoder.name} is not the one that the model was trained with. Train again.")
        return encoder

    def _take_own_parts(self) -> None:
        """A user's own words are tagged with no --pos, whatever their parts of speech."""
        self.parts_of_speech = self.usual_parts = self.named_parts = tuple(filter(self.lemmas, PARTS_OF_SPEECH))

    def _open_encoder(self, name: Any) -> Encoder:
        return open_encoder(name, self.contents.network)


class WithFallback(Scorer):
    """The `other` scorer gets the lemmas that the user's `own` lacks, and the uses on which it abstains."""

    is_tuned = True

    def __init__(self, own: Scorer, other: Scorer) -> None:
        self._own = own
        self._other = other
        self.about = own.about | {"fallback": other.about}
        self.parts_of_speech = tuple(dict.fromkeys(other.parts_of_speech + own.parts_of_speech))
        self.usual_parts = self.named_parts = tuple(dict.fromkeys(other.usual_parts + own.usual_parts))

    def takes_whole(self, compound: str, pos: str) -> bool:
        """The other's compounds must not hide the user's own words."""
        hides = any(self._own.knows(word, part) for word in compound.split() for part in PARTS_OF_SPEECH[1:])
        return self._own.takes_whole(compound, pos) or (self._other.takes_whole(compound, pos) and not hides)

    def is_usual(self, lemma: str, pos: str) -> bool:
        return self._own.is_usual(lemma, pos) or self._other.is_usual(lemma, pos)

    def senses(self, lemma: str, pos: str) -> list[str]:
        return self._own.senses(self._own.spelt(lemma, pos), pos) + self._other.senses(lemma, pos)

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        own = self._own.lemma_of(clauses, verb)
        other = self._other.lemma_of(clauses, verb)
        is_same_verb = own.partition(" ")[0] == other or not self._other.senses(other, "verb")
        return own if self._own.senses(own, "verb") and is_same_verb else other

    def decide(self, contexts: Sequence[Context], options: Options) -> list[Decision]:
        decisions = self._own.decide(contexts, options)
        left = [number for number, decision in enumerate(decisions) if decision.sense is None]
        for number, decision in zip(left, self._other.decide([contexts[at] for at in left], options), strict=True):
            has_abstained = self._own.senses(contexts[number].lemma, contexts[number].pos)
            decisions[number] = decision._replace(reason=decisions[number].reason) if has_abstained else decision
        return decisions

    def describe(self, sense: str, lemma: str, pos: str) -> tuple[str | None, str | None]:
        return self._owner(sense, lemma, pos).describe(sense, lemma, pos)

    def links(self, sense: str, lemma: str, pos: str) -> Links:
        return self._owner(sense, lemma, pos).links(sense, lemma, pos)

    def _owner(self, sense: str, lemma: str, pos: str) -> Scorer:
        return self._own if sense in self._own.senses(lemma, pos) else self._other


class NoSenses(Scorer):
    """For a language that the built-in model does not know. Its verbs still have their arguments."""

    parts_of_speech = PARTS_OF_SPEECH

    def __init__(self, language: str) -> None:
        self.language = language
        self.about = {}

    def _why_unknown(self, context: Context) -> str:
        return f"the built-in model is for English; for {self.language!r}, train one and give --model"
