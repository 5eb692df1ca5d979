"""HTML: a page's main text or each of its articles, as in a database's export, and what it states of them."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from copy import deepcopy
from itertools import filterfalse, pairwise
from typing import Any

from lxml import etree, html

from vsd_indexer.languages.sentences import raised
from vsd_indexer.readers.charsets import whole_text
from vsd_indexer.readers.document import Document, Metadata, ReadOptions, filled_in, library_errors, metadata_of
from vsd_indexer.readers.markup import BREAK_AFTER_HYPHEN, LINE_BREAK, paragraphs_in, text_of
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import import_extra

_BLOCKS = (
    "address article blockquote body caption center dd details div dl dt fieldset figcaption figure h1 h2 h3 h4 h5 h6 "
    "header hr li main ol p pre section summary table td th tr ul"
).split()
# The same, in the tree that the extractor gives.
_EXTRACTED_BLOCKS = ("p", "head", "list", "item", "quote", "table", "row", "cell", "div")
_NEVER_TEXT = (
    "//title | //script | //style | //template | //svg | //button | //select | //textarea | //iframe | //rt"
    " | //nav | //footer | //aside | //body/header | //sup[a] | //a[sup][not(text())] | //span[@class='pagenum']"
)
_COUNTER_OF_ARTICLES = re.compile(r" of \d[\d,]* DOCUMENTS|Document \d+ of \d")
_BETWEEN_PAGES = re.compile(r"(?i)</html>(?=\s*<(?:!doctype|html|\?xml))")

Article = tuple[list[str], Metadata]

# Together, the articles of a page hold at least this share of its text: less if their markup calls them articles.
SHARE_IF_NAMED = 0.6
SHARE_IF_UNNAMED = 0.85
# An element with more of its text in links is a teaser or a menu. A page with less has no menus.
LINKS_OF_A_TEASER = 0.5
LINKS_OF_A_BARE_PAGE = 0.05
# The extractor would give all of a page with fewer characters as one paragraph.
SHORTEST_EXTRACTED = 500

_ARTICLE_NAME = re.compile(
    r"(?i)(?:^|[\s_-])(article|document|doc|story|post|entry|record|result)(?:[_-]?(?:\d+|item))?(?=\s|$)"
)
_PART_NAME = re.compile(r"(?i)sect|chap|part|para|block|body|content|text|col|row|page")
_FURNITURE_NAME = re.compile(r"(?i)comment|cookie|consent|sidebar|menu|nav|footer|advert|promo|share|related|banner")
_HEADINGS = ("h1", "h2", "h3", "h4")

_COUNTER = re.compile(r"(?i)(?:document )?\d[\d,]* of \d[\d,]* documents|document \d[\d,]* of \d[\d,]*")

# Factiva puts a code in the cell before each field. These are those of the text, and then those of the metadata.
_TEXT_CODES = ("HD", "LP", "TD")
_FIELD_OF_CODE = {"HD": "title", "BY": "author", "PD": "date", "SN": "source", "LA": "language", "SE": "section"}
_CODES = {*_TEXT_CODES, *_FIELD_OF_CODE, *"AN ART CLM CO CR CT CY ED ET IN IPC IPD NS PG PUB RE RF SC VOL WC".split()}

# Nexis and ProQuest begin a paragraph with a label. One that maps to "" is left out.
_FIELD_OF_LABEL = {
    "byline": "author",
    "author": "author",
    "section": "section",
    "language": "language",
    "title": "title",
    "date": "date",
    "publication date": "date",
    "publication title": "source",
    "full text": "text",
    **dict.fromkeys(("length", "load-date", "dateline", "publication-type", "document-type", "journal-code"), ""),
    **dict.fromkeys(("subject", "copyright", "database", "document url", "proquest document id", "issn"), ""),
}
_LABELLED = re.compile(rf"(?is)({'|'.join(_FIELD_OF_LABEL)}):\s+(.*)")
_SURE_LABELS = ("length", "load-date", "publication title", "proquest document id")

# Where each field may be stated, best first: the names of <meta> tags, of schema.org's keys, and of elements.
_PLACES = {
    "title": "og:title citation_title dc.title dcterms.title headline title",
    "author": "author citation_author dc.creator dcterms.creator article:author",
    "date": "article:published_time datepublished citation_publication_date citation_date dc.date dc.date.issued "
    "dcterms.date dcterms.issued dcterms.created date pubdate",
    "language": "lang content-language dc.language dcterms.language inlanguage language",
    "section": "article:section articlesection section",
}


def read_html(source: Source, options: ReadOptions) -> Iterator[Document]:
    """A document for each article. They are numbered if there are several."""
    trafilatura = import_extra("trafilatura", "documents", "Reading HTML")
    pages = _BETWEEN_PAGES.split(whole_text(source, options.encoding))
    with library_errors("HTML", "trafilatura"):
        articles = [article for page in pages for article in _articles(page, trafilatura)]
    if len(articles) > 1:
        source.remark("The page holds several articles, and each was read as a document.")
    for number, (paragraphs, metadata) in enumerate(articles, 1):
        yield Document(str(number) if len(articles) > 1 else "", "\n\n".join(paragraphs), metadata=metadata)


def _articles(markup: str, trafilatura: Any) -> list[Article]:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    markup = re.sub(r"(?i)</(?:html|body)\s*>", "", markup)  # The parser would drop what follows, as browsers do not.
    markup = BREAK_AFTER_HYPHEN.sub(r"\1<br>", markup)  # The extractor would make "govern- ment" of it.
    page: Any = etree.fromstring(markup.encode(), parser)
    if page is None:
        return []
    stated = _page_metadata(page)
    for element in page.xpath(_NEVER_TEXT):
        element.drop_tree()
    for superscript in page.iter("sup"):
        superscript.text = raised(superscript.text or "")
    found = [(_article_metadata(element), _paragraphs(element)) for element in _articles_in(page)]
    if not found and _COUNTER_OF_ARTICLES.search(markup):
        found = [((), paragraphs) for paragraphs in _numbered_articles(_paragraphs(deepcopy(page)))]
    if not found:
        return [_labelled(_paragraphs(page) if _is_bare(page) else _main_text(page, trafilatura), stated)]
    shared = tuple(field for field in stated if field[0] == "language")
    return [_labelled(paragraphs, own + shared) for own, paragraphs in found]


def _paragraphs(element: Any, blocks: Collection[str] = _BLOCKS) -> list[str]:
    for inner in element.xpath(".//pre/descendant-or-self::*[text()]"):
        inner.text = inner.text and inner.text.replace("\n", LINE_BREAK)
    for line_break in element.iter("br", "lb"):  # The extractor calls it <lb>.
        line_break.text = LINE_BREAK + (line_break.text or "")
    return paragraphs_in(element, blocks)


def _main_text(page: Any, trafilatura: Any) -> list[str]:
    """The page without its menus, advertisements and comments."""
    if _plain_length(page) < SHORTEST_EXTRACTED:
        _drop_furniture(page)
        return _paragraphs(page)
    extracted = trafilatura.bare_extraction(page, include_comments=False, include_tables=True)
    return [] if extracted is None else _paragraphs(extracted.body, _EXTRACTED_BLOCKS)


def _articles_in(page: Any) -> list[Any]:
    """A page's articles if it has several. They are of one kind and depth, and hold most of its text."""
    kinds: dict[tuple[int, str, str, str], list[Any]] = defaultdict(list)
    for element in page.iter("article", "div", "section", "li", "table"):
        name = _article_name(element)
        if name or _has_shape_of_article(element):
            ancestors = list(element.iterancestors())
            if not any(map(_is_comment, [element, *ancestors])):
                # Unless the markup calls them articles, only their likeness shows that they are.
                likeness = "" if name else element.get("class", "")
                kinds[len(ancestors), name, element.tag, likeness].append(element)
    for (_, name, _, _), elements in sorted(kinds.items(), key=lambda kind: kind[0]):
        articles = [element for element in elements if _link_share(element) < LINKS_OF_A_TEASER]
        # Unnamed elements inside an article are only its sections.
        if len(articles) > 1 and (name or not any(map(_article_name, articles[0].iterancestors("article", "div")))):
            share = sum(map(_plain_length, articles)) / max(_plain_length(page), 1)
            if share >= (SHARE_IF_NAMED if name else SHARE_IF_UNNAMED):
                return articles
    return []


def _is_bare(page: Any) -> bool:
    """Whether a page has only text, as when Word or a database saved it. The extractor could only lose some of it."""
    if page.xpath("//a[@href][not(starts-with(@href, '#'))][not(ancestor::p)] | //form | //noscript"):
        return False
    if _link_share(page) > LINKS_OF_A_BARE_PAGE:
        return False
    return not _FURNITURE_NAME.search(" ".join(page.xpath("//body//@class | //body//@id")))


def _drop_furniture(page: Any) -> None:
    """Take out the blocks that are mostly links, and those whose markup calls them menus, notices or the like."""
    for block in reversed(page.xpath("//div | //section | //ul | //p | //form")):
        is_named_so = _FURNITURE_NAME.search(_labels(block)) and 2 * _plain_length(block) < _plain_length(page)
        if is_named_so or (_length(block) and _link_share(block) > LINKS_OF_A_TEASER):
            block.drop_tree()


def _article_name(element: Any) -> str:
    """The word by which an element's markup calls it an article, if any."""
    if element.tag == "article":
        return "article"
    name = _ARTICLE_NAME.search(_labels(element))
    return name[1].lower() if name else ""


def _has_shape_of_article(element: Any) -> bool:
    """Whether it has a heading of its own, and is not called a part of something."""
    has_heading = any(child.tag in _HEADINGS for child in element[:3])
    return has_heading and not _PART_NAME.search(element.get("class") or element.tag)


def _is_comment(element: Any) -> bool:
    return element.tag not in ("html", "body") and bool(re.search(r"(?i)(?:^|\s)comment", _labels(element)))


def _labels(element: Any) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}"


def _length(element: Any) -> int:
    return int(element.xpath("string-length(normalize-space())"))


def _plain_length(element: Any) -> int:
    """The length of the text that is not in links."""
    return _length(element) - sum(map(_length, element.iterfind(".//a[@href]")))


def _link_share(element: Any) -> float:
    return 1 - _plain_length(element) / max(_length(element), 1)


def _numbered_articles(paragraphs: list[str]) -> list[list[str]]:
    """The runs of paragraphs that follow counters such as "3 of 50 DOCUMENTS", if there are any."""
    counters = [number for number, paragraph in enumerate(paragraphs) if _COUNTER.fullmatch(paragraph)]
    return [paragraphs[start + 1 : end] for start, end in pairwise([*counters, len(paragraphs)])]


def _labelled(paragraphs: list[str], stated: Metadata) -> Article:
    """An article without any labelled fields among its paragraphs. Those outrank what its markup states."""
    has_codes = "LP" in paragraphs or ("TD" in paragraphs and "HD" in paragraphs)
    fields = list(_by_codes(paragraphs) if has_codes else _by_labels(list(filterfalse(_COUNTER.fullmatch, paragraphs))))
    metadata = metadata_of((field, value) for field, value in fields if field not in ("text", ""))
    return [value for field, value in fields if field == "text"], filled_in(metadata, stated)


def _by_codes(paragraphs: list[str]) -> Iterator[tuple[str, str]]:
    code = "TD"  # Whatever comes before the first code is text.
    for paragraph in paragraphs:
        if paragraph in _CODES:
            code = paragraph
            continue
        if code in _TEXT_CODES:
            yield "text", paragraph
        yield _FIELD_OF_CODE.get(code, ""), paragraph


def _by_labels(paragraphs: list[str]) -> Iterator[tuple[str, str]]:
    labels = list(map(_LABELLED.fullmatch, paragraphs))
    is_export = any(label and label[1].lower() in _SURE_LABELS for label in labels)
    for paragraph, label in zip(paragraphs, labels, strict=True):
        yield (_FIELD_OF_LABEL[label[1].lower()], label[2]) if label and is_export else ("text", paragraph)


def _page_metadata(page: Any) -> Metadata:
    """The metadata of a parsed page. Nothing is guessed from its text or its address."""
    stated: dict[str, list[str]] = {}
    for statements in (_in_tags(page), _in_linked_data(page)):
        found: dict[str, list[str]] = {}
        for name, value in statements:
            if value := " ".join(value.split()):
                found.setdefault(name.lower(), []).append(value)
        stated = found | stated
    fields = []
    for field, places in _PLACES.items():
        values = next((stated[place] for place in places.split() if place in stated), [])
        distinct = list(dict.fromkeys(values))
        fields.append((field, distinct if field in ("author", "section") else distinct[:1]))
    return metadata_of(fields)


def _article_metadata(article: Any) -> Metadata:
    """The metadata of one of a page's several articles: its first heading, its author and its <time>."""
    authors = article.xpath(".//*[@rel='author' or @itemprop='author' or @class='author']")
    time = article.find(".//time")
    title = text_of(next(article.iter(*_HEADINGS), None))
    date = None if time is None else time.get("datetime") or text_of(time)
    return metadata_of([("title", title), ("author", list(dict.fromkeys(map(text_of, authors)))), ("date", date)])


def _in_tags(page: Any) -> Iterator[tuple[str, str]]:
    yield "lang", page.get("lang") or page.get("xml:lang") or ""
    yield "title", page.findtext("head/title") or ""
    for meta in page.iter("meta"):
        for attribute in ("name", "property", "itemprop", "http-equiv"):
            if name := meta.get(attribute):
                yield name, meta.get("content", "")


def _in_linked_data(page: Any) -> Iterator[tuple[str, str]]:
    """schema.org's description of an article, in JSON-LD."""
    for script in page.xpath("//script[@type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            for thing in _objects(json.loads(script.text or "", strict=False)):
                if "headline" in thing:
                    yield from ((key, text) for key, value in thing.items() for text in _names(value))


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, list):
        for item in value:
            yield from _objects(item)
    elif isinstance(value, dict):
        yield value
        yield from _objects(value.get("@graph"))


def _names(value: Any) -> Iterator[str]:
    """A value is a string, a thing with a name, or a list of those."""
    for item in value if isinstance(value, list) else [value]:
        name = item.get("name") if isinstance(item, dict) else item
        if isinstance(name, str):
            yield name
