"""What every way of choosing senses has in common: finding the targets in a text, and reporting on them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from vsd.features.contexts import Context, Sentence, around, sentences_of
from vsd_indexer.languages.detection import foreign_language, mismatch
from vsd_indexer.languages.inflections import base_forms, irregular_base
from vsd_indexer.parsing import DEFAULT_PARSER, Parser, load_parser
from vsd_indexer.records.arguments import Clauses
from vsd_indexer.records.record import is_word
from vsd_indexer.support.errors import InputError
from vsd_indexer.text.cleaning import traced_paragraphs

# Below this, starting the fast parser costs more than it saves. The parses are the same.
CHARACTERS_FOR_FAST_PARSER = 20_000
CHARACTERS_A_BATCH = 60_000
EVIDENCE_SHOWN = 8
T = TypeVar("T")


@dataclass(frozen=True)
class Alternative:
    sense: str
    synset: str | None
    gloss: str | None
    confidence: float


@dataclass(frozen=True)
class Evidence:
    """`weight` is how far this put the chosen sense ahead."""

    feature: str
    weight: float


@dataclass(frozen=True)
class Tag:
    """`text` is `input[start:end]`, the verb without its particle. With no `sense`, `reason` says why.

    `sentence` is as it was parsed, with the verb marked like [[this]].
    """

    text: str
    start: int
    end: int
    lemma: str
    sense: str | None
    synset: str | None
    gloss: str | None
    confidence: float | None
    method: str
    reason: str | None
    sentence: str
    alternatives: list[Alternative] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)


class Decision(NamedTuple):
    """Senses with their confidences, best first."""

    ranked: list[tuple[str, float]]
    method: str
    reason: str | None = None
    evidence: Sequence[Evidence] = ()

    @property
    def sense(self) -> str | None:
        return self.ranked[0][0] if self.ranked else None


def undecided(reason: str) -> Decision:
    return Decision([], "none", reason)


def ranking(senses: Sequence[str], scores: np.ndarray) -> list[tuple[str, float]]:
    """A softmax, best first. Ties keep the senses' order."""
    odds = np.exp(scores - scores.max())
    return sorted(zip(senses, (odds / odds.sum()).tolist(), strict=True), key=lambda pair: -pair[1])


def strongest(found: list[Evidence]) -> list[Evidence]:
    """Each neighbour weighs little and there are many, so the best few are shown whatever their rank."""
    helpful = sorted((each for each in found if each.weight > 0), key=lambda each: (-each.weight, each.feature))
    neighbours = [each for each in helpful if "has the neighbour" in each.feature][:3]
    shown = dict.fromkeys([*helpful[:EVIDENCE_SHOWN], *neighbours])
    return [Evidence(each.feature, round(each.weight, 4)) for each in shown]


class Tagger(ABC):
    """A trained model, the built-in one, or a knowledge-based method."""

    parser_name = DEFAULT_PARSER
    language = "en"
    tags_nouns = False
    gpu = False
    checks_language = True
    about: dict[str, Any]

    def tag(self, text: str, *, word: str | None = None, explain: bool = False, alternatives: int = 0) -> list[Tag]:
        """Tag every verb of a text, or only one lemma. `alternatives` is the number of runners-up to list."""
        if not isinstance(text, str):
            raise TypeError(f"tag() takes one string, not a {type(text).__name__}. For many texts, use pipe().")
        self.check_language(text)
        return self.tag_batch([text], word, explain, alternatives)[0]

    def pipe(
        self, texts: Iterable[str], *, word: str | None = None, explain: bool = False, alternatives: int = 0
    ) -> Iterator[list[Tag]]:
        """Tag many texts lazily, in batches: a list of tags for each."""
        if isinstance(texts, str | bytes):
            raise TypeError("pipe() takes a list of strings. For one text, use tag().")
        batches = self._opening_checked(batched(map(_checked, texts), len))
        return (tags for batch in batches for tags in self.tag_batch(batch, word, explain, alternatives))

    def check_language(self, text: str) -> None:
        """Raise an error if a text is plainly in another language, unless the user has named the parser."""
        if reason := self._wrong_language(text):
            raise InputError(
                f"{reason}; train a model for it and give --model, "
                f"or give --parser {self.parser_name} to tag it all the same"
            )

    def _wrong_language(self, text: str) -> str | None:
        foreign = foreign_language(text, self.language) if self.checks_language else None
        return mismatch(foreign, self.language) if foreign else None

    def _opening_checked(self, batches: Iterable[list[str]]) -> Iterator[list[str]]:
        for number, batch in enumerate(batches):
            if number == 0:
                self.check_language("\n".join(batch))
            yield batch

    def _decide_in_language(self, contexts: Sequence[Context], explain: bool) -> list[Decision]:
        """A paragraph in another language, such as one row of many, stops nothing, but its words get no senses."""
        reasons = {text: self._wrong_language(text) for text in {context.parse.text for context in contexts}}
        decisions = iter(self.decide([context for context in contexts if not reasons[context.parse.text]], explain))
        return [undecided(why) if (why := reasons[context.parse.text]) else next(decisions) for context in contexts]

    @property
    def parser(self) -> Parser:
        return load_parser(self.parser_name, self.gpu)

    def tag_batch(self, texts: Sequence[str], word: str | None, explain: bool, alternatives: int) -> list[list[Tag]]:
        traced = [traced_paragraphs(text) for text in texts]
        cleaned = [paragraph.text for paragraphs in traced for paragraph in paragraphs]
        parses = iter(self.parser.parse(cleaned, fast=sum(map(len, cleaned)) > CHARACTERS_FOR_FAST_PARSER))
        contexts, places = [], []
        for number, paragraphs in enumerate(traced):
            owned = [(paragraph, sentence) for paragraph in paragraphs for sentence in sentences_of(next(parses))]
            for at, context in self.targets([sentence for _, sentence in owned], word):
                contexts.append(context)
                span = context.parse.starts[context.token], context.parse.end(context.token)
                places.append((number, *owned[at][0].typed_span(*span)))
        tags: list[list[Tag]] = [[] for _ in texts]
        for context, (number, start, end), decision in zip(
            contexts, places, self._decide_in_language(contexts, explain), strict=True
        ):
            tags[number].append(self.report(context, decision, texts[number][start:end], start, alternatives))
        return tags

    def targets(self, sentences: Sequence[Sentence], word: str | None) -> Iterator[tuple[int, Context]]:
        """Each target's context, with the number of its sentence."""
        wanted = " ".join(word.lower().replace("_", " ").split()) if word else None
        wanted_verb = wanted and self.verb_meant(wanted)
        verbs = {clauses: set(clauses.verbs()) for clauses in {sentence.clauses for sentence in sentences}}
        for number, sentence in enumerate(sentences):
            parse = sentence.clauses.parse
            for token in sentence.tokens:
                if token in verbs[sentence.clauses] and is_word(parse.words[token]):
                    lemma = self.lemma_of(sentence.clauses, token)
                    if wanted_verb in (None, lemma.replace("_", " "), parse.lemmas[token].lower()):
                        yield number, Context(lemma, "verb", sentence, token, around(sentences, number))
                elif wanted and self.tags_nouns and parse.pos[token] in ("NOUN", "PROPN", "ADJ"):
                    typed = parse.words[token].lower()
                    if wanted in (typed, *base_forms(typed)):
                        yield number, Context(wanted, "noun", sentence, token, around(sentences, number))

    def report(self, context: Context, decision: Decision, text: str, start: int, alternatives: int) -> Tag:
        listed = [
            Alternative(sense, *self.describe(sense), round(confidence, 4))
            for sense, confidence in decision.ranked[: 1 + alternatives]
        ]
        where = text, start, start + len(text), context.lemma.replace("_", " ")
        how = decision.method, decision.reason, context.marked_sentence()
        if not listed:
            return Tag(*where, None, None, None, None, *how)
        best = listed[0]
        return Tag(*where, best.sense, best.synset, best.gloss, best.confidence, *how, listed[1:], [*decision.evidence])

    def verb_meant(self, word: str) -> str:
        """What a user means by a word: itself if it is known, else the known English verb that it is a form of."""
        if self.knows(word) or self.language != "en":
            return word
        head, space, rest = word.partition(" ")
        guess = (irregular_base(head) or self.parser.verb_lemma(head)) + space + rest
        return guess if self.knows(guess) else word

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        """The phrasal verb if it is known, else the plain one, else any known verb that the word is a form of."""
        phrasal, plain = clauses.verb_lemma(verb), clauses.parse.lemmas[verb].lower()
        word = clauses.parse.words[verb].lower()
        guesses = sorted(base_forms(word) | {word}) if self.language == "en" else []
        spellings = (phrasal, phrasal.replace(" ", "_"), phrasal.partition(" ")[0], plain, *guesses)
        return next(filter(self.knows, spellings), plain)

    @abstractmethod
    def knows(self, verb: str) -> bool: ...

    @abstractmethod
    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]: ...

    @abstractmethod
    def describe(self, sense: str) -> tuple[str | None, str | None]:
        """A sense's synset and gloss."""

    @abstractmethod
    def baseline(self, lemma: str, pos: str) -> str | None:
        """The answer that needs no context."""


def batched(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item) + 20
        if size > CHARACTERS_A_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _checked(text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"pipe() takes strings, not a {type(text).__name__}.")
    return text
