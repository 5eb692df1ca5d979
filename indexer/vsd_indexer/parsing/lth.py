"""Converts English trees in the style of LTH (CoNLL-2007 to 2009) and of Penn2Malt to that of spaCy's English.

In those an auxiliary heads its verb, a conjunction its clause, and labels are coarse: `VMOD` is anything under a verb.
So function words are first moved below their content words, and then each word is labelled by its tag and its place.
"""

from itertools import count

from vsd_indexer.languages.table import ENGLISH, GERMAN

_LABELS = frozenset(
    """ADV AMOD APPO BNF CC CLF CLR CONJ COORD DEP DIR DTV EXP EXT EXTR GAP HMOD HYPH IM IOBJ LGS LOC MNR NAME NMOD OBJ
    OPRD P PMOD POSTHON PRD PRN PRP PRT PUT ROOT SBAR SBJ SUB SUFFIX TITLE TMP VC VMOD VOC""".split()
)
# Stanford's or UD's labels in capitals share some of those.
_NOT_OURS = frozenset({"NSUBJ", "DOBJ", "DET", "CASE", "PUNCT"})
_PLAIN = {
    "APPO": "appos",
    "HMOD": "compound",
    "HYPH": "punct",
    "IOBJ": "dative",
    "NAME": "compound",
    "P": "punct",
    "POSTHON": "appos",
    "PRN": "parataxis",
    "PRT": "prt",
    "SBJ": "nsubj",
    "SUB": "nsubj",
    "TITLE": "compound",
}
_BY_TAG = {"CC": "cc", "POS": "case", "PRP$": "poss", "WP$": "poss", "RP": "prt"}
_BY_WORD_CLASS = {"ADJ": "amod", "ADV": "advmod", "DET": "det", "NUM": "nummod", "PUNCT": "punct"}
_AUXILIARIES = frozenset({"be", "have", "do", "get"})
_RELATIVE_TAGS = ("WP", "WDT")


def is_labelled_so(labels: list[str], tags: list[str]) -> bool:
    """Whether a sentence has such labels, and Penn tags."""
    if not all(map(str.isupper, labels)) or _LABELS.isdisjoint(map(_base, labels)) or not _NOT_OURS.isdisjoint(labels):
        return False
    return not ENGLISH.word_classes.keys().isdisjoint(tags) and GERMAN.verb_tags.isdisjoint(tags)


def converted(heads: list[int], labels: list[str], tags: list[str], lemmas: list[str]) -> tuple[list[int], list[str]]:
    """The new heads and labels. A label that is not known stays as it is."""
    words = list(map(_Word, count(), tags, [*tags[1:], ""], lemmas))
    for word, head, label in zip(words, heads, labels, strict=True):
        word.attach(words[head], _base(label) if _base(label) in _LABELS else label)
    # In every step, a label in lower case has been converted already.
    for step in (_Word.raise_verb, _Word.raise_clause, _Word.raise_possessor, _Word.coordinate, _Word.fill_gap):
        for word in words:
            step(word)
    # A clause's label depends on those of its words.
    for word in sorted(words, key=lambda word: word.is_verb):
        if word.label in _LABELS:
            word.label = word.new_label()
    return [word.head.place for word in words], [word.label for word in words]


def _base(label: str) -> str:
    """The first part of a label such as `LOC-PRD`."""
    return label.partition("-")[0]


class _Word:
    """A word of a tree. A root is its own head."""

    def __init__(self, place: int, tag: str, next_tag: str, lemma: str) -> None:
        self.place = place
        self.tag = tag
        self.next_tag = next_tag
        self.lemma = lemma.lower()
        self.word_class = ENGLISH.word_classes.get(tag, "X")
        self.is_verb = self.word_class in ("VERB", "AUX")
        self.is_nominal = self.word_class in ("NOUN", "PROPN", "PRON", "NUM")
        self.head = self
        self.label = ""
        self.children: set[_Word] = set()

    def __lt__(self, other: "_Word") -> bool:
        return self.place < other.place

    def attach(self, head: "_Word", label: str) -> None:
        self.head.children.discard(self)
        self.head = head
        self.label = label
        if head is not self:
            head.children.add(self)

    def raise_verb(self) -> None:
        """Put a verb above its auxiliary or its "to"."""
        if self.label not in ("VC", "IM") or self.head is self:
            return
        if self.head.tag in ("MD", "TO") or self.head.lemma in _AUXILIARIES:
            is_passive = self.tag == "VBN" and self.head.lemma in ("be", "get")
            self._swap("auxpass" if is_passive else "aux")
        else:  # The second verb under one auxiliary.
            self.label = "conj"

    def raise_clause(self) -> None:
        """Put a clause's verb above the word that opens it. `SUB` is that link for LTH, and a subject for Penn2Malt."""
        if self.label in ("SUB", "SBAR") and self.is_verb and not self.head.is_verb:
            self._swap("gap" if self.head.tag in _RELATIVE_TAGS else "mark")

    def raise_possessor(self) -> None:
        """Put a noun above its "'s"."""
        if self.tag == "POS" and (nouns := [child for child in self.children if child.is_nominal]):
            max(nouns)._swap("case")

    def coordinate(self) -> None:
        """Label the words that a conjunction joins."""
        if self.tag != "CC":
            if self.label in ("COORD", "CONJ"):
                self.label = "conj"
            return
        for child in list(self.children):
            if child.label in ("COORD", "CONJ", "conj") and self.head is not self:
                child.attach(self.head, "conj")
        if self.label in ("NMOD", "VMOD"):
            for sibling in self._joined_siblings():
                sibling.label = "conj"

    def fill_gap(self) -> None:
        """Penn2Malt does not say what a relative pronoun is to its verb, so it takes the first place that is free."""
        if self.label == "gap":
            if not self.head._below("SUB", "SBJ"):
                self.label = "SUB"
            else:
                self.label = "DEP" if self.head._below("OBJ") else "OBJ"

    def new_label(self) -> str:
        if self.head is self:
            return "ROOT"
        if self.is_verb:
            return self._clause_label()
        if self.head.word_class == "ADP" and self.is_nominal and self.label != "P":
            return "pobj"
        if self.word_class == "ADP" and self.label != "PRT":
            return self._preposition_label()
        if self.label in ("SBJ", "SUB") and self.head._below("auxpass"):
            return "nsubjpass"
        if self.label in _PLAIN:
            return _PLAIN[self.label]
        if self.label == "OBJ":
            has_second = any(self.head < self < other and other.is_nominal for other in self.head._below("OBJ"))
            return "dative" if has_second else "dobj"
        if self.label in ("PRD", "OPRD"):
            return "attr" if self.is_nominal else "acomp"
        if self.word_class in ("NOUN", "PROPN"):
            return self._noun_label()
        return _BY_TAG.get(self.tag) or _BY_WORD_CLASS.get(self.word_class, "dep")

    def _joined_siblings(self) -> list["_Word"]:
        """Penn2Malt marks no coordination. Its head is the first of the verbs, or the last of the nouns."""
        if self.head.is_verb:
            return sorted(verb for verb in self.head._below("VMOD") if self.head < self < verb and verb.is_verb)[:1]
        earlier = sorted(noun for noun in self.head.children if noun < self < self.head and noun.is_nominal)
        return [noun for noun in earlier if noun is earlier[-1] or noun.next_tag == ","]

    def _clause_label(self) -> str:
        has_subject = bool(self._below("nsubj", "nsubjpass"))
        if self.head.word_class == "ADP":
            return "pcomp"
        if self.head.is_nominal:
            if self < self.head:
                return "amod"
            return "relcl" if has_subject else "acl"
        if self.label in ("SBJ", "SUB"):
            return "csubj"
        marks = {mark.lemma for mark in self._below("mark")}
        if self.label in ("OBJ", "OPRD", "PRD") or (self.label == "VMOD" and marks <= {"that", "whether"}):
            return "ccomp" if has_subject else "xcomp"
        return "parataxis" if self.label == "PRN" else "advcl"

    def _preposition_label(self) -> str:
        if self.children:
            return "agent" if self.label == "LGS" else "prep"
        if self < self.head:
            return "aux" if self.tag == "TO" else "mark"
        return "prep"

    def _noun_label(self) -> str:
        if self.head.is_verb:
            return "npadvmod"
        if any(child.tag == "POS" for child in self.children):
            return "poss"
        return "compound" if self < self.head else "appos"

    def _swap(self, label_of_head: str) -> None:
        """Take the head's place, label and other children, and put the head below."""
        head = self.head
        self.attach(self if head.head is head else head.head, head.label)
        for child in list(head.children):
            child.attach(self, child.label)
        head.attach(self, label_of_head)

    def _below(self, *labels: str) -> list["_Word"]:
        return [child for child in self.children if child.label in labels]
