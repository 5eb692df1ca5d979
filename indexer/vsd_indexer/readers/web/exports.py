"""The counters and labels with which news databases lay out the articles that they export."""

import re
from itertools import pairwise

from vsd_indexer.readers.document import Metadata
from vsd_indexer.readers.metadata import metadata_of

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
    **dict.fromkeys(("length", "load-date", "dateline", "publication-type", "document-type", "journal-code"), ""),
    **dict.fromkeys(("subject", "copyright", "database", "document url", "proquest document id", "issn"), ""),
}
_LABELLED = re.compile(rf"(?is)({'|'.join(_FIELD_OF_LABEL)}|full text):\s+(.*)")
_SURE_LABELS = ("length", "load-date", "publication title", "proquest document id")


def numbered_articles(paragraphs: list[str]) -> list[list[str]]:
    """The runs of paragraphs that follow counters such as "3 of 50 DOCUMENTS", if there are any."""
    counters = [number for number, paragraph in enumerate(paragraphs) if _COUNTER.fullmatch(paragraph)]
    return [paragraphs[start + 1 : end] for start, end in pairwise([*counters, len(paragraphs)])]


def labelled_fields(paragraphs: list[str]) -> tuple[list[str], Metadata]:
    """An article's paragraphs of text, and the metadata that was among them. Any other page's are left as they are."""
    if "LP" in paragraphs or ("TD" in paragraphs and "HD" in paragraphs):
        return _by_codes(paragraphs)
    return _by_labels([paragraph for paragraph in paragraphs if not _COUNTER.fullmatch(paragraph)])


def _by_codes(paragraphs: list[str]) -> tuple[list[str], Metadata]:
    text = []
    fields = []
    code = None
    for paragraph in paragraphs:
        if paragraph in _CODES:
            code = paragraph
            continue
        if code is None or code in _TEXT_CODES:
            text.append(paragraph)
        if code in _FIELD_OF_CODE:
            fields.append((_FIELD_OF_CODE[code], paragraph))
    return text, metadata_of(fields)


def _by_labels(paragraphs: list[str]) -> tuple[list[str], Metadata]:
    matches = [_LABELLED.fullmatch(paragraph) for paragraph in paragraphs]
    if not any(match and match[1].lower() in _SURE_LABELS for match in matches):
        return paragraphs, ()
    text = []
    fields = []
    for paragraph, match in zip(paragraphs, matches, strict=True):
        if not match:
            text.append(paragraph)
        elif match[1].lower() == "full text":
            text.append(match[2])
        elif field := _FIELD_OF_LABEL[match[1].lower()]:
            fields.append((field, match[2]))
    return text, metadata_of(fields)
