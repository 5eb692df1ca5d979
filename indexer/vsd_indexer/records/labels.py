"""One table for the dependency labels of spaCy's English and German pipelines, UD, and MaltParser's Stanford labels."""

from enum import Enum, auto


class Link(Enum):
    """What a dependent is to its head."""

    SUBJECT = auto()
    PASSIVE_SUBJECT = auto()
    OBJECT = auto()
    INDIRECT_OBJECT = auto()
    PREPOSITION = auto()  # heads its phrase
    PREPOSITIONAL_OBJECT = auto()
    OBLIQUE = auto()  # a noun that heads its prepositional phrase, as in UD
    CASE = auto()
    AGENT = auto()
    PARTICLE = auto()
    ADVERB = auto()
    CONJUNCT = auto()
    CONJUNCTION = auto()
    RELATIVE_CLAUSE = auto()
    CLAUSE = auto()
    GOVERNED_VERB = auto()  # German: the verb below an auxiliary or modal
    AUXILIARY = auto()
    PASSIVE_AUXILIARY = auto()
    NAME_PART = auto()
    OTHER = auto()


_LABELS = {
    Link.SUBJECT: "nsubj sb",
    Link.PASSIVE_SUBJECT: "nsubjpass nsubj:pass",
    Link.OBJECT: "dobj obj oa oa2",
    Link.INDIRECT_OBJECT: "dative iobj da",
    Link.PREPOSITION: "prep mo op cvc",
    Link.PREPOSITIONAL_OBJECT: "pobj nk",
    Link.OBLIQUE: "obl nmod",
    Link.CASE: "case",
    Link.AGENT: "agent obl:agent nmod:agent sbp",
    Link.PARTICLE: "prt compound:prt svp",
    Link.ADVERB: "advmod",
    Link.CONJUNCT: "conj cj",
    Link.CONJUNCTION: "cd",
    Link.RELATIVE_CLAUSE: "relcl acl:relcl rcmod rc",
    Link.CLAUSE: "ccomp xcomp advcl csubj csubjpass",
    Link.GOVERNED_VERB: "oc",
    Link.AUXILIARY: "aux cop",
    Link.PASSIVE_AUXILIARY: "auxpass aux:pass",
    Link.NAME_PART: "flat name",
}


class _Links(dict[str, Link]):
    def __missing__(self, label: str) -> Link:
        """An unlisted subtype, such as `obl:arg`, counts as its base label."""
        self[label] = self.get(label.partition(":")[0].lower(), Link.OTHER)
        return self[label]


LINKS = _Links({label: link for link, labels in _LABELS.items() for label in labels.split()})
