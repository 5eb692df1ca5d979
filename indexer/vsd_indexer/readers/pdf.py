"""PDF: its lines, without running heads and page numbers, as one text in which a sentence can run over a page."""

import re
import threading
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, takewhile
from statistics import median
from typing import Any, NamedTuple

from vsd_indexer.languages.sentences import ends_sentence, leaves_sentence_open, raised
from vsd_indexer.readers.charsets import check_fits_memory
from vsd_indexer.readers.document import Document, ReadOptions, library_errors
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.speakers import without_speakers
from vsd_indexer.support.errors import InputError, import_extra

# Running heads are sought in this many lines at the top and at the foot of a page, and recur within so many pages.
EDGE_LINES = 3
NEARBY_PAGES = 2
# One that looks like a sentence must also lie within this share of the page's height from its edge.
MARGIN = 0.08
# A head that does not recur stands this many times its own height above the body.
HEAD_GAP = 2
# A line is in small type below this share of the body's height, and a paragraph ends at this many usual line gaps.
SMALL_TYPE = 0.92
PARAGRAPH_GAP = 1.35

# PDFium marks a hyphen at the end of a line like this, in place of the line break.
_BREAKING_HYPHEN = "\ufffe"
_LINE = re.compile(rf"[^\s{_BREAKING_HYPHEN}][^\r\n{_BREAKING_HYPHEN}]*{_BREAKING_HYPHEN}?")
_PAGE_NUMBER = re.compile(r"(?i:page |p\. ?|seite )?[-–—(\[ ]*(\d{1,4}|[ivx]{1,6})[-–—)\] ]*(?: ?(?:of|von|/) ?\d+)?")
_NUMBER_AT_EITHER_END = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
_GLUED_DIGITS = re.compile(r"\d(?<=[^\d\s]\d)\d*(?:,\d+)*")
_one_thread_at_a_time = threading.Lock()  # PDFium's own rule, even for different files.


class PrintedLine(NamedTuple):
    """A line of a page. `level` is its distance from the page's foot, and `height` that of its type, in points."""

    text: str
    level: float
    height: float
    is_in_margin: bool


def read_pdf(source: Source, options: ReadOptions) -> Iterator[Document]:
    """The body as one text, with the footnotes after it."""
    pdfium = import_extra("pypdfium2", "documents", "Reading PDF")
    check_fits_memory(source)
    with _one_thread_at_a_time, library_errors("PDF", "pypdfium2"):
        pages = _pages(pdfium, source.rewound().read())
    pages = _without_running_lines(pages)
    heights = [line.height for page in pages for line in page]
    body_height = median(heights) if heights else 0
    bodies = []
    notes = []
    for page in pages:
        first_note = _first_note(page, body_height)
        bodies.append(_text(page[:first_note]))
        notes.append(_text(page[first_note:]))
    body = without_speakers("\n".join(filter(None, bodies)))
    yield Document("", "\n\n".join(filter(None, [body, *notes])))


def _pages(pdfium: Any, content: bytes) -> list[list[PrintedLine]]:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise InputError("it needs a password; save a copy that has none") from None
        raise
    with document:
        return [_lines(pdfium, page) for page in document]


def _lines(pdfium: Any, page: Any) -> list[PrintedLine]:
    characters = page.get_textpage()
    _, foot, _, head = page.get_bbox()
    lines = []
    for match in _LINE.finditer(characters.get_text_range()):
        text = match[0].rstrip()
        # The middle of a line is least likely to be a bullet or a footnote's raised number.
        middle = match.start() + len(text[: len(text) // 2 + 1].rstrip()) - 1
        bottom, top = _bottom_and_top(pdfium, characters, middle)
        is_in_margin = min(top - foot, head - bottom) < MARGIN * (head - foot)
        text = _with_raised_digits(pdfium, characters, text, match.start())
        lines.append(PrintedLine(text.replace(_BREAKING_HYPHEN, "-"), bottom, top - bottom, is_in_margin))
    page.close()
    return lines


def _bottom_and_top(pdfium: Any, characters: Any, offset: int) -> tuple[float, float]:
    """The bottom and top of the type at an offset in a page's text."""
    index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(characters, offset)
    _, bottom, _, top = characters.get_charbox(max(index, 0), loose=True)
    return bottom, top


def _with_raised_digits(pdfium: Any, characters: Any, line: str, start: int) -> str:
    """A footnote's mark comes as plain digits, glued to its word. Only their place on the page shows what they are."""

    def written(digits: re.Match[str]) -> str:
        bottom, top = _bottom_and_top(pdfium, characters, start + digits.start() - 1)
        bottom_of_digit, _ = _bottom_and_top(pdfium, characters, start + digits.start())
        return raised(digits[0]) if bottom_of_digit > bottom + 0.2 * (top - bottom) else digits[0]

    return _GLUED_DIGITS.sub(written, line)


def _without_running_lines(pages: list[list[PrintedLine]]) -> list[list[PrintedLine]]:
    """Drop lines from each page's top and foot until one is not a page number, a repeated line or a running head."""
    edges = [_edges(page) for page in pages]
    pages_with: dict[str, set[int]] = defaultdict(set)
    offsets = Counter[int]()
    for number, (top, foot) in enumerate(edges):
        for line in {*top, *foot}:
            pages_with[_shape(line)].add(number)
        offsets.update({printed - number for line in (*top, *foot) for printed in _numbers(line)})
    # If the file's first pages are numbered 41, 42 and 43, the offset is 41. Most pages must agree on it.
    offset = next((offset for offset, count in offsets.most_common(1) if count > max(2, len(pages) / 2)), None)

    heads = _heads_by_position([top for top, _ in edges])

    def is_running(number: int, line: PrintedLine) -> bool:
        if _PAGE_NUMBER.fullmatch(line.text) or line is heads.get(number):
            return True
        if offset is not None and number + offset in _numbers(line):
            return True
        others = pages_with[_shape(line)] - {number}
        if _is_prose(line):
            return 2 * len(others) >= len(pages) and line.is_in_margin
        return any(number + distance in others for distance in range(-NEARBY_PAGES, NEARBY_PAGES + 1))

    kept = []
    for number, page in enumerate(pages):
        running = {line for edge in edges[number] for line in takewhile(partial(is_running, number), edge)}
        kept.append([line for line in page if line not in running])
    return kept


def _edges(page: list[PrintedLine]) -> tuple[list[PrintedLine], list[PrintedLine]]:
    """A page's top lines and its lowest, from the outside in. The order in the file may be any."""
    downwards = sorted(page, key=lambda line: -line.level)
    return downwards[:EDGE_LINES], downwards[::-1][:EDGE_LINES]


def _heads_by_position(tops: list[list[PrintedLine]]) -> dict[int, PrintedLine]:
    """Each page's head, if it is not repeated. It stands apart, and cuts a sentence or is level with a nearby one."""
    apart = {number: top[0] for number, top in enumerate(tops) if len(top) > 1 and _stands_apart(top[0], top[1])}
    heads = {}
    for number, line in apart.items():
        around = range(number - NEARBY_PAGES, number + NEARBY_PAGES + 1)
        nearby = [apart[other] for other in around if other != number and other in apart]
        is_level = any(abs(other.level - line.level) < 1 for other in nearby)
        cuts_sentence = number > 0 and tops[number][1].text[0].islower()
        if is_level or cuts_sentence:
            heads[number] = line
    return heads


def _stands_apart(line: PrintedLine, below: PrintedLine) -> bool:
    """Whether a page's top line is in the margin, well above the rest, and neither a sentence nor a large heading."""
    is_far = line.level - below.level > HEAD_GAP * line.height
    is_larger = SMALL_TYPE * line.height > below.height
    return line.is_in_margin and not below.is_in_margin and is_far and not is_larger and not _is_prose(line)


def _shape(line: PrintedLine) -> str:
    """What stays the same in a running head from page to page."""
    return re.sub(r"\d+", "#", line.text.lower()).strip("# ")


def _numbers(line: PrintedLine) -> list[int]:
    return [int(digits) for digits in _NUMBER_AT_EITHER_END.findall(line.text)]


def _is_prose(line: PrintedLine) -> bool:
    """Whether a line could be the body's, even though it recurs."""
    return ends_sentence(line.text) or leaves_sentence_open(line.text)


def _first_note(page: list[PrintedLine], body_height: float) -> int:
    """Where the small type at the end of a page begins. It would cut the sentence that runs over the page."""
    first = len(page)
    while first > 0 and page[first - 1].height < SMALL_TYPE * body_height:
        first -= 1
    return first or len(page)


def _text(lines: list[PrintedLine]) -> str:
    """The lines, with a blank one wherever the page has a wide gap that is not inside a sentence."""
    gaps = [upper.level - lower.level for upper, lower in pairwise(lines)]
    usual_gap = median([gap for gap in gaps if gap > 0] or [0])
    pieces = [line.text for line in lines[:1]]
    for gap, (upper, lower) in zip(gaps, pairwise(lines), strict=True):
        is_inside_sentence = lower.text[0].islower() or leaves_sentence_open(upper.text)
        pieces += ["\n\n" if gap > PARAGRAPH_GAP * usual_gap and not is_inside_sentence else "\n", lower.text]
    return "".join(pieces)
