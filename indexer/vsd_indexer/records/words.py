"""Words that the tokenizer has cut at their hyphens, put together again."""

from vsd_indexer.parsing import Parse
from vsd_indexer.records.tree import Tree


def hyphenated(tree: Tree, token: int, lemma: str) -> str:
    """spaCy cuts "co-founder" at the hyphen. The last part gets the whole word, and the rest nothing."""
    if tree.lower[token - 1] != "-" != tree.lower[token + 1]:
        return lemma
    parse = tree.parse
    text = parse.text
    start = parse.starts[token]
    end = start + len(parse.words[token])
    if text[end : end + 1] == "-" and text[end + 1 : end + 2].isalpha():
        is_repeated = parse.labels[token + 2 : token + 3] == [parse.labels[token]]
        return "" if is_repeated or len(lemma) < 3 else lemma
    first = first_part(parse, token)
    return text[parse.starts[first] : start] + lemma


def first_part(parse: Parse, token: int) -> int:
    """The first token of the hyphenated word that ends with this one."""
    first = token
    while first > 1 and parse.words[first - 1] == "-" and parse.end(first - 2) + 1 == parse.starts[first]:
        first -= 2
    return first if parse.words[first].isalpha() else token
