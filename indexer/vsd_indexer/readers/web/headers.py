"""What a web page states about itself: its title, author, date, language and section."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from vsd_indexer.readers.document import Metadata
from vsd_indexer.readers.markup import text_of
from vsd_indexer.readers.metadata import metadata_of

# Where each field may be stated, best first: the names of <meta> tags, of schema.org's keys, and of elements.
_PLACES = {
    "title": "og:title citation_title dc.title dcterms.title headline title",
    "author": "author citation_author dc.creator dcterms.creator article:author",
    "date": "article:published_time datepublished citation_publication_date citation_date dc.date dc.date.issued "
    "dcterms.date dcterms.issued dcterms.created date pubdate",
    "language": "lang content-language dc.language dcterms.language inlanguage language",
    "section": "article:section articlesection section",
}


def page_metadata(page: Any) -> Metadata:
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


def article_metadata(article: Any) -> Metadata:
    """The metadata of one of a page's several articles: its first heading, its author and its <time>."""
    authors = article.xpath(".//*[@rel='author' or @itemprop='author' or @class='author']")
    time = article.find(".//time")
    return metadata_of(
        [
            ("title", text_of(next(article.iter("h1", "h2", "h3", "h4"), None))),
            ("author", list(dict.fromkeys(map(text_of, authors)))),
            ("date", None if time is None else time.get("datetime") or text_of(time)),
        ]
    )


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
