"""The words of the stored text, as the targets that a tagger takes. Nothing is parsed again."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from vsd.features.contexts import Context, Sentence, sentences_of, with_around
from vsd.taggers.expressions import LONGEST_GAP, POSSESSIVES, with_slots
from vsd.taggers.tagger import Tagger, word_decided
from vsd.taggers.tags import Decision
from vsd.taggers.words import plain_word, words_of
from vsd_indexer.languages.table import ANY_LANGUAGE
from vsd_indexer.records.record import Group, members, recorded_spellings
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.reporting import tracked
from vsd_indexer.support.spreadsheets import marked
from vsd_search.collocations.lookup import TAGS
from vsd_search.concordance.hits import Hits, Passage
from vsd_search.concordance.results import Quotation
from vsd_search.corpora.scope import Scope
from vsd_search.patterns.tree import And, Choice, Is, Not, Or, Pattern, Repeat, Test, Token

# An auxiliary, or a verb that works as a preposition, such as "including".
NOT_USES = ("aux", "auxpass", "aux:pass", "prep", "case", "mark")
# So many uses are tagged together, and only their parses are in memory.
AT_ONCE = 5_000
# With more hits than this, only a sample is tagged, unless every line is asked for.
MOST_TAGGED = 2_000
# A sense that is not the likeliest gets a share of a use only if it has this confidence.
PLAUSIBLE = 0.15

# A lemma and one of its senses, or None for a use that got no sense.
Meaning = tuple[str, str | None]


class TaggedUse(NamedTuple):
    """A use by its number, what a tagger made of it, and how far its sentence is from a good example."""

    number: int
    context: Context
    decision: Decision
    faults: int

    @property
    def meaning(self) -> Meaning:
        return word_decided(self.context, self.decision)[0], self.decision.sense

    @property
    def shares(self) -> dict[Meaning, float]:
        """What it counts for towards each meaning."""
        shares = shares_of(self.decision)
        lemmas = [choice.lemma for choice in self.decision.choices] or repeat(self.meaning[0])
        listed = zip(lemmas, shares.items(), strict=False)
        return {(lemma.replace("_", " "), sense): share for lemma, (sense, share) in listed} or {self.meaning: 1.0}


def shares_of(decision: Decision) -> dict[str, float]:
    """A use is shared out among its plausible senses, by their confidences: 0.72, 0.18 and 0.1 give 0.8 and 0.2."""
    plausible = decision.ranked[:1] + [pair for pair in decision.ranked[1:] if pair[1] >= PLAUSIBLE]
    total = sum(confidence for _, confidence in plausible)
    return {sense: confidence / total if total else 1.0 for sense, confidence in plausible}


class Uses:
    """A word's uses, numbered in reading order. Those of "give" include "give up", and those of "rate" "tax rate".

    Some numbers turn out to be no uses: a "Bill" that is a name, or a "take" and a "place" that are not "take place".
    """

    def __init__(self, scope: Scope, lemma: str, pos: str, with_copies: bool = False) -> None:
        self.lemma = lemma
        self.pos = pos
        self.hits = Hits(scope, pattern_of(lemma, pos), with_copies)
        self.total = self.hits.total

    def sample(self, size: int, seed: int) -> np.ndarray:
        """The numbers of some uses."""
        return sample_of(self.total, size, seed)

    def targets(self, numbers: np.ndarray) -> tuple[list[int], list[Context]]:
        """The numbers and contexts of some uses, without tagging."""
        contexts = zip(numbers.tolist(), map(self._target, self.hits.passages(numbers, True)), strict=True)
        kept = {number: context for number, context in contexts if context}
        return list(kept), list(kept.values())

    def tagged(self, numbers: np.ndarray, tagger: Tagger) -> Iterator[TaggedUse]:
        """Those of some uses that turn out to be the word's."""
        for start in range(0, len(numbers), AT_ONCE):
            batch = numbers[start : start + AT_ONCE]
            passages = self.hits.passages(batch, tagger.reads_around)
            found = [
                (number, context, faults)
                for number, passage, faults in zip(batch.tolist(), passages, self.hits.faults(batch), strict=True)
                for context in _words_at(passage, [self._head(passage)], tagger, [self.pos])
            ]
            decisions = tagger.decide([context for _, context, _ in found])
            uses = (TaggedUse(*it[:2], decision, it[2]) for it, decision in zip(found, decisions, strict=True))
            yield from (use for use in uses if self._is_own(use, tagger))

    def quotations(self, numbers: list[int]) -> list[Quotation]:
        """The sentences of some uses."""
        quotations = []
        for line in self.hits.lines(np.array(numbers, int)):
            text = line.left + line.match + line.right
            word = line.match.split()[0] if self.pos == "verb" else line.match
            sentence = marked(text, (len(line.left), len(line.left) + len(word)))
            quotations.append(Quotation(sentence, text, line.corpus, line.file, line.document))
        return quotations

    def _head(self, passage: Passage) -> int:
        return passage.tokens[0 if self.pos == "verb" else -1]

    def _target(self, passage: Passage) -> Context | None:
        token = self._head(passage)
        sentence = _sentence_of(passage, token)
        context = Context(self.lemma, self.pos, sentence, token)
        if self.pos == "verb":
            return context if any(" " not in it or _is_spelt(context, it) for it in self._lemmas(context)) else None
        word = plain_word(sentence, token)
        is_word = len(passage.tokens) > 1 or (word and word.size == 1)
        return replace(context, size=len(passage.tokens)) if is_word else None

    def _is_own(self, use: TaggedUse, tagger: Tagger) -> bool:
        """The word "anti-war" is no use of "war", nor "took the place" of "take place"."""
        if self.pos != "verb":
            return bool(use.decision.sense) or use.context.size == 1 or use.meaning[0] in members(self.lemma)
        return any(
            " " not in lemma or (use.meaning[0] == lemma if tagger.knows(lemma) else _is_spelt(use.context, lemma))
            for lemma in self._lemmas(use.context)
        )

    def _lemmas(self, context: Context) -> Sequence[str]:
        """Those of a group's verbs that a use may be of."""
        head = context.clauses.verb_lemma(context.token).split()[0]
        return [lemma for lemma in members(self.lemma) if lemma.split()[0] == head] or members(self.lemma)


def sample_of(total: int, size: int, seed: int) -> np.ndarray:
    """`size` of the numbers below a total, or with 0 all. With one seed, a sample of 100 has that of 50 in it."""
    return np.sort(priorities_of(total, seed, size).argsort()[: size or None])


def priorities_of(total: int, seed: int, size: int) -> np.ndarray:
    """For each number below a total, a random one. Samples take those with the lowest."""
    if size < 0 or seed < 0:
        raise UsageError("--sample and --seed start at 0.")
    return np.random.default_rng(seed).random(total)


def pattern_of(lemma: str, pos: str) -> Pattern:
    """The places where a word may be used. A compound's words may be inflected, and have any tags."""
    if isinstance(lemma, Group):
        return Pattern((Choice(tuple(pattern_of(each, pos) for each in lemma.members)),))
    if pos == "verb":
        return _pattern_of_verb(lemma)
    words = re.findall(r"-|'s\b|[^\s-]+?(?='s\b|[\s-]|$)", lemma) or [lemma]
    tests = [Or((Is("lemma", (word,), any_case=True), Is("word", (word,), any_case=True))) for word in words]
    return Pattern(tuple(map(Token, tests)) if words[1:] else (Token(And((tests[0], Is("pos", TAGS[pos])))),))


def _pattern_of_verb(verb: str) -> Pattern:
    """The uses of a verb that the counts have, with any particle, and soon after it the rest of an expression."""
    head, *rest = verb.split()
    spellings = tuple(sorted(recorded_spellings(head, "verb")))
    tests: list[Test] = [Is("verb", spellings)]
    tests += [Is("verb", expression=f"{re.escape(spelling)} .+", prefix=spelling) for spelling in spellings]
    if head in ANY_LANGUAGE.copulas:  # These are not counted.
        tests.append(And((Is("lemma", spellings, any_case=True), Is("pos", TAGS["verb"]), Not(Is("dep", NOT_USES)))))
    first = Token(Or(tuple(tests)))
    if not rest:
        return Pattern((first,))
    words: list[Test] = [Is("word", POSSESSIVES if word in POSSESSIVES else (word,), any_case=True) for word in rest]
    if "one's" in rest[:-1]:  # "They made up their minds."
        words[-1] = Or((words[-1], Is("lemma", (rest[-1],))))
    # In "give in or give up", the place of the second verb lies inside that of the first.
    return Pattern((first, Repeat(Token(Not(words[0])), 0, LONGEST_GAP), *map(Token, words)), nested=True)


def sentences_at(passages: Iterable[Passage], offset: int, reads_around: bool = True) -> Iterator[Sentence]:
    """That of one token of each passage. Those in one paragraph share its sentences, if they come one after another."""
    clauses = None
    for passage in passages:
        if passage.clauses is not clauses:
            clauses = passage.clauses
            before, own, after = ([*chain(*map(sentences_of, it))] for it in (passage.before, [clauses], passage.after))
        number = bisect_right(own, passage.tokens[offset], key=lambda sentence: sentence.tokens.start) - 1
        yield with_around([*before, *own, *after], len(before) + number) if reads_around else own[number]


def _sentence_of(passage: Passage, token: int) -> Sentence:
    return next(sentences_at([passage], passage.tokens.index(token)))


def _words_at(passage: Passage, tokens: Sequence[int], tagger: Tagger, parts: Collection[str]) -> Iterator[Context]:
    """The words in some parts of speech that have any of some tokens."""
    while tokens:
        sentence = _sentence_of(passage, tokens[0])
        yield from (word for word in words_of(sentence, tagger.scorer, parts) if set(word.tokens) & set(tokens))
        tokens = [token for token in tokens if token not in sentence.tokens]


def _is_spelt(context: Context, expression: str) -> bool:
    """Whether the rest of an expression is the verb's particle, or comes straight after it."""
    rest = with_slots(expression.split()[1:])
    following = context.parse.words[context.token + 1 : context.token + 1 + len(rest)]
    return context.clauses.verb_lemma(context.token) == expression or with_slots(following) == rest


class TaggedHits(NamedTuple):
    """How many hits were `tried`, their `words`, and for each sense or synset its hits, with their confidences."""

    tried: int
    words: set[tuple[str, str]]
    numbers: dict[str, dict[int, float]]


def tagged_hits(hits: Hits, tagger: Tagger, parts: Collection[str], seed: int, is_whole: bool) -> TaggedHits:
    """Tag every word in some parts of speech in the matches of some hits."""
    numbers = sample_of(hits.total, 0 if is_whole else MOST_TAGGED, seed)
    tagged = TaggedHits(len(numbers), set(), {})
    for start in tracked(range(0, len(numbers), AT_ONCE), "Tagging"):
        batch = numbers[start : start + AT_ONCE]
        targets = [
            (number, context)
            for number, passage in zip(batch.tolist(), hits.passages(batch, tagger.reads_around), strict=True)
            for context in _words_at(passage, passage.tokens, tagger, parts)
        ]
        for (number, context), decision in zip(targets, tagger.decide([it for _, it in targets]), strict=True):
            word = word_decided(context, decision)
            tagged.words.add(word)
            names = (decision.sense, tagger.describe(decision.sense, *word)[0]) if decision.sense else ()
            for name in filter(None, names):
                own = tagged.numbers.setdefault(name, {})
                own[number] = max(own.get(number, 0), round(decision.confidence, 4))
    return tagged


def keep_sense(hits: Hits, tagged: TaggedHits, sense: str, least_confidence: float, tagger: Tagger) -> None:
    """Narrow some hits to those in which a word has a sense, which may also be named by its synset."""
    if tagged.words and sense not in tagged.numbers:
        _check_known(sense, tagged.words, tagger)
    own = tagged.numbers.get(sense, {})
    hits.keep_tagged({number: sure for number, sure in own.items() if sure >= least_confidence}, tagged.tried)


def _check_known(sense: str, words: Collection[tuple[str, str]], tagger: Tagger) -> None:
    """A sense that the words do not have is a mistake, and not an empty answer."""
    known = [(each, word) for word in sorted(words) for each in tagger.senses_of(*word)]
    is_listed = any(sense in (each, tagger.describe(each, *word)[0]) for each, word in known)
    if not is_listed and not (tagger.inventory and tagger.inventory.sense(sense)):
        some = ", ".join(each for each, _ in known[:8]) + ", …" * (len(known) > 8)
        advice = f"They have: {some}. " if known else ""
        raise NotFoundError(
            f"The words found have no sense {sense!r}. {advice}For others, give --inventory or --model."
        )
