"""Tells what kind of page a page is: a run of articles, bare text, or one article among menus."""

import re
from collections import defaultdict
from typing import Any

# Together, the articles of a page hold at least this share of its text: less if their markup calls them articles.
SHARE_IF_NAMED = 0.6
SHARE_IF_UNNAMED = 0.85
# An element with more of its text in links is a teaser or a menu. A page with less has no menus.
LINKS_OF_A_TEASER = 0.5
LINKS_OF_A_BARE_PAGE = 0.05
SHORTEST_EXTRACTED = 500  # Characters.

_ARTICLE_NAME = re.compile(
    r"(?i)(?:^|[\s_-])(article|document|doc|story|post|entry|record|result)(?:[_-]?(?:\d+|item))?(?=\s|$)"
)
_PART_NAME = re.compile(r"(?i)sect|chap|part|para|block|body|content|text|col|row|page")
_FURNITURE_NAME = re.compile(r"(?i)comment|cookie|consent|sidebar|menu|nav|footer|advert|promo|share|related|banner")
_HEADINGS = ("h1", "h2", "h3", "h4")


def articles_in(page: Any) -> list[Any]:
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
        if len(articles) > 1 and not _is_inside_one_article(articles, name):
            share = sum(map(_plain_length, articles)) / max(_plain_length(page), 1)
            if share >= (SHARE_IF_NAMED if name else SHARE_IF_UNNAMED):
                return articles
    return []


def is_bare(page: Any) -> bool:
    """Whether a page has only text, as when Word or a database saved it. The extractor could only lose some of it."""
    if page.xpath("//a[@href][not(starts-with(@href, '#'))][not(ancestor::p)] | //form | //noscript"):
        return False
    if _link_share(page) > LINKS_OF_A_BARE_PAGE:
        return False
    return not _FURNITURE_NAME.search(" ".join(page.xpath("//body//@class | //body//@id")))


def is_short(page: Any) -> bool:
    """Whether a page has too little text for the extractor, which would then give all of it as one paragraph."""
    return _plain_length(page) < SHORTEST_EXTRACTED


def drop_furniture(page: Any) -> None:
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


def _is_inside_one_article(elements: list[Any], name: str) -> bool:
    return not name and any(_article_name(ancestor) for ancestor in elements[0].iterancestors("article", "div"))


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
