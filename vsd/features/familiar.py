"""Whether the tuned encoders have seen a verb in its sentence, with its sense. A score on such text flatters them."""

import re
import zlib

# How many letters on each side of a target's start identify it.
LETTERS = 16
_NOT_LETTERS = re.compile("[^a-z]+")


def mark_of(sentence: str, start: int) -> int:
    """A hash of the letters around a target, which is the same however its sentence is tokenised."""
    before = _NOT_LETTERS.sub("", sentence[:start].lower())
    after = _NOT_LETTERS.sub("", sentence[start:].lower())
    return zlib.crc32(f"{before[-LETTERS:]} {after[:LETTERS]}".encode())
