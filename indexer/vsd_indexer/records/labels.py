"""One table for the dependency labels of spaCy's English and German pipelines, UD, and Stanford's."""

from functools import lru_cache


class Link:
    """What a dependent may be to its head, each with its labels. An enum's members would be slow to fetch."""

    SUBJECT = "nsubj sb"
    PASSIVE_SUBJECT = "nsubjpass nsubj:pass"
    OBJECT = "dobj obj oa oa2"
    INDIRECT_OBJECT = "dative iobj da"
    PREPOSITION = "prep mo op cvc mnr"  # heads its phrase
    PREPOSITIONAL_OBJECT = "pobj nk"
    OBLIQUE = "obl nmod"  # a noun that heads its prepositional phrase, as in UD
    CASE = "case"
    AGENT = "agent obl:agent nmod:agent sbp"
    PARTICLE = "prt compound:prt svp"
    ADVERB = "advmod"
    CONJUNCT = "conj cj"
    CONJUNCTION = "cd"
    RELATIVE_CLAUSE = "relcl acl:relcl rcmod rc"
    CLAUSE = "ccomp xcomp advcl csubj csubjpass"
    GOVERNED_VERB = "oc"  # German: the verb below an auxiliary or modal
    AUXILIARY = "aux cop"
    PASSIVE_AUXILIARY = "auxpass aux:pass"
    NAME_PART = "flat name"  # a later word of a name, which hangs on the first
    COMPOUND = "compound nn pnc"  # an earlier word of a compound or a name
    NOUN_CLAUSE = "acl vmod partmod infmod"  # a participle or an infinitive that hangs on a noun
    PREPOSITIONAL_CLAUSE = "pcomp"  # the gerund of "by cutting costs"
    PREDICATE = "oprd"  # the "chairman" of "was named chairman"
    MARKER = "mark complm cp"
    DETERMINER = "det"
    NEGATION = "neg ng"
    POSSESSOR = "poss nmod:poss"
    OTHER = ""


AUXILIARIES = (Link.AUXILIARY, Link.PASSIVE_AUXILIARY)
SUBJECTS = (Link.SUBJECT, Link.PASSIVE_SUBJECT)
CLAUSES = (Link.CLAUSE, Link.NOUN_CLAUSE, Link.PREPOSITIONAL_CLAUSE, Link.RELATIVE_CLAUSE)
# What a word that stands before a noun may be to it, in any scheme.
MODIFIER_LABELS = ("amod", "compound", "nmod", "nn")

_OF_NO_ARGUMENT = """
    root null dep punct predet amod nummod num number quantmod possessive appos abbrev purpcl parataxis cc preconj
    rel ref expl attr acomp npadvmod tmod npmod measure fixed mwe goeswith discourse intj meta vocative
    dislocated clf list orphan remnant reparandum foreign ac adc ag ams app avc cm dm ep ju nmc og par pd
    pg ph pm re rs sp uc vo --
"""
_LISTED = {label: link for name, link in vars(Link).items() if name.isupper() for label in link.split()}
_LISTED |= dict.fromkeys(_OF_NO_ARGUMENT.split(), Link.OTHER)
# Stanford's collapsed labels hold a preposition or a conjunction: `prep_for`, `conj_and`.
_COLLAPSED = {"prep": Link.OBLIQUE, "prepc": Link.PREPOSITIONAL_CLAUSE, "conj": Link.CONJUNCT}


def is_known(label: str) -> bool:
    """Whether we know what a label means, even if that is nothing to records. An unknown one may hide an argument."""
    return _listed_link(label) is not None


def collapsed_preposition(label: str) -> str | None:
    """The preposition in a collapsed label: "out_of" for `prep_out_of`, and "by" for `prepc_by`."""
    kind, _, preposition = label.lower().partition("_")
    return preposition if kind in ("prep", "prepc") and preposition else None


@lru_cache(maxsize=1_000)
def link_of(label: str) -> str:
    return _listed_link(label) or Link.OTHER


def _listed_link(label: str) -> str | None:
    """An unlisted subtype, such as `obl:arg`, counts as its base label."""
    label = label.lower()
    kind, underscore, _ = label.partition("_")
    if underscore and kind in _COLLAPSED:
        return _COLLAPSED[kind]
    return _LISTED.get(label, _LISTED.get(label.partition(":")[0]))
