"""Users' texts on their way to a tagger: from any container, in batches, with their marks and their language."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from vsd.features.pieces import Span
from vsd_indexer.languages.detection import foreign_language, mismatch
from vsd_indexer.languages.table import LANGUAGES
from vsd_indexer.readers.document import is_missing
from vsd_indexer.text.paragraphs import paragraphs

T = TypeVar("T")

CHARACTERS_A_BATCH = 60_000
_MARKED_WORDS = re.compile(r"\[\[ ?(\d*[^\W\d_](?:[\w'’.\u0300-\u036f-]| (?=\w)){0,50}) ?\]\](?!(?!n['’o]t)\w)")
# Cleaning drops this character, and keeps track of the places of the rest.
_NO_WIDTH = "\u200b"


def without_marks(text: str) -> tuple[str, list[Span]]:
    """A text of the same length with no [[marks]], and the places of the words that they held.

    If any double brackets hold something else, as in "[[Paris|the city]]" or "[[bank]]s", none is a mark.
    """
    marks = [match.span(1) for match in _MARKED_WORDS.finditer(text)]
    if not marks or len(marks) != text.count("[["):
        return text, []
    return text.replace("[[", 2 * _NO_WIDTH).replace("]]", 2 * _NO_WIDTH), marks


def texts_with_labels(texts: Any, as_tuples: bool) -> Iterator[tuple[str, Any]]:
    """Each text, with what it came paired with or with None."""
    if isinstance(texts, str | bytes):
        raise TypeError("pipe() takes a list of strings. For one text, use tag().")
    if isinstance(texts, Mapping):  # Iterating would give its keys.
        raise TypeError("pipe() takes a list of strings. Give a dict's values().")
    if hasattr(texts, "columns"):
        if as_tuples:
            raise TypeError('With as_tuples, give pairs, such as zip(frame["text"], frame["id"]).')
        texts = texts[_text_column(list(texts.columns))]
    return map(_pair, texts) if as_tuples else ((_text(text), None) for text in texts)


def batched(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """Items in lists of about `CHARACTERS_A_BATCH` characters."""
    batch: list[T] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item) + 20  # So that empty texts fill a batch too.
        if size > CHARACTERS_A_BATCH:
            yield batch
            batch = []
            size = 0
    if batch:
        yield batch


def why_foreign(text: str, language: str) -> str | None:
    """Such as "the text is in German, not English". A text passes if it has English paragraphs beside the German."""
    foreign = foreign_language(text, language)
    if foreign is None:
        return None
    rest = "\n".join(paragraph for paragraph in paragraphs(text) if not foreign_language(paragraph, language))
    theirs = LANGUAGES[foreign.code].function_words if foreign.code else frozenset()
    has_our_words = not (LANGUAGES[language].function_words - theirs).isdisjoint(rest.lower().split())
    return None if has_our_words and not foreign_language(rest, language) else mismatch(foreign, language)


def _text_column(columns: list[Any]) -> Any:
    named = [column for column in columns if len(columns) == 1 or str(column).strip().lower() == "text"]
    if len(named) != 1:
        raise TypeError(f"pipe() takes strings. Give it the one of these columns that has them: {columns}.")
    return named[0]


def _pair(item: object) -> tuple[str, Any]:
    if not isinstance(item, tuple | list) or len(item) != 2:
        raise TypeError(f"With as_tuples, pipe() takes pairs of a text and anything, not a {type(item).__name__}.")
    return _text(item[0]), item[1]


def _text(text: object) -> str:
    if isinstance(text, str):
        return text
    if not is_missing(text):
        raise TypeError(f"pipe() takes strings, not a {type(text).__name__}. For pairs, give as_tuples=True.")
    return ""
