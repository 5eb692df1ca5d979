"""The unit of work: a run of a file's paragraphs, named by its content, and the job that counts it."""

import hashlib
import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version

from vsd_indexer.parsing import Parse, ParserInfo, load_parser
from vsd_indexer.readers import Document, Kind
from vsd_indexer.records.arguments import Clauses
from vsd_indexer.store.chunkfiles import NUMBERS_A_SAMPLE, Key, pack_chunk
from vsd_indexer.support.errors import VsdError
from vsd_indexer.text.cleaning import paragraphs

# Raise this when a change to cleaning or extraction changes the records, so that old chunks are not reused.
RULES = 1
CHUNK_CHARACTERS = 120_000
LONGEST_EXAMPLE = 1_000

_CONLL_WORD = re.compile(r"^\d+\t[^\t\n\w]*\w", re.MULTILINE)
_one_thread_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Recipe:
    """All that a chunk's result depends on besides its text. `parser` is None where the input comes parsed."""

    parser: ParserInfo | None
    examples: int
    gpu: bool = False


@dataclass(frozen=True)
class Chunk:
    """`units` are cleaned paragraphs, CoNLL sentences or blocks of records."""

    kind: Kind
    units: list[Document]

    def words(self) -> int:
        if self.kind == "conll":
            return sum(len(_CONLL_WORD.findall(unit.text)) for unit in self.units)
        return sum(unit.text.count(" ") + 1 for unit in self.units) if self.kind == "text" else 0

    def digest(self) -> bytes:
        """Of the text alone, which is all that the counts depend on."""
        return hashlib.sha256("\n\n".join([self.kind, *(unit.text for unit in self.units)]).encode()).digest()

    def name(self, recipe: Recipe) -> str:
        documents = [unit.id for unit in self.units] if recipe.examples else []
        makings = repr((RULES, str(recipe.parser), recipe.examples, documents))
        return hashlib.sha256(self.digest() + makings.encode()).hexdigest()[:32]


def cut(documents: Iterable[Document]) -> Iterator[Chunk]:
    """Cuts fall by size from the start, so a file that grows keeps all its chunks but the last."""
    units: list[Document] = []
    size = 0
    for document in documents:
        texts = paragraphs(document.text) if document.kind == "text" else [document.text]
        for text in texts:
            if units and (size > CHUNK_CHARACTERS or units[0].kind != document.kind):
                yield Chunk(units[0].kind, units)
                units, size = [], 0
            units.append(Document(document.id, text, document.offset, document.kind))
            size += len(text)
    if units:
        yield Chunk(units[0].kind, units)


def software() -> str:
    """What must be the same on every machine of a cluster."""
    return f"vsd {version('vsd')} (rules {RULES}), spaCy {version('spacy')}"


def count(chunk: Chunk, recipe: Recipe) -> bytes:
    """The content of a chunk's file."""
    if chunk.kind == "records":
        counts = Counter[Key]()
        for line in (line for unit in chunk.units for line in unit.text.split("\n")):
            frequency, verb, relation, noun = line.split("\t")
            counts[verb, relation, noun] += int(frequency)
        return pack_chunk(counts, [], {})
    with _one_thread_at_a_time:  # A parser's caches are not for sharing, and a cluster's worker may have threads.
        parses = _parses(chunk, recipe)
    return _count_records(zip((unit.id for unit in chunk.units), parses, strict=True), recipe.examples)


def _parses(chunk: Chunk, recipe: Recipe) -> list[Parse]:
    if recipe.parser is None:
        from vsd_indexer.parsing.conll import read_sentence

        return [read_sentence(unit.text, unit.offset) for unit in chunk.units]
    parser = load_parser(recipe.parser.name, recipe.gpu)
    if parser.info != recipe.parser:
        raise VsdError(f"A worker has the parser {parser.info}, not {recipe.parser}. Install the same one there.")
    return parser.parse([unit.text for unit in chunk.units])


def _count_records(parses: Iterable[tuple[str, Parse]], examples: int) -> bytes:
    counts: dict[Key, int] = {}
    samples: dict[Key, list[int]] = {}
    sentences: dict[tuple[str, str], int] = {}
    for document, parse in parses:
        spans, sentence, starts = None, range(0), parse.starts
        for record, verb, noun in Clauses(parse).occurrences():
            counts[record] = counts.get(record, 0) + 1
            if not examples or len(kept := samples.setdefault(record, [])) == NUMBERS_A_SAMPLE * examples:
                continue
            if verb not in sentence:
                spans = spans or iter(parse.sentences())
                sentence = next(span for span in spans if verb in span)
                start = starts[sentence[0]]
                text = parse.text[start : parse.end(sentence[-1])]
            if len(text) <= LONGEST_EXAMPLE:
                number = sentences.setdefault((document, text), len(sentences))
                if number not in kept[::NUMBERS_A_SAMPLE]:
                    kept += number, starts[verb] - start, parse.end(verb) - start
                    kept += starts[noun] - start, parse.end(noun) - start
    return pack_chunk(counts, list(sentences), samples)
