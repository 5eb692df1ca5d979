"""A query of `vsd find`: a phrase, or CQL such as `[lemma="run" & pos="VERB"] []{0,2} [word="out|off"%c]`."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NoReturn, TypeVar

from vsd_indexer.records.record import FLAGS, PATTERNS, Role, is_relation, recorded_spellings, respelt
from vsd_indexer.support.errors import UsageError, error_at
from vsd_indexer.text.characters import plain_characters, unaccented
from vsd_search.patterns import tree
from vsd_search.patterns.tokens import accepts_any
from vsd_search.patterns.tree import And, Choice, Is, Not, Or, Part, Pattern, Repeat, Series, Test, Token
from vsd_search.patterns.words import check_ways, parse_phrase, splits_of

LONGEST_QUERY = 2_000

# `isPattern` in the page's queries.js repeats this test. It knows CQP's syntax that we lack, so that it gets an error.
# CQL has a token somewhere, or begins with a string that is followed by nothing or by more CQL: in `("very"? "good")`
# the opening is `(`, and the sequel `? "`.
_OPENING = r"""^(?:\w+ ?= ?|TAB |MU ?|/\w+(?=\[))?(?:\((?:meet|union|\?\w+\))|[( @]|\w+:(?! )|</?\w[^>]*>)*"""
_QUOTED = r"""(?:"(?:[^"\\]|\\.)+"|'(?:[^'\\]|\\.)+')"""
_CLAUSE = r"""!?(?:within|containing) (?:[\d<["']|\w+ ?;?$)|expand\b|cut \d"""
_SEQUEL = rf"""[ ?*+()|]*(?:;?$|%[a-z]|[{{<@["']|::|\w+:["'[]|{_CLAUSE})"""
_ANYWHERE = r"</?s ?/?>|\[ ?(?:\]|[!(: ]*\w+ ?!?=)"
_CQL = re.compile(rf"{_ANYWHERE}|{_OPENING}(?:\[|{_QUOTED}{_SEQUEL})")
# As people quote a phrase for a search engine, with no sign of a regular expression.
_QUOTED_WORDS = re.compile(r"""(?!.*(?:\.[*+]|\|))(?:"[^"]* [^"]*"|'[^']* [^']*')""")

MOST_REPEATS = 100
DEEPEST = 30
# How many copies of its characters compiling may make, in all of a query's expressions. Each takes about a kilobyte.
MOST_COPIES = 100_000
EXAMPLE = "[lemma='run' & pos='VERB'] []{0,2} [word='out|off']"
T = TypeVar("T")

# Inside a string, its own quote is doubled or has a backslash. An apostrophe between letters needs neither.
_STRING = r"""(["'])((?:\\.|\1\1|\b'\b|(?!\1)[^\\])*+)\1"""
_PLAIN = r"(?:[^\\.^$*+?{}\[\]|()]|\\[^\w|])"
# Recursion, and flags such as (?x), under which `_copies` would misread the expression.
_UNBOUNDED = re.compile(r"\(\?(?!P[<=]|[aimsu-]+[:)])[\w&+-]+")
_SIGNS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_VALUES: dict[str, Sequence[str]] = {
    "pos": "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SPACE SYM VERB X".split(),
    "pattern": PATTERNS,
    **FLAGS,
}
# What CQP and Sketch Engine have and we lack, by how it begins.
_LACKING = {
    r"^\w+ ?=": "named queries",
    r"\w+:(?!:)|\w+\.\w": "labels",
    r"@": "target markers",
    r"::": "global constraints",
    r":": "zero-width assertions",
    r"(MU|TAB|meet|union)\b": "MU, meet and TAB queries",
    r"\?\w+\)": "matching strategies",
    r"/\w+\[": "macros",
    r"\$\w|RE\(": "word lists",
    r"(not )?(contains|matches)\b": "`contains` and `matches`",
    r"->": "implications",
    r"</?\w+[ =>/]": "regions other than <s> and </s>",
    r"[<>]": "comparisons with < and >",
    r"!?(within|containing)\b": "`containing`, and `within` other than `within s` and `within p`",
    r"(expand|cut)\b": "`expand` and `cut`",
    r"%": "flags other than %c, %d and %l",
}


def parse_query(text: str, nested: bool = False) -> Pattern:
    """With `nested`, `[pos="ADJ"]* "tax"` finds "tax" and "new tax" in "new tax", and not only the longer."""
    if not isinstance(text, str):
        raise TypeError(f"Give the query as a string, not a {type(text).__name__}.")
    text = respelt(plain_characters(text))
    if not 0 < len(text) <= LONGEST_QUERY:
        raise UsageError(f"A query is a phrase or a pattern of 1 to {LONGEST_QUERY:,} characters, such as: in spite of")
    if is_cql(text):
        return _Parser(text).pattern(nested)
    inside = text[1:-1].strip()
    if inside and text[0] == text[-1] == "'":  # They may be apostrophes, as in: 'tis the boys'
        return parse_phrase(text, inside)
    return parse_phrase(inside if inside and _QUOTED_WORDS.fullmatch(text) else text)


def is_cql(text: str) -> bool:
    plain = respelt(plain_characters(text[: 2 * LONGEST_QUERY]))
    return bool(_CQL.search(plain)) and not _QUOTED_WORDS.fullmatch(plain)


class _Parser:
    """CQL, by recursive descent: each method reads what it is named after."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._place = 0
        self._depth = 0
        self._copies = 0
        self._words: list[str] = []
        self._tests: list[Is] = []
        self._has_inner_boundary = False

    def pattern(self, nested: bool) -> Pattern:
        part = self._choice()
        within = self._take(r"within (?:([sp])\b|<([sp]) ?/>)")
        self._expect(r";?$", "a token in square brackets")
        if tree.can_be_empty(part):
            self._fail("The pattern would match nothing at every place", 0, "Give it a token that must be there")
        crosses = "p" in within.groups() if within else self._has_inner_boundary
        labels = tuple(test for test in self._tests if test.attribute in ("tag", "dep"))
        tests_flags = any(test.attribute in FLAGS for test in self._tests)
        return Pattern((part,), nested, crosses_sentences=crosses, labels=labels, tests_flags=tests_flags)

    def _choice(self) -> Part:
        return self._joined(self._series, r"\|", Choice)

    def _series(self) -> Part:
        return self._joined(self._repeat, r"(?=[\[(\"'<])", Series)

    def _repeat(self) -> Part:
        part = self._part()
        if sign := self._take(r"[?*+]"):
            return Repeat(part, *_SIGNS[sign[0]])
        if not self._take(r"(?=\{)"):
            return part
        bounds = self._expect(r"\{(?=\s*,?\s*\d)\s*(\d{0,9})\s*(?:(,)\s*(\d{0,9})\s*)?\}", "a repeat such as {0,2}")
        least = int(bounds[1] or 0)
        most = (int(bounds[3]) if bounds[3] else None) if bounds[2] else least
        if not least <= (least if most is None else most) <= MOST_REPEATS:
            self._fail("The repeat is impossible", bounds.start(), f"Count upwards, to {MOST_REPEATS} at most")
        return Repeat(part, least, most)

    def _part(self) -> Part:
        if self._take(r"\("):
            return self._bracketed(self._choice)
        if tag := self._take("</?s>"):
            follows_token = re.search(r"[^(| ][( ]*$", self._text[: tag.start()])
            precedes_token = re.match(r"""[) ]*[\[("']""", self._text[tag.end() :])
            self._has_inner_boundary |= bool(follows_token if tag[0] == "<s>" else precedes_token)
            return tree.Boundary()
        if self._take(r"(?=[\"'])"):
            return _word(self._value("word"))
        self._expect(r"\[", "a token in square brackets")
        if self._take(r"\]"):
            return Token(And())
        test = self._either()
        self._expect(r"\]", "&, | or ]")
        return _word(test)

    def _either(self) -> Test:
        return self._joined(self._both, r"\|", Or)

    def _both(self) -> Test:
        return self._joined(self._test, "&", And)

    def _test(self) -> Test:
        is_negated = bool(self._take("!"))
        if self._take(r"\("):
            test = self._bracketed(self._either)
        else:
            name = self._expect(r"\w[\w./-]*", "an attribute")
            if name[0] not in tree.ATTRIBUTES and not is_relation(name[0]):
                advice = f"Use: {', '.join(tree.ATTRIBUTES)}, object, subject, indirect_object or prep_<word>"
                self._fail(f"There is no attribute {name[0]!r}", name.start(), advice)
            sign = self._expect("!?==?", "= or !=")[0]
            is_negated ^= sign.startswith("!")
            value = self._value(name[0], is_literal=sign.endswith("=="))
            test = _of_flag(value) if name[0] in FLAGS else value
        return Not(test) if is_negated else test

    def _value(self, attribute: str, is_literal: bool = False) -> Is:
        string = self._expect(_STRING, "a value with a quote at each end")
        flags = flag[0] if (flag := self._take(r"(?:% ?[cdl]+\b ?)+")) else ""
        text = re.sub(rf"(\\.)|{string[1]}({string[1]})", r"\1\2", string[2])
        text = unaccented(text) if "d" in flags else text
        if is_literal or "l" in flags:
            spellings, expression = [re.sub(r"""\\(["'\\])""", r"\1", text)], ""
        elif re.fullmatch(rf"(?:{_PLAIN}|\|)*", text):
            spellings, expression = list(map(_unescaped, text.split("|"))), ""
        else:
            spellings, expression = [], self._expression(text, string.start(2))
        if attribute in ("word", "lemma"):
            self._words += spellings
            check_ways(" ".join(self._words))
            if " " in re.sub(r"\[.*?\]", "", expression):
                self._fail("A regular expression matches one word", string.start(), "Give each word quotes of its own")
        if attribute == "verb" or is_relation(attribute):
            role: Role = "verb" if attribute == "verb" else "noun"
            spellings = sorted({each for typed in spellings for each in recorded_spellings(typed, role)})
        test = Is(attribute, tuple(spellings), expression, _prefix(expression), "c" in flags, "d" in flags)
        if attribute in _VALUES:
            self._check_known(test, string.start())
        self._tests.append(test)
        return test

    def _expression(self, expression: str, place: int) -> str:
        """A regular expression is compiled only once it is known to take little memory."""
        import regex

        unescaped = re.sub(r"\\.", "__", expression)
        self._copies += _copies(unescaped)
        if self._copies > MOST_COPIES:
            self._fail("The regular expression repeats too much", place, "Use smaller numbers, and repeat fewer groups")
        try:
            if found := _UNBOUNDED.search(unescaped):
                raise regex.error(f"{found[0]} cannot be used", expression, found.start())
            regex.compile(expression)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            reason = "it is too deep" if isinstance(error, RecursionError) else getattr(error, "msg", error)
            place += getattr(error, "pos", None) or 0
            self._fail(f"The regular expression is wrong ({reason})", place, "A plain sign needs a backslash")
        return expression

    def _check_known(self, test: Is, place: int) -> None:
        known = _VALUES[test.attribute]
        advice = f"Use: {', '.join(known)}" + "; or for the parser's own tags, `tag`" * (test.attribute == "pos")
        for typed in test.spellings or [test.expression]:
            if not accepts_any(test if test.expression else replace(test, spellings=(typed,)), known):
                self._fail(f"There is no {test.attribute} {typed!r}", place, advice)

    def _joined(self, read: Callable[[], T], sign: str, join: Callable[[tuple[T, ...]], T]) -> T:
        items = [read()]
        while self._take(sign):
            items.append(read())
        return join(tuple(items)) if items[1:] else items[0]

    def _bracketed(self, read: Callable[[], T]) -> T:
        self._depth += 1
        if self._depth > DEEPEST:
            self._fail("The brackets are too deep", self._place, f"Use {DEEPEST} levels at most")
        inside = read()
        self._expect(r"\)", "a closing bracket")
        self._depth -= 1
        return inside

    def _take(self, expression: str) -> re.Match[str] | None:
        while self._text[self._place : self._place + 1].isspace():
            self._place += 1
        if found := re.compile(expression).match(self._text, self._place):
            self._place = found.end()
        return found

    def _expect(self, expression: str, what: str) -> re.Match[str]:
        return self._take(expression) or self._fail_without(what)

    def _fail_without(self, what: str) -> NoReturn:
        place = self._place
        lacked = next((name for beginning, name in _LACKING.items() if self._take(beginning)), None)
        problem = f"Patterns here lack {lacked}" if lacked else f"Expected {what}"
        self._fail(problem, place, f"Write it like: {EXAMPLE}")

    def _fail(self, problem: str, place: int, advice: str) -> NoReturn:
        raise error_at(self._text, place, problem, advice)


def _of_flag(test: Is) -> Test:
    """A flag's usual value is not stored. A verb has it if it has no other."""
    usual, *others = FLAGS[test.attribute]
    if not accepts_any(test, [usual]):
        return test
    refused = tuple(value for value in others if not accepts_any(test, [value]))
    return And((tree.ANY_USE, Not(Is(test.attribute, refused))))


def _word(test: Test) -> Part:
    """One token, or several that spell a word which the test asks for."""
    options: list[Part] = [Token(test)]
    for asked in _words_asked_for(test):
        if splits := splits_of(asked):
            options.append(tree.SplitWord(Choice(tuple(splits)), And((asked, test))))
    return Choice(tuple(options)) if options[1:] else options[0]


def _words_asked_for(test: Test) -> Iterator[Is]:
    match test:
        case Is("word" | "lemma"):
            yield test
        case And(tests) | Or(tests):
            for each in tests:
                yield from _words_asked_for(each)


def _copies(expression: str) -> int:
    """At least the length that compiling unrolls it to. Repeats of groups multiply: `((a)+)+` has four of "a"."""
    repeats = re.findall(r"(\)?)(?:\+|\{(\d+))", expression)
    of_groups = [int(count or 1) + 1 for bracket, count in repeats if bracket]
    of_letters = [int(count or 1) + 1 for bracket, count in repeats if not bracket]
    return len(expression) * max(of_letters, default=1) * math.prod(of_groups)


def _prefix(expression: str) -> str:
    """What every match begins with: "tax" for `taxe?s`."""
    opening = re.match(rf"(?:{_PLAIN}(?![*?{{]))*", expression)
    return _unescaped(opening[0]) if opening and "|" not in expression and "(?" not in expression else ""


def _unescaped(plain: str) -> str:
    return re.sub(r"\\(.)", r"\1", plain)
