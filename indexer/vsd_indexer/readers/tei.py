"""TEI, and the British National Corpus's XML, which is close to it."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from vsd_indexer.readers.decoding import whole_text
from vsd_indexer.readers.document import Document, Metadata, ReadOptions
from vsd_indexer.readers.libraries import library_errors
from vsd_indexer.readers.markup import paragraphs_in, text_of
from vsd_indexer.readers.metadata import metadata_of
from vsd_indexer.readers.sources import Source

_ROOTS = ("TEI", "TEI.2", "bncDoc")
_TEXTS = ("text", "wtext", "stext")
_BLOCKS = (
    "ab argument byline castItem cell closer dateline div div1 div2 div3 div4 epigraph head item label lg note opener "
    "p salute signed sp titlePart trailer u"
).split()
# Running heads, speakers' names, deletions, other manuscripts' readings, and the editor's descriptions.
_NOT_TEXT = ("teiHeader", "fw", "speaker", "del", "rdg", "figDesc", "desc", "gap", "index", "linkGrp", "spanGrp")
# In a <choice>, the editor's form is kept and these go.
_AS_IN_SOURCE = ("sic", "orig", "abbr")
_SPACED = ("l", "s", "lb", "pb", "cb", "stage")
# Where the header states each field, best first. The source's date is the text's; any other may be the edition's.
_HEADER_PATHS = {
    "title": ("fileDesc/titleStmt/title",),
    "author": ("fileDesc/titleStmt/author", "fileDesc/sourceDesc//author"),
    "date": ("profileDesc/creation//date", "profileDesc/settingDesc//date", "fileDesc/sourceDesc//date"),
    "language": ("profileDesc/langUsage/language",),
}
_BREAK_IN_WORD = "\u2060"


def read_tei(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A document for each <TEI> element, without its header."""
    root = _parse(whole_text(source, options.encoding))
    for element in root.iter(*_ROOTS):
        if texts := list(element.iterchildren(*_TEXTS)):
            metadata = _metadata(element, texts[0])
            name = _attributes(element).get("id") or _attributes(texts[0]).get("id", "")
            yield Document(name, "\n\n".join(part for text in texts for part in _paragraphs(text)), metadata=metadata)


def _parse(markup: str) -> Any:
    """The tree, with no namespaces. Entities from other files are left as text, for cleaning to resolve."""
    known = ["amp", "lt", "gt", "quot", "apos", *re.findall(r"""<!ENTITY\s+(\w+)\s+["']""", markup)]
    escaped = re.sub(rf"&(?!(?:{'|'.join(known)}|#\w+);)", "&amp;", markup.lstrip())
    only_its_own: Any = "internal"  # The type stubs know only True and False.
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=only_its_own, remove_comments=True, remove_pis=True)
    with library_errors("TEI", "lxml"):
        root = etree.fromstring(escaped.encode(), parser)
    for element in root.iter("{*}*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _metadata(root: Any, text: Any) -> Metadata:
    attributes = _attributes(root) | _attributes(text)
    fields: dict[str, Any] = {"language": attributes.pop("lang", None)}
    for field, paths in _HEADER_PATHS.items():
        found: list[Any] = next(filter(None, (root.findall(f"teiHeader/{path}") for path in paths)), [])
        values = [element.get("when") or element.get("ident") or " ".join(_names(element)) for element in found]
        fields[field] = fields.get(field) or (values if field == "author" else values[:1])
    for name, value in attributes.items():
        if name not in ("id", "schemaLocation", "version", "space", "base"):
            fields[name] = value
    return metadata_of(fields.items())


def _names(element: Any) -> list[str]:
    """An element's text. A name's parts often have no space between them."""
    parts = list(element.iter("forename", "surname"))
    return [text_of(part) for part in parts or [element]]


def _paragraphs(text: Any) -> list[str]:
    for choice in text.iter("choice"):
        if len(choice) > 1:
            etree.strip_elements(choice, *_AS_IN_SOURCE)
        choice.text = None
        for form in choice:
            form.tail = None
    etree.strip_elements(text, *_NOT_TEXT, with_tail=False)
    for note in list(text.iter("note")):
        _move_after_paragraph(note)
    for element in text.iter(*_SPACED):
        if element.get("break") == "no":
            element.text = _BREAK_IN_WORD
        else:
            element.tail = " " + (element.tail or "")
    _space_words(text)
    paragraphs = paragraphs_in(text, _BLOCKS)
    return [_join_broken_words(paragraph) for paragraph in paragraphs]


def _move_after_paragraph(note: Any) -> None:
    """A note stands where its mark does, in the middle of a sentence."""
    paragraph = next(note.iterancestors("p", "ab", "head", "item", "lg", "u", "sp"), None)
    if paragraph is not None:
        moved = etree.Element("note")
        moved.text = note.text
        moved.extend(list(note))
        note.clear(keep_tail=True)
        note.tag = "anchor"
        paragraph.addnext(moved)


def _space_words(text: Any) -> None:
    """Some tokenised editions have no space either in or between their words."""
    words = list(text.iter("w"))
    if not any(word.tail or " " in (word.text or "") for word in words[:100]):
        for word in words:
            word.text = " " + (word.text or "")


def _join_broken_words(paragraph: str) -> str:
    if _BREAK_IN_WORD not in paragraph:
        return paragraph
    return re.sub(rf"[-¬]? ?{_BREAK_IN_WORD} ?", "", paragraph)
