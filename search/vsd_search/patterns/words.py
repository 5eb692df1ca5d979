"""Words as they are written, with or without their accents, and however the tokenizer cut them.

A phrase has them in any case, with `*` and `?`.
"""

import re
import unicodedata
from dataclasses import replace
from itertools import combinations, pairwise

from vsd_indexer.languages.table import ANY_LANGUAGE
from vsd_indexer.records.record import respelt
from vsd_indexer.support.errors import UsageError
from vsd_indexer.text.characters import plain_characters, unaccented
from vsd_search.patterns.tree import And, Choice, Is, Or, Part, Pattern, Repeat, Series, Test, Token, Unspaced

# A word with more places than this where it may have been cut is tried whole, cut once, and cut everywhere.
MOST_CUTS = 8
MOST_WAYS = 4_000

# A run of letters or of digits, with any wildcards in it, or one other character. A backslash makes a wildcard plain.
_PIECE = re.compile(r"(?:[^\W\d]|[*?])+|[\d*?]+|\\[*?]|.")
# Where an ending that is cut off begins, such as "n't". A wildcard may stand for all of it but its first letter.
_ENDINGS = "|".join(map(re.escape, ANY_LANGUAGE.cut_endings))
_INITIALS = "".join({ending[0] for ending in ANY_LANGUAGE.cut_endings})
_ENDING = re.compile(rf"(?=(?:{_ENDINGS})\b|[{_INITIALS}]'?[*?])", re.IGNORECASE)
# Where a parsed file's word is several tokens, as French "au" is, those after the first have no letters.
_UNWRITTEN = Repeat(Token(Is("word", ("",))), 0, None)

# The pieces of any word that has hyphens, slashes or apostrophes, such as "well-known" or "don't".
_OUTER = Is("word", expression=r".*\w.*|'")
_INNER = Token(And((Or((_OUTER, Is("word", ("-", "/")))), Unspaced())))
_ANY_PIECES = Series((Token(And((_OUTER, Unspaced()))), Repeat(_INNER, 0, MOST_CUTS - 1), Token(_OUTER)))
# Such as [a-z] or [^'], which do not ask for the hyphen or the apostrophe that is in them.
_WIDE_CLASS = re.compile(r"\[(?:\^|[^]]*\w-\w)[^]]*\]")


def sort_key(text: str) -> str:
    """It ignores case, and puts "éclair" before "fig", and "cote" before "côte" before "cotes"."""
    return text.lower() if text.isascii() else f"{unaccented(text).lower()}\t{text.lower()}"


def parse_phrase(*wordings: str) -> Pattern:
    """The pattern that finds any of some wordings."""
    check_ways(" ".join(wordings))
    like = Is("word", any_case=True, any_accent=True)
    phrases = (_words(respelt(plain_characters(text)), like) for text in wordings)
    return Pattern((_one_of(Choice, list(phrases)),), is_phrase=True, crosses_sentences=True)


def splits_of(test: Is) -> list[Part]:
    """The runs of tokens that may spell a value of a test. An expression must ask for a sign, so `tax.*` has none."""
    if test.expression:
        return [_ANY_PIECES] if re.search("[-'/]", _WIDE_CLASS.sub("", test.expression)) else []
    splits: list[Part] = []
    for spelling in test.spellings:
        text = re.sub(r"[*?]", r"\\\g<0>", spelling)
        splits += [_words(text, test)] if text.split()[1:] else _ways_to_cut(text, test)[1:]
    return splits


def _one_of(kind: type[Choice | Series], parts: list[Part]) -> Part:
    """A choice or a series of one part is that part, which is quicker to match."""
    return kind(tuple(parts)) if parts[1:] else parts[0]


def _words(text: str, like: Is) -> Part:
    parts: list[Part] = []
    for word in text.split():
        parts += _UNWRITTEN, _one_of(Choice, _ways_to_cut(word, like))
    return _one_of(Series, parts[1:]) if parts else Series(())


def check_ways(text: str) -> None:
    """Refuse words that may have been cut in too many ways to try."""
    if sum(2 ** min(len(_cuts(word)), MOST_CUTS) for word in text.split()) > MOST_WAYS:
        raise UsageError("The query has too many words that are full of punctuation. Search for a part of it.")


def _cuts(word: str) -> list[int]:
    """The places where the tokenizer may have cut a word: 2, 3 and 4 in "don't"."""
    # To `re`, a vowel sign of Hindi is no letter.
    letters = "".join("a" if unicodedata.category(each).startswith("M") else each for each in word)
    places = {piece.start() for piece in _PIECE.finditer(letters)}
    return sorted((places | {ending.start() for ending in _ENDING.finditer(word)}) - {0})


def _ways_to_cut(word: str, like: Is) -> list[Part]:
    """The whole word comes first. Case and accents count as they do in `like`."""
    cuts = _cuts(word)
    numbers = range(len(cuts) + 1) if len(cuts) <= MOST_CUTS else (0, 1, len(cuts))
    ways = []
    for chosen in (chosen for number in numbers for chosen in combinations(cuts, number)):
        *firsts, last = (_piece(word[start:end], like) for start, end in pairwise((0, *chosen, len(word))))
        ending: Test = Or((last, replace(last, attribute="lemma"))) if like.attribute == "lemma" else last
        ways.append(_one_of(Series, [*(Token(And((test, Unspaced()))) for test in firsts), Token(ending)]))
    return ways


def _piece(piece: str, like: Is) -> Is:
    """An accent that was typed must be there: "cafe" finds "café", but "schön" does not find "schon"."""
    flags = like.any_case, like.any_accent and piece == unaccented(piece)
    marks = re.findall(r"\\[*?]|\*+|.", piece)
    wildcards = [place for place, mark in enumerate(marks) if mark[0] in "*?"]
    letters = [mark[-1] for mark in marks]
    if not wildcards:
        return Is("word", ("".join(letters),), "", "", *flags)
    signs = ({"*": " ", "?": "."}.get(mark[0]) or re.escape(mark[-1]) for mark in marks)
    first, *others = "".join(signs).split(" ")
    # Letters between two stars take the first place that they can. Trying every place would hang on "*a*a*a*a*b".
    rest = [f"(?>.*?{between})" for between in others[:-1]] + [f".*{last}" for last in others[-1:]]
    # A dash is no hyphen, so "*-like" does not find "--like".
    guard = "(?!--+$)" if piece.count("-") == 1 else "(?=.)"
    return Is("word", (), "".join([guard, first, *rest]), "".join(letters[: wildcards[0]]), *flags)
