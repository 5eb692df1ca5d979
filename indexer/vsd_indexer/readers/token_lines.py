"""Files with a token to a line.

A parsed CoNLL sentence is passed on as its lines, for a worker to read. Of the Corpus Workbench's and Sketch Engine's
vertical files, and CoNLL's lists of chunks and names, only the words are read.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from statistics import fmean

from vsd_indexer.readers.charsets import lines, opening_of
from vsd_indexer.readers.document import LONGEST_PART, Document, Metadata, ReadOptions, metadata_of
from vsd_indexer.readers.sgml import attributes_of
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

LONGEST_SENTENCE = 20_000
# Where the head is, from 0: in CoreNLP's columns, in CoNLL-U and CoNLL-X, and in CoNLL-2008 and 2009.
_HEAD_COLUMNS = (5, 6, 8, 9)
# From the first of these on, comments describe a sentence or a paragraph, and no longer its document.
_BELOW_DOCUMENT = ("newpar", "sent_id", "text")

_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*)([^\t]*)>|<[?!].*>")
_DOCUMENTS = ("doc", "text", "document", "article", "file")
# A sentence is passed on as a paragraph, so that the parser cannot join it to the next.
_SENTENCES = ("s", "sentence", "p", "paragraph", "head", "title", "u", "div", "item")
_FINAL_STOPS = (".", "!", "?")

# Whether a token begins a chunk or a name, is inside one, or is outside all.
_SPAN_TAG = re.compile(r"O|[BIESLU]-\S+")
# "# O" and "# # I-NP" are tokens.
_COMMENT = re.compile(r"#(?:end |\thttp| (?!# |(?:.* )?(?:O|[BI]-\S+)$))")
# CoNLL-2012: a document's name, its part, the word's number, the word, its tag, and a piece of its tree.
_ONTONOTES = re.compile(r"#begin document .*\s+\S+\s+\d+\s+\d+\s|\S+\s+\d+\s+0\s+\S+\s+\S+\s+\(TOP")
_NEW_DOCUMENT = re.compile(r"-DOCSTART-|# newdoc(?: id = (.*))?|#begin document \(?([^)]*)")


def is_conll(opening: str) -> bool:
    """Whether a file begins with a sentence in seven or more columns, its words numbered and one column their heads."""
    if not opening.startswith(("#", "1")):
        return False
    _, sentence, _ = next(_sentences(opening.splitlines()[:500]), ([], [], 0))
    rows = [line.split("\t") if "\t" in line else line.split() for line in sentence[:100]]
    if not opening.endswith(("\n", "\r")) and len(rows) > 1:
        rows.pop()  # It may be cut short.
    words = [row for row in rows if not re.fullmatch(r"\d+[-.]\d+", row[0])]
    if not words or any(len(row) < 7 or row[0] != str(number) for number, row in enumerate(words, 1)):
        return False
    has_running_text = any(cell.count(" ") > 2 and "=" not in cell for row in words for cell in row)
    return not has_running_text and any(_are_heads(words, column) for column in _HEAD_COLUMNS)


def _are_heads(words: list[list[str]], column: int) -> bool:
    """A head is a word's number, with a label somewhere after it. A file that is only tagged has "_" for both."""
    cells = [row[column] if column < len(row) - 1 else "" for row in words]
    return all(cell == "_" or cell.isdecimal() for cell in cells)


def read_conll(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A document begins at each `# newdoc`, and at the start of the file."""
    name = ""
    for number, (comments, words, first_line) in enumerate(_sentences(lines(source, options.encoding))):
        has_newdoc = any(comment.startswith("newdoc") for comment in comments)
        continues = number > 0 and not has_newdoc
        name, metadata = (name, ()) if continues else _header(comments, has_newdoc)
        yield Document(name, "\n".join(words), first_line, "conll", metadata, continues)


def _sentences(file: Iterable[str]) -> Iterator[tuple[list[str], list[str], int]]:
    """Each sentence's comments, its words' lines, and the number of the first of those."""
    comments: list[str] = []
    words: list[str] = []
    start = 0
    for number, line in enumerate(map(str.strip, chain(file, [""])), 1):
        if line.startswith("#"):
            comments.append(line[1:].strip())
        elif line:
            if not words:
                start = number
            words.append(line)
            if len(words) > LONGEST_SENTENCE:
                raise InputError(f"the sentence at line {start} has over {LONGEST_SENTENCE:,} words; add blank lines")
        elif words:
            yield comments, words, start
            comments = []
            words = []


def _header(comments: list[str], has_newdoc: bool) -> tuple[str, Metadata]:
    """A document's name and metadata, from the comments before its first sentence."""
    name = ""
    fields = []
    is_about_document = has_newdoc
    for comment in comments:
        key, _, value = map(str.strip, comment.partition("="))
        if key in ("newdoc", "newdoc id", "newdoc_id"):
            name = value
            is_about_document = True
        elif key.startswith(("newdoc ", "meta::")):
            fields.append((key.removeprefix("newdoc ").removeprefix("meta::"), value))
        elif key.partition(" ")[0] in _BELOW_DOCUMENT:
            is_about_document = False
        elif is_about_document and not key.startswith("global."):
            fields.append((key, value))
    return name, metadata_of(fields)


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


def word_column(opening: str) -> int | None:
    """Where the words are, from 0, if a file has CoNLL's columns of tags, with blank lines between sentences."""
    if _ONTONOTES.match(opening):
        return 3
    whole_lines = opening.splitlines()[: min(300, opening.count("\n") or 300)]
    rows = [[] if _COMMENT.match(line) or _NEW_DOCUMENT.match(line) else line.split() for line in whole_lines]
    neighbours = [len(row) == len(following) for row, following in pairwise(rows) if row and following]
    columns = list(zip(*(row for row in rows if len(row) > 1), strict=False))
    if len(neighbours) < 2 or not columns or fmean(neighbours) < 0.9:
        return None
    has_spans = [fmean(bool(_SPAN_TAG.fullmatch(cell)) for cell in column) > 0.95 for column in columns]
    word = 1 if has_spans[0] or "".join(columns[0]).isdecimal() else 0
    others = ["".join(column) for column in columns[word + 1 :]]
    # A column of numbers would be the heads of a parse, or the counts of a word list.
    is_tagged = len(others) < 5 and any(map(str.isupper, others)) and not any(map(str.isdecimal, others))
    has_stop = any(token in _FINAL_STOPS for token in columns[word])
    return word if any(has_spans) or (is_tagged and has_stop) else None


def read_vertical(source: Source, options: ReadOptions) -> Iterator[Document]:
    """The words of each document, whose attributes are its metadata. Tags and lemmas are not used."""
    column = word_column(opening_of(source, options.encoding))
    text = _Text({})
    for line in map(str.strip, lines(source, options.encoding)):
        if tag := line.startswith("<") and _TAG.fullmatch(line):
            name = (tag[2] or "").lower()
            if name in _DOCUMENTS:
                yield from text.take()
                others = {other: attributes for other, attributes in text.elements.items() if other != name}
                text = _Text(others if tag[1] else others | {name: attributes_of(tag[3])})
            text.separator = "" if name == "g" else "\n\n" if name in _SENTENCES else text.separator
        elif start := line.startswith(("#", "-")) and _NEW_DOCUMENT.match(line):
            yield from text.take()
            text = _Text({"doc": {"id": start[1] or start[2] or ""}})
        elif not line or (line[0] == "#" and _COMMENT.match(line)):
            text.separator = "\n\n"
        else:
            word = line.partition("\t")[0] if column is None else _word(line, column)
            text.add(word)
            if text.size > LONGEST_PART and (word in _FINAL_STOPS or text.size > 2 * LONGEST_PART):
                yield from text.take()
    yield from text.take()


def _word(line: str, column: int) -> str:
    cells = line.split()
    if len(cells) <= column or cells[column] == "[WORD]":
        raise InputError(f"the line {line[:60]!r} has no word in column {column + 1}; fill the words in")
    return cells[column][-1] if cells[column] in ("/.", "/?", "/-") else cells[column]  # So OntoNotes writes speech.


class _Text:
    """A document's words so far. `elements` has the attributes of each element that it is in, by the element's name."""

    def __init__(self, elements: dict[str, dict[str, str]]) -> None:
        self.elements = elements
        self._pieces: list[str] = []
        self._offset = 0
        self.size = 0
        self.separator = ""

    def add(self, word: str) -> None:
        piece = self.separator + word if self._pieces else word
        self._pieces.append(piece)
        self.size += len(piece)
        self.separator = " "

    def take(self) -> Iterator[Document]:
        """The words since the last call, if there are any, as a part of the document."""
        if not self.size:
            return
        fields = {name: value for attributes in self.elements.values() for name, value in attributes.items()}
        name = fields.pop("id", "")
        continues = self._offset > 0
        metadata = () if continues else metadata_of((field, _values(value)) for field, value in fields.items())
        yield Document(name, "".join(self._pieces), self._offset, metadata=metadata, continues=continues)
        self._pieces = []
        self._offset += self.size
        self.size = 0


def _values(value: str) -> list[str]:
    """The Workbench writes a set as "|a|b|"."""
    return value.split("|") if value.startswith("|") and value.endswith("|") else [value]
