"""SubRip and WebVTT subtitles, as whole sentences. Offsets index the file, which a subtitle library would not allow."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vsd_indexer.languages.sentences import ends_sentence, leaves_sentence_open
from vsd_indexer.readers.decoding import whole_text
from vsd_indexer.readers.document import Document, ReadOptions
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.spans import Span, only_paragraphs
from vsd_indexer.support.errors import InputError

# A silence of this many seconds ends a paragraph, even in captions that have no punctuation.
LONG_PAUSE = 2.0

_TIME = r"(?:\d+:)?\d\d?:\d\d?(?:[.,:]\d+)?"
TIMING = rf"[ \t]*({_TIME}) *--> *({_TIME})"
_TIMING = re.compile(TIMING)
_LINE = re.compile(r"([^\r\n]*)(?:\r{0,2}\n|\r|$)")
# Styles and timings inside a cue, which may fall inside a word. Then descriptions of sound.
_MARKUP = re.compile(r"</?[A-Za-z\d][^<>\r\n]*>(?<!-->)|\{\\[^{}\r\n]*\}")
_SOUND = re.compile(r"\[[^\[\]]{1,100}\]|\([A-Z][A-Z\s,'-]{1,100}\)|[♪♫]")
_INVISIBLE = "\u2060"
_BLANK = f" \t\r\n\u00a0{_INVISIBLE}"
# What begins a line when another person speaks: a dash, chevrons, or a name in capitals.
_NEW_SPEAKER = re.compile(
    r"(?:[-–—](?![-\d])|>>+|(?:&gt;){2,})[\s\u2060]*(?:[A-Z][A-Z .']{1,25}: )?|[A-Z][A-Z .']{1,25}: "
)
# Dots that only say that a sentence goes on in the next cue.
_DOTS = ("...", "…")


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[Span]


def read_subtitles(source: Source, options: ReadOptions) -> Iterator[Document]:
    """One text, in which each line of speech stands once."""
    typed = whole_text(source, options.encoding)
    cues = list(_cues(typed))
    if not cues and not typed.lstrip().startswith("WEBVTT") and typed.strip():
        raise InputError("it has no timings such as 00:00:01,000 --> 00:00:03,000; use --format text if it is prose")
    text = _MARKUP.sub(lambda markup: _INVISIBLE * len(markup[0]), _with_turns_marked(typed))
    text = _SOUND.sub(lambda sound: " " * len(sound[0]), text)
    yield Document("", only_paragraphs(text, _paragraphs(text, cues), unwrap=True))


def _with_turns_marked(text: str) -> str:
    """WebVTT names the voice in every cue. Where it changes, the tag becomes the usual mark of a new speaker."""
    last_voice = ""

    def marked(tag: re.Match[str]) -> str:
        nonlocal last_voice
        is_turn = tag[0] != last_voice
        last_voice = tag[0]
        return ">>".ljust(len(tag[0])) if is_turn else tag[0]

    return re.sub(r"<v[ .][^<>\r\n]*>", marked, text)


def _cues(text: str) -> Iterator[_Cue]:
    """A cue runs from its timing to an empty line. What is between cues is a number, a name, a style or a note."""
    cue = None
    for line in _LINE.finditer(text):
        timing = _TIMING.match(line[1]) if "-->" in line[1] else None
        if timing:
            if cue:  # No empty line came before this cue, so its number was taken for speech.
                yield cue._replace(lines=cue.lines[:-1] if _ends_in_number(text, cue) else cue.lines)
            cue = _Cue(_seconds(timing[1]), _seconds(timing[2]), [])
        elif cue and line[1].strip():
            cue.lines.append(line.span(1))
        elif cue and cue.lines:
            yield cue
            cue = None


def _ends_in_number(text: str, cue: _Cue) -> bool:
    return bool(cue.lines) and text[slice(*cue.lines[-1])].strip().isdigit()


def _seconds(time: str) -> float:
    seconds = 0.0
    for part in time.replace(",", ".").split(":")[:3]:
        seconds = 60 * seconds + float(part)
    return seconds


def _paragraphs(text: str, cues: list[_Cue]) -> Iterator[list[Span]]:
    """The lines of speech, gathered until a sentence ends with its cue, the speaker changes, or there is a pause."""
    paragraph: list[Span] = []
    last_said = ""
    for pause, (start, end), opens_cue in _fresh_lines(text, cues):
        speaker = _NEW_SPEAKER.match(text, start, end)
        start = speaker.end() if speaker else start
        said = text[start:end]
        if last_said.endswith(_DOTS) and not speaker and (said.startswith(_DOTS) or said[:1].islower()):
            paragraph[-1] = _without_final_dots(text, paragraph[-1])
            start = end - len(text[start:end].lstrip(".…"))
        elif paragraph and (speaker or (opens_cue and _is_finished(last_said, said, pause))):
            yield paragraph
            paragraph = []
        paragraph.append((start, end))
        last_said = said
    yield paragraph


def _without_final_dots(text: str, span: Span) -> Span:
    start, end = span
    return start, start + len(text[start:end].rstrip(".…"))


def _is_finished(line: str, following: str, pause: float) -> bool:
    if ends_sentence(line):
        return True
    is_cased = not line.islower()
    goes_on = leaves_sentence_open(line) or (is_cased and following[:1].islower())
    return pause >= LONG_PAUSE and not goes_on


def _fresh_lines(text: str, cues: list[_Cue]) -> Iterator[tuple[float, Span, bool]]:
    """Each line that is new on the screen, after how long a pause it came, and whether it is its cue's first such."""
    previous = _Cue(0, 0, [])
    on_screen: list[str] = []
    for cue in cues:
        spans = []
        shown = []
        for line in cue.lines:
            start, end = _trimmed(text, line)
            if start < end:
                spans.append((start, end))
                shown.append(_visible(text[start:end]))
        pause = cue.start - previous.end
        # Captions that roll follow each other closely. After a gap, a line that is repeated was said again.
        if pause < (1 if len(shown) > 1 else 0.05):
            spans = _not_yet_shown(text, spans, shown, on_screen)
        for number, span in enumerate(spans):
            yield pause, span, number == 0
        previous = cue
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


def _visible(line: str) -> str:
    return " ".join(line.replace(_INVISIBLE, "").split())
