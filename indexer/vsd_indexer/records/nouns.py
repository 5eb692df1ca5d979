"""A noun, a name or a personal pronoun as records spell it."""

from vsd_indexer.languages.lemmas import common_noun, is_frequent_noun
from vsd_indexer.records.labels import Link
from vsd_indexer.records.names import name_tokens, with_partitive
from vsd_indexer.records.record import is_word
from vsd_indexer.records.tree import Tree
from vsd_indexer.records.words import first_part, hyphenated


def noun_lemma(tree: Tree, token: int) -> str | None:
    """A name is whole, from any of its words. What is no noun, such as a number or "this", has no lemma."""
    parse = tree.parse
    pos = parse.pos[token]
    if pos == "NOUN":
        return _common(tree, token)
    if pos == "PROPN":
        return _proper(tree, token)
    language = tree.language
    tag = parse.tags[token]
    if pos == "PRON" and tag in language.listed_pronoun_tags:
        return language.pronoun_lemmas.get(tree.lower[token])
    if pos == "PRON" and (tag in language.personal_tags or "PronType=Prs" in parse.morphs[token]):
        return None if "Poss=Yes" in parse.morphs[token] else _whole(tree, token, parse.lemmas[token].lower())
    if tag in language.mistaken_noun_tags and tree.lower[token - 1] in language.articles:
        whole = _whole(tree, token, parse.words[token])
        return whole and whole.lower()
    return None


def noun_tokens(tree: Tree, token: int) -> range:
    """The tokens that `noun_lemma` spells: a whole name, or all the parts of a word with hyphens."""
    words = (
        with_partitive(tree, name_tokens(tree, token)) if tree.parse.pos[token] == "PROPN" else range(token, token + 1)
    )
    return range(min(words.start, first_part(tree.parse, token)), words.stop)


def _common(tree: Tree, token: int) -> str | None:
    """With a capital inside a sentence it is a name after all, such as "CEO", unless the lexicon has the noun."""
    parse = tree.parse
    language = tree.language
    word = parse.words[token]
    lower = tree.lower[token]
    if word != lower and language.capitalises_only_names and word[0].isupper():
        if _stands_out(tree, token) and not _capitalised_noun(tree, token):
            return _whole(tree, token, word)
    elif word in language.false_nouns:
        return None
    whole = _whole(tree, token, word if lower in language.own_lemmas else parse.lemmas[token])
    return whole and whole.lower()


def _proper(tree: Tree, token: int) -> str | None:
    parse = tree.parse
    language = tree.language
    name = with_partitive(tree, name_tokens(tree, token))
    last = name[-1]
    if language.capitalises_only_names:
        if tree.lower[last] in language.names.never_names and name.start + 2 >= last:
            return tree.lower[last]
        if len(name) == 1 and (noun := _determined_noun(tree, last)):
            return noun
    last_word = parse.words[last] if parse.tags[last] in language.name_tags else parse.lemmas[last]
    if len(name) == 1:
        return _whole(tree, last, last_word)
    whole = parse.text[parse.starts[name.start] : parse.starts[last]] + last_word
    return whole if is_word(whole) else None


def _stands_out(tree: Tree, token: int) -> bool:
    """Whether a word's capitals are its own, and not those of a sentence's start, a headline or a text in capitals."""
    words = tree.parse.words
    if token and words[token - 1].islower():
        return True
    beside = "".join(words[max(token - 1, 0) : token] + words[token + 1 : token + 2])
    return len(words[token]) > 1 and words[token].isupper() and beside != beside.upper()


def _determined_noun(tree: Tree, token: int) -> str | None:
    """The common noun in "the Committee" and "our Nation". "Apple" is a name, and so is "the young Trump"."""
    determiners = tree.dependents(token, Link.DETERMINER) + tree.dependents(token, Link.POSSESSOR)
    if tree.lower[token] in tree.language.names.bare_nouns:
        return tree.lower[token]
    noun = _capitalised_noun(tree, token) if determiners else None
    return noun if noun and (token - 1 in determiners or is_frequent_noun(noun)) else None


def _capitalised_noun(tree: Tree, token: int) -> str | None:
    word = tree.parse.words[token]
    is_candidate = word.istitle() and word.lower() not in tree.language.names.always_names
    return common_noun(word) if is_candidate and tree.lower[token - 1] != "-" else None


def _whole(tree: Tree, token: int, lemma: str) -> str | None:
    whole = hyphenated(tree, token, lemma)
    return whole if is_word(whole) and (whole is lemma or is_word(lemma)) else None
