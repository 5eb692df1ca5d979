"""Plain text, and Leipzig's numbered sentences."""

from collections.abc import Iterator

from vsd_indexer.languages.sentences import ends_sentence, last_gap
from vsd_indexer.readers.decoding import lines, opened
from vsd_indexer.readers.document import Document, ReadOptions
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

PART = 100_000


def read_text(source: Source, options: ReadOptions) -> Iterator[Document]:
    """The text as typed, in parts of bounded size that end between paragraphs, or failing that between sentences."""
    part: list[str] = []
    offset = size = 0
    with opened(source, options.encoding) as file:
        while line := file.readline(PART):
            part.append(line)
            content = line.rstrip("\r\n")
            size += len(content) + 1
            is_paragraph_end = size > PART // 4 and line.isspace()
            if is_paragraph_end or (size > PART and content != line and ends_sentence(content)) or size > 2 * PART:
                text = "".join(part)
                cut = len(text) if content != line else last_gap(text, 0, len(text))
                yield Document("", text[:cut], offset, continues=offset > 0)
                part, offset, size = [text[cut:]], offset + cut, len(text) - cut
    yield Document("", "".join(part), offset, continues=offset > 0)


def read_leipzig(source: Source, options: ReadOptions) -> Iterator[Document]:
    for number, line in enumerate(lines(source, options.encoding), 1):
        identifier, tab, sentence = line.partition("\t")
        if tab and identifier.isdigit():
            yield Document(identifier, sentence.rstrip("\r\n"))
        elif line.strip():
            raise InputError(f"line {number} is not a number, a tab and a sentence; mend it, or use --format text")
