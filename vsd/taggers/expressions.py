"""Verbs of several words, such as "call off" and "take place", that a verb in a sentence may be the beginning of."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, pairwise
from typing import NamedTuple

from vsd.features.contexts import Context, parsed_lemma
from vsd_indexer.languages.lemmas import english_lemma
from vsd_indexer.records.clauses import Clauses

# The most words between a verb and the rest of its expression: two in "call the match off".
LONGEST_GAP = 6
LONGEST_EXPRESSION = 10
# In "call the match off", the expression is `apart`, and `particle` if the parser took "off" for one. It is `detached`
# if "off" depends on a word other than the verb. An `idiom` goes on with a noun, adjective or verb: "take place". It
# is `personal` if it has a possessive: "lose one's temper". The lemma "arms" is `inflected`, beside "arm".
# The parser is `overruled` by a reading in another part of speech.
READING_SIGNALS = ("expression", "apart", "detached", "particle", "idiom", "personal", "inflected", "overruled")
# The words that may stand for the "one's" of "lose one's temper".
POSSESSIVES = ("one's", "someone's", "my", "your", "his", "her", "its", "our", "their")
_BREAKS = frozenset(",;:.!?()")
_DAYS_AND_MONTHS = frozenset(
    """Monday Tuesday Wednesday Thursday Friday Saturday Sunday
    January February March April May June July August September October November December""".split()
)
_CONTENT = frozenset({"NOUN", "ADJ", "VERB"})


class Reading(NamedTuple):
    """A lemma and part of speech that a target may have, and those of the `READING_SIGNALS` that hold for it."""

    lemma: str
    pos: str
    signals: frozenset[str] = frozenset()

    @property
    def marks(self) -> list[bool]:
        """Whether each of the `READING_SIGNALS` holds."""
        return [name in self.signals for name in READING_SIGNALS]


class Expressions:
    """The expressions among some verbs' lemmas, whose words are joined by spaces."""

    def __init__(self, lemmas: Iterable[str]) -> None:
        # Such as {"give": {"give up": ["up"], "give way": ["way"]}}.
        self._rests: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for lemma in sorted(lemma for lemma in lemmas if " " in lemma):
            head, *rest = lemma.split()
            self._rests[head][lemma] = with_slots(rest)

    def beginning_with(self, verb: str) -> list[str]:
        """Every expression that a plain verb begins."""
        return list(self._rests.get(verb, ()))

    def readings(self, context: Context, knows: Callable[[str, str], bool], is_settled: bool) -> list[Reading]:
        """The plain verb if a scorer `knows` it, and the expressions that it may begin, unless it `is_settled`."""
        lemma = spaced(context.lemma)
        verb = lemma if is_settled else lemma.partition(" ")[0]
        plain = [Reading(verb, context.pos)] if knows(verb, context.pos) else []
        if is_settled or verb not in self._rests:
            return plain
        following = context.parse.words[context.token + 1 : context.sentence.tokens.stop]
        readings = []
        for expression, gap in self.found(verb, following).items():
            first = context.token + 1 + gap
            rest = range(first, first + expression.count(" "))
            is_apart = gap > 0
            is_detached = is_apart and context.parse.heads[first] != context.token
            is_particle = first == context.clauses.particle(context.token)
            is_idiom = any(context.parse.pos[token] in _CONTENT for token in rest)
            if plain and not is_particle and _is_before_date(context, rest[-1]):
                continue
            # With only "give up" in the inventory, "gave it to the man up the road" must not become that by default.
            if plain or is_particle or not is_apart:
                holds = True, is_apart, is_detached, is_particle, is_idiom, "one's" in self._rests[verb][expression]
                readings.append(Reading(expression, context.pos, frozenset(compress(READING_SIGNALS, holds))))
        return plain + readings

    def unbroken(self, clauses: Clauses, verb: int) -> str | None:
        """The longest expression that a verb begins, with no other word in between."""
        found = self.found(parsed_lemma(clauses, verb), clauses.parse.words[verb + 1 : verb + LONGEST_EXPRESSION])
        return max((lemma for lemma, gap in found.items() if not gap), key=len, default=None)

    def found(self, verb: str, following: Sequence[str]) -> dict[str, int]:
        """Those that begin with `verb` and go on soon among the `following` words, and the size of each one's gap."""
        rests = self._rests.get(verb)
        if not rests:
            return {}
        words = with_slots(following[: LONGEST_GAP + LONGEST_EXPRESSION])
        gaps: dict[str, int] = {}
        for gap, word in enumerate(words[: LONGEST_GAP + 1]):
            if word in _BREAKS:
                break
            for lemma, rest in rests.items():
                if rest[0] == word and words[gap : gap + len(rest)] == rest:
                    gaps.setdefault(lemma, gap)
        return gaps


def with_slots(words: Iterable[str]) -> list[str]:
    """In small letters, and as a dictionary has them: "up their minds" is "up one's mind"."""
    slotted = ["one's" if word in POSSESSIVES else word for word in map(str.lower, words)]
    return [english_lemma(word, "NNS") if before == "one's" else word for before, word in pairwise(["", *slotted])]


def spaced(lemma: str) -> str:
    """WordNet and some tagged data write `take_place`."""
    return lemma.replace("_", " ")


def _is_before_date(context: Context, token: int) -> bool:
    """Whether a word is the preposition of a phrase of time, as in "called on Tuesday", and so no part of the verb."""
    parse = context.parse
    if token + 1 not in context.sentence.tokens or parse.words[token].lower() not in ("on", "in", "by"):
        return False
    return parse.words[token + 1] in _DAYS_AND_MONTHS and (
        parse.heads[token + 1] == token or parse.heads[token] == token + 1
    )
