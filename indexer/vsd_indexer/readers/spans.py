"""Takes the prose out of a marked-up text without moving it, so that offsets still index the file."""

from collections.abc import Iterable

from vsd_indexer.languages.sentences import PARAGRAPH_END

Span = tuple[int, int]


def only_paragraphs(text: str, paragraphs: Iterable[list[Span]], unwrap: bool) -> str:
    """The text with all but the paragraphs' spans blanked. With `unwrap`, a paragraph's spans make one line.

    Spans are in order, and at least one character lies between any two.
    """
    pieces = []
    position = 0
    for spans in paragraphs:
        separator = PARAGRAPH_END
        for start, end in spans:
            if start > position:
                pieces.append(separator.ljust(start - position))
            pieces.append(text[start:end])
            position = end
            separator = " " if unwrap else "\n"
    return "".join(pieces)
