"""Corrects the English lemmas that spaCy gets wrong, which would give records such as "raise taxis" and "singe song".

Its lemmatizer has no frequencies, so it can prefer a rare word to a common one; and for a word that it does not know,
it takes off one letter too few.
"""

import re

from vsd_indexer.languages.inflections import MISLEADING_PLURALS, MISLEADING_VERB_FORMS, irregular_base

_NO_SINGULAR = """
    acoustics aerobics aesthetics alms amends analytics arrears athletics auspices avionics belongings binoculars
    clothes corps crossroads diabetes dues earnings economics electronics ethics eugenics genetics grassroots gymnastics
    headquarters jeans linguistics logistics mathematics means measles miniseries molasses odds outskirts pants physics
    politics proceeds rabies remains riches robotics scissors semantics series species subspecies sunglasses
    surroundings thanks thermodynamics trousers abdomen acumen bitumen omen regimen semen specimen stamen
"""
_NOUNS = {word: word for word in _NO_SINGULAR.split()} | MISLEADING_PLURALS
# Their other forms are given the spelling with two l's, which would split a verb's counts.
_ONE_L = frozenset({"distil", "enrol", "fulfil", "instal", "instil"})
# The tagger takes a rare past form, such as "swam", for a present one. These may really be one.
_ALSO_BASE_FORMS = frozenset(
    """bore bound fell felt foreground found ground lay mislay overlay ream rebound relay relent resent saw
    slew smelt spat underlay wound""".split()
)

# Endings that a lemma does not have, what each becomes, and the words that have one all the same.
_NOUN_ENDINGS = {r"(ss|sh|[nrt]ch|virus)e$": r"\1", r"(it|art|log|nc|or|ar)ie$": r"\1y"}
_VERB_ENDINGS = {
    r"([bdgmnpt])\1e$": r"\1",
    r"([bdknv]el|trol|veil|[iuv]al)le$": r"\1",
    r"(ck|[cpx]t|[lnr][dkt]|wn|[nrt]ch|sh|e[ae]m|eet|[thp]r?eat|o[ao][dt]|enter|ether|ix|[lr]l)e$": r"\1",
    r"(?<=..[^aeiou])ie$": "y",
}
_TRUE_LEMMAS = frozenset(
    """ante avalanche barde belie birdie birle boogie braille burke caddie calorie chandelle coquette crevasse demarche
    demitasse finesse garotte garrotte gazette hog-tie impasse julienne kilocalorie matte mousse outvie overlie
    pirouette posse prairie programme retie silhouette sortie stymie sulfurette sulphurette tongue-tie tranche underlie
    untie wrasse""".split()
)


def corrected_lemma(word: str, tag: str, lemma: str) -> str:
    """The right lemma, given spaCy's. It goes by Penn tags, so other languages' lemmas pass unchanged."""
    if tag == "NNS":
        return _NOUNS.get(word.lower()) or _with_ending(lemma, _NOUN_ENDINGS)
    if tag.startswith("VB") and lemma == word.lower() and (base := irregular_base(lemma)):
        is_base_form = lemma in _ALSO_BASE_FORMS and tag not in ("VBD", "VBN")
        return lemma if is_base_form else base
    if tag not in ("VBD", "VBG", "VBN", "VBZ"):
        return lemma
    if word.lower() in MISLEADING_VERB_FORMS:
        return MISLEADING_VERB_FORMS[word.lower()]
    return f"{lemma}l" if lemma in _ONE_L else _with_ending(lemma, _VERB_ENDINGS)


def _with_ending(lemma: str, endings: dict[str, str]) -> str:
    if lemma.endswith("e") and lemma not in _TRUE_LEMMAS:
        for wrong, right in endings.items():
            if (changed := re.sub(wrong, right, lemma)) != lemma:
                return changed
    return lemma
