"""Cuts a sentence into an encoder's word pieces, and knows which pieces are a target's."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from tokenizers import Tokenizer

# The pieces in one input for the network, besides the two that mark its ends.
WINDOW = 126

Span = tuple[int, int]


class Window(NamedTuple):
    """One input for the network, and the places in it of the targets that it is read for, by their numbers."""

    ids: list[int]
    targets: dict[int, slice]


class Pieces:
    """An encoder's own tokenizer, from the contents of its file."""

    def __init__(self, tokenizer: bytes) -> None:
        self._encode = open_tokenizer(tokenizer)
        self._opening, self._closing = self._encode("").ids

    def windows(self, text: str, targets: Sequence[Span]) -> list[Window]:
        """One window if the sentence fits in it. In a longer sentence, each target is in the middle of its own."""
        ids = self._ids(text)
        by_start: dict[int, dict[int, slice]] = {} if targets else {0: {}}
        for number, span in enumerate(targets):
            pieces = self._pieces_of(text, ids, span)[:WINDOW]
            start = _window_start(pieces, len(ids))
            shift = 1 - start  # The opening mark comes first.
            by_start.setdefault(start, {})[number] = slice(pieces.start + shift, pieces.stop + shift)
        return [
            Window([self._opening, *ids[start : start + WINDOW], self._closing], places)
            for start, places in by_start.items()
        ]

    def _pieces_of(self, text: str, ids: list[int], span: Span) -> range:
        """The pieces that overlap a target's word, and at least one.

        Version 1 of the library gives no offsets. So the text is cut before and after the word, and each part's
        pieces are compared with those of the whole.
        """
        start, end = _whole_words(text, span)
        before = self._ids(text[:start].rstrip())
        through = self._ids(text[:end])
        first = _common_length(ids, before)
        stop = _common_length(ids, through)
        if stop < len(through):  # One piece has both the word's end and what follows it.
            stop += 1
        return range(first, max(stop, first + 1))

    def _ids(self, text: str) -> list[int]:
        return self._encode(text, add_special_tokens=False).ids


def open_tokenizer(file: bytes) -> Callable[..., Any]:
    """A tokenizer's `encode`, set to pad and cut nothing, and to take a user's "[SEP]" as text like any other."""
    tokenizer: Any = Tokenizer.from_str(file.decode())
    if hasattr(tokenizer, "compile"):
        return partial(tokenizer.compile().encode, padding=None, truncation=None, encode_special_tokens=True)
    # The library before its version 1, which is all that can be installed beside `transformers`.
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer.encode


def _whole_words(text: str, span: Span) -> Span:
    """Widen a span that begins or ends inside a run of letters and digits, as "did" does in "didn't"."""
    start, end = span
    while 0 < start < len(text) and text[start - 1 : start + 1].isalnum():
        start -= 1
    while 0 < end < len(text) and text[end - 1 : end + 1].isalnum():
        end += 1
    return start, end


def _common_length(first: list[int], second: list[int]) -> int:
    """How many pieces two lists begin with in common."""
    for length, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return length
    return min(len(first), len(second))


def _window_start(pieces: range, sentence_length: int) -> int:
    """Where a window begins that has some pieces in its middle, or as near to that as the sentence's ends allow."""
    centred = pieces.start - (WINDOW - len(pieces)) // 2
    latest = sentence_length - WINDOW
    return max(min(centred, latest), 0)
