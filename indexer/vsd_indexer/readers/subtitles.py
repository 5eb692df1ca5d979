"""SubRip and WebVTT subtitles, as whole sentences. Offsets index the file, which a subtitle library would not allow."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vsd_indexer.languages.sentences import PARAGRAPH_END, ends_sentence, leaves_sentence_open
from vsd_indexer.readers.charsets import whole_text
from vsd_indexer.readers.document import Document, ReadOptions
from vsd_indexer.readers.formats import TIME
from vsd_indexer.readers.markup import INVISIBLE, Span, blank, hidden, only_paragraphs, with_line_feeds
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.speakers import LABEL, speakers_among, without_speakers
from vsd_indexer.support.errors import InputError

# A silence of this many seconds ends a paragraph, even in captions that have no punctuation.
LONG_PAUSE = 2.0

_TIMING = re.compile(rf"[ \t]*({TIME}) *--> *({TIME})")
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|$)")
# Styles and timings inside a cue, and a word's pronunciation in <rt>. They may fall inside a word.
_MARKUP = re.compile(r"<r[tp]\b[^<>\n]*>[^<\n]*|</?[A-Za-z\d][^<>\r\n]*>(?<!-->)|\{(?:\\[^{}\r\n]*|/?[biu]|[Yy]:\w+)\}")
_SPACE = re.compile(r"<(?i:br) ?/?>|\\[Nh]|\u00a0")
_VOICE = re.compile(r"<v(?:\.[^\s<>]+)? ([^<>\r\n]*)>")
_BLANK = f" \t\n{INVISIBLE}"
_SOUND = re.compile(r"\[[^\[\]]{1,100}\]|\([A-Z][A-Z\s,'-]{1,100}\)|♪|♫")
# In small letters, "(door slams)" is a sound only outside a sentence, since "it rose (before tax)" is speech.
_PARENTHESIS = re.compile(rf"\((?![\d$£€])(?:[^()]|\([^()]*\)){{0,100}}(?<![.?!])\)(?=[ {INVISIBLE}]*(?:[\nA-Z(]|$))")
# What begins a line when another person speaks.
_NEW_SPEAKER = re.compile(rf"(?:[-–—](?![-\d])|>>+|(?:&gt;){{2,}}|{PARAGRAPH_END})[\s{INVISIBLE}]*")
# Dots that only say that a sentence goes on in the next cue.
_DOTS = ("...", "…")


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[Span]


class _Said(NamedTuple):
    """A line that is new on the screen, after a `pause` of so many seconds since the last cue."""

    pause: float
    span: Span
    opens_cue: bool


def read_subtitles(source: Source, options: ReadOptions) -> Iterator[Document]:
    """One text, in which each line of speech stands once."""
    typed = whole_text(source, options.encoding)
    # The older transcripts of Teams have timings too, each with a name on the line below.
    if _TIMING.match(typed.lstrip()) and "-->" not in (speech := without_speakers(typed)) and speech.strip():
        yield Document("", speech)
        return
    is_webvtt = typed.lstrip().startswith("WEBVTT")
    cues = _cues(typed, ends_at_empty_line=is_webvtt)
    if not any(cue.lines for cue in cues):  # A file that is double-spaced has an empty line after every timing.
        cues = _cues(typed, ends_at_empty_line=False)
    if not cues and not is_webvtt and typed.strip():
        raise InputError("it has no timings such as 00:00:01,000 --> 00:00:03,000; use --format text if it is prose")
    text = _MARKUP.sub(hidden, _with_turns_marked(_SPACE.sub(blank, with_line_feeds(typed))))
    text = _PARENTHESIS.sub(_blank_if_sound, _SOUND.sub(blank, text))
    yield Document("", only_paragraphs(text, _paragraphs(text, list(_fresh_lines(text, cues))), unwrap=True))


def _with_turns_marked(text: str) -> str:
    """WebVTT names the voice in every cue. Where it changes, the tag becomes the end of a paragraph."""
    last_voice = ""

    def marked(tag: re.Match[str]) -> str:
        nonlocal last_voice
        is_turn = tag[1] != last_voice
        last_voice = tag[1]
        return PARAGRAPH_END.ljust(len(tag[0])) if is_turn else tag[0]

    return _VOICE.sub(marked, text)


def _blank_if_sound(parenthesis: re.Match[str]) -> str:
    before = parenthesis.string[max(parenthesis.start() - 100, 0) : parenthesis.start()]
    is_outside_sentence = before.rstrip(f"-–> {INVISIBLE}").endswith(("\n", PARAGRAPH_END, ".", "?", "!", ":"))
    return blank(parenthesis) if is_outside_sentence else parenthesis[0]


def _cues(text: str, ends_at_empty_line: bool) -> list[_Cue]:
    """In WebVTT, notes, styles and the next cue's name follow an empty line. In SubRip, more speech may."""
    cues: list[_Cue] = []
    lines: list[Span] = []
    for line in _LINE.finditer(text):
        if timing := "-->" in line[1] and _TIMING.match(line[1]):
            if lines and text[slice(*lines[-1])].strip(" \t\ufeff").isdigit():
                lines.pop()  # It is this cue's number.
            lines = []
            cues.append(_Cue(_seconds(timing[1]), _seconds(timing[2]), lines))
        elif line[1].strip():
            lines.append(line.span(1))
        elif ends_at_empty_line and not line[1]:
            lines = []  # These belong to no cue.
    return cues


def _seconds(time: str) -> float:
    seconds = 0.0
    for part in time.replace(",", ".").split(":")[:3]:
        seconds = 60 * seconds + float(part)
    return seconds


def _paragraphs(text: str, lines: list[_Said]) -> Iterator[list[Span]]:
    """The lines of speech, gathered until a sentence ends with its cue, the speaker changes, or there is a pause."""
    paragraph: list[Span] = []
    last_said = ""
    for (pause, (start, end), opens_cue), is_turn in _turns(text, lines):
        said = text[start:end]
        if last_said.endswith(_DOTS) and not is_turn and (said.startswith(_DOTS) or said[:1].islower()):
            last_start, last_end = paragraph.pop()
            paragraph.append((last_start, last_start + len(text[last_start:last_end].rstrip(".…"))))
            start = end - len(said.lstrip(".…"))
        elif paragraph and (is_turn or (opens_cue and _is_finished(last_said, said, pause))):
            yield paragraph
            paragraph = []
        paragraph.append((start, end))
        last_said = said
    yield paragraph


def _turns(text: str, lines: list[_Said]) -> Iterator[tuple[_Said, bool]]:
    """Each line without its dash and its speaker's name, and whether someone else spoke the line before."""
    dashes = [_NEW_SPEAKER.match(text, *line.span) for line in lines]
    spans = [(dash.end(), line.span[1]) if dash else line.span for line, dash in zip(lines, dashes, strict=True)]
    labels = [LABEL.match(text, *span) if ":" in text[slice(*span)] else None for span in spans]
    speakers = speakers_among([label for label, line in zip(labels, lines, strict=True) if label or line.opens_cue])
    speaker = ""
    is_turn = False
    for line, dash, span, label in zip(lines, dashes, spans, labels, strict=True):
        is_turn = is_turn or bool(dash)
        if label and label["name"] in speakers:
            is_turn = is_turn or label["name"] != speaker
            speaker = label["name"]
            span = _trimmed(text, (label.end(), span[1]))
        if span[0] < span[1]:
            yield _Said(line.pause, span, line.opens_cue), is_turn
            is_turn = False


def _is_finished(line: str, following: str, pause: float) -> bool:
    if ends_sentence(line):
        return True
    is_cased = not line.islower()
    goes_on = leaves_sentence_open(line) or (is_cased and following[:1].islower())
    return pause >= LONG_PAUSE and not goes_on


def _fresh_lines(text: str, cues: list[_Cue]) -> Iterator[_Said]:
    last_end = 0.0
    on_screen: list[str] = []
    for cue in cues:
        trimmed = [_trimmed(text, line) for line in cue.lines]
        spans = [(start, end) for start, end in trimmed if start < end]
        shown = [" ".join(text[start:end].replace(INVISIBLE, "").split()) for start, end in spans]
        pause = cue.start - last_end
        # Captions that roll follow each other closely. After a gap, a line that is repeated was said again.
        if pause < (1 if len(shown) > 1 else 0.05):
            spans = _not_yet_shown(text, spans, shown, on_screen)
        for number, span in enumerate(spans):
            yield _Said(pause, span, number == 0)
        last_end = cue.end
        on_screen = shown


def _not_yet_shown(text: str, spans: list[Span], shown: list[str], on_screen: list[str]) -> list[Span]:
    """A rolling cue begins with the last lines of the one before, the very last of which may have grown."""
    if not shown or not shown[0].startswith(tuple(on_screen)):
        return spans
    for count in range(min(len(shown), len(on_screen)), 0, -1):
        *whole, last = on_screen[-count:]
        if shown[: count - 1] != whole:
            continue
        if shown[count - 1] == last:
            return spans[count:]
        start, end = spans[count - 1]
        if text.startswith(f"{last} ", start) and not ends_sentence(last):
            return [(start + len(last) + 1, end), *spans[count:]]
    return spans


def _trimmed(text: str, span: Span) -> Span:
    start, end = span
    line = text[start:end]
    return end - len(line.lstrip(_BLANK)), start + len(line.rstrip(_BLANK))
