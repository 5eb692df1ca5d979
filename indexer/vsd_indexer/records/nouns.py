"""A noun, a personal pronoun or a name as records spell it: "Tony Blair" for "Prime Minister Tony Blair"."""

from vsd_indexer.languages.lemmas import common_noun, is_common_word, is_frequent_noun, is_member, singular_name
from vsd_indexer.records.hyphens import first_part, hyphenated
from vsd_indexer.records.labels import Link
from vsd_indexer.records.record import is_word
from vsd_indexer.records.tree import Tree

LONGEST_NAME = 12

# What else an earlier word of a name may be to a later one: "European Union", "Coca-Cola", "Procter & Gamble Co".
_IN_NAME_LABELS = ("amod", "nmod", "nk")


def noun_lemma(tree: Tree, token: int) -> str | None:
    """A name is whole, from any of its words. What is no noun, such as a number or "this", has no lemma."""
    pos = tree.pos[token]
    if pos == "NOUN":
        return _common(tree, token)
    if pos == "PROPN":
        return _proper(tree, token)
    language = tree.language
    tag = tree.tags[token]
    if pos == "PRON" and tag in language.listed_pronoun_tags:
        return language.pronoun_lemmas.get(tree.lower[token])
    if pos == "PRON" and (tag in language.personal_tags or "PronType=Prs" in tree.morphs[token]):
        return None if "Poss=Yes" in tree.morphs[token] else _whole(tree, token, tree.lemmas[token].lower())
    if tag in language.mistaken_noun_tags and tree.lower[token - 1] in language.articles:
        whole = _whole(tree, token, tree.words[token])
        return whole and whole.lower()
    return None


def noun_tokens(tree: Tree, token: int) -> range:
    """The tokens that `noun_lemma` spells: a whole name, or all the parts of a word with hyphens."""
    words = range(token, token + 1)
    if tree.pos[token] == "PROPN":
        words = _with_partitive(tree, name_tokens(tree, token))
    return range(min(words.start, first_part(tree.parse, token)), words.stop)


def _common(tree: Tree, token: int) -> str | None:
    """With a capital inside a sentence it is a name after all, such as "CEO", unless the lexicon has the noun."""
    word = tree.words[token]
    lower = tree.lower[token]
    if lower in tree.language.false_nouns and (word == lower or (token and tree.pos[token - 1] == "NUM")):
        return None  # "5 PM", but not "the PM".
    if word != lower and tree.language.capitalises_only_names and word[0].isupper():
        singular = _singular(tree, range(token, token + 1))
        stands_out = _stands_out(tree, token)
        is_of_people = is_member(singular.lower()) and (stands_out or not is_common_word(lower))
        if is_of_people or (stands_out and not _capitalised_noun(tree, token)):
            return _whole(tree, token, singular)
    whole = _whole(tree, token, word if lower in tree.language.own_lemmas else tree.lemmas[token])
    return whole and whole.lower()


def _proper(tree: Tree, token: int) -> str | None:
    name = _with_partitive(tree, name_tokens(tree, token))
    last = name[-1]
    last_word = tree.words[last] if tree.tags[last] in tree.language.name_tags else tree.lemmas[last]
    if tree.language.capitalises_only_names:
        if (singular := _singular(tree, name)) != tree.words[last]:
            last_word = singular
        if tree.lower[last] in tree.language.never_names and name.start + 2 >= last:
            return tree.lower[last]
        if len(name) == 1 and (noun := _determined_noun(tree, last)) and not is_member(singular.lower()):
            return noun
    if len(name) == 1:
        return _whole(tree, last, last_word)
    whole = tree.parse.text[tree.parse.starts[name.start] : tree.parse.starts[last]] + last_word
    return whole if is_word(whole) else None


def _singular(tree: Tree, name: range) -> str:
    """The last word of a name, in the singular for "Americans" and "Native Americans", but not "Cleveland Indians"."""
    last = name[-1]
    word = tree.words[last]
    if not tree.lower[last].endswith(("s", "men")) or (singular := singular_name(word)) == word:
        return word
    if tree.language.partitive in tree.lower[name.start : last]:  # "The Federation of Socialists."
        return word
    if singular.lower() in tree.language.parties:
        return singular
    # Taggers often take "Iraqis" for a singular, but then "Franks" is likelier a surname.
    is_plural = tree.tags[last] in tree.language.plural_tags or "Number=Plur" in tree.morphs[last]
    if not is_member(singular.lower()):
        return singular if is_plural else word
    if len(name) == 1:
        return singular if is_plural or not is_common_word(tree.lower[last]) else word
    before = tree.lower[last - 1]
    return singular if before == "-" or is_member(before) or is_common_word(before) else word


def _stands_out(tree: Tree, token: int) -> bool:
    """Whether a word's capitals are its own, and not those of a sentence's start, a headline or a text in capitals."""
    if token and tree.words[token - 1].islower():
        return True
    beside = "".join(tree.words[max(token - 1, 0) : token] + tree.words[token + 1 : token + 2])
    initials = tree.words[token].removesuffix("s")
    return len(initials) > 1 and initials.isupper() and beside != beside.upper()


def _determined_noun(tree: Tree, token: int) -> str | None:
    """The common noun in "the Committee" and "our Nation". "Apple" is a name, and so is "the young Trump"."""
    if tree.lower[token] in tree.language.bare_nouns:
        return tree.lower[token]
    noun = _capitalised_noun(tree, token)
    determiners = tree.dependents(token, Link.DETERMINER, Link.POSSESSOR) if noun else ()
    return noun if noun and determiners and (token - 1 in determiners or is_frequent_noun(noun)) else None


def _capitalised_noun(tree: Tree, token: int) -> str | None:
    word = tree.words[token]
    is_candidate = word.istitle() and word.lower() not in tree.language.always_names
    return common_noun(word) if is_candidate and tree.lower[token - 1] != "-" else None


def _whole(tree: Tree, token: int, lemma: str) -> str | None:
    if tree.lower[token - 1] != "-" != tree.lower[token + 1]:
        return lemma if is_word(lemma) else None
    whole = hyphenated(tree.parse, token, lemma)
    return whole if is_word(whole) and is_word(lemma) else None


def name_tokens(tree: Tree, token: int) -> range:
    """The name that a token is part of, without what follows a partitive."""
    if token not in tree.names:
        name = tree.names[token] = _name_around(tree, token)
        tree.names[name[-1]] = name
    return tree.names[token]


def _name_around(tree: Tree, token: int) -> range:
    first = token
    while token - first < LONGEST_NAME and (before := _word_before(tree, first)) is not None:
        first = before
    last = token
    while last - token < LONGEST_NAME and (after := _word_after(tree, last)) is not None:
        last = after
    if first == last:
        return range(first, last + 1)

    language = tree.language
    while last > first and (_plain(tree, last) in language.name_suffixes or tree.lower[last] in ("&", "-", ",")):
        last -= 1
    titles = [title for title in range(first, last) if _is_title(tree, title, last)]
    first = titles[-1] + 1 if titles else first
    while first < last and not tree.lower[first][:1].isalnum():  # Such as the full stop of a title.
        first += 1
    return range(first, last + 1)


def _is_title(tree: Tree, token: int, last: int) -> bool:
    """A doubtful title needs a person's name after it: "General Powell", but not "General Motors"."""
    language = tree.language
    word = _plain(tree, token)
    if tree.lower[token + 1] in ("&", "-"):
        return False
    if word not in language.doubtful_titles:
        return word in language.titles
    is_institution = tree.lower[last] in language.institutions
    return not is_institution and not (is_common_word(tree.lower[token + 1]) and is_common_word(tree.lower[last]))


def _with_partitive(tree: Tree, name: range) -> range:
    """An institution's name with the rest of it: "Bank of England", "Department of the Interior"."""
    if tree.lower[name[-1]] not in tree.language.institutions or tree.lower[name.stop] != tree.language.partitive:
        return name
    start = name.stop + 1 + (tree.lower[name.stop + 1] in tree.language.articles)
    if not tree.lower[start] or not _is_name(tree, start):
        return name
    return range(name.start, max(name_tokens(tree, start).stop, start + 1))


def _word_before(tree: Tree, token: int) -> int | None:
    """The word before a token, if they are in one name. A hyphen, an ampersand or a suffix's comma may part them."""
    if token == 0:
        return None
    between = tree.words[token - 1]
    if between == "-":
        first = first_part(tree.parse, token)
        return first if first < token else None
    if between == "&" or (between == "," and _plain(tree, token) in tree.language.name_suffixes):
        return token - 2 if token > 1 and _is_name(tree, token - 2) else None
    return token - 1 if _are_joined(tree, token - 1) else None


def _word_after(tree: Tree, token: int) -> int | None:
    words = tree.words
    if token + 1 == len(words):
        return None
    if words[token + 1] in ("-", "&"):
        is_joined = token + 2 < len(words) and _is_name(tree, token + 2) and _word_before(tree, token + 2) is not None
        return token + 2 if is_joined else None
    return token + 1 if _are_joined(tree, token) else None


def _are_joined(tree: Tree, token: int) -> bool:
    """Whether a token and the next are words of one name."""
    if not (_is_name(tree, token + 1) and _is_name(tree, token)):
        return False
    if tree.links[token + 1] == Link.NAME_PART and tree.heads[token + 1] <= token:
        return True
    head = tree.heads[token]
    if head > token and (tree.links[token] == Link.COMPOUND or tree.labels[token] in _IN_NAME_LABELS):
        # In "the German Siemens group", each of the two words modifies the noun.
        return tree.pos[token] == "PROPN" or _is_name(tree, head)
    return tree.lower[token - 1] == "&" or _plain(tree, token + 1) in tree.language.name_suffixes


def _is_name(tree: Tree, token: int) -> bool:
    """Treebanks call the first word of "European Union" an adjective."""
    if tree.pos[token] == "PROPN" or tree.tags[token] in tree.language.name_tags:
        return True
    is_adjective = tree.pos[token] == "ADJ" and tree.language.capitalises_only_names and tree.words[token].istitle()
    return is_adjective and token > 0 and tree.lower[token - 1] in tree.language.articles


def _plain(tree: Tree, token: int) -> str:
    return tree.lower[token].replace(".", "")
