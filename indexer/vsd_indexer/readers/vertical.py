"""Vertical files, as the Corpus Workbench and Sketch Engine have them: a token to a line, among lines of tags."""

import re
from collections.abc import Iterator

from vsd_indexer.readers.decoding import lines
from vsd_indexer.readers.document import LONGEST_PART, Document, ReadOptions
from vsd_indexer.readers.metadata import metadata_of
from vsd_indexer.readers.sgml import attributes_of
from vsd_indexer.readers.sources import Source

_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*)([^\t]*)>|<[?!].*>")
_DOCUMENTS = ("doc", "text", "document", "article", "file")
# A sentence is passed on as a paragraph, so that the parser cannot join it to the next.
_SENTENCES = ("s", "sentence", "p", "paragraph", "head", "title", "u", "div", "item")
_FINAL_STOPS = (".", "!", "?")


def is_vertical(opening: str) -> bool:
    """Whether the lines that are not tags are each a token, with its annotation after tabs."""
    if not (opening.startswith("<") or "\t" in opening):
        return False
    rows = [row for row in map(str.strip, opening.splitlines()[:200]) if row]
    tokens = [row.split("\t") for row in rows if not _TAG.fullmatch(row)]
    are_tokens = len(tokens) > 2 and sum(" " not in "".join(cells[:3]) for cells in tokens) >= 0.95 * len(tokens)
    has_stop = any(cells[0] in _FINAL_STOPS for cells in tokens)
    are_annotated = all(len(cells) > 1 for cells in tokens[:-1])
    has_tags = len(tokens) < len(rows)
    return are_tokens and has_stop + are_annotated + has_tags >= 2


def read_vertical(source: Source, options: ReadOptions) -> Iterator[Document]:
    """The words of each <doc> or <text>, whose attributes are its metadata. Tags and lemmas are not used."""
    text = _Text()
    for line in map(str.strip, lines(source, options.encoding)):
        tag = _TAG.fullmatch(line) if line.startswith("<") else None
        if line and not tag:
            word = line.partition("\t")[0]
            text.add(word)
            if text.size > LONGEST_PART and (word in _FINAL_STOPS or text.size > 2 * LONGEST_PART):
                yield text.take()
            continue
        name = (tag[2] or "").lower() if tag else "s"
        if name == "g":
            text.separator = ""
        elif name in _SENTENCES:
            text.separator = "\n\n"
        elif tag and name in _DOCUMENTS:
            if text.size:
                yield text.take()
            text = text.closed(name) if tag[1] else text.opened(name, attributes_of(tag[3]))
    if text.size:
        yield text.take()


class _Text:
    """A document's words so far. `elements` has the attributes of each element that it is in, by the element's name."""

    def __init__(self, elements: dict[str, dict[str, str]] | None = None) -> None:
        self._elements = elements or {}
        self._pieces: list[str] = []
        self._offset = 0
        self.size = 0
        self.separator = ""

    def opened(self, name: str, attributes: dict[str, str]) -> "_Text":
        return _Text(self._elements | {name: attributes})

    def closed(self, name: str) -> "_Text":
        return _Text({other: attributes for other, attributes in self._elements.items() if other != name})

    def add(self, word: str) -> None:
        piece = self.separator + word if self._pieces else word
        self._pieces.append(piece)
        self.size += len(piece)
        self.separator = " "

    def take(self) -> Document:
        """The words since the last call, as a part of the document."""
        fields = {name: value for attributes in self._elements.values() for name, value in attributes.items()}
        name = fields.pop("id", "")
        continues = self._offset > 0
        metadata = () if continues else metadata_of((field, _values(value)) for field, value in fields.items())
        part = Document(name, "".join(self._pieces), self._offset, metadata=metadata, continues=continues)
        self._pieces = []
        self._offset += self.size
        self.size = 0
        return part


def _values(value: str) -> list[str]:
    """The Workbench writes a set as "|a|b|"."""
    return value.split("|") if value.startswith("|") and value.endswith("|") else [value]
