"""Gigaword, Reuters-21578 and wikiextractor's `<doc>` files. None is well-formed XML, and all are regular."""

import re
from collections.abc import Iterator

from vsd_indexer.readers.decoding import lines
from vsd_indexer.readers.document import LARGEST_ROW, MB, Document, ReadOptions
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

_OPENING = re.compile(r"<(doc|reuters)\b([^>]*)>", re.IGNORECASE)
_CLOSING = re.compile(r"(?<=</doc>)|(?<=</reuters>)", re.IGNORECASE)
_ID = re.compile(r'\b(?:new)?id="([^"]*)"', re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_SIGN_OFF = re.compile(r"\n\s*reuter\s*(?:&#3;)?\s*$", re.IGNORECASE)


def read_sgml(source: Source, options: ReadOptions) -> Iterator[Document]:
    pending: list[str] = []
    size = 0
    for number, line in enumerate(lines(source, options.encoding), 1):
        *endings, rest = _CLOSING.split(line) if "</" in line else [line]
        for ending in endings:
            yield _document("".join(pending) + ending, number)
            pending, size = [], 0
        pending.append(rest)
        size += len(rest)
        if size > LARGEST_ROW:
            raise InputError(f"the document at line {number} is over the limit of {LARGEST_ROW // MB} MB")
    if _OPENING.search("".join(pending)):
        raise InputError("its last document is not closed; the file may be cut short")


def _document(markup: str, line: int) -> Document:
    openings = list(_OPENING.finditer(markup))
    if len(openings) != 1:
        raise InputError(f"the document that ends at line {line} is not opened and closed once; mend its tags")
    content = markup[openings[0].end() :]
    if openings[0][1].lower() == "reuters":
        # A line that is indented begins a paragraph.
        body = _SIGN_OFF.sub("", _element("TEXT" if 'TYPE="UNPROC"' in content else "BODY", content))
        parts = [_element("TITLE", content), *re.split(r"\n {2,}", body)]
    elif (text := _element("TEXT", content)) and re.search("<P>", text, re.IGNORECASE):
        parts = [_element("HEADLINE", content), *re.split("</?P>", text, flags=re.IGNORECASE)]
    elif text:
        parts = [_element("HEADLINE", content), *re.split(r"\n\s*\n|\n[ \t]+", text)]
    elif content.count("\t") > content.count("\n") > content.count(" "):
        raise InputError(f"the document that ends at line {line} has a word a line; export it as text or CoNLL-U")
    else:
        parts = [] if openings[0][1] == "DOC" and "<DATELINE>" in content else content.splitlines()
    paragraphs = (" ".join(_TAG.sub(" ", part).split()) for part in parts)
    identifier = _ID.search(openings[0][2])
    return Document(
        identifier[1] if identifier else _element("DOCNO", content).strip(), "\n\n".join(filter(None, paragraphs))
    )


def _element(name: str, markup: str) -> str:
    return "\n\n".join(re.findall(rf"<{name}\b[^>]*>(.*?)</{name}>", markup, re.IGNORECASE | re.DOTALL))
