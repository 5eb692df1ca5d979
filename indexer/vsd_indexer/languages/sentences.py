"""Where sentences end, judged from punctuation alone. This is for cutting text up before any parser sees it."""

import re

# Unicode's paragraph separator. With it, a reader can end a paragraph where there is no room for a blank line.
PARAGRAPH_END = "\u2029"
# A reader writes raised digits with these, so that cleaning can tell the number of a note from part of a word.
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
# How far back from the wanted place `last_gap` looks for a better one.
FURTHEST_GAP = 2_500
# A stop with its closing quotes, or an abbreviation, fits into this many characters.
_TAIL = 12

_STOP = r"""[.!?…。](?: ?["'”’)\]»])*"""
_FINAL_STOP = re.compile(_STOP + "$")
_SENTENCE_GAP = re.compile(_STOP + r"(\s+)(?![a-z])")
_FINAL_ABBREVIATION = re.compile(
    r"(?:^|\W)(?:[A-Z]|\w\.\w|Mrs?|Ms|Dr|Prof|St|Mt|Sen|Rep|Gov|Gen|Col|Lt|Sgt|Rev|Jr|Inc|Corp|Co|Ltd|No|vs"
    r"|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.$"
)
_FINAL_LINK_WORD = re.compile(
    r"(?:[,&(-]|\b(?:an?|the|and|or|but|of|to|for|with|by|from|at|in|on|as|that|than|is|are|was|were|has|have|had"
    r"|its|his|their|said|der|die|das|und))$"
)
_FIRST_WORD = re.compile(
    r"""["'“‘]?(?:The|An?|He|She|It|They|We|You|There|This|That|These|In|On|At|But|If|When|After|As|For)\s"""
)
_NOT_IN_HEADLINES = re.compile(r"(?i)\b(?:the|an?|is|are|was|were|has|have|had|said|that|i|he|she|it|we|they)\b|,")


def raised(text: str) -> str:
    """The text with its digits as superscripts."""
    return text.translate(str.maketrans("0123456789", RAISED_DIGITS))


def ends_sentence(line: str) -> bool:
    """Whether a line ends with a stop that is not an abbreviation's."""
    tail = line[-_TAIL:]
    return bool(_FINAL_STOP.search(tail)) and not _FINAL_ABBREVIATION.search(tail)


def leaves_sentence_open(line: str) -> bool:
    """Whether a line ends with something that needs more, such as a comma, "of" or "Mr."."""
    tail = line[-_TAIL:]
    return bool(_FINAL_LINK_WORD.search(tail) or _FINAL_ABBREVIATION.search(tail))


def opens_sentence(line: str) -> bool:
    """Whether a line begins with a word that has a capital only at the start of a sentence, such as "The"."""
    return bool(_FIRST_WORD.match(line))


def has_full_grammar(line: str) -> bool:
    """Whether a line has the articles, auxiliaries, pronouns or commas that headlines leave out."""
    return bool(_NOT_IN_HEADLINES.search(line))


def last_gap(text: str, start: int, end: int) -> int:
    """The best place near `end` to cut `text[start:]`: after a sentence, else after a word, else at `end`."""
    earliest = max(start + 1, end - FURTHEST_GAP)
    for gap in reversed(list(_SENTENCE_GAP.finditer(text, earliest, end))):
        before = text[max(start, gap.start() - 8) : gap.start(1)]
        if ends_sentence(before) and gap.end() < end:
            return gap.start(1)
    space = text.rfind(" ", earliest, end)
    return space if space > 0 else end
