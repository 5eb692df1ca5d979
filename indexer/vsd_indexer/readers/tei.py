"""TEI, and the British National Corpus's XML, which is close to it."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from vsd_indexer.languages.sentences import raised
from vsd_indexer.readers.charsets import whole_text
from vsd_indexer.readers.document import Document, Metadata, ReadOptions, library_errors, metadata_of
from vsd_indexer.readers.markup import paragraphs_in, text_of
from vsd_indexer.readers.sources import Source

_BLOCKS = """ab argument byline castItem cell closer dateline div div1 div2 div3 div4 div5 div6 div7 epigraph figure
    head item label lg opener p salute signed sp titlePart trailer u""".split()
# Whatever stands directly in one of these, such as a <quote> or a <stage>, is a block too.
_DIVISIONS = "back body castGroup div div1 div2 div3 div4 div5 div6 div7 epigraph front listBibl sp titlePage".split()
_PARTS_OF_BLOCKS = "anchor c cb gap l lb milestone pause pb pc s unclear vocal w".split()
# These may stand in the middle of a sentence that they are no part of.
_ASIDES = ".//note | .//stage | .//figure | .//cit/bibl"
# Running heads, speakers' names, deletions, and the editor's descriptions and analyses.
_NOT_TEXT = """binaryObject del desc figDesc fs fw index interp interpGrp linkGrp listApp metamark spanGrp speaker
    surplus teiHeader wit witDetail""".split()
# These part two words, even where the file has no space.
_BETWEEN_WORDS = """addrLine bibl caesura event forename gap incident kinesic l milestone pause q quote role roleDesc s
    said shift space surname vocal""".split()
_RAISED = ".//hi[contains(@rend, 'sup') or contains(@rendition, 'sup')] | .//ref[contains(@type, 'note')]"
# Marks that are left in the tree's text, until the characters on both sides of them are known.
_WORD_BOUNDARY = "\ue000"
_BREAK_IN_WORD = "\ue001"

# Where a text's own date may be stated, best first.
_DATES = (
    "teiHeader//creation//*[self::date or self::origDate][@when or text()] | teiHeader//creation[not(*)]"
    " | teiHeader//correspAction[@type='sent']/date | self::*[.//u]/teiHeader//settingDesc//date",
    "teiHeader//sourceDesc//date | teiHeader//sourceDesc//origDate | teiHeader//creation//date | text/front//docDate"
    " | *[not(self::text)]//event[@type='written' or @type='print' or @type='premiere']",
    "teiHeader//settingDesc//date",
)
# A date inside one of these is someone's birth, part of a title, or the like.
_DATES_OF_OTHER_THINGS = "author availability editor name note person persName respStmt seriesStmt title".split()
# The type or the publisher of a digital edition.
_E_TEXT = re.compile("(?i)digital|electronic|proje[ck]t gutenberg|wikisource|text ?grid|(?:text|internet) archive")
_DATE_ATTRIBUTES = ("when", "when-iso", "value", "date", "notAfter", "to", "notBefore", "from")
_YEAR = re.compile(r"(?:^-|(?<!\d))(?!0000)\d{4}(?!\d)")
_DAY_OR_MONTH = re.compile(r"\d{4}-\d\d-\d\d|(?:\d\d?\w*\W+)?(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec).*\d{4}")


def read_tei(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A document for each <TEI> element, without its header."""
    root = _parse(whole_text(source, options.encoding))
    for element in root.iter("TEI", "TEI.2", "bncDoc"):
        if texts := list(element.iterchildren("text", "wtext", "stext")):
            attributes = _attributes(texts[0]) | _attributes(element)
            metadata = _metadata(element, attributes | _attributes(texts[0]))
            paragraphs = (paragraph for text in texts for paragraph in _paragraphs(text))
            yield Document(attributes.get("id", ""), "\n\n".join(paragraphs), metadata=metadata)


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


def _metadata(root: Any, attributes: dict[str, str]) -> Metadata:
    authors = root.findall("teiHeader/fileDesc/titleStmt/author") or root.findall("teiHeader//sourceDesc//author")
    languages = root.findall("teiHeader/profileDesc/langUsage/language")[:1]
    fields: dict[str, Any] = {
        "language": attributes.pop("lang", None) or [each.get("ident") or text_of(each) for each in languages],
        "title": text_of(root.find("teiHeader/fileDesc/titleStmt/title")),
        "author": list(dict.fromkeys(map(_name, authors))),
        "date": _date(root),
    }
    technical = ("id", "schemaLocation", "version", "space", "base")
    return metadata_of((fields | {name: value for name, value in attributes.items() if name not in technical}).items())


def _name(author: Any) -> str:
    """An <author> may also hold the name in other scripts, and an id. A name's parts often have no space between."""
    name = next(author.iter("persName", "name"), author)
    parts = list(name.iter("forename", "nameLink", "surname")) or [name]
    return " ".join(map(text_of, parts))


def _date(root: Any) -> str:
    """The earliest date that the text has. Any later one is that of a reprint or a transcription."""
    for path in _DATES:
        dates = filter(None, map(_stated_date, root.xpath(path)))
        if earliest := min(dates, key=lambda date: int(_YEAR.findall(date)[0]), default=""):
            return earliest
    return ""


def _stated_date(element: Any) -> str:
    """What an element says of the text's date, if anything. "[London, 1626?]" gives "1626"."""
    edition = next(element.iterancestors("bibl", "biblFull", "biblStruct"), element)
    publisher = text_of(edition.find(".//publisher"))
    is_of_e_text = _E_TEXT.search(f"{edition.get('type')} {element.get('type')} {publisher}")
    if is_of_e_text or list(element.iterancestors(*_DATES_OF_OTHER_THINGS)):
        return ""
    for value in filter(None, map(element.get, _DATE_ATTRIBUTES)):
        if _YEAR.match(value):
            return value
    found = _DAY_OR_MONTH.search(text_of(element)) or _YEAR.search(text_of(element))
    return found[0] if found and _YEAR.search(found[0]) else ""


def _paragraphs(text: Any) -> list[str]:
    for restored in text.xpath(".//restore/del"):
        restored.tag = "seg"
    etree.strip_elements(text, *_NOT_TEXT, with_tail=False)
    for alternatives in list(text.iter("choice", "app", "subst")):
        _choose_reading(alternatives)
    for aside in text.xpath(_ASIDES):
        _move_after_paragraph(aside)
    for element in text.xpath(_RAISED):
        element.text = raised(element.text or "")
    for division in list(text.iter(*_DIVISIONS)):
        if not division.xpath("text()[normalize-space()]"):
            for child in division:
                child.tag = child.tag if child.tag in _PARTS_OF_BLOCKS else "ab"
    _mark_boundaries(text)
    return [_with_marks_resolved(paragraph) for paragraph in paragraphs_in(text, _BLOCKS)]


def _choose_reading(alternatives: Any) -> None:
    """Keep the editor's reading, or else the first. Space between the alternatives is only the file's layout."""
    editors = alternatives.xpath("(corr | reg | expan | lem | rdgGrp/lem)[1] | add")
    kept = editors or alternatives.xpath("(rdgGrp/rdg | *[not(self::rdgGrp or self::note)])[1]")
    if alternatives.get("from") or (alternatives.get("loc") and not editors):
        kept = []  # Such an apparatus points at words that stand outside it.
    alternatives[:] = kept + alternatives.findall("note")
    alternatives.text = None
    for reading in alternatives:
        reading.tail = None


def _move_after_paragraph(aside: Any) -> None:
    paragraph = next(aside.iterancestors("p", "ab", "head", "item", "cell", "lg", "u", "sp"), aside)
    moved = etree.Element("ab")
    moved.text = aside.text
    moved.extend(list(aside))
    aside.clear(keep_tail=True)
    aside.tag = "gap"
    paragraph.append(moved)


def _mark_boundaries(text: Any) -> None:
    for element in text.iter("lb", "pb", "cb"):
        element.text = _BREAK_IN_WORD if element.get("break") == "no" else "\n"
    for element in text.iter(*_BETWEEN_WORDS):
        is_inside_word = re.search("letter|char", f"{element.get('unit')} {element.get('extent')}")
        if not is_inside_word and element.get("break") != "no":
            mark = " " if element.tag in ("l", "s") else _WORD_BOUNDARY
            element.text = mark + (element.text or "")
            element.tail = mark + (element.tail or "")
    # Some tokenised editions have no space either in or between their words.
    words = list(text.iter("w"))
    if not any(word.tail or " " in (word.text or "") for word in words[:100]):
        for word in words:
            word.text = " " + (word.text or "")


def _with_marks_resolved(paragraph: str) -> str:
    if paragraph.isascii():
        return paragraph
    paragraph = re.sub(rf"(?<=[\w.,;:!?)]){_WORD_BOUNDARY}+(?=\w)", " ", paragraph).replace(_WORD_BOUNDARY, "")
    # Cleaning tells a word's own hyphen from the printer's.
    return re.sub(rf"([-¬]?)\s?{_BREAK_IN_WORD}[\s{_BREAK_IN_WORD}]*", lambda end: end[1] and f"{end[1]}\n", paragraph)
