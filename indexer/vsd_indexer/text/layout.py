"""Finds the paragraphs of plain text: which line breaks end something, and which only wrap a line."""

import re
from collections.abc import Iterator
from itertools import pairwise

LONGEST_PARAGRAPH = 5_000
WIDEST_WRAP = 132
# An unpunctuated line this long is more likely the start of a sentence than a headline.
LONGEST_HEADLINE = 60

_LINE = re.compile(r"[^\S\r\n]*+([^\r\n]*)(?:\r{0,2}\n|\r|$)")
_STOP = r"""[.!?…。](?: ?["'”’)\]»])*"""
_ENDS_SENTENCE = re.compile(_STOP + "$")
_SENTENCE_GAP = re.compile(_STOP + r"(\s+)(?![a-z])")
_ABBREVIATION = re.compile(
    r"(?:^|\W)(?:[A-Z]|\w\.\w|Mrs?|Ms|Dr|Prof|St|Mt|Sen|Rep|Gov|Gen|Col|Lt|Sgt|Rev|Jr|Inc|Corp|Co|Ltd|No|vs"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.$"
)
_LEAVES_OPEN = re.compile(
    r"(?:[,&(-]|\b(?:an?|the|and|or|but|of|to|for|with|by|from|at|in|on|as|that|than|is|are|was|were|has|have|had"
    r"|its|his|their|said|der|die|das|und))$"
)
_OPENS_SENTENCE = re.compile(
    r"""["'“‘]?(?:The|An?|He|She|It|They|We|You|There|This|That|These|In|On|At|But|If|When|After|As|For)\s"""
)
_NOT_IN_HEADLINES = re.compile(r"(?i)\b(?:the|an?|is|are|was|were|has|have|had|said|that|i|he|she|it|we|they)\b|,")


def paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each paragraph. One longer than `LONGEST_PARAGRAPH` is cut between sentences."""
    block: list[tuple[int, str]] = []
    for match in _LINE.finditer(text):
        if line := match[1].rstrip():
            block.append((match.start(1), line))
        elif block:
            for start, end in _unwrap(block):
                while end - start > LONGEST_PARAGRAPH:
                    cut = last_gap(text, start, start + LONGEST_PARAGRAPH)
                    yield start, cut
                    start = cut
                yield start, end
            block = []


def last_gap(text: str, start: int, end: int) -> int:
    """The best place near `end` to cut: after a sentence, else after a word, else there."""
    earliest = max(start + 1, end - LONGEST_PARAGRAPH // 2)
    for match in reversed(list(_SENTENCE_GAP.finditer(text, earliest, end))):
        if ends_sentence(text[max(start, match.start() - 8) : match.start(1)]) and match.end() < end:
            return match.start(1)
    space = text.rfind(" ", earliest, end)
    return space if space > 0 else end


def ends_sentence(line: str) -> bool:
    tail = line[-12:]
    return bool(_ENDS_SENTENCE.search(tail)) and not _ABBREVIATION.search(tail)


def _unwrap(block: list[tuple[int, str]]) -> Iterator[tuple[int, int]]:
    """Join the wrapped lines of a block that has no blank line."""
    lines = [line for _, line in block]
    start = block[0][0]
    if len(lines) > 1:
        pairs = list(pairwise(lines))
        # In text with neither capitals nor stops, a lower-case letter is no sign that a sentence goes on.
        is_prose = any(ends_sentence(line) or not line.islower() for line in lines)
        sure = [is_prose and _runs_on(line, following) for line, following in pairs]
        # A long address, or a stray line among many, says nothing of the margin.
        lengths = sorted(len(line) if " " in line else min(len(line), 20) for line in lines)
        width = lengths[-1 - len(lines) // 10]
        is_wrapped = width <= WIDEST_WRAP and 4 * sum(sure) >= len(sure)
        for number, (line, following) in enumerate(pairs):
            is_full = width <= WIDEST_WRAP and len(line) + len(following.split(None, 1)[0]) >= 0.85 * width
            if ends_sentence(line):
                joins = is_full and is_wrapped
            elif is_wrapped and start < block[number][0] and not ends_sentence(lines[number - 1]):
                joins = True  # The sentence began on an earlier line, so this one is no heading.
            else:
                is_heading = start == block[number][0] and _is_headline(line, following)
                is_wordy = len(line) > LONGEST_HEADLINE or _NOT_IN_HEADLINES.search(line) is not None
                ends_soon = is_wordy and ends_sentence(lines[-1]) and not line.istitle()
                joins = sure[number] or (is_full and not is_heading and (is_wrapped or ends_soon))
            if not joins:
                yield start, block[number][0] + len(line)
                start = block[number + 1][0]
    yield start, block[-1][0] + len(lines[-1])


def _runs_on(line: str, following: str) -> bool:
    if ends_sentence(line):
        return False
    if following[0].islower() and following.split(None, 1)[0].islower():
        return True
    is_open = _LEAVES_OPEN.search(line[-12:]) or _ABBREVIATION.search(line[-12:])
    return bool(is_open) and not _OPENS_SENTENCE.match(following)


def _is_headline(line: str, following: str) -> bool:
    """Before a capital that could be a name's, a headline shows by its own capitals or by its clipped grammar."""
    if _OPENS_SENTENCE.match(following):
        return True
    words = [word for word in line.split() if word[0].isalpha()]
    is_titled = len(words) > 3 and all(word[0].isupper() for word in words if len(word) > 4)
    is_clipped = len(words) > 3 and words[-1].islower() and not words[-1].endswith("ed")
    return following[0].isupper() and (is_titled or is_clipped) and not _NOT_IN_HEADLINES.search(line)
