"""Makes the ways of typing a text equal before it is parsed, and keeps the way back to the offsets as typed."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from vsd_indexer.text.layout import paragraph_spans

_PUNCTUATION = {
    **dict.fromkeys("’‘ʼ‚", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),
    "\u2010": "-",
    "\u2011": "-",
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄ"},
}
_TREEBANK = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_FIRST_PARTS = frozenset(
    "anti co five four full half high long low non one self short so third three two vice well year".split()
)


@dataclass(frozen=True)
class _Step:
    applies: Callable[[str], bool]
    pattern: re.Pattern[str]
    replace: Callable[[re.Match[str]], str]


def _unescape(match: re.Match[str]) -> str:
    """Entities may be escaped twice, or, in news feeds, have a space where the ampersand was."""
    return html.unescape(re.sub("^(?:&(?:amp;)+(?=.)| )", "&", match[0]))


def _rejoin(match: re.Match[str]) -> str:
    """A hyphen at a line's end breaks a word, unless what it follows is often the first part of a compound."""
    return match[1] + ("" if match[1].isalpha() and match[1].lower() not in _FIRST_PARTS else "-")


# Each step has a quick test, since most paragraphs need none of them.
_STEPS = (
    _Step(lambda text: ";" in text, re.compile(r"&(?:amp;)*#?\w{1,31};| (?:#3[69]|quot);"), _unescape),
    _Step(
        lambda text: "\n" in text,
        re.compile(r"(?<![\w-])([\w-]{2,40})[-\u00ad\u2010] *\r*\n\s*(?=[a-zß-ÿ])(?!(?:and|or|und|oder)\b)"),
        _rejoin,
    ),
    # What is left of escaped line breaks.
    _Step(lambda text: "\\" in text, re.compile(r"(?:\\[rn])+(?![a-z])|\\"), lambda match: " "),
    _Step(
        lambda text: not unicodedata.is_normalized("NFC", text),
        re.compile(r"[\x00-\x7f]?[^\x00-\x7f]+"),
        lambda match: unicodedata.normalize("NFC", match[0]),
    ),
    _Step(lambda text: not text.isascii(), re.compile(f"[{''.join(_PUNCTUATION)}]"), lambda at: _PUNCTUATION[at[0]]),
    _Step(
        lambda text: "``" in text or "''" in text or "B-" in text,
        re.compile("|".join(_TREEBANK)),
        lambda match: _TREEBANK[match[0]],
    ),
    _Step(
        lambda text: "<" in text,
        re.compile(r"</?(?:[a-z][a-z0-9]{0,15})(?:\s+[a-z-]+=(?:\"[^\"<]*\"|[^\s<>\"]+))*\s*/?>"),
        lambda match: " ",
    ),
    _Step(
        lambda text: "  " in text or not text.isprintable(),
        re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]{2,}|[^\S ]|[\x00-\x1f\x7f-\x9f\ud800-\udfff]"),
        lambda match: " ",
    ),
    # Undo tokenisation, "could n't ." and "couldn 't ." alike.
    _Step(
        lambda text: True,
        re.compile(r" (?:(?=[,.;:!?%)](?: |$)|(?:'(?:s|t|re|ve|ll|d|m)|n't)(?![\w'])|$)|(?<=[( ]\( )|(?<=^ ))"),
        lambda match: "",
    ),
)


@dataclass(frozen=True)
class Paragraph:
    """Cleaned text, whose character `i` was typed from `starts[i]` to `ends[i]`."""

    text: str
    starts: Sequence[int]
    ends: Sequence[int]

    def typed_span(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]


def clean(text: str) -> str:
    """One line of NFC text with single spaces, straight quotes, and no entities, tags or control characters."""
    for step in _STEPS:
        if step.applies(text):
            text = step.pattern.sub(step.replace, text)
    return text


def paragraphs(text: str) -> Iterator[str]:
    return filter(None, (clean(text[start:end]) for start, end in paragraph_spans(text)))


def traced_paragraphs(text: str) -> list[Paragraph]:
    """The same paragraphs as `paragraphs`, each with its way back into `text`."""
    traced = (
        _trace(text[start:end], range(start, end), range(start + 1, end + 1)) for start, end in paragraph_spans(text)
    )
    return [paragraph for paragraph in traced if paragraph.text]


def _trace(text: str, starts: Sequence[int], ends: Sequence[int]) -> Paragraph:
    for step in _STEPS:
        if step.applies(text) and (matches := list(step.pattern.finditer(text))):
            pieces, new_starts, new_ends, position = [], list[int](), list[int](), 0
            for match in matches:
                replacement = step.replace(match)
                sources = [min(match.start() + at, match.end() - 1) for at in range(len(replacement))]
                pieces += [text[position : match.start()], replacement]
                new_starts += [*starts[position : match.start()], *(starts[at] for at in sources)]
                new_ends += [*ends[position : match.start()], *(ends[at] for at in sources)]
                if replacement:
                    new_ends[-1] = ends[match.end() - 1]
                position = match.end()
            text = "".join([*pieces, text[position:]])
            starts, ends = [*new_starts, *starts[position:]], [*new_ends, *ends[position:]]
    return Paragraph(text, starts, ends)
