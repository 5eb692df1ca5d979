"""A target word in its parsed surroundings: what every method of disambiguation starts from."""

import json
import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache
from itertools import chain
from os.path import commonprefix
from sys import intern
from typing import NamedTuple

from vsd.datasets.instance import Instance
from vsd.features.cache import Cache, cached, stored
from vsd_indexer.jobs.chunks import READING
from vsd_indexer.parsing import Parse, Parser
from vsd_indexer.records.clauses import Argument, Clauses, Occurrence, clauses_of
from vsd_indexer.records.record import is_word
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.spreadsheets import marked
from vsd_indexer.text.paragraphs import Paragraph, traced_paragraphs

OPEN_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
# How many letters on each side of a target's start identify it.
LETTERS_MARKED = 16
# It takes in accented Latin letters, which the built-in models' marks were made without.
_NOT_LETTERS = re.compile(r"[\W\d_\x80-\u024f]+")
_COLUMNS = [field.name for field in fields(Parse) if field.name != "text"]


@dataclass(frozen=True)
class Sentence:
    """Some tokens of a parsed paragraph. `around` has the sentence before and the one after, where there are such."""

    clauses: Clauses
    tokens: range
    around: tuple["Sentence", ...] = field(default=(), repr=False, compare=False)

    @property
    def start(self) -> int:
        """Its offset in the paragraph."""
        return self.clauses.parse.starts[self.tokens[0]]

    @cached_property
    def text(self) -> str:
        return self.clauses.parse.text[self.start : self.clauses.parse.end(self.tokens[-1])]

    @cached_property
    def verbs(self) -> list[int]:
        """The tokens of its verbs that can have senses."""
        every = self.clauses.verbs
        own = every[bisect_left(every, self.tokens.start) : bisect_left(every, self.tokens.stop)]
        return [verb for verb in own if is_word(self.clauses.words[verb])]

    @cached_property
    def occurrences(self) -> list[Occurrence]:
        """Its records, of verbs' arguments and of grammar."""
        found = (*self.clauses.occurrences(), *self.clauses.occurrences("grammar"))
        return [each for each in found if each.verb in self.tokens or each.noun in self.tokens]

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

    A compound such as "interest rate" has a `size` in tokens, of which `token` is the last. `particles` are those
    that the data itself marks. `is_lemma_given` means that the lemma is the data's own, and not only the parser's
    guess. `rivals` are the same word in the other parts of speech that it may have. Targets from one text share
    a `document`, if that is known.
    """

    lemma: str
    pos: str
    sentence: Sentence
    token: int
    particles: tuple[str, ...] = ()
    is_lemma_given: bool = False
    size: int = 1
    rivals: tuple["Context", ...] = ()
    document: str = ""

    @property
    def clauses(self) -> Clauses:
        return self.sentence.clauses

    @property
    def parse(self) -> Parse:
        return self.sentence.clauses.parse

    @cached_property
    def arguments(self) -> list[Argument]:
        """Only a verb has any."""
        return self.clauses.arguments(self.token) if self.pos == "verb" else []

    def span(self, token: int) -> tuple[int, int]:
        """A token's place in the sentence's text."""
        return self.parse.starts[token] - self.sentence.start, self.parse.end(token) - self.sentence.start

    @cached_property
    def tokens(self) -> range:
        """All the target's tokens. "Re-elected" has three, of which `token` is the last."""
        if self.pos == "verb":
            return self.clauses.verb_tokens(self.token)
        return range(self.token + 1 - self.size, self.token + 1)

    @property
    def place(self) -> tuple[int, int]:
        """The start and end of the whole target in the sentence's text."""
        return self.span(self.tokens[0])[0], self.span(self.token)[1]

    @property
    def target(self) -> tuple[str, tuple[int, int]]:
        """The sentence and the place in it of the target's last word, as an encoder takes them."""
        text = self.sentence.text
        start, end = self.place
        return text, (max(start, text.rfind(" ", start, end) + 1), end)

    @property
    def mark(self) -> int:
        """Its `mark_of`."""
        text, (start, _) = self.target
        return mark_of(text, start)

    def marked_sentence(self) -> str:
        """The sentence, with the target like [[this]]."""
        return marked(self.sentence.text, self.place)

    def noun(self, token: int) -> str:
        """An argument as the index spells it, or failing that its lemma."""
        return self.clauses.noun_lemma(token) or self.parse.lemmas[token].lower()


def mark_of(sentence: str, start: int) -> int:
    """A hash of the letters around a target, which is the same however its sentence is tokenised."""
    before = _NOT_LETTERS.sub("", sentence[:start].lower())
    after = _NOT_LETTERS.sub("", sentence[start:].lower())
    return zlib.crc32(f"{before[-LETTERS_MARKED:]} {after[:LETTERS_MARKED]}".encode())


def parsed_lemma(clauses: Clauses, token: int) -> str:
    """The parser's lemma, with no particle. That of "re-elected" is "reelect", and not its last token's."""
    if len(clauses.verb_tokens(token)) > 1:
        return clauses.verb_lemma(token).partition(" ")[0]
    return clauses.parse.lemmas[token].lower()


def sentences_of(clauses: Clauses) -> list[Sentence]:
    """The sentences of a parsed paragraph."""
    return [Sentence(clauses, tokens) for tokens in clauses.parse.sentences()]


def with_around(sentences: Sequence[Sentence], number: int) -> Sentence:
    """One of some sentences, which then knows the two beside it."""
    around = (*sentences[max(number - 1, 0) : number], *sentences[number + 1 : number + 2])
    return replace(sentences[number], around=around)


class _Place(NamedTuple):
    """A target's cleaned paragraph and those beside it. The target is in the one numbered `own`.

    `first` and `last` are the offsets there of its first character and its last.
    """

    paragraphs: list[str]
    own: int
    first: int
    last: int


def contexts_of(instances: Sequence[Instance], parser: Parser, cache: Cache | None = None) -> list[Context]:
    """The context of each instance. Only the target's paragraph and the two beside it are parsed."""
    paragraphs_of = lru_cache(None)(traced_paragraphs)  # Instances of running text share their texts.
    places = [_place(instance, paragraphs_of(instance.text)) for instance in instances]
    paragraphs_of.cache_clear()
    texts = [text for place in places for text in place.paragraphs]
    packed = cached(cache, _kind(parser), texts, lambda new: list(map(_pack, parser.parse(new))), "Parsing")
    parses = [_unpack(text, parse) for text, parse in packed.items()]
    parsed = dict(zip(packed, map(sentences_of, clauses_of(parses)), strict=True))
    return [_context(instance, place, parsed) for instance, place in zip(instances, places, strict=True)]


class CachedParser:
    """A parser that is not even loaded for paragraphs that `contexts_of` has put in the cache."""

    def __init__(self, parser: Parser, cache: Cache | None) -> None:
        self.info = parser.info
        self._parser = parser
        self._cache = cache

    def parse(self, paragraphs: Sequence[str]) -> list[Parse]:
        packed = stored(self._cache, _kind(self._parser), paragraphs)
        return list(map(_unpack, paragraphs, packed)) if packed else self._parser.parse(paragraphs)


def _kind(parser: Parser) -> str:
    """All but its text that a cached parse depends on."""
    return f"parse {parser.info} {READING} {_COLUMNS}"


def _place(instance: Instance, paragraphs: Sequence[Paragraph]) -> _Place:
    number = bisect_right([paragraph.ends[-1] for paragraph in paragraphs], instance.start)
    if number == len(paragraphs):
        raise InputError(f"The target of the instance {instance.id} is not in its text. Correct its place.")
    first = max(number - 1, 0)
    ends = (bisect_right(paragraphs[number].starts, offset) - 1 for offset in (instance.start, instance.end - 1))
    return _Place([paragraph.text for paragraph in paragraphs[first : number + 2]], number - first, *ends)


def _context(instance: Instance, place: _Place, parsed: dict[str, list[Sentence]]) -> Context:
    paragraphs = [parsed[text] for text in place.paragraphs]
    own = paragraphs[place.own]
    clauses = own[0].clauses
    first = clauses.parse.token_at(place.first)
    token = clauses.verb_tokens(first)[-1] if instance.pos == "verb" else clauses.parse.token_at(place.last)
    number = next(number for number, sentence in enumerate(own) if token in sentence.tokens)
    sentence = with_around(list(chain(*paragraphs)), sum(map(len, paragraphs[: place.own])) + number)
    size = token + 1 - max(first, sentence.tokens.start)
    given = instance.particles, instance.is_lemma_given
    return Context(instance.lemma, instance.pos, sentence, token, *given, size, document=instance.document)


def _pack(parse: Parse) -> bytes:
    """The cache holds no text. A word is stored as its length, and a lemma as its difference from the word."""
    columns = {name: getattr(parse, name) for name in _COLUMNS}
    columns |= {"words": list(map(len, parse.words)), "lemmas": list(map(_difference, parse.words, parse.lemmas))}
    return zlib.compress(json.dumps(columns).encode(), 1)


def _difference(word: str, lemma: str) -> tuple[bool, int, str] | None:
    """Whether to lower the case, the letters to keep, and those to add: "Cities" and "city" give True, 3, "y"."""
    if word == lemma:
        return None
    is_lowered = lemma == lemma.lower()
    kept = len(commonprefix([word.lower() if is_lowered else word, lemma]))  # noqa: RUF071
    return is_lowered, kept, lemma[kept:]


def _lemma(word: str, is_lowered: bool, kept: int, ending: str) -> str:
    return (word.lower() if is_lowered else word)[:kept] + ending


def _unpack(text: str, packed: bytes) -> Parse:
    columns = json.loads(zlib.decompress(packed))
    words = [text[start : start + size] for start, size in zip(columns["starts"], columns["words"], strict=True)]
    lemmas = [_lemma(word, *it) if it else word for word, it in zip(words, columns["lemmas"], strict=True)]
    columns |= {"words": words, "lemmas": lemmas}
    for column in columns.values():
        if column and isinstance(column[0], str):  # One copy of each word and tag saves most of the memory.
            column[:] = map(intern, column)
    return Parse(text, **columns)
