"""Catches one sense that is typed in two ways, which would otherwise be learnt and scored as two."""

import re
import unicodedata

from vsd.datasets.instance import Instance
from vsd_indexer.support.errors import InputError

_STRAY_AT_THE_ENDS = " .,;:!?'\"`‘’“”"
# Not between digits, since the senses 1-1 and 11 differ.
_GAP_BESIDE_A_LETTER = re.compile(r"(?<=[^\W\d_])[\s_\-‐–]+(?=\w)|(?<=\w)[\s_\-‐–]+(?=[^\W\d_])")
_SPACE_BESIDE_A_MARK = re.compile(r"\s(?=\W)|(?<=\W)\s")
_PLACEHOLDER = re.compile(r"[-‐–—−?]+")
# Only a single zero, as pandas and spreadsheets write it: the senses 1.1 and 1.10 differ.
_WHOLE_NUMBER_AS_FLOAT = re.compile(r"-?\d+\.0")


def meant(label: str) -> str:
    """The sense that a label stands for: `1` for `1.0`, and "" for a dash or a question mark."""
    if _PLACEHOLDER.fullmatch(label):
        return ""
    return label.removesuffix(".0") if _WHOLE_NUMBER_AS_FLOAT.fullmatch(label) else label


def essence(sense: str) -> str:
    """A label without what people vary by accident: `Cook food.`, `cook_food` and `cookfood` give the same."""
    folded = unicodedata.normalize("NFKC", sense).casefold()
    visible = "".join(character for character in folded if unicodedata.category(character) != "Cf")
    trimmed = meant(visible.strip(_STRAY_AT_THE_ENDS)) or visible
    return _GAP_BESIDE_A_LETTER.sub("", _SPACE_BESIDE_A_MARK.sub("", trimmed))


class Spellings:
    """Remembers how each verb's senses were first spelt, and where."""

    def __init__(self) -> None:
        self._first: dict[tuple[str, str], tuple[str, str]] = {}

    def check(self, instance: Instance, place: str) -> None:
        """Refuse a sense that differs from an earlier one only in capitals, spacing or stray punctuation."""
        for sense in instance.senses:
            first, first_place = self._first.setdefault((instance.lemma, essence(sense)), (sense, place))
            if first != sense:
                raise InputError(
                    f"{place} has the sense {sense!r} and {first_place} has {first!r}; "
                    "spell them alike if they are one sense, or rename one"
                )
