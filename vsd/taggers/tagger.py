"""The tagger, which finds the targets in a text, has its scorer rank their senses, and reports on them."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, Literal, NamedTuple, Self, TypeVar, overload

from vsd.datasets.instance import Lemmas, listed_lemmas
from vsd.features.cache import Cache, delete_old_caches
from vsd.features.contexts import Context, Sentence, parsed_lemma, sentences_of, with_around
from vsd.features.pieces import Span
from vsd.inventories.inventory import Links, parts_named
from vsd.taggers.expressions import spaced
from vsd.taggers.roles import roles_of
from vsd.taggers.scorer import Options, Scorer
from vsd.taggers.tags import Alternative, Argument, Choice, Decision, Tag, undecided
from vsd.taggers.texts import batched, texts_with_labels, why_foreign, without_marks
from vsd.taggers.words import marked_word, words_of
from vsd_indexer.languages.inflections import prefixed_spellings
from vsd_indexer.languages.lemmas import english_lemma, guessed_verb
from vsd_indexer.parsing import DEFAULT_PARSER, Parse, Parser, load_parser
from vsd_indexer.records.clauses import Clause, Clauses, clauses_of
from vsd_indexer.records.participants import participants_of
from vsd_indexer.records.record import FLAGS
from vsd_indexer.support.errors import InputError, UsageError
from vsd_indexer.support.results import Rows
from vsd_indexer.text.paragraphs import Paragraph, traced_paragraphs

T = TypeVar("T")
# Turns a span of a parsed paragraph into the text as it was typed, and its span there.
Locate = Callable[[int, int], tuple[str, int, int]]
_NO_SENSE: dict[str, Any] = dict.fromkeys(("sense", "synset", "gloss", "confidence"))


class ParsedText(NamedTuple):
    """A text, the parse of each of its paragraphs with the way back to the text, and the places of its marked words."""

    text: str
    paragraphs: list[tuple[Clauses, Locate]]
    marks: Sequence[Span] = ()


class Asked(NamedTuple):
    """Which words to tag, and what to say of each, as `Tagger.tag` takes them."""

    word: Lemmas = None
    pos: str | None = None
    explain: bool = False
    alternatives: int = 0


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A batch keeps nearly all its objects to its end, and searching them for cycles took a tenth of its time."""
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Tagger:
    """Gives words their senses: a trained model, the built-in one, or a knowledge-based method. `vsd.load` opens one.

    Threads may share a tagger, and it can be pickled for other processes.
    """

    gpu = False
    # The threads that its encoder runs on, and where its vectors are kept.
    threads = 1
    cache: Cache | None = None
    # Whether it may give no sense to a use unlike any that it knows.
    abstains = True
    checks_language = True

    def __init__(self, scorer: Scorer, parser_name: str = DEFAULT_PARSER) -> None:
        delete_old_caches()
        self.scorer = scorer
        self.parser_name = parser_name
        self.inventory = scorer.inventory
        self.language = scorer.language
        self.parts_of_speech = scorer.parts_of_speech
        self.reads_around = scorer.reads_around

    def tag(
        self, text: str, *, word: Lemmas = None, pos: str | None = None, explain: bool = False, alternatives: int = 0
    ) -> Rows[Tag]:
        """Tag every verb of a text, or the words of another `pos`, or only the lemmas in `word`.

        If some words are marked like [[this]], only those are tagged. `alternatives` is how many runners-up to list.
        """
        if not isinstance(text, str):
            raise TypeError(f"tag() takes one string, not a {type(text).__name__}. For many texts, use pipe().")
        self.check_language(text)
        return self.tag_batch([text], Asked(word, pos, explain, alternatives))[0]

    @overload
    def pipe(
        self,
        texts: Iterable[str],
        *,
        word: Lemmas = None,
        pos: str | None = None,
        explain: bool = False,
        alternatives: int = 0,
        as_tuples: Literal[False] = False,
    ) -> Iterator[Rows[Tag]]: ...

    @overload
    def pipe(
        self,
        texts: Iterable[tuple[str, T]],
        *,
        word: Lemmas = None,
        pos: str | None = None,
        explain: bool = False,
        alternatives: int = 0,
        as_tuples: Literal[True],
    ) -> Iterator[tuple[Rows[Tag], T]]: ...

    def pipe(
        self,
        texts: Iterable[Any],
        *,
        word: Lemmas = None,
        pos: str | None = None,
        explain: bool = False,
        alternatives: int = 0,
        as_tuples: bool = False,
    ) -> Iterator[Any]:
        """Tag many texts lazily, in batches: a list of tags for each, and an empty one for a missing text.

        They may be a series, or a data frame with a `text` column. With `as_tuples`, each text comes paired with
        anything, and that comes back paired with its tags. A text in another language gets tags with no sense.
        """
        asked = Asked(listed_lemmas(word), pos, explain, alternatives)
        batches = batched(texts_with_labels(texts, as_tuples), lambda pair: len(pair[0]))

        def tagged() -> Iterator[Any]:
            for batch in batches:
                strings, labels = zip(*batch, strict=True)
                tags = self.tag_batch(strings, asked)
                yield from zip(tags, labels, strict=True) if as_tuples else tags

        return tagged()

    def check_language(self, text: str) -> None:
        """Raise an error if a text is plainly in another language, unless the user has named the parser."""
        if reason := self.why_foreign(text):
            raise InputError(
                f"{reason}; train a model for it and give --model, "
                f"or give --parser {self.parser_name} to tag it all the same"
            )

    def why_foreign(self, text: str) -> str | None:
        """The reason that `check_language` would give, if any."""
        return why_foreign(text, self.language) if self.checks_language else None

    @property
    def about(self) -> dict[str, Any]:
        """How it was made."""
        return self.scorer.about

    @property
    def parser(self) -> Parser:
        """The parser that its texts go through."""
        return load_parser(self.parser_name, self.gpu)

    @_no_garbage_collection()
    def tag_batch(self, texts: Sequence[str], asked: Asked) -> list[Rows[Tag]]:
        """Each text's tags, with all the texts parsed and decided together."""
        unmarked = list(map(without_marks, texts))
        traced = [traced_paragraphs(text) for text, _ in unmarked]
        parses = iter(clauses_of(self.parser.parse([paragraph.text for own in traced for paragraph in own])))
        parsed = [
            ParsedText(text, [(next(parses), partial(_as_typed, text, paragraph)) for paragraph in own], marks)
            for text, own, (_, marks) in zip(texts, traced, unmarked, strict=True)
        ]
        return self.tag_parsed(parsed, asked)

    @_no_garbage_collection()
    def tag_parsed(self, texts: list[ParsedText], asked: Asked) -> list[Rows[Tag]]:
        """Each text's tags. Those in a foreign text or paragraph get no sense."""
        if asked.alternatives < 0:
            raise UsageError(f"There cannot be {asked.alternatives} alternatives. Ask for 0 or more.")
        parts = None if asked.pos is None else self.parts_asked(asked.pos)
        usual = self._lemmas_meant(asked.word, parts)
        wanted = [self._lemmas_meant(asked.word, parts or self.parts_of_speech) if it.marks else usual for it in texts]
        why = lru_cache(None)(self.why_foreign)
        targets = [
            (number, replace(context, document=str(number)), locate, why(text.text) or why(context.parse.text))
            for number, text in enumerate(texts)
            for context, locate in self._targets(text, parts, wanted[number])
        ]
        decisions = iter(self.decide([context for _, context, _, reason in targets if not reason], asked.explain))
        tags: list[Rows[Tag]] = [Rows(kind=Tag) for _ in texts]
        for number, context, locate, reason in targets:
            decision = undecided(reason) if reason else next(decisions)
            if not usual or _is_wanted(context, *word_decided(context, decision), wanted[number]):
                tags[number].append(self._tag_of(context, decision, locate, asked.alternatives))
        return tags

    def parts_asked(self, pos: str) -> tuple[str, ...]:
        """The parts of speech that `--pos` names and this tagger has. It is an error if there is none."""
        if parts := tuple(part for part in parts_named(pos) if part in self.parts_of_speech):
            return parts
        owner = self.inventory.name if self.inventory and "method" not in self.about else "This tagger"
        raise UsageError(f"{owner} has no {pos}s. Give --pos {' or '.join(self.parts_of_speech)}.")

    def with_options(self, **options: object) -> Self:
        """A copy with other values of such attributes as `threads`."""
        other = copy(self)
        vars(other).update(options)
        return other

    def options(self, explain: bool = False) -> Options:
        """The options that its scorer needs."""
        return Options(self.parser, self.cache, self.threads, self.abstains, explain)

    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]:
        """Rank the senses of each target."""
        return self.scorer.decide(contexts, self.options(explain))

    def knows(self, lemma: str, pos: str = "verb") -> bool:
        """Whether it has any sense for a lemma."""
        return bool(self.senses_of(lemma, pos))

    def senses_of(self, lemma: str, pos: str = "verb") -> list[str]:
        """A lemma's senses, commonest first."""
        return self.scorer.senses(self.scorer.spelt(lemma, pos), pos)

    def describe(self, sense: str, lemma: str = "", pos: str = "verb") -> tuple[str | None, str | None]:
        """A sense's synset and gloss."""
        return self.scorer.describe(sense, lemma, pos)

    def baseline(self, lemma: str, pos: str) -> str | None:
        """The answer that needs no context."""
        return next(iter(self.senses_of(lemma, pos)), None)

    def _lemmas_meant(self, word: Lemmas, parts: Sequence[str] | None) -> set[tuple[str, str]]:
        """The lemmas and parts of speech that a user means. With no `parts`, "raise" is a verb, and "dinner" a noun."""
        meant = set()
        for typed in listed_lemmas(word) or ():
            known = self._known_as(typed, parts or self.scorer.named_parts)
            known = known or ({} if parts else self._known_as(typed, self.parts_of_speech))
            for pos, lemma in (known or dict.fromkeys(parts or self.scorer.named_parts, typed)).items():
                meant |= {(spelling, pos) for spelling in prefixed_spellings(lemma)}
        return meant

    def _known_as(self, typed: str, parts: Sequence[str]) -> dict[str, str]:
        """A word's lemma in each part of speech that has it. "Found" is itself a lemma, so it is not "find"."""
        known = {pos: typed for pos in parts if self.knows(typed, pos)}
        if self.language != "en":
            return known
        head, space, rest = typed.partition(" ")
        guesses = [] if known else [(it + space + rest, "verb") for it in prefixed_spellings(guessed_verb(head))]
        guesses.append((english_lemma(typed, "NNS"), "noun"))
        return known | {pos: lemma for lemma, pos in guesses if pos in parts and self.knows(lemma, pos)}

    def _targets(
        self, text: ParsedText, parts: Sequence[str] | None, wanted: set[tuple[str, str]]
    ) -> Iterator[tuple[Context, Locate]]:
        """The marked words, if any. Else those that may have a `wanted` lemma, if any. Else all those in `parts`."""
        beginnings = wanted | {(lemma.partition(" ")[0], pos) for lemma, pos in wanted if pos == "verb"}
        sought = parts or [pos for pos in self.parts_of_speech if any(pos == own for _, own in wanted)]
        located = [(sentence, locate) for clauses, locate in text.paragraphs for sentence in sentences_of(clauses)]
        sentences = [sentence for sentence, _ in located]
        for number, (_, locate) in enumerate(located):
            sentence = with_around(sentences, number)
            if text.marks:
                marked = _marked_tokens(sentence, locate, text.marks)
                words = [marked_word(sentence, it, self.scorer, parts or self.parts_of_speech) for it in marked]
            else:
                words = words_of(sentence, self.scorer, sought or self.scorer.usual_parts)
                if wanted:
                    words = [word for word in words if _is_wanted(word, word.lemma, word.pos, beginnings)]
                elif not parts:
                    words = [word for word in words if self.scorer.is_usual(word.lemma, word.pos)]
            yield from ((word, locate) for word in words)

    def _tag_of(self, context: Context, decision: Decision, locate: Locate, alternatives: int) -> Tag:
        ranked = decision.ranked[: 1 + alternatives]
        choices = decision.choices or [Choice(context.lemma, context.pos, sense) for sense, _ in ranked]
        listed = [
            Alternative(sense, *self.describe(sense, lemma, pos), round(confidence, 4))
            for (_, confidence), (lemma, pos, sense) in zip(ranked, choices, strict=False)
        ]
        lemma, pos = word_decided(context, decision)
        text, start, end = _located(context.parse, context.tokens, locate)
        links = self.scorer.links(listed[0].sense, lemma, pos) if listed else Links()
        clauses = context.clauses
        return Tag(
            text=text,
            start=start,
            end=end,
            lemma=lemma,
            pos=pos,
            **vars(listed[0]) if listed else _NO_SENSE,
            method=decision.method,
            reason=decision.reason,
            sentence=context.marked_sentence(),
            alternatives=listed[1:],
            evidence=list(decision.evidence),
            **vars(links),
            **event_of(clauses, clauses.use_of(context.token), links, locate) if pos == "verb" else {},
        )


def word_decided(context: Context, decision: Decision) -> tuple[str, str]:
    """The lemma, with spaces between its words, and the part of speech."""
    chosen = decision.choices[0] if decision.choices else context
    return spaced(chosen.lemma), chosen.pos


def _is_wanted(context: Context, lemma: str, pos: str, wanted: set[tuple[str, str]]) -> bool:
    """A wanted "give" stands for "give up" too, and "interest" or "rate" for "interest rate"."""
    words = lemma.split()[:1] if pos == "verb" else [*lemma.split(), context.clauses.lower[context.token]]
    return any((each, pos) in wanted for each in (lemma, *words, parsed_lemma(context.clauses, context.token)))


def _marked_tokens(sentence: Sentence, locate: Locate, marks: Sequence[Span]) -> Iterator[range]:
    """The tokens of each mark that is in a sentence."""
    spans = {token: _located(sentence.clauses.parse, [token], locate)[1:] for token in sentence.tokens}
    for start, end in marks:
        if tokens := [token for token, (own_start, own_end) in spans.items() if own_start < end and start < own_end]:
            yield range(tokens[0], tokens[-1] + 1)


def _as_typed(text: str, paragraph: Paragraph, start: int, end: int) -> tuple[str, int, int]:
    start, end = paragraph.typed_span(start, end)
    return text[start:end], start, end


def _located(parse: Parse, tokens: Sequence[int], locate: Locate) -> tuple[str, int, int]:
    return locate(parse.starts[tokens[0]], parse.end(tokens[-1]))


def event_of(clauses: Clauses, use: Clause, links: Links, locate: Locate) -> dict[str, Any]:
    """What a tag and an event both say of a verb's use, whose sense has some `links`."""
    participants = participants_of(clauses, use)
    roles = roles_of(clauses, use, participants, links)
    parse = clauses.parse
    arguments = [
        Argument(it.relation, it.lemma, *_located(parse, it.words, locate), *_located(parse, it.phrase, locate), *role)
        for it, role in zip(participants, roles, strict=True)
    ]
    voice = FLAGS["voice"][use.is_passive]
    return {"negated": use.negated, "modality": use.modality, "voice": voice, "arguments": arguments}
