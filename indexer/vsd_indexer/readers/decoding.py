"""Bytes to text."""

import io
import re
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import TextIO

from vsd_indexer.readers.document import LARGEST_ROW, LARGEST_WHOLE_FILE, MB
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

ENCODINGS = ["utf-8", "windows-1252"]
# UTF-8's Latin, Greek and Cyrillic letters and its punctuation, which no text in Windows-1252 has.
_UTF8 = re.compile(rb"[\xc2-\xc5\xce\xd0\xd1][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]")


def encoding_of(source: Source) -> str:
    """UTF-16 if it has its mark, else UTF-8, else Windows-1252, judged from where the file stops being ASCII."""
    from bs4.dammit import UnicodeDammit

    stream = source.rewound(source.first_non_ascii)
    sample = stream.read(MB)
    if len(sample) == MB and not sample.startswith((b"\xff\xfe", b"\xfe\xff")):
        sample = sample.rstrip(bytes(range(128, 256)))  # Do not end inside a character.
    encoding = UnicodeDammit(sample or b" ", user_encodings=ENCODINGS).original_encoding or ""
    if encoding not in (*ENCODINGS, "utf-16le", "utf-16be"):
        raise InputError("it is not UTF-8, UTF-16 or Windows-1252; name its encoding with --encoding")
    if encoding == "windows-1252" and _UTF8.search(sample):
        raise InputError("it mixes UTF-8 with another encoding; save it again as UTF-8")
    return encoding


@contextmanager
def opened(source: Source, encoding: str | None) -> Iterator[TextIO]:
    """The text from its start, after any byte-order mark, with its line endings as they are."""
    encoding = encoding or encoding_of(source)
    text = io.TextIOWrapper(source.rewound(), encoding, newline="")
    try:
        if text.read(1) != "\ufeff":
            text.seek(0)
        yield text
    except UnicodeError:
        raise InputError(f"it is not {encoding} throughout; name its encoding with --encoding, or mend it") from None
    finally:
        if not source.stream.closed:
            text.detach()


def lines(source: Source, encoding: str | None) -> Generator[str, None, None]:
    with opened(source, encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(LARGEST_ROW), ""), 1):
            if len(line) == LARGEST_ROW:
                raise InputError(f"line {number} is over the limit of {LARGEST_ROW // MB} MB; split it")
            yield line


def whole_text(source: Source, encoding: str | None) -> str:
    check_fits_memory(source)
    with opened(source, encoding) as text:
        return text.read()


def check_fits_memory(source: Source) -> None:
    if source.size > LARGEST_WHOLE_FILE:
        raise InputError(
            f"this format is read whole, and the file is over {LARGEST_WHOLE_FILE // MB} MB; "
            "split it, or save it as JSON Lines"
        )
