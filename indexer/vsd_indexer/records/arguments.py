"""Reads verbs and their arguments from a parse. The index and the classifier both use it."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from vsd_indexer.parsing import Parse
from vsd_indexer.records.labels import LINKS, Link
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, PRONOUN_LEMMAS, SUBJECT, is_word

COPULAS = frozenset({"be", "sein", "werden"})
NEVER_PASSIVE = frozenset({"become", "come", "get", "go", "have"})
MODAL_TAGS = frozenset({"MD", "VMFIN", "VMINF", "VMPP"})
PARTICIPLE_TAGS = frozenset({"VBN", "VVPP"})
PERSONAL_TAGS = frozenset({"PRP", "PPER", "PRF"})
RELATIVE_WORDS = frozenset({"who", "whom", "which", "that"})
ENGLISH_VERB_TAGS = frozenset({"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"})
FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
# Participles that work as prepositions, whatever the parser calls them.
PREPOSITIONAL_WORDS = frozenset({"according", "concerning", "including", "regarding"})
# Parsers and treebanks waver between calling these adverbs and particles.
PARTICLES = frozenset({"up", "down", "out", "off", "back", "away"})
# An argument that follows an article is a noun, even if tagged as one of these: "a fair", "the posting".
MISTAKEN_NOUN_TAGS, ARTICLES = frozenset({"JJ", "VB", "VBG", "VBN", "VBP"}), frozenset({"a", "an", "the"})
# Plurals that are nouns in their own right.
OWN_LEMMAS = frozenset({"data", "media"})

# Enum attributes are slow to fetch, and this module is on the indexer's hot path.
_OTHER, _CONJUNCT, _CONJUNCTION, _GOVERNED = Link.OTHER, Link.CONJUNCT, Link.CONJUNCTION, Link.GOVERNED_VERB
_SUBJECT, _PASSIVE_SUBJECT, _OBJECT, _PARTICLE = Link.SUBJECT, Link.PASSIVE_SUBJECT, Link.OBJECT, Link.PARTICLE
_ADVERB = Link.ADVERB
_AUXILIARIES = (Link.AUXILIARY, Link.PASSIVE_AUXILIARY)
_PHRASES = (Link.PREPOSITION, Link.OBLIQUE, Link.AGENT, Link.INDIRECT_OBJECT)


class Argument(NamedTuple):
    relation: str
    token: int


class Occurrence(NamedTuple):
    """One count towards a record, and the tokens that gave it."""

    record: tuple[str, str, str]
    verb: int
    noun: int


class Clauses:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.links = list(map(LINKS.__getitem__, parse.labels))
        self._is_english = not ENGLISH_VERB_TAGS.isdisjoint(parse.tags)
        self._children: dict[int, list[int]] = {}
        for token, link in enumerate(self.links):
            if link is not _OTHER and parse.heads[token] != token:
                self._children.setdefault(parse.heads[token], []).append(token)

    def occurrences(self) -> Iterator[Occurrence]:
        for verb in self.verbs():
            if self.parse.lemmas[verb].lower() in COPULAS or not (arguments := self.arguments(verb)):
                continue
            if is_word(lemma := self.verb_lemma(verb)):
                for relation, token in arguments:
                    if noun := self.noun_lemma(token):
                        yield Occurrence((lemma, relation, noun), verb, token)

    def verbs(self) -> list[int]:
        """Every verb that is not an auxiliary, a modal, or used as a preposition ("including")."""
        parse = self.parse
        return [
            token
            for token, pos in enumerate(parse.pos)
            if (pos == "VERB" or pos == "AUX")
            and parse.labels[token] != "prep"
            and not (parse.labels[token] == "acl" and parse.words[token].lower() in PREPOSITIONAL_WORDS)
            and not self._is_auxiliary(token)
        ]

    def dependents(self, token: int, link: Link) -> list[int]:
        return [child for child in self._children.get(token, ()) if self.links[child] is link]

    def verb_lemma(self, verb: int) -> str:
        """With its particle: "pick up", or for a German separable verb the joined form, "aufstehen"."""
        parse = self.parse
        lemma, particle = self._hyphenated(verb, parse.lemmas[verb]).lower(), self.particle(verb)
        if lemma == "lie" and parse.words[verb].lower() == "lay" and self.dependents(verb, _OBJECT):
            lemma = "lay"
        if particle is None:
            return lemma
        if parse.tags[particle] == "PTKVZ" or parse.labels[particle] == "svp":
            return parse.words[particle].lower() + lemma
        return f"{lemma} {parse.words[particle].lower()}"

    def particle(self, verb: int) -> int | None:
        for child in self._children.get(verb, ()):
            link, word = self.links[child], self.parse.words[child].lower()
            if (link is _PARTICLE and word.isalpha()) or (link is _ADVERB and child > verb and word in PARTICLES):
                return child
        return None

    def noun_lemma(self, token: int) -> str | None:
        """A noun or personal pronoun as records spell it. Anything else, such as a number or "this", has none."""
        parse = self.parse
        pos, tag, word, lemma = parse.pos[token], parse.tags[token], parse.words[token], parse.lemmas[token]
        before = parse.words[token - 1] if token else ""
        if pos == "NOUN" and word[:1].isupper() and before.islower() and self._is_english:
            # Taggers waver over "the CEO" and "the Committee", which would split their counts. The capital decides.
            pos, lemma = "PROPN", word
        elif pos == "NOUN":
            lemma = word if word.lower() in OWN_LEMMAS else lemma
        elif pos == "PROPN":  # An English name stays as written: UD would make "State" of "the United States".
            lemma = word if tag.startswith("NNP") else lemma
        elif pos == "PRON" and tag == "PRP":
            return PRONOUN_LEMMAS.get(word.lower())
        elif pos == "PRON" and (tag in PERSONAL_TAGS or "PronType=Prs" in parse.morphs[token]):
            lemma = "" if "Poss=Yes" in parse.morphs[token] else lemma.lower()
        elif tag in MISTAKEN_NOUN_TAGS and before.lower() in ARTICLES:
            pos, lemma = "NOUN", word
        else:
            return None
        whole = self._hyphenated(token, lemma)
        return (whole.lower() if pos == "NOUN" else whole) if is_word(whole) and is_word(lemma) else None

    def arguments(self, verb: int) -> list[Argument]:
        """The heads of a verb's arguments, with passives undone and relative pronouns resolved."""
        subjects, passive = self.subjects(verb)
        found = [(OBJECT if passive else SUBJECT, subject) for subject in subjects]
        children = self._children.get(verb, [])
        if (particle := self.particle(verb)) in self._children:  # Parsers hang the phrase of "go back to work" on it.
            children = children + [child for child in self._children[particle] if self.links[child] in _PHRASES]
        for child in children:
            link = self.links[child]
            if link is _OBJECT:
                found += [(OBJECT, noun) for noun in self._conjuncts(child)]
            elif link in _PHRASES:
                for preposition, noun in self._phrases(child):
                    if link is Link.AGENT or (passive and preposition == "by"):
                        found.append((SUBJECT, noun))
                    elif preposition.isalpha() or _is_spelt_out(preposition):
                        found.append((PREPOSITIONAL + preposition, noun))
                    elif link is Link.INDIRECT_OBJECT:
                        found.append((INDIRECT_OBJECT, noun))
            elif self.parse.labels[child] == "ccomp":
                found += [(OBJECT, noun) for noun in self._raised(child, verb)]
        # In English an only object is the direct one. Recent UD calls that of "told reporters" indirect.
        if self._is_english and all(relation != OBJECT for relation, _ in found):
            found = [(OBJECT if relation == INDIRECT_OBJECT else relation, token) for relation, token in found]
        return [Argument(relation, self._resolve(token, verb)) for relation, token in found]

    def subjects(self, verb: int) -> tuple[list[int], bool]:
        """The grammatical subjects, a verb's own or shared, and whether the verb is passive."""
        parse, passive, token = self.parse, None, verb
        for _ in range(len(self.links)):  # A file's heads may run in a circle.
            subject = None
            has_auxiliary = False
            for child in self._children.get(token, ()):
                link = self.links[child]
                if link is _SUBJECT or link is _PASSIVE_SUBJECT:
                    subject = child
                if passive is None and (link is _PASSIVE_SUBJECT or link is Link.PASSIVE_AUXILIARY):
                    passive = True
                has_auxiliary = has_auxiliary or link is Link.AUXILIARY
            # A bare participle takes its voice from what it hangs on: "was designed and built".
            if passive is None and token != verb and parse.lemmas[token] in ("werden", "worden"):
                passive = True
            elif passive is None and (has_auxiliary or not self._is_participle(token)):
                passive = False
            if subject is not None:
                return self._conjuncts(subject), bool(passive) and not self._is_perfect(token)
            if not self._shares_subject(token):
                break
            token = parse.heads[token]
            if self.links[token] is _CONJUNCTION:
                token = parse.heads[token]
        return [], bool(passive)

    def _is_perfect(self, verb: int) -> bool:
        """The "'s" of "she's eaten the cake" and "he's gone" is "has", which parsers take for a passive's "is"."""
        if [self.parse.words[it] for it in self.dependents(verb, Link.PASSIVE_AUXILIARY)] != ["'s"]:
            return False
        return bool(self.dependents(verb, _OBJECT)) or self.parse.lemmas[verb] in NEVER_PASSIVE

    def _hyphenated(self, token: int, lemma: str) -> str:
        """spaCy cuts "co-founder" at the hyphen. The last part gets the whole word, and the rest nothing."""
        parse, first = self.parse, token
        start, end = parse.starts[token], parse.end(token)
        if parse.text[end : end + 1] == "-" and parse.text[end + 1 : end + 2].isalpha():
            is_repeated = parse.labels[token + 2 : token + 3] == [parse.labels[token]]
            return "" if is_repeated or len(lemma) < 3 else lemma
        while first > 1 and parse.words[first - 1] == "-" and parse.end(first - 2) + 1 == parse.starts[first]:
            first -= 2
        return parse.text[parse.starts[first] : start] + lemma if parse.words[first].isalpha() else lemma

    def _raised(self, clause: int, verb: int) -> list[int]:
        """The "me" of "let me know" and "makes me happy". UD calls it the first verb's object, and spaCy does not."""
        parse, subjects = self.parse, self.dependents(clause, _SUBJECT) + self.dependents(clause, _PASSIVE_SUBJECT)
        if not subjects or not verb < subjects[0] < clause or parse.tags[clause] in FINITE_TAGS:
            return []
        between = [token for token in range(verb + 1, clause) if parse.heads[token] == clause]
        if any(parse.tags[token] in FINITE_TAGS or parse.labels[token] == "mark" for token in between):
            return []
        return self._conjuncts(subjects[0]) if self._is_english and parse.lemmas[verb] != "say" else []

    def _shares_subject(self, token: int) -> bool:
        link = self.links[token]
        return link is _CONJUNCT or (link is _GOVERNED and self._is_auxiliary(self.parse.heads[token]))

    def _is_auxiliary(self, token: int) -> bool:
        if self.links[token] in _AUXILIARIES or self.parse.tags[token] in MODAL_TAGS:
            return True
        return self.parse.pos[token] == "AUX" and bool(self.dependents(token, _GOVERNED))

    def _is_participle(self, token: int) -> bool:
        parse = self.parse
        if self._is_english:
            return parse.tags[token] == "VBN"
        return parse.tags[token] in PARTICIPLE_TAGS or "VerbForm=Part" in parse.morphs[token]

    def _conjuncts(self, first: int) -> list[int]:
        if first not in self._children:
            return [first]
        found = [first]
        for token in found:
            for child in self._children.get(token, ()):
                if (self.links[child] is _CONJUNCT or self.links[child] is _CONJUNCTION) and child != first:
                    found.append(child)
        return [token for token in found if self.links[token] is not _CONJUNCTION]

    def _phrases(self, first: int) -> Iterator[tuple[str, int]]:
        """The preposition, if any, and the noun of a phrase and of those coordinated with it."""
        preposition = ""
        for head in self._conjuncts(first):
            if self._is_preposition(head):
                # The first word of "out of" or "according to" names the relation, as it does in UD.
                holders = [head, *(word for word in self.dependents(head, Link.PREPOSITION) if word == head + 1)]
                for holder in holders:
                    for noun in self.dependents(holder, Link.PREPOSITIONAL_OBJECT):
                        yield from ((self._preposition(head), conjunct) for conjunct in self._conjuncts(noun))
            else:
                if cases := self.dependents(head, Link.CASE):
                    preposition = self._preposition(cases[0])
                yield preposition, head

    def _is_preposition(self, token: int) -> bool:
        return self.parse.pos[token] == "ADP" or self.parse.labels[token] in ("prep", "agent")

    def _preposition(self, token: int) -> str:
        parse = self.parse
        return (parse.lemmas[token] if parse.pos[token] == "ADP" else parse.words[token]).lower()

    def _resolve(self, token: int, verb: int) -> int:
        """The noun that a relative pronoun stands for; of a name, its last word, whichever part is its head."""
        parse = self.parse
        if token < verb and (parse.words[token].lower() in RELATIVE_WORDS or "Rel" in parse.morphs[token]):
            for _ in range(len(self.links)):
                if self.links[verb] is Link.RELATIVE_CLAUSE:
                    token = parse.heads[verb]
                    break
                if self.links[verb] not in (_CONJUNCT, _CONJUNCTION, _GOVERNED) and parse.labels[verb] != "xcomp":
                    break
                verb = parse.heads[verb]
        if token in self._children:
            return max(
                [token, *(part for part in self.dependents(token, Link.NAME_PART) if parse.pos[part] == "PROPN")]
            )
        return token


def _is_spelt_out(word: str) -> bool:
    """Letters, with any combining marks and apostrophes, as in Hindi and in "jusqu'à"."""
    return word[:1].isalpha() and all(unicodedata.category(each)[0] in "LM" or each == "'" for each in word)
