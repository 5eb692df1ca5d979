"""spaCy's English tokenizer, for runs of characters without a space."""

import re
from collections.abc import Sequence

from spacy.lang.en import English
from spacy.symbols import ORTH
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from spacy.vocab import Vocab

_PLAIN = re.compile(r"([A-Za-z]+)(,|(?<=[a-z])\.)?")
_Rules = dict[str, list[dict[int, str]]]


class RunTokenizer:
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
