"""German, with the tags of the Stuttgart-Tübingen set."""

from vsd_indexer.languages.table import Language, grouped, words

_FULL_VERBS = "VVFIN VVIMP VVINF VVIZU VVPP"
_AUXILIARIES = "VAFIN VAIMP VAINF VAPP"
_MODALS = "VMFIN VMINF VMPP"

GERMAN = Language(
    function_words=words(
        """der das dem und oder aber nicht ein eine einen einem einer ist sind wird werden wurde haben sich sie ich wir
        mit von vom zu zum zur für auf aus bei nach im auch dass wie noch nur"""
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
        }
    ),
    copulas=words("sein werden"),
    passive_auxiliaries=words("werden worden"),  # spaCy leaves the participle "worden" as it is.
    separable_endings=("en", "eln", "ern", "tun", "sein"),
    separable_tags=words("PTKVZ"),
    pronouns=words("ich du er sie es wir ihr sich mich mir dich dir ihn ihm uns euch ihnen"),
)
