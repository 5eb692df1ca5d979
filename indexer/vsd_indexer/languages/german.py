"""German, with the tags of the Stuttgart-Tübingen set."""

from vsd_indexer.languages.table import Language, Names, grouped, words

_FULL_VERBS = "VVFIN VVIMP VVINF VVIZU VVPP"
_AUXILIARIES = "VAFIN VAIMP VAINF VAPP"
_MODALS = "VMFIN VMINF VMPP"

GERMAN = Language(
    name="German",
    function_words=words(
        """der die das den dem des ein eine einen einem einer eines und oder aber wenn dass als wie so also nicht kein
        keine ist sind war waren bin wird werden wurde hat haben habe hatte kann will ich du er sie es wir ihr man sich
        mich mir uns sein seine ihre diese was in im an am mit von vom zu zum zur für auf aus bei nach um über durch
        vor auch noch nur sehr"""
    ),
    verb_tags=words(f"{_FULL_VERBS} {_AUXILIARIES} {_MODALS}"),
    modal_tags=words(_MODALS),
    participle_tags=words("VVPP"),
    personal_tags=words("PPER PRF"),
    word_classes=grouped(
        {
            "VERB": _FULL_VERBS,
            "AUX": f"{_AUXILIARIES} {_MODALS}",
            "NOUN": "NN",
            "PROPN": "NE",
            "PRON": "PPER PRF PRELS",
            "ADP": "APPR APPRART APPO",
            "ADJ": "ADJA ADJD",
            "ADV": "ADV",
            "DET": "ART",
            "NUM": "CARD",
            "CCONJ": "KON",
            "PUNCT": "$. $, $(",
        }
    ),
    infinitive_markers=words("zu"),
    additive_conjunctions=words("und"),
    copulas=words("sein werden"),
    passive_auxiliaries=words("werden worden"),  # spaCy leaves the participle "worden" as it is.
    names=Names(titles=words("herr herrn frau dr prof"), suffixes=words("ag gmbh kg se")),
    separable_endings=("en", "eln", "ern", "tun", "sein"),
    separable_tags=words("PTKVZ"),
    pronouns=words("ich du er sie es wir ihr sich mich mir dich dir ihn ihm uns euch ihnen"),
)
