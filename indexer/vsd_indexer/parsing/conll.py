"""Sentences that are already parsed, in any of the layouts of columns that are called CoNLL."""

import re
import unicodedata
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from vsd_indexer.languages.lemmas import english_lemma
from vsd_indexer.languages.table import ANY_LANGUAGE, ENGLISH
from vsd_indexer.parsing import lth
from vsd_indexer.parsing.parse import Parse
from vsd_indexer.support.errors import InputError

EMPTY = "_"
_UNIVERSAL = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
# Treebanks mark where the parts of a compound meet: Dutch "uit_leggen", Finnish "kirja#kauppa", Hungarian "el+megy".
_SEAM = re.compile(r"(?<=[^\W\d_])[_#+](?=[^\W\d_])")
_MULTIWORD = re.compile(r"([0-9]{1,6})-([0-9]{1,6})")
# A line whose word is more than punctuation: numbered and parted by tabs, or by spaces, or in Malt-TAB's four columns.
_WORD_LINE = re.compile(
    r"^(?:\d+\t[^\t\n\w]*\w|\d+ +[^\s\w]*\w|[^\t\n\w]*\w[^\t\n]*\t[^\t\n]*\t\d+\t[^\t\n]*$)", re.MULTILINE
)


class _Layout(NamedTuple):
    """Where each field is, from 0. Of several columns the first that is not empty counts: gold, then predicted."""

    widths: range
    head: int
    label: int
    word: tuple[int, ...] = (1,)
    lemma: tuple[int, ...] = (2,)
    tag: tuple[int, ...] = ()
    pos: tuple[int, ...] = ()
    features: tuple[int, ...] = ()
    misc: tuple[int, ...] = ()
    is_numbered: bool = True


_CORENLP = _Layout(range(7, 8), head=5, label=6, tag=(3,))
_CONLL_2009 = _Layout(range(12, 1000), head=8, label=10, lemma=(2, 3), tag=(4, 5), pos=(4, 5), features=(6, 7))
_LAYOUTS = (
    # CoNLL-U and CoNLL-X
    _Layout(range(8, 1000), head=6, label=7, tag=(4, 3), pos=(3,), features=(5,), misc=(9,)),
    # CoNLL-2008, whose trees are over words split at hyphens
    _Layout(range(10, 1000), head=8, label=9, word=(5, 1), lemma=(6, 2), tag=(3, 7, 4)),
    _CONLL_2009,
    _CONLL_2009._replace(head=9, label=11),
    _CORENLP,
    # Malt-TAB, which Penn2Malt writes
    _Layout(range(4, 5), head=2, label=3, word=(0,), lemma=(), tag=(1,), is_numbered=False),
)


def read_sentence(block: str, line: int) -> Parse:
    """The parse in one sentence's lines, the first of which is `line` in its file."""
    rows = _rows(block)
    # CoNLL-U also has lines for multiword tokens, numbered like 3-4, and for empty nodes, like 3.1.
    word_rows = [row for row in rows if row[0].isdecimal() or not row[0][:1].isdecimal() or len(row) < 8]
    layout = _layout_of(word_rows, line)
    column = partial(_column, word_rows)
    forms = column(layout.word)
    tags = column(layout.tag)
    given_pos = column(layout.pos)
    labels = column((layout.label,))
    heads = _heads(word_rows, labels, layout, line)
    pos = list(map(_word_class, given_pos, tags))
    lemmas = list(map(_lemma, forms, column(layout.lemma), tags, given_pos))
    if lth.is_labelled_so(labels, tags):
        heads, labels = lth.converted(heads, labels, tags, lemmas)

    words = list(forms)
    spaces = ["" if "SpaceAfter=No" in misc else " " for misc in column(layout.misc)]
    if len(rows) > len(word_rows):
        _respell_multiword_tokens(rows, words, spaces)
    spaces[-1] = ""
    spaced = list(map(str.__add__, words, spaces))
    starts = list(accumulate(map(len, spaced[:-1]), initial=0))
    return Parse("".join(spaced), words, starts, lemmas, pos, tags, column(layout.features), heads, labels)


def word_count(block: str) -> int:
    """The words in a sentence's lines, without punctuation. It is much quicker than reading the sentence."""
    return len(_WORD_LINE.findall(block))


def _rows(block: str) -> list[list[str]]:
    """Each line's cells. Columns may be lined up with spaces if there are no tabs."""
    lines = unicodedata.normalize("NFC", block).split("\n")
    separator = "\t" if "\t" in block else None
    return [line.strip().split(separator) for line in lines if line.strip() and not line.startswith("#")]


def _column(rows: list[list[str]], places: tuple[int, ...]) -> list[str]:
    cells = [EMPTY] * len(rows)
    for place in places:
        if EMPTY in cells:
            found = [(row[place].strip() or EMPTY) if place < len(row) else EMPTY for row in rows]
            cells = [new if cell == EMPTY else cell for cell, new in zip(cells, found, strict=True)]
    return cells


def _layout_of(rows: list[list[str]], line: int) -> _Layout:
    """The first layout that has numbers where its heads should be, and names where its labels should."""
    width = min(map(len, rows), default=0)
    for layout in _LAYOUTS:
        if width in layout.widths:
            heads = [head for head in _column(rows, (layout.head,)) if head != EMPTY]
            if not heads or not all(map(str.isdecimal, heads)):
                continue
            # In the wider layouts, other columns may hold numbers too.
            has_labels = any(label.strip("_0123456789") for label in _column(rows, (layout.label,)))
            if width <= 10 or ("0" in heads and has_labels):
                return layout
    if width < min(_CORENLP.widths):
        raise InputError(
            f"the sentence at line {line} is not CoNLL: a line of it has only {width} columns; "
            "it needs those of CoNLL-U, CoNLL-X, CoNLL-2008, CoNLL-2009 or CoreNLP"
        )
    raise InputError(f"the sentence at line {line} has a missing or impossible head; parse it first")


def _heads(rows: list[list[str]], labels: list[str], layout: _Layout, line: int) -> list[int]:
    """Each word's head as a place in the sentence. A root is its own head.

    Stanford's collapsed trees leave out prepositions and punctuation: their lines are missing, have no head, or are
    labelled `erased`. Such words are hung on the root, and `labels` is changed to say so.
    """
    in_order = [str(number) for number in range(1, len(rows) + 1)]
    numbers = _column(rows, (0,)) if layout.is_numbered else in_order
    given = _column(rows, (layout.head,))
    leaves_words_out = layout is _CORENLP or any(label.startswith(("prep_", "prepc_", "conj_")) for label in labels)
    places = {number: place for place, number in enumerate(numbers)}
    if numbers != in_order and not (leaves_words_out and len(places) == len(numbers)):
        raise InputError(f"the sentence at line {line} does not number its words from 1; is a blank line missing?")
    roots = [place for place, head in enumerate(given) if head == "0" and labels[place] != "erased"]
    heads = []
    for place, head in enumerate(given):
        if roots and (labels[place] == "erased" or (head == EMPTY and leaves_words_out)):
            heads.append(roots[0])
            labels[place] = "dep"
        elif head == "0":
            heads.append(place)
        elif head in places:
            heads.append(places[head])
        else:
            raise InputError(f"the sentence at line {line} has a missing or impossible head; parse it first")
    return heads


def _word_class(given: str, tag: str) -> str:
    return given if given in _UNIVERSAL else ANY_LANGUAGE.word_classes.get(tag, "X")


def _lemma(word: str, given: str, tag: str, given_pos: str) -> str:
    """MaltParser's files leave the lemma out or repeat the word there, so English words are lemmatised here."""
    is_missing = given == EMPTY or (given == word and given_pos not in _UNIVERSAL)
    if is_missing and tag in ENGLISH.inflected_tags:
        return english_lemma(word.lower().replace("’", "'"), tag)
    lemma = word if is_missing else given
    if not lemma.isalpha() and given_pos != "PROPN" and tag not in ENGLISH.verb_tags and not _SEAM.search(word):
        lemma = _SEAM.sub("", lemma)
    return lemma.replace("’", "'")


def _respell_multiword_tokens(rows: list[list[str]], words: list[str], spaces: list[str]) -> None:
    """Change `words` and `spaces` to give the text as written.

    The parts of "didn't" spell it, and only lose the space between them. Those of French "au", "à" and "le", do not:
    the first takes the written form, and the rest are left empty.
    """
    for row in rows:
        match = _MULTIWORD.fullmatch(row[0])
        if not match or len(row) < 2 or not 0 < int(match[1]) <= int(match[2]) <= len(words):
            continue
        parts = slice(int(match[1]) - 1, int(match[2]))
        blanks = [""] * (parts.stop - parts.start - 1)
        if "".join(words[parts]) != row[1]:
            words[parts] = [row[1], *blanks]
        is_joined = "SpaceAfter=No" in row[-1] or spaces[parts.stop - 1] == ""
        spaces[parts] = [*blanks, "" if is_joined else " "]
