"""Sentences that are already parsed: CoNLL-U and MaltParser's CoNLL-X."""

import unicodedata

from conllu import parse_token_and_metadata
from conllu.exceptions import ParseException

from vsd_indexer.parsing.parse import Parse
from vsd_indexer.parsing.parser import english_lemma
from vsd_indexer.support.errors import InputError

_UNIVERSAL = frozenset("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())
# The word classes that records depend on, for Penn and STTS tags.
_POS_OF_TAG = {
    tag: pos
    for pos, tags in {
        "VERB": "VB VBD VBG VBN VBP VBZ VVFIN VVIMP VVINF VVIZU VVPP",
        "AUX": "MD VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP",
        "NOUN": "NN NNS",
        "PROPN": "NNP NNPS NE",
        "PRON": "PRP WP WDT PPER PRF PRELS",
        "ADP": "IN TO APPR APPRART APPO",
    }.items()
    for tag in tags.split()
}
_INFLECTED_PENN_TAGS = frozenset({"VBD", "VBG", "VBN", "VBP", "VBZ", "NNS"})
# Left as written: the library would drop a word that is spelt "_", and nothing here needs the features split.
_AS_TEXT = dict.fromkeys(("xpos", "feats", "deps", "misc"), lambda line, column: line[column])


def read_sentence(block: str, line: int) -> Parse:
    """One sentence's lines, the first of which is `line` in its file."""
    try:
        sentence = parse_token_and_metadata(unicodedata.normalize("NFC", block), field_parsers=dict(_AS_TEXT))
        tokens = [token for token in sentence if isinstance(token["id"], int)]
        heads = [token["head"] - 1 if token["head"] else place for place, token in enumerate(tokens)]
        labels = [token["deprel"] for token in tokens]
    except (ParseException, KeyError) as error:
        raise InputError(
            f"the sentence at line {line} is not CoNLL ({error}); it needs 10 tab-separated columns"
        ) from None
    if [token["id"] for token in tokens] != list(range(1, len(tokens) + 1)):
        raise InputError(f"the sentence at line {line} does not number its words from 1; is a blank line missing?")
    if any(token["head"] is None or not 0 <= token["head"] <= len(tokens) for token in tokens):
        raise InputError(f"the sentence at line {line} has a missing or impossible head; parse it first")

    text, starts, lemmas, pos, tags = "", [], [], [], []
    for token in tokens:
        starts.append(len(text))
        text += token["form"] + ("" if "SpaceAfter=No" in token.get("misc", "") else " ")
        tags.append(token["upos"] if token["xpos"] == "_" else token["xpos"])
        pos.append(token["upos"] if token["upos"] in _UNIVERSAL else _POS_OF_TAG.get(tags[-1], "X"))
        lemmas.append(_lemma(token["form"], token["lemma"], tags[-1], token["upos"] in _UNIVERSAL))
    words, morphs = ([token[field] for token in tokens] for field in ("form", "feats"))
    return Parse(text.rstrip(), words, starts, lemmas, pos, tags, morphs, heads, labels)


def _lemma(word: str, given: str, tag: str, is_universal: bool) -> str:
    """MaltParser's files leave the lemma out or repeat the word there, so English words are lemmatised here."""
    is_missing = given == "_" or (given == word and not is_universal)
    if is_missing and tag in _INFLECTED_PENN_TAGS:
        return english_lemma(word.lower().replace("’", "'"), tag)
    return (word if is_missing else given).replace("’", "'")
