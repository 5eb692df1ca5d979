"""Which word a prepositional phrase belongs to: in a text, or given four words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from vsd.api import options as o
from vsd.api.index import Index, IndexName, open_index
from vsd.api.operations import Option, operation
from vsd.features.counts import counts_with_frames
from vsd_indexer.languages.detection import check_text_language
from vsd_indexer.languages.lemmas import english_lemma, guessed_verb
from vsd_indexer.languages.table import ENGLISH, words
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.records.ambiguities import ambiguous_phrases
from vsd_indexer.records.clauses import clauses_of
from vsd_indexer.records.record import is_word
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.results import Rows
from vsd_indexer.text.paragraphs import clean, traced_paragraphs
from vsd_search.collocations.attachment import Attacher, Quad
from vsd_search.corpora.counts import Counts

NUMERALS = words("two three four five six seven eight nine ten hundred thousand million billion trillion")
Quads = Annotated[
    Iterable[Sequence[str]] | None,
    Option(
        "Four words for each phrase.", list[tuple[str, str, str, str]], over_http=(0, o.MOST_ROWS), in_commands=False
    ),
]


@dataclass(frozen=True)
class Attachment:
    """A phrase, and the `head` that it belongs to, which is its `verb` or its `noun`. All are as they were typed.

    `by` is "preference" if the phrase suits one site better, and "proximity" if the two fits are a draw. `start` and
    `end` are the phrase's offsets in a text.
    """

    COLUMNS = ("phrase", "head", "site", "by", "verb", "verb_fit", "noun", "noun_fit", "start", "end")

    phrase: str
    head: str
    site: Literal["verb", "noun"]
    by: Literal["preference", "proximity"]
    verb: str
    noun: str
    verb_fit: float
    noun_fit: float
    start: int | None = None
    end: int | None = None


@operation("POST", ("parser",))
def attach(
    text: Annotated[str | None, o.TEXT] = None,
    *,
    quads: Quads = None,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Rows[Attachment]:
    """Say whether each prepositional phrase belongs to the verb or to its object.

    The phrases are those of an English text, or in its place `quads` such as ("saw", "boy", "with", "telescope").
    """
    if (text is None) == (quads is None):
        raise UsageError("Give a text, or four words for each phrase, but not both.")
    if not isinstance(text, str | None):
        raise TypeError(f"attach() takes one string, not a {type(text).__name__}. For lists of words, use `quads`.")
    opened = open_index(index)
    listed = [_checked(quad) for quad in quads or ()]

    def attached() -> list[Attachment]:
        counts = counts_with_frames(opened.reader, corpus, where)
        if text is not None:
            return list(_in_text(text, counts, opened))
        return [_attached(counts, spelt_quad(it, counts), it[0], it[1], " ".join(it[2:])) for it in listed]

    return Rows(opened.reader.retrying(attached), Attachment)


def spelt_quad(typed: Sequence[str], counts: Counts) -> Quad:
    """Four words as records spell them, with no sentence to go by."""
    verb, noun, preposition, filler = map(clean, typed)
    lemma = guessed_verb(verb)
    return Quad(lemma, _noun(noun, counts), preposition.lower().replace(" ", "_"), _noun(filler, counts))


def _checked(typed: Sequence[str]) -> Sequence[str]:
    are_words = not isinstance(typed, str) and all(isinstance(word, str) and word.strip() for word in typed)
    if not are_words or len(typed) != len(Quad._fields):
        raise UsageError(f"Give a verb, a noun, a preposition and a noun, not {typed!r}.")
    return typed


def _noun(word: str, counts: Counts) -> str | None:
    """A word with a capital is a name, unless the counts know it only as a common noun."""
    if not is_word(word) or word.lower() in NUMERALS:
        return None
    if word.lower() in ENGLISH.pronoun_lemmas and word != "US":
        return ENGLISH.pronoun_lemmas[word.lower()]
    lemma = english_lemma(word, "NNS")
    if word.islower():
        return word if word in ENGLISH.own_lemmas else lemma
    return word if counts.entry("noun", word) or not counts.entry("noun", lemma) else lemma


def _in_text(text: str, counts: Counts, index: Index) -> Iterator[Attachment]:
    check_text_language(text, "en")
    parser = load_parser(index.settings.indexer.parser, index.settings.indexer.gpu)
    if parser.info.language != "en":
        raise UsageError(f"attach is for English, and {parser.info.name} is not. Give --parser {DEFAULT_PARSER}.")
    paragraphs = traced_paragraphs(text)
    for paragraph, clauses in zip(paragraphs, clauses_of(parser.parse([it.text for it in paragraphs])), strict=True):
        parse = clauses.parse
        for found in ambiguous_phrases(clauses):
            nouns = clauses.noun_lemma(found.noun), clauses.noun_lemma(found.filler)
            quad = Quad(clauses.verb_lemma(found.verb), nouns[0], found.preposition, nouns[1])
            tokens = (found.verb, found.verb), (found.noun, found.noun), (found.start, found.filler)
            spans = [paragraph.typed_span(parse.starts[first], parse.end(last)) for first, last in tokens]
            verb, noun, phrase = (text[start:end] for start, end in spans)
            yield _attached(counts, quad, verb, noun, phrase, *spans[-1])


def _attached(
    counts: Counts, quad: Quad, verb: str, noun: str, phrase: str, start: int | None = None, end: int | None = None
) -> Attachment:
    site, by, verb_fit, noun_fit = Attacher.of(counts).choose(quad)
    head = verb if site == "verb" else noun
    return Attachment(phrase, head, site, by, verb, noun, round(verb_fit, 4), round(noun_fit, 4), start, end)
