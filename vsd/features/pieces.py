"""Cuts a sentence into an encoder's word pieces, and knows which pieces are which word's."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from pathlib import Path

from tokenizers import Tokenizer

MOST_PIECES = 128
_WORD = re.compile(r" ?(?:[^\W_]+|\S)")

Span = tuple[int, int]


class Pieces:
    def __init__(self, tokenizer_file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
        self._first, self._last = self._tokenizer.encode("", padding=None).ids
        self._of_word = lru_cache(100_000)(self._encode)

    def windows(self, text: str, targets: Sequence[Span]) -> Iterator[tuple[list[int], dict[int, slice]]]:
        """Inputs for the network, each with the pieces of the targets (by number) that it is to be read for.

        A sentence that fits is one input. A longer one gives each target a window with it in the middle.
        """
        words = list(_WORD.finditer(text))
        pieces = [self._of_word(word[0]) for word in words]
        ids, bounds = list(chain.from_iterable(pieces)), [0, *accumulate(map(len, pieces))]
        ends, room = [word.end() for word in words], MOST_PIECES - 2
        found: dict[int, dict[int, slice]] = {}
        for number, (start, end) in enumerate(targets):
            first = bounds[min(bisect_right(ends, start), len(words) - 1)]
            last = min(max(bounds[min(bisect_right(ends, end - 1) + 1, len(words))], first + 1), first + room)
            opening = max(min((first + last - room + 1) // 2, len(ids) - room), 0)
            found.setdefault(opening, {})[number] = slice(first - opening + 1, last - opening + 1)
        for opening, spans in found.items() or [(0, {})]:
            yield [self._first, *ids[opening : opening + room], self._last], spans

    def _encode(self, word: str) -> list[int]:
        return list(self._tokenizer.encode(word, add_special_tokens=False, padding=None, truncation=None).ids)
