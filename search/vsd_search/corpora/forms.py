"""A phrase in all the forms of its words, whichever forms were typed."""

from collections import Counter
from dataclasses import replace
from functools import cache, partial

from vsd_search.corpora.scope import Scope
from vsd_search.patterns.tokens import Tokens, Verdicts
from vsd_search.patterns.tree import Choice, Is, Or, Part, Pattern, Series, Token

# A lemma that a form has in less than this share of its uses is a slip of the parser's.
LEAST_SHARE = 0.02


def in_all_forms(phrase: Pattern, scope: Scope) -> Pattern:
    """It finds all that the phrase does, and "takes place" for "took place". "Saw" stands for "see" and "saw"."""
    widened = cache(partial(_with_lemmas, scope))

    def changed(part: Part) -> Part:
        match part:
            case Token(Is("word", any_case=True) as test):
                return Token(widened(test))
            case Series(parts):
                return replace(part, parts=tuple(map(changed, parts)))
            case Choice(options):
                return Choice(tuple(map(changed, options)))
        return part

    return replace(phrase, parts=tuple(map(changed, phrase.parts)))


def _with_lemmas(scope: Scope, word: Is) -> Or:
    """A lemma that was typed need not occur as a word."""
    uses = Counter[str]()
    verdicts = Verdicts()
    for volume in (volume for selection in scope.selections for volume in selection.text.volumes if word.spellings):
        types, _ = Tokens(volume, verdicts, lambda steps: None).accepted(word)
        lemmas = volume.strings("type.lemma", types).tolist()
        for lemma, tokens in zip(lemmas, volume.numbers("type.tokens", types).tolist(), strict=True):
            uses[lemma.lower()] += tokens
    likely = tuple(sorted(lemma for lemma in uses if uses[lemma] >= LEAST_SHARE * uses.total()))
    return Or((word, replace(word, attribute="lemma"), Is("lemma", likely, any_case=True)))
