"""The words of a sentence that can have senses. "Interest rate" is one, if the scorer has it, and a name is none."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from vsd.datasets.instance import POS_OF_TAG
from vsd.features.contexts import Context, Sentence
from vsd.taggers.scorer import Scorer
from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.hyphens import word_tokens
from vsd_indexer.records.labels import MODIFIER_LABELS, Link
from vsd_indexer.records.record import is_word

# In tokens, which "state-of-the-art" has seven of.
LONGEST_COMPOUND = 7


def words_of(sentence: Sentence, scorer: Scorer, parts: Collection[str]) -> list[Context]:
    """Those in some parts of speech, in order."""
    clauses = sentence.clauses
    found = []
    if "verb" in parts:
        found = [Context(scorer.lemma_of(clauses, verb), "verb", sentence, verb) for verb in sentence.verbs]
    taken = sentence.tokens.stop
    for token in reversed(sentence.tokens) if set(parts) - {"verb"} else ():
        if token < taken and (word := plain_word(sentence, token) or _participle(sentence, token, scorer)):
            word = _compound(word, scorer) or _as_known(word, scorer)
            taken = word.tokens.start
            found += [word] if word.pos in parts else []
    return sorted(found, key=lambda word: word.token)


def plain_word(sentence: Sentence, token: int) -> Context | None:
    """The common noun, adjective or adverb that ends with a token. "Anti-war" is one word, of three tokens."""
    clauses = sentence.clauses
    pos = POS_OF_TAG.get(clauses.pos[token])
    tokens = word_tokens(clauses.parse, token)
    if not pos or pos == "verb" or tokens[-1] != token or _is_part_of_head(clauses, token):
        return None
    lemma = clauses.noun_lemma(token) if pos == "noun" else clauses.lemmas[token].lower()
    if not lemma or lemma != lemma.lower() or not is_word(lemma):
        return None
    whole = next(_spellings(clauses, tokens, is_as_parsed=True)) if tokens[1:] else lemma.rpartition(" ")[2]
    return Context(whole, pos, sentence, token, size=min(len(tokens), token + 1 - sentence.tokens.start))


def marked_word(sentence: Sentence, tokens: range, scorer: Scorer, parts: Collection[str]) -> Context:
    """Tokens that a user has marked, as a word in one of some parts of speech, whatever the parser takes them for."""
    clauses = sentence.clauses
    while tokens[1:] and clauses.tags[tokens[-1]] in (".", "POS"):  # As in "[[bank's]]".
        tokens = tokens[:-1]
    first = word_tokens(clauses.parse, tokens[0])[-1]
    is_verb = POS_OF_TAG.get(clauses.pos[first]) == "verb"
    parsed = "verb" if is_verb else POS_OF_TAG.get(clauses.pos[tokens[-1]], "noun")
    words = []
    for pos in sorted(parts, key=lambda pos: pos != parsed):
        if pos != "verb":
            spellings = list(_spellings(clauses, tokens, pos == parsed))
            lemma = next((each for each in spellings if scorer.knows(each, pos)), spellings[0])
            words.append(Context(lemma, pos, sentence, tokens[-1], size=len(tokens)))
        elif is_verb or first >= tokens[-1] or len(parts) == 1:
            words.append(Context(scorer.lemma_of(clauses, first), pos, sentence, first))
    best, *rivals = [word for word in words if scorer.knows(word.lemma, word.pos)] or words[:1]
    return replace(best, rivals=tuple(rivals))


def _is_part_of_head(clauses: Clauses, token: int) -> bool:
    """So is the "Democratic" of "Democratic Party", and the "back" of "give back"."""
    head = clauses.heads[token]
    if clauses.pos[head] == "PROPN":
        return token != head and token in clauses.noun_tokens(head)
    return clauses.pos[token] == "ADV" and clauses.particle(head) == token


def _as_known(word: Context, scorer: Scorer) -> Context:
    """A user's dictionary may have "arms" and not "arm"."""
    typed = _typed(word.clauses, word.tokens)
    if typed == word.lemma:
        return word
    lemma = max(word.lemma, typed, key=lambda each: (scorer.is_usual(each, word.pos), scorer.knows(each, word.pos)))
    return replace(word, lemma=lemma)


def _participle(sentence: Sentence, token: int, scorer: Scorer) -> Context | None:
    """An adjective with a hyphen that ends in a verb, such as "well-known"."""
    if sentence.clauses.lower[token - 1] != "-" or sentence.clauses.pos[token] != "VERB" or token in sentence.verbs:
        return None
    return _compound(Context("", "adjective", sentence, token), scorer)


def _compound(word: Context, scorer: Scorer) -> Context | None:
    """The longest lemma of several tokens that ends with a word. "Long-term" and "of course" end with nouns."""
    clauses = word.clauses
    earliest = max(word.token + 1 - LONGEST_COMPOUND, word.sentence.tokens.start)
    for first in range(earliest, word.token):
        tokens = range(first, word.token + 1)
        if not _hangs_together(clauses, tokens):
            continue
        typed = _typed(clauses, tokens)
        # WordNet has "the street", for Wall Street.
        for lemma in _spellings(clauses, tokens, is_as_parsed=True) if clauses.links[first] != Link.DETERMINER else ():
            if scorer.takes_whole(lemma, word.pos):
                return replace(word, lemma=lemma, size=len(tokens))
        if " " not in typed and scorer.takes_whole(typed, "adjective"):
            return replace(word, lemma=typed, pos="adjective", size=len(tokens))
        if scorer.takes_whole(typed, "adverb") and _is_closed(word.sentence, tokens):
            return replace(word, lemma=typed, pos="adverb", size=len(tokens))
    return None


def _hangs_together(clauses: Clauses, tokens: range) -> bool:
    """Whether some whole words are a phrase, or all modify a later noun. Those of "gave the dog food" are not."""
    first_word = word_tokens(clauses.parse, tokens[0])
    if first_word.start != tokens.start:
        return False
    tops = [token for token in tokens if clauses.heads[token] not in tokens or clauses.heads[token] == token]
    return first_word == tokens or len(tops) == 1 or all(clauses.labels[top] in MODIFIER_LABELS for top in tops)


def _is_closed(sentence: Sentence, tokens: range) -> bool:
    """Whether no other word depends on some tokens: true of "came in time", and not of "in time of war"."""
    clauses = sentence.clauses
    others = (token for token in sentence.tokens if token not in tokens and clauses.pos[token] != "PUNCT")
    return all(clauses.heads[token] not in tokens for token in others)


def _spellings(clauses: Clauses, tokens: range, is_as_parsed: bool) -> Iterator[str]:
    """The lemmas that some tokens may have, likeliest first. "Points of view" is inflected at its first word."""
    typed = _typed(clauses, tokens)
    first, last = tokens[0], tokens[-1]
    before = typed.removesuffix(clauses.lower[last])
    if is_as_parsed:
        yield before + clauses.lemmas[last].lower()
    yield typed
    if first != last and clauses.pos[first] == "NOUN":
        yield clauses.lemmas[first].lower() + typed.removeprefix(clauses.lower[first])
    if not is_as_parsed or clauses.pos[last] == "PROPN":
        yield from (before + form for form in sorted(base_forms(clauses.lower[last]), key=len, reverse=True))


def _typed(clauses: Clauses, tokens: range) -> str:
    parse = clauses.parse
    return parse.text[parse.starts[tokens[0]] : parse.end(tokens[-1])].lower()
