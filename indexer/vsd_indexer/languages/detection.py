"""Notices text that is plainly not in a parser's language, by its script, its function words or its accents.

In doubt the text passes. Statistical detectors must choose, and so call a list of names Italian; the good ones also
need a compiler, or most of a second to load.
"""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from vsd_indexer.languages.table import ANY_LANGUAGE, LANGUAGES, words
from vsd_indexer.resources.table import SMALL_PARSERS
from vsd_indexer.support.errors import InputError

# A long text is judged by this many stretches, evenly spread.
STRETCHES = 12
STRETCH_CHARACTERS = 200
# A shorter text is never plainly anything.
FEWEST_WORDS = 7
FEWEST_OTHER_LETTERS = 20
# The other language's function words: how many different ones, their share of all words, and their lead over ours.
FEWEST_CLUES = 3
LEAST_CLUE_SHARE = 0.08
LEAST_LEAD = 3
LEAST_ACCENTED_SHARE = 0.15
# Running text has this share of lower-case words, even in German. A list of names or a table has less.
LEAST_LOWER_CASE_SHARE = 0.3

_NAME_PARTICLES = words("al da das de del della den der des di do dos du e el la las le los ten ter van von y zu")
_QUOTATION = re.compile(r'["“„«][^"“”„«»]*["”“»]')
_SENTENCE_END = re.compile(r"[.!?]\s|\n")
_PUNCTUATION = "\"'.,;:!?()¿¡“”„«»"
_LATIN_LETTER = re.compile("[A-Za-zÀ-ɏḀ-ỿ]")
# From Greek to Mongolian, Greek with breathings, kana, Chinese characters, and Hangul.
_OTHER_LETTER = re.compile("[\u0370-\u18af\u1f00-\u1fff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class Foreign(NamedTuple):
    """What a text is in: a `name` such as "German" or "the Cyrillic script", and a language's code if it is known."""

    name: str
    code: str | None = None


def check_text_language(text: str, expected: str) -> None:
    """Raise `InputError` if a text to be indexed or trained on is plainly not in the language with this code."""
    foreign = foreign_language(text, expected)
    if foreign is None:
        return
    pipeline = SMALL_PARSERS.get(foreign.code or "")
    remedy = f"give --parser {pipeline}" if pipeline else "name a spaCy pipeline for it with --parser"
    raise InputError(
        f"{mismatch(foreign, expected)}; {remedy}, "
        f"or name the {LANGUAGES[expected].name} parser with --parser to use it all the same"
    )


def mismatch(foreign: Foreign, expected: str) -> str:
    """For messages: "the text is in German, not English"."""
    return f"the text is in {foreign.name}, not {LANGUAGES[expected].name}"


def foreign_language(text: str, expected: str) -> Foreign | None:
    """What most of a text is in, if that is plainly not the expected language.

    Any text passes for a language whose function words we do not know.
    """
    if expected not in LANGUAGES or not LANGUAGES[expected].function_words:
        return None
    sample = _sample(text)
    return _other_script(sample) or _other_function_words(sample, expected) or _other_accents(sample, expected)


def _sample(text: str) -> str:
    """Stretches of a long text. Of a short one, where a quotation could outweigh the rest, all but the quotations."""
    if len(text) <= STRETCHES * STRETCH_CHARACTERS:
        return _QUOTATION.sub(" ", text)
    step = len(text) // STRETCHES
    return "\n".join(text[start : start + STRETCH_CHARACTERS] for start in range(0, step * STRETCHES, step))


def _other_script(sample: str) -> Foreign | None:
    letters = [] if sample.isascii() else _OTHER_LETTER.findall(sample)
    if len(letters) < FEWEST_OTHER_LETTERS or len(letters) <= len(_LATIN_LETTER.findall(sample)):
        return None
    scripts = Counter(unicodedata.name(letter, "unknown").split()[0] for letter in letters[:100])
    script = max(scripts, key=scripts.__getitem__)
    return Foreign("Chinese characters" if script == "CJK" else f"the {script.title()} script")


def _other_function_words(sample: str, expected: str) -> Foreign | None:
    sentences = [_words_of(sentence) for sentence in _SENTENCE_END.split(sample)]
    counts = Counter(word for sentence in sentences for word in sentence)
    total = counts.total()
    ours = LANGUAGES[expected].function_words
    if total < FEWEST_WORDS or len(ANY_LANGUAGE.function_words.intersection(counts) - ours) < FEWEST_CLUES:
        return None

    def frequency(wanted: frozenset[str]) -> int:
        return sum(counts[word] for word in wanted.intersection(counts))

    code = max(LANGUAGES, key=lambda code: frequency(LANGUAGES[code].function_words))
    theirs = LANGUAGES[code].function_words
    clues = (theirs - ours).intersection(counts)
    # A single letter may be a variable, and "die" may be English, so only one such helps to make up the number.
    sure_clues = [clue for clue in clues - LANGUAGES[expected].lookalikes if len(clue) > 1]
    if len(clues) < FEWEST_CLUES or len(sure_clues) < FEWEST_CLUES - 1:
        return None
    if frequency(clues) < LEAST_CLUE_SHARE * total or frequency(clues) <= LEAST_LEAD * frequency(ours - theirs):
        return None
    words_near_clues = sum(len(sentence) for sentence in sentences if not clues.isdisjoint(sentence))
    if words_near_clues <= total / 2 or not _is_running_text(sample):
        return None
    return Foreign(LANGUAGES[code].name, code)


def _other_accents(sample: str, expected: str) -> Foreign | None:
    """English has next to no accents, so they give away languages that have few function words, or no table here."""
    if expected != "en" or sample.isascii():
        return None
    found = _words_of(sample)
    accented = [word for word in found if word.isalpha() and word.islower() and not word.isascii()]
    ours = [word for word in found if len(word) > 2 and word.lower() in LANGUAGES[expected].function_words]
    if len(set(accented)) < FEWEST_WORDS or len(accented) < LEAST_ACCENTED_SHARE * len(found):
        return None
    return Foreign("another language") if len(accented) > LEAST_LEAD * len(ours) else None


def _words_of(sentence: str) -> list[str]:
    """A capital is taken off the first word only, since the "Los" of "Los Angeles" is no Spanish article."""
    found = [word.strip(_PUNCTUATION) for word in sentence.split()]
    if found and found[0].istitle():
        found[0] = found[0].lower()
    return found


def _is_running_text(sample: str) -> bool:
    found = [word.strip(_PUNCTUATION) for word in sample.split()]
    lower_case = [word for word in found if word.isalpha() and word.islower() and word not in _NAME_PARTICLES]
    return len(lower_case) >= LEAST_LOWER_CASE_SHARE * len(found)
