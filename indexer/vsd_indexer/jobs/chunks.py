"""The unit of storage: a run of a file's paragraphs, named by its content, which a worker parses and packs."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from itertools import count, filterfalse
from typing import NamedTuple

from vsd_indexer.parsing import Parse, ParserInfo, load_parser
from vsd_indexer.parsing.conll import read_sentence, word_count
from vsd_indexer.parsing.tokens import Tokens
from vsd_indexer.readers import Document, Kind
from vsd_indexer.records import record
from vsd_indexer.records.labels import is_known
from vsd_indexer.records.record import respelt
from vsd_indexer.store.counts.textless import CountedChunk, Key, pack_counts
from vsd_indexer.store.legacy.listings import former_name
from vsd_indexer.store.texts.paragraphs import Heading, NamedChunk, Unit, pack_volume
from vsd_indexer.support.arrays import numbered
from vsd_indexer.support.errors import InputError, VsdError
from vsd_indexer.text.characters import plain_characters
from vsd_indexer.text.paragraphs import clean, paragraph_spans

# Raise this when a change to reading or cleaning changes what is stored of a file. `index upgrade` then reads older
# files again, and parses only the chunks whose text has changed.
READING = 4
CHUNK_CHARACTERS = 120_000
# A shorter paragraph, such as "Thank you.", is said again and not copied, so it counts each time.
WORDS_FOR_REPEAT = 8
LONGEST_VALUE = 500


@dataclass(frozen=True)
class Recipe:
    """All that a chunk's result depends on besides the chunk. `parser` is None where the input comes parsed."""

    parser: ParserInfo | None
    stores_text: bool
    gpu: bool = False


@dataclass(frozen=True)
class Chunk:
    kind: Kind
    units: list[Unit]

    @property
    def words(self) -> int:
        return sum(unit.words for unit in self.units)

    @property
    def characters(self) -> int:
        return sum(len(unit.text) for unit in self.units)

    @cached_property
    def text_digest(self) -> bytes:
        return hashlib.sha256("\n\n".join([self.kind, *(unit.text for unit in self.units)]).encode()).digest()

    @cached_property
    def documents_digest(self) -> bytes:
        """Of where its documents begin, with their ids and metadata."""
        headings = [(place, *unit.heading) for place, unit in enumerate(self.units) if unit.heading]
        return hashlib.sha256(ascii(headings).encode()).digest()

    def parse_name(self, recipe: Recipe) -> str:
        return digest_of([self.text_digest, str(recipe.parser).encode(errors="replace")])

    def name(self, recipe: Recipe) -> str:
        makings = (
            READING,
            record.EXTRACTION,
            self.parse_name(recipe),
            recipe.stores_text,
            [unit.key for unit in self.units],
        )
        return digest_of([self.documents_digest, repr(makings).encode()])


def cut(documents: Iterable[Document], fields: Collection[str] | None = None) -> Iterator[Chunk]:
    """Cuts fall by size from the start, so a file that grows keeps all its chunks but the last.

    Only the metadata of `fields` is kept, if they are given.
    """
    chunk = None
    size = 0
    for kind, unit in _units(documents, fields):
        if chunk and (size > CHUNK_CHARACTERS or chunk.kind != kind):
            yield chunk
            chunk = None
        if chunk is None:
            chunk = Chunk(kind, [])
            size = 0
        chunk.units.append(unit)
        size += len(unit.text)
    if chunk:
        yield chunk


def digest_of(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:32]


def _units(documents: Iterable[Document], fields: Collection[str] | None) -> Iterator[tuple[Kind, Unit]]:
    heading: Heading | None = Heading()
    paragraphs = _Paragraphs()
    for document in documents:
        if not document.continues:
            heading = _heading(document, fields)
            paragraphs = _Paragraphs()
        if document.kind == "text":
            for text, words, key in paragraphs.of(document.text):
                yield "text", Unit(text, words, heading, key)
                heading = None
        else:
            words = word_count(document.text) if document.kind == "conll" else 0
            yield document.kind, Unit(document.text, words, heading, line=document.offset)
            heading = None


def _heading(document: Document, fields: Collection[str] | None) -> Heading:
    """Spelt as a filter will spell it."""
    wanted = document.metadata
    if fields is not None:
        wanted = tuple((name, value) for name, value in wanted if name in fields or former_name(name) in fields)
    metadata = tuple((respelt(name), respelt(value[:LONGEST_VALUE])) for name, value in wanted)
    return Heading(respelt(document.id), metadata)


class _Paragraphs:
    """One document's paragraphs, part by part.

    A paragraph that is too long to parse is cut into pieces. They are no copies of one another, whatever they say, so
    each piece's key depends on the one before it.
    """

    def __init__(self) -> None:
        self._last_key = b""
        self._has_line_ended = True

    def of(self, part: str) -> Iterator[tuple[str, int, int]]:
        """Each paragraph's clean text, words and key."""
        position = 0
        for start, end in paragraph_spans(part):
            self._pass_over(part[position:start])
            position = end
            if text := clean(part[start:end]):
                words = text.count(" ") + 1
                before = b"" if self._has_line_ended else self._last_key
                self._last_key = hashlib.blake2b(before + text.encode(), digest_size=8).digest()
                self._has_line_ended = False
                yield text, words, int.from_bytes(self._last_key) if before or words >= WORDS_FOR_REPEAT else 0
        self._pass_over(part[position:])

    def _pass_over(self, gap: str) -> None:
        self._has_line_ended = self._has_line_ended or "\n" in gap or "\r" in gap


class Task(NamedTuple):
    """A chunk to work on, with its parses if the index has them already."""

    name: str
    chunk: Chunk
    recipe: Recipe
    parses: list[Parse] | None


@dataclass
class Result:
    """The volumes that hold a batch's chunks, and why any chunk is in none."""

    volumes: list[bytes] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    unknown_labels: dict[str, set[str]] = field(default_factory=dict)


def software() -> str:
    """What must be the same on every machine of a cluster."""
    return f"vsd {version('vsd')} (rules {READING}.{record.EXTRACTION}), spaCy {version('spacy')}"


def work(tasks: list[Task]) -> Result:
    result = Result()
    unparsed = [task for task in tasks if task.chunk.kind == "text" and not task.parses]
    if unparsed:
        result.volumes.append(_packed(unparsed, _parsed(unparsed)))
    parsed = [task for task in tasks if task.parses or task.chunk.kind == "conll"]
    if read := [(task, parses) for task in parsed if (parses := _parses_of(task, result))]:
        tokens = Tokens.of([parse for _, parses in read for parse in parses])
        result.volumes.append(_packed([task for task, _ in read], tokens))
    if tables := [task for task in tasks if task.chunk.kind == "records"]:
        result.volumes.append(pack_counts([CountedChunk(task.name, _counts_of(task.chunk), {}) for task in tables]))
    return result


def _parsed(tasks: list[Task]) -> Tokens:
    """Each distinct paragraph is parsed once. One addition has one parser."""
    wanted = tasks[0].recipe.parser
    assert wanted
    parser = load_parser(wanted.name, tasks[0].recipe.gpu)
    if parser.info != wanted:
        raise VsdError(f"A worker has the parser {parser.info}, not {wanted}. Install the same one there.")
    numbering: dict[str, int] = defaultdict(count().__next__)
    paragraphs = numbered([unit.text for task in tasks for unit in task.chunk.units], numbering)
    return parser.tokens(list(numbering)).selected(paragraphs)


def _parses_of(task: Task, result: Result) -> list[Parse]:
    """Those that the index or the file has. What is wrong with them goes into the result."""
    try:
        parses = task.parses or [read_sentence(plain_characters(unit.text), unit.line) for unit in task.chunk.units]
    except InputError as error:
        result.failures[task.name] = str(error)
        return []
    if task.chunk.kind == "conll":
        labels = {label for parse in parses for label in parse.labels}
        result.unknown_labels[task.name] = set(filterfalse(is_known, labels))
    return parses


def _packed(tasks: list[Task], tokens: Tokens) -> bytes:
    chunks = [
        NamedChunk(name, chunk.parse_name(recipe) if recipe.stores_text else "", chunk.units)
        for name, chunk, recipe, _ in tasks
    ]
    return pack_volume(chunks, tokens)


def _counts_of(chunk: Chunk) -> Counter[Key]:
    counts = Counter[Key]()
    for line in (line for unit in chunk.units for line in unit.text.split("\n")):
        frequency, verb, relation, noun = line.split("\t")
        counts[verb, relation, noun] += int(frequency)
    return counts
