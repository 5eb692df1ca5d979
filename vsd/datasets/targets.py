"""Finds the target of a user's row, by its offsets, its [[mark]] or its lemma, and checks that it is plausible."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vsd.datasets.instance import POS_OF_TAG, RowParser, plain_lemma
from vsd.inventories import PARTS_OF_SPEECH, WORDNET
from vsd.inventories.inventory import lemma_in
from vsd_indexer.languages.inflections import base_forms, prefixed_spellings
from vsd_indexer.languages.lemmas import english_lemma, guessed_verb
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.records.clauses import clauses_of
from vsd_indexer.support.errors import InputError
from vsd_indexer.text.paragraphs import clean, traced_paragraphs

MARK = re.compile(r"\[\[(?!\[)\s*(\S.*?)\s*\]\]")
# So many uses of a word are parsed to find its part of speech.
USES_PARSED = 6
_WORD = r"\w+(?:-\w+)*"


class Target(NamedTuple):
    """A text with no marks, and the place of its target."""

    text: str
    start: int
    end: int


class _Word(NamedTuple):
    """A word's place as typed, its lower-case form, its part of speech, and its lemma without any particle."""

    start: int
    end: int
    form: str
    pos: str
    lemma: str

    def is_verb(self, lemma: str) -> bool:
        return self.pos == "verb" and self.lemma in prefixed_spellings(lemma)


def at_offsets(text: str, start: str, end: str, place: str) -> Target:
    """The target that two cells point at. `place` names the row in messages, here and below."""
    numbers = [re.sub(r"\.0+$", "", number) for number in (start, end)]
    if all(map(str.isdecimal, numbers)):
        # Saving a file can change its line endings and accents, and so shift what follows them.
        versions = (text, unicodedata.normalize("NFC", text.replace("\r\n", "\n")))
        candidates = [Target(version, int(numbers[0]), int(numbers[1])) for version in versions]
        if whole := list(filter(_covers_a_word, candidates)):
            # A target may end inside a word, as in "cannot", but one that does not is the likelier.
            return min(whole, key=lambda target: _is_inside_word(target.text, target.end))
    raise InputError(f"{place}: start {start!r} and end {end!r} do not cover a word of its text; correct them")


def at_mark(text: str, place: str) -> Target:
    """The target in double brackets."""
    mark, *others = MARK.finditer(text)
    if others:
        raise InputError(f"{place} marks {1 + len(others)} targets; give each a row of its own")
    unmarked = text[: mark.start()] + mark[1] + text[mark.end() :]
    return Target(unmarked, mark.start(), mark.start() + len(mark[1]))


def at_lemma(text: str, lemma: str, pos: str, parser: RowParser, place: str) -> Target:
    """The one word of the text that is a form of the lemma. `pos` may be "", here and below."""
    head = _first_word(lemma)
    found = _whole_uses(text, lemma, pos)
    found = found or [word[:2] for word in _words(text, parser) if word.is_verb(head) or _is_form(word.form, head)]
    if len(found) != 1:
        problem = f"has {lemma!r} {len(found)} times" if found else f"has no form of {lemma!r}"
        raise InputError(f"{place}: its text {problem}; mark the target like [[this]]")
    return Target(text, *found[0])


def at_example(text: str, lemma: str, pos: str) -> Target | None:
    """The first use of an English word in a dictionary's example, if there is any."""
    head = _first_word(lemma)
    found = _whole_uses(text, lemma, pos)
    found = found or [it.span() for it in re.finditer(_WORD if "-" in head else r"\w+", text) if _is_form(it[0], head)]
    if len(found) != 1 and pos in ("verb", ""):  # One may be a noun, or a contraction may hide the verb.
        found = [word[:2] for word in _words(text, load_parser(DEFAULT_PARSER)) if word.is_verb(head)] or found
    return Target(text, *found[0]) if found else None


def lemma_of(target: Target, pos: str, parser: RowParser, place: str) -> str:
    """A target's lemma, without any particle, so that a verb's rows stay together whatever the parser makes of each."""
    words = _words_in(target, parser)
    if not words:
        raise InputError(f"{place}: its target is not a word; mark one like [[this]]")
    is_english = parser.info.language == "en"
    if pos not in ("verb", ""):
        last = words[-1]
        lemma = last.lemma
        if last.pos != pos and is_english:
            lemma = english_lemma(last.form, "NNS") if pos == "noun" else last.form
        whole = plain_lemma(target.text[target.start : last.start] + lemma)
        return (is_english and words[1:] and lemma_in(WORDNET, whole, pos)) or whole
    if words[0].pos == "verb":
        return words[0].lemma
    return guessed_verb(words[0].form) if is_english else words[0].form


def pos_of(lemma: str, uses: Sequence[Target], parser: RowParser) -> str:
    """The part of speech of a word whose rows name none, by some of its uses. With no `lemma`, they may be of any.

    Parsers often take a verb for a noun in a short example, so a third of the uses are enough to make it a verb.
    """
    is_english = parser.info.language == "en"
    votes = Counter[str]()
    for use in uses[:: len(uses) // USES_PARSED + 1]:
        parts = _parts_in_wordnet(use.text[use.start : use.end], lemma) if is_english else []
        if len(parts) != 1:
            words = _words_in(use, parser)
            parts = ["verb" if not words or words[0].pos == "verb" else words[-1].pos]
        votes.update(parts)
        if votes["verb"] >= USES_PARSED / 3:
            break
    del votes["other"]
    return "verb" if votes["verb"] >= votes.total() / 3 else votes.most_common(1)[0][0]


def check_lemma(target: Target, lemma: str, parser: RowParser, place: str) -> None:
    """Refuse an English target that cannot be a form of its lemma, as when offsets have slipped."""
    typed = target.text[target.start : target.end]
    if not _may_be_form(typed, lemma) and parser.info.language == "en":
        raise InputError(f"{place}: its target {typed!r} is no form of {lemma!r}; correct either")


def _parts_in_wordnet(typed: str, lemma: str) -> list[str]:
    """As a form of "prepare", "prepared" can only be a verb. With no lemma, it may be an adjective too."""
    forms = {pos: {lemma_in(WORDNET, typed, pos), *WORDNET.base_forms(typed, pos)} - {""} for pos in PARTS_OF_SPEECH}
    return [pos for pos, own in forms.items() if own & {lemma, _first_word(lemma)} or (own and not lemma)]


def _whole_uses(text: str, lemma: str, pos: str) -> list[tuple[int, int]]:
    """The places of a compound, such as "interest rates". A verb's target is only its first word."""
    *before, last = re.split("[ _]", lemma)
    if not before or pos == "verb" or (not pos and (WORDNET.senses(lemma) or not WORDNET.senses(lemma, "noun"))):
        return []
    uses = re.finditer(rf"\b{r'[ -]'.join(map(re.escape, before))}[ -](\w+)", text, re.IGNORECASE)
    return [use.span() for use in uses if _is_form(use[1], last)]


def _is_form(word: str, lemma: str) -> bool:
    lower = word.lower()
    is_compared = lower.endswith(("er", "est")) and lemma in WORDNET.base_forms(lower, "adjective")
    return is_compared or lemma in (lower, *base_forms(lower))


def _covers_a_word(target: Target) -> bool:
    typed = target.text[target.start : target.end]
    return (
        target.end <= len(target.text)
        and typed == typed.strip()
        and any(map(str.isalpha, typed))
        and not _is_inside_word(target.text, target.start)
    )


def _is_inside_word(text: str, offset: int) -> bool:
    return 0 < offset < len(text) and text[offset - 1 : offset + 1].isalpha()


def _first_word(lemma: str) -> str:
    return re.split("[ _]", clean(lemma))[0]


def _may_be_form(typed: str, lemma: str) -> bool:
    """It is lenient: "'s" may be any verb, "recieved" is "receive", and a label such as "run2" may have any form."""
    head = _first_word(lemma)
    if not head.replace("-", "").isalpha():
        return True
    words = re.findall(r"'?\w+", clean(typed).lower())
    is_alike = any(word[0] == "'" or word[:2] == head[:2] for word in words)
    forms = (form for word in words for pos in PARTS_OF_SPEECH for form in WORDNET.base_forms(word, pos))
    last = re.split("[ _]", clean(lemma))[-1]
    return is_alike or any(_is_form(word, head) or _is_form(word, last) for word in words) or head in forms


def _words_in(target: Target, parser: RowParser) -> list[_Word]:
    return [word for word in _words(target.text, parser) if word.end > target.start and word.start < target.end]


def _words(text: str, parser: RowParser) -> Iterator[_Word]:
    paragraphs = traced_paragraphs(text)
    parses = parser.parse([paragraph.text for paragraph in paragraphs])
    for paragraph, clauses in zip(paragraphs, clauses_of(parses), strict=True):
        parse = clauses.parse
        token = 0
        while token < len(parse.words):
            last = clauses.verb_tokens(token)[-1]  # "Re-elected" has three tokens, and is one word.
            form, start, end = parse.located(parse.starts[token], parse.end(last))
            pos = POS_OF_TAG.get(clauses.pos[last], "other")
            lemma = clauses.verb_lemma(last).partition(" ")[0] if pos == "verb" else clauses.lemmas[last].lower()
            yield _Word(*paragraph.typed_span(start, end), form.lower(), pos, lemma)
            token = last + 1
