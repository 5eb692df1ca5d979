"""Gigaword, Reuters-21578 and wikiextractor's `<doc>` files. None is well-formed XML, and all are regular."""

import html
import re
from collections.abc import Iterable, Iterator
from io import StringIO

from vsd_indexer.readers.charsets import lines
from vsd_indexer.readers.document import LARGEST_ROW, MB, Document, ReadOptions, metadata_of
from vsd_indexer.readers.markup import unwrapped
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError

_OPENING = re.compile(r"<(doc|reuters)\b([^>]{0,5000})>", re.IGNORECASE)
_CLOSING = re.compile(r"</(?i:doc|reuters)>")
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_DAY_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)\.\d+$")
_HEADER_ELEMENTS = {
    "DOCTYPE": "type",
    "DATE_TIME": "date",
    "DATETIME": "date",
    "DATE": "date",
    "BYLINE": "byline",
    "SECTION": "section",
}
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_SIGN_OFF = re.compile(r"\n\s*reuter\s*(?:&#3;)?\s*$", re.IGNORECASE)


def read_sgml(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A document for each <DOC> or <REUTERS> element."""
    pending = StringIO()
    for number, line in enumerate(lines(source, options.encoding), 1):
        *endings, rest = _CLOSING.split(line)
        for ending in endings:
            yield _document(pending.getvalue() + ending, number)
            pending = StringIO()
        pending.write(rest)
        if pending.tell() > LARGEST_ROW:
            raise InputError(f"the document at line {number} is over the limit of {LARGEST_ROW // MB} MB")
    if _OPENING.search(pending.getvalue()):
        raise InputError("its last document is not closed; the file may be cut short")


def _document(markup: str, line: int) -> Document:
    openings = list(_OPENING.finditer(markup))
    if len(openings) != 1:
        raise InputError(f"the document that ends at line {line} is not opened and closed once; mend its tags")
    (opening,) = openings
    content = markup[opening.end() :]
    if content.count("\t") > content.count("\n") > content.count(" "):
        raise InputError(f"the document that ends at line {line} has a word a line; use --format vertical")
    attributes = attributes_of(opening[2])
    name = attributes.get("newid") or attributes.get("id") or _element("DOCNO", content).strip()
    if opening[1].lower() == "reuters":
        parts = _reuters_paragraphs(content)
        metadata = metadata_of(_reuters_fields(attributes, content))
    else:
        parts = _doc_paragraphs(opening[1], content)
        metadata = metadata_of(_doc_fields(name, attributes, content))
    paragraphs = (unwrapped(_TAG.sub(" ", part)) for part in parts)
    return Document(name, "\n\n".join(filter(None, paragraphs)), metadata=metadata)


def _reuters_paragraphs(content: str) -> list[str]:
    """A line that is indented begins a paragraph."""
    body = _element("TEXT" if 'TYPE="UNPROC"' in content else "BODY", content)
    return [_element("TITLE", content), *re.split(r"\n {2,}", _SIGN_OFF.sub("", body))]


def _doc_paragraphs(tag: str, content: str) -> list[str]:
    """Newswire has a <TEXT>, whose paragraphs are marked or indented. wikiextractor has a paragraph to a line."""
    if text := _element("TEXT", content):
        between = "(?i)</?P>" if re.search("(?i)<P>", text) else r"\n\s*\n|\n[ \t]+"
        return [_element("HEADLINE", content), *re.split(between, text)]
    is_empty_story = tag == "DOC" and "<DATELINE>" in content
    return [] if is_empty_story else content.splitlines()


def attributes_of(tag: str) -> dict[str, str]:
    """The attributes in the text of an opening tag, by their names in lower case."""
    return {name.lower(): html.unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def _reuters_fields(attributes: dict[str, str], content: str) -> Iterator[tuple[str, str]]:
    yield "date", _plain(_element("DATE", content))
    for category in ("topics", "places", "people", "orgs", "exchanges", "companies"):
        for member in _element("D", _element(category, content)).split("\n\n"):
            yield category, _plain(member)
    for split in ("lewissplit", "cgisplit"):
        yield split, attributes.get(split, "")


def _doc_fields(name: str, attributes: dict[str, str], content: str) -> Iterable[tuple[str, str]]:
    """Attributes, the header elements of older newswire, and the day that is part of a Gigaword document's name."""
    fields = {key: value for key, value in attributes.items() if key != "id"}
    for element, field in _HEADER_ELEMENTS.items():
        if f"<{element}" in content and (value := _plain(_element(element, content))):
            fields.setdefault(field, value)
    if day := _DAY_IN_NAME.search(name):
        fields.setdefault("date", "-".join(day.groups()))
    return fields.items()


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub(" ", markup)).split())


def _element(name: str, markup: str) -> str:
    return "\n\n".join(re.findall(rf"<{name}\b[^>]*>(.*?)</{name}>", markup, re.IGNORECASE | re.DOTALL))
