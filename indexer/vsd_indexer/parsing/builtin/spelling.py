"""What the parser sees of a word. Only the shape tells capitals from small letters."""

import re

_DIGIT = re.compile(r"\d")
_LONG_RUN = re.compile(r"(.)\1{3,}")

# The kinds of feature. A feature is its kind and then its value, and an unknown one is its kind alone.
WORD = "w"
SHAPE = "c"
KINDS = (WORD, "p", "2", "3", "4", SHAPE)


def features(word: str) -> tuple[str, ...]:
    """One feature of each of `KINDS`: the word, its first three letters, three of its endings, and its shape."""
    plain = word.lower() if word.isalpha() else _DIGIT.sub("0", word.lower())
    return f"w{plain}", f"p{plain[:3]}", f"2{plain[-2:]}", f"3{plain[-3:]}", f"4{plain[-4:]}", f"c{shape(word)}"


def shape(word: str) -> str:
    """Such as "Xxxx" for "London", and "d.dd" for "3.14"."""
    return _LONG_RUN.sub(r"\1\1\1", word.translate(_CLASSES))


class _Classes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isalpha():
            self[code] = "X" if character.isupper() else "x"
        else:
            self[code] = "d" if character.isdigit() else character
        return self[code]


_CLASSES = _Classes()
