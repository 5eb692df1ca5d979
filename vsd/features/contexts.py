"""A target word in its parsed surroundings: what every method of disambiguation starts from."""

import json
import zlib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from sys import intern
from typing import NamedTuple

from vsd.datasets.instance import Instance
from vsd.features.cache import cached
from vsd_indexer.jobs.chunks import RULES
from vsd_indexer.parsing import Parse, Parser
from vsd_indexer.records.arguments import Argument, Clauses
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.spreadsheets import marked
from vsd_indexer.text.cleaning import Paragraph, traced_paragraphs

OPEN_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
_COLUMNS = [field.name for field in fields(Parse) if field.name != "text"]


@dataclass(frozen=True)
class Sentence:
    """Some tokens of a parsed paragraph."""

    clauses: Clauses
    tokens: range

    @property
    def start(self) -> int:
        """Its offset in the paragraph."""
        return self.clauses.parse.starts[self.tokens[0]]

    @cached_property
    def text(self) -> str:
        return self.clauses.parse.text[self.start : self.clauses.parse.end(self.tokens[-1])]

    @cached_property
    def open_words(self) -> dict[int, str]:
        """Lower-case lemmas, by token."""
        parse = self.clauses.parse
        return {token: parse.lemmas[token].lower() for token in self.tokens if parse.pos[token] in OPEN_CLASSES}

    @cached_property
    def nouns(self) -> dict[int, str]:
        """Nouns and names as the index spells them, by token. A name is at its last word."""
        pos = self.clauses.parse.pos
        nouns = (token for token in self.tokens if pos[token] == "NOUN")
        names = (self.clauses.heads_of(token)[0] for token in self.tokens if pos[token] == "PROPN")
        return {token: noun for token in sorted({*nouns, *names}) if (noun := self.clauses.noun_lemma(token))}


@dataclass(frozen=True)
class Context:
    """A target: a token of a sentence, with its lemma and part of speech.

    `around` is the sentence before and the one after. `particles` are those that the data itself marks.
    `is_lemma_given` means that the lemma is the data's own, and not only the parser's guess.
    """

    lemma: str
    pos: str
    sentence: Sentence
    token: int
    around: tuple[Sentence, ...]
    particles: tuple[str, ...] = ()
    is_lemma_given: bool = False

    @property
    def clauses(self) -> Clauses:
        return self.sentence.clauses

    @property
    def parse(self) -> Parse:
        return self.sentence.clauses.parse

    @cached_property
    def arguments(self) -> list[Argument]:
        return self.clauses.arguments(self.token)

    def span(self, token: int) -> tuple[int, int]:
        """A token's place in the sentence's text."""
        return self.parse.starts[token] - self.sentence.start, self.parse.end(token) - self.sentence.start

    def marked_sentence(self) -> str:
        """The sentence, with the target like [[this]]."""
        return marked(self.sentence.text, self.span(self.token))

    def noun(self, token: int) -> str:
        """An argument as the index spells it, or failing that its lemma."""
        return self.clauses.noun_lemma(token) or self.parse.lemmas[token].lower()


def sentences_of(parse: Parse) -> list[Sentence]:
    """The sentences of a parsed paragraph."""
    clauses = Clauses(parse)
    return [Sentence(clauses, tokens) for tokens in parse.sentences()]


def around(sentences: Sequence[Sentence], number: int) -> tuple[Sentence, ...]:
    """The sentence before one and the sentence after it, where there are such."""
    return (*sentences[max(number - 1, 0) : number], *sentences[number + 1 : number + 2])


class _Place(NamedTuple):
    """A target's cleaned paragraph and its offset there, with any paragraph before and after."""

    before: list[str]
    paragraph: str
    after: list[str]
    offset: int


def contexts_of(instances: Sequence[Instance], parser: Parser, cache_megabytes: int) -> list[Context]:
    """The context of each instance. Only the target's paragraph and the two beside it are parsed."""
    paragraphs_of = cache(traced_paragraphs)  # Instances of running text share their texts.
    places = [_place(instance, paragraphs_of(instance.text)) for instance in instances]
    paragraphs_of.cache_clear()
    texts = [text for place in places for text in (*place.before, place.paragraph, *place.after)]
    parsed = _parsed(texts, parser, cache_megabytes)
    return [_context(instance, place, parsed) for instance, place in zip(instances, places, strict=True)]


def _place(instance: Instance, paragraphs: Sequence[Paragraph]) -> _Place:
    number = bisect_right([paragraph.ends[-1] for paragraph in paragraphs], instance.start)
    if number == len(paragraphs):
        raise InputError(f"The target of the instance {instance.id} is not in its text. Correct its place.")
    texts = [paragraph.text for paragraph in paragraphs]
    offset = bisect_right(paragraphs[number].starts, instance.start) - 1
    return _Place(texts[max(number - 1, 0) : number], texts[number], texts[number + 1 : number + 2], offset)


def _context(instance: Instance, place: _Place, parsed: dict[str, list[Sentence]]) -> Context:
    before = [sentence for text in place.before for sentence in parsed[text]]
    own = parsed[place.paragraph]
    after = [sentence for text in place.after for sentence in parsed[text]]
    token = own[0].clauses.parse.token_at(place.offset)
    number = next(number for number, sentence in enumerate(own) if token in sentence.tokens)
    nearby = around([*before, *own, *after], len(before) + number)
    return Context(
        instance.lemma, instance.pos, own[number], token, nearby, instance.particles, instance.is_lemma_given
    )


def _parsed(texts: list[str], parser: Parser, cache_megabytes: int) -> dict[str, list[Sentence]]:
    def compute(new: list[str]) -> list[bytes]:
        return list(map(_pack, parser.parse(new)))

    packed = cached(f"parse {parser.info} {RULES} {_COLUMNS}", texts, compute, cache_megabytes, "Parsing")
    return {text: sentences_of(_unpack(text, parse)) for text, parse in packed.items()}


def _pack(parse: Parse) -> bytes:
    return zlib.compress(json.dumps([getattr(parse, name) for name in _COLUMNS]).encode(), 1)


def _unpack(text: str, packed: bytes) -> Parse:
    columns = json.loads(zlib.decompress(packed))
    for column in columns:
        if column and isinstance(column[0], str):  # One copy of each word and tag saves most of the memory.
            column[:] = map(intern, column)
    return Parse(text, *columns)
