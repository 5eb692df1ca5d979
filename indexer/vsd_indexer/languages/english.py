"""English, with the tags of the Penn Treebank."""

from vsd_indexer.languages.table import Language, grouped, words

_REFLEXIVES = "myself yourself himself herself itself oneself ourselves yourselves themselves"
_PRONOUN_LEMMAS = {
    **grouped(
        {
            "i": "i me",
            "you": "you ya",
            "he": "he him",
            "she": "she her",
            "it": "it",
            "we": "we us 's",
            "they": "they them 'em em",
        }
    ),
    **{reflexive: reflexive for reflexive in _REFLEXIVES.split()},
}

ENGLISH = Language(
    name="English",
    function_words=words(
        """a an the and or but if as so of to in on at by for from with about into over than that this these those am
        is are was were be been has have had do does did will would can could should may not no all i me my you your he
        him his she her it its we us our they them their who which what when how there also said says"""
    ),
    lookalikes=words(
        """ad ale bin bio come con den die door era ex han hat hay ha man med men met pa par per plus pour pro
        sin son ten van war"""
    ),
    verb_tags=words("VB VBD VBG VBN VBP VBZ"),
    finite_tags=words("VBD VBP VBZ MD"),
    modal_tags=words("MD"),
    participle_tags=words("VBN"),
    personal_tags=words("PRP"),
    name_tags=words("NNP NNPS"),
    inflected_tags=words("VBD VBG VBN VBP VBZ NNS"),
    mistaken_noun_tags=words("JJ VB VBG VBN VBP"),
    word_classes=grouped(
        {
            "VERB": "VB VBD VBG VBN VBP VBZ",
            "AUX": "MD",
            "NOUN": "NN NNS",
            "PROPN": "NNP NNPS",
            "PRON": "PRP PRP$ WP WP$ WDT",
            "ADP": "IN TO",
            "ADJ": "JJ JJR JJS",
            "ADV": "RB RBR RBS WRB",
            "DET": "DT PDT",
            "NUM": "CD",
            "PART": "POS",
            "CCONJ": "CC",
            "PUNCT": ". , : `` '' ( ) -LRB- -RRB- HYPH",
        }
    ),
    participle_feature="",  # The forms in -ing have it too.
    copulas=words("be"),
    ambiguous_auxiliaries=words("'s"),
    never_passive=words("become come get go have"),
    reporting_verbs=words("say"),
    transitive_lemmas={("lay", "lie"): "lay"},
    prepositional_verbs=words("according concerning including regarding"),
    agent_prepositions=words("by"),
    adverbial_particles=words("up down out off back away"),
    free_particles=words("up down out off back away on along around about through together apart"),
    infinitive_markers=words("to na"),
    gerund_tags=words("VBG"),
    cut_endings=("n't", "nt", "not", "na", "ta"),
    articles=words("a an the"),
    relative_pronouns=words("who whom which that"),
    pronouns=words(f"i I me you he him she her it we us they them {_REFLEXIVES}"),
    listed_pronoun_tags=words("PRP"),
    pronoun_lemmas=_PRONOUN_LEMMAS,
    own_lemmas=words("data media"),
    capitalises_only_names=True,
    lone_object_is_direct=True,
    raises_subjects=True,
)
