"""A target word in its parsed surroundings: what every method of disambiguation starts from."""

import json
import zlib
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from sys import intern

from vsd.datasets.instance import Instance
from vsd.features.cache import cached
from vsd_indexer.jobs.chunks import RULES
from vsd_indexer.parsing import Parse, Parser
from vsd_indexer.records.arguments import Argument, Clauses
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.spreadsheets import marked
from vsd_indexer.text.cleaning import traced_paragraphs

OPEN_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})


@dataclass(frozen=True)
class Sentence:
    clauses: Clauses
    tokens: range

    @property
    def start(self) -> int:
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
        """Nouns and names as the index spells them, by token."""
        pos = self.clauses.parse.pos
        spelt = ((token, self.clauses.noun_lemma(token)) for token in self.tokens if pos[token] in ("NOUN", "PROPN"))
        return {token: noun for token, noun in spelt if noun}


@dataclass(frozen=True)
class Context:
    """`around` is the sentence before and the one after. `particles` are those that the data itself marks."""

    lemma: str
    pos: str
    sentence: Sentence
    token: int
    around: tuple[Sentence, ...]
    particles: tuple[str, ...] = ()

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
        return marked(self.sentence.text, self.span(self.token))

    def noun(self, token: int) -> str:
        """An argument as the index spells it, or failing that its lemma."""
        return self.clauses.noun_lemma(token) or self.parse.lemmas[token].lower()


def sentences_of(parse: Parse) -> list[Sentence]:
    clauses = Clauses(parse)
    return [Sentence(clauses, tokens) for tokens in parse.sentences()]


def around(sentences: Sequence[Sentence], number: int) -> tuple[Sentence, ...]:
    return (*sentences[max(number - 1, 0) : number], *sentences[number + 1 : number + 2])


def contexts_of(instances: Sequence[Instance], parser: Parser, cache_megabytes: int) -> list[Context]:
    """Only the target's paragraph and the two beside it are parsed."""
    paragraphs_of = cache(traced_paragraphs)
    places = []
    for instance in instances:
        paragraphs = paragraphs_of(instance.text)
        number = bisect_right([paragraph.ends[-1] for paragraph in paragraphs], instance.start)
        if number == len(paragraphs):
            raise InputError(f"The target of the instance {instance.id} is not in its text. Correct its place.")
        offset = bisect_right(paragraphs[number].starts, instance.start) - 1
        places.append(([each.text for each in paragraphs[max(number - 1, 0) : number + 2]], min(number, 1), offset))
    paragraphs_of.cache_clear()

    texts = [text for nearby, _, _ in places for text in nearby]
    packed = cached(
        f"parse {parser.info} {RULES}",
        texts,
        lambda new: list(map(_pack, parser.parse(new))),
        cache_megabytes,
        "Parsing",
    )
    parsed = {text: sentences_of(_unpack(text, parse)) for text, parse in packed.items()}
    contexts = []
    for instance, (nearby, own, offset) in zip(instances, places, strict=True):
        token = parsed[nearby[own]][0].clauses.parse.token_at(offset)
        number = next(at for at, sentence in enumerate(parsed[nearby[own]]) if token in sentence.tokens)
        number += len(parsed[nearby[0]]) if own else 0
        sentences = [sentence for text in nearby for sentence in parsed[text]]
        contexts.append(
            Context(
                instance.lemma, instance.pos, sentences[number], token, around(sentences, number), instance.particles
            )
        )
    return contexts


def _pack(parse: Parse) -> bytes:
    return zlib.compress(json.dumps([getattr(parse, field.name) for field in fields(Parse)[1:]]).encode(), 1)


def _unpack(text: str, packed: bytes) -> Parse:
    words, starts, lemmas, pos, tags, morphs, heads, labels = json.loads(zlib.decompress(packed))
    words, lemmas, pos, tags, morphs, labels = (
        list(map(intern, it)) for it in (words, lemmas, pos, tags, morphs, labels)
    )
    return Parse(text, words, starts, lemmas, pos, tags, morphs, heads, labels)
