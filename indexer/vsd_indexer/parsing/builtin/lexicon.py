"""Tokens and their embeddings, worked out once for each distinct run of characters without a space."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count, islice

import numpy as np
from spacy.lang.en import English
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from spacy.vocab import Vocab

from vsd_indexer.parsing.builtin.network import ZERO, Weights
from vsd_indexer.support.arrays import numbered, ranges, sizes_of

MOST_RUNS = 400_000
# The network's inputs have a root mean square of 1, and are stored in steps of one part in this many.
INPUT_STEPS = 32
_PLAIN = re.compile(r"([A-Za-z]+)(,|(?<=[a-z])\.)?")
_Rules = dict[str, list[dict[int, str]]]
_DIGIT = re.compile(r"\d")
_LONG_RUN = re.compile(r"(.)\1{3,}")

# The kinds of feature. A feature is its kind and then its value, and an unknown one is its kind alone.
WORD = "w"
SHAPE = "c"
KINDS = (WORD, "p", "2", "3", "4", SHAPE)


class Lexicon:
    """Numbers words. A token's row is twice its word's number, plus 1 before a space, since the network sees spaces."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._tokenizer = RunTokenizer()
        self._forget()

    def rows(self, paragraphs: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of all tokens, and the number of tokens in each paragraph."""
        # The second test holds if an interruption has left some runs half learnt.
        if len(self._runs) > MOST_RUNS or len(self._runs) != len(self._bounds) - 1:
            self._forget()
        known = len(self._runs)
        runs = numbered(" ".join(paragraphs).split(" "), self._runs)
        if len(self._runs) > known:
            self._learn(list(islice(self._runs, known, None)))
        starts = self._bounds[runs]
        sizes = self._bounds[runs + 1] - starts
        rows = self._rows[ranges(starts, sizes)]
        ends = sizes.cumsum()[np.cumsum([paragraph.count(" ") + 1 for paragraph in paragraphs]) - 1]
        rows[ends - 1] -= 1  # No space follows a paragraph's last token.
        return rows, np.diff(ends, prepend=0)

    def _forget(self) -> None:
        # Runs are numbered as they come. `_rows` has the tokens of one after another, and `_bounds` where each begins.
        self._runs: dict[str, int] = defaultdict(count().__next__)
        self._rows = np.empty(0, np.intp)
        self._bounds = np.zeros(1, np.intp)
        self._numbers: dict[str, int] = {}
        self.embeddings = np.empty((0, self._weights.embeddings.shape[1]), np.uint8)
        self.words = np.empty(0, object)

    def _learn(self, runs: list[str]) -> None:
        tokenised = self._tokenizer.tokens(runs)
        words = list(chain.from_iterable(tokenised))
        if new := list(set(words).difference(self._numbers)):
            self._add(new)
        rows = 2 * numbered(words, self._numbers)
        ends = sizes_of(tokenised).cumsum()
        rows[ends - 1] += 1
        self._rows = np.concatenate([self._rows, rows])
        self._bounds = np.concatenate([self._bounds, self._bounds[-1] + ends])

    def _add(self, words: list[str]) -> None:
        first = len(self._numbers)
        last = first + len(words)
        if last > len(self.words):
            self.embeddings = np.resize(self.embeddings, (4 * last, self.embeddings.shape[1]))
            self.words = np.resize(self.words, 2 * last)
        self.embeddings[2 * first : 2 * last] = self._embedded(words)
        self.words[first:last] = words
        self._numbers.update(zip(words, range(first, last), strict=True))

    def _embedded(self, words: list[str]) -> np.ndarray:
        """Two rows for each word: the sum of its features' embeddings without a space and with one, brought to size."""
        weights = self._weights
        known = weights.features
        numbers = [known.get(feature) or known[feature[0]] for word in words for feature in features(word)]
        sums = weights.embeddings[numbers].reshape(len(words), len(KINDS), -1).sum(axis=1, dtype=np.int32)
        rows = (sums[:, None] + weights.spaces).reshape(2 * len(words), -1)
        sizes = np.sqrt(np.einsum("ij,ij->i", rows, rows) / rows.shape[1])
        scaled = rows.astype(np.float32) * (INPUT_STEPS / sizes).astype(np.float32)[:, None]
        return np.rint(scaled + ZERO).clip(0, 255).astype(np.uint8)


class RunTokenizer:
    """spaCy's English tokenizer, for runs of characters without a space."""

    def __init__(self) -> None:
        english = English.Defaults
        self._rules = _in_capitals(english.tokenizer_exceptions) | english.tokenizer_exceptions
        # An empty vocabulary works out none of the attributes of words, which would take most of the time.
        self._tokenizer = Tokenizer(
            Vocab(),
            self._rules,
            compile_prefix_regex(english.prefixes or ()).search,
            compile_suffix_regex(english.suffixes or ()).search,
            compile_infix_regex(english.infixes or ()).finditer,
            english.token_match,
            english.url_match,
        )

    def tokens(self, runs: Sequence[str]) -> list[list[str]]:
        """Each run's tokens: "do", "n't" and "," for "don't,"."""
        plain = list(map(self._if_plain, runs))
        others = iter(self._by_spacy([run for run, tokens in zip(runs, plain, strict=True) if not tokens]))
        return [tokens or next(others) for tokens in plain]

    def _if_plain(self, run: str) -> list[str]:
        """Most runs are a word, with or without a comma or a full stop. spaCy's rules take long to find as much."""
        match = _PLAIN.fullmatch(run)
        if not match or run in self._rules or match[1] in self._rules:
            return []
        return [match[1], match[2]] if match[2] else [run]

    def _by_spacy(self, runs: Sequence[str]) -> list[list[str]]:
        # Line breaks between the runs keep spaCy's special cases from matching across two of them.
        with self._tokenizer.vocab.memory_zone():
            words = [token.text for token in self._tokenizer("\n".join(runs))]
        return [run.split(" ") for run in " ".join(words).split(" \n ")]


def _in_capitals(rules: _Rules) -> _Rules:
    """spaCy knows "don't" and "Mr.", but not "DON'T" and "MR."."""
    return {
        run.upper(): [{ORTH: token[ORTH].upper()} for token in tokens]
        for run, tokens in rules.items()
        if run[0].isalpha() and run.isascii() and ("'" in run or run.endswith(".") or run == "cannot")
    }


def features(word: str) -> tuple[str, ...]:
    """What the parser sees: the word, its first three letters, three endings, and its shape, which has the capitals."""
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
