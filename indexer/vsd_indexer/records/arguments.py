"""Reads verbs and their arguments from a parse. The index and the classifier both use it.

The rules name no word or tag of any language: those are in the tables of `vsd_indexer.languages`.
"""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from vsd_indexer.languages.known import language_of_tags
from vsd_indexer.parsing import Parse
from vsd_indexer.records.labels import LINKS, Link, collapsed_preposition
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, SUBJECT, is_word

# Enum attributes are slow to fetch, and this module is on the indexer's hot path.
_ADVERB = Link.ADVERB
_AGENT = Link.AGENT
_AUXILIARY = Link.AUXILIARY
_CONJUNCT = Link.CONJUNCT
_CONJUNCTION = Link.CONJUNCTION
_GOVERNED = Link.GOVERNED_VERB
_OBJECT = Link.OBJECT
_OTHER = Link.OTHER
_PARTICLE = Link.PARTICLE
_PASSIVE_AUXILIARY = Link.PASSIVE_AUXILIARY
_PASSIVE_SUBJECT = Link.PASSIVE_SUBJECT
_SUBJECT = Link.SUBJECT
_PHRASES = (Link.PREPOSITION, Link.OBLIQUE, Link.AGENT, Link.INDIRECT_OBJECT)


class Argument(NamedTuple):
    """The token that heads an argument, and its relation to the verb."""

    relation: str
    token: int


class Use(NamedTuple):
    """A verb's token, its lemma as records spell it, and its arguments."""

    verb: int
    lemma: str
    arguments: list[Argument]


class Occurrence(NamedTuple):
    """One count towards a record, and the tokens that gave it."""

    record: tuple[str, str, str]
    verb: int
    noun: int


class Clauses:
    """The verbs of a parse, and their arguments. Tokens are given by their places in the parse."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.language = language_of_tags(parse.tags)
        self.links = list(map(LINKS.__getitem__, parse.labels))
        self._children: dict[int, list[int]] = {}
        for token, link in enumerate(self.links):
            if link is not _OTHER and parse.heads[token] != token:
                self._children.setdefault(parse.heads[token], []).append(token)

    def uses(self) -> list[Use]:
        """Every verb of the parse that can give records. Copulas give none."""
        found = []
        for verb in self.verbs():
            is_copula = self.parse.lemmas[verb].lower() in self.language.copulas
            if not is_copula and is_word(lemma := self.verb_lemma(verb)):
                found.append(Use(verb, lemma, self.arguments(verb)))
        return found

    def occurrences(self, uses: list[Use] | None = None) -> Iterator[Occurrence]:
        """Every (verb, relation, noun) of the parse, in the order of the verbs, whose `uses` may be known already."""
        for verb, lemma, arguments in self.uses() if uses is None else uses:
            for relation, token in arguments:
                if noun := self.noun_lemma(token):
                    yield Occurrence((lemma, relation, noun), verb, token)

    def verbs(self) -> list[int]:
        """Every verb that is not an auxiliary, a modal, or used as a preposition ("including")."""
        return [
            token
            for token, pos in enumerate(self.parse.pos)
            if (pos == "VERB" or pos == "AUX")
            and not self._works_as_preposition(token)
            and not self._is_auxiliary(token)
        ]

    def dependents(self, token: int, link: Link) -> list[int]:
        """A token's children of one kind, which is not `Link.OTHER`."""
        return [child for child in self._children.get(token, ()) if self.links[child] is link]

    def verb_lemma(self, verb: int) -> str:
        """A verb as records spell it, with its particle: "pick up", or for a separable verb "aufstehen"."""
        parse = self.parse
        word = parse.words[verb].lower()
        lemma = self.hyphenated(verb, parse.lemmas[verb]).lower()
        if (word, lemma) in self.language.transitive_lemmas and self.dependents(verb, _OBJECT):
            lemma = self.language.transitive_lemmas[word, lemma]
        if " " in lemma and " " not in word:  # spaCy's lemma of Spanish "comerlo" is "comer él".
            lemma = lemma.partition(" ")[0]
        particle = self.particle(verb)
        if particle is None:
            return lemma
        part = parse.words[particle].lower()
        if not self._is_separable(particle, lemma):
            return f"{lemma.removesuffix(f'_{part}')} {part}"
        is_in_lemma = lemma.startswith(part) and not word.startswith(part)  # Some treebanks have put it there.
        return lemma if is_in_lemma else part + lemma

    def particle(self, verb: int) -> int | None:
        """The token of a verb's particle, if it has one."""
        for child in self._children.get(verb, ()):
            link = self.links[child]
            if link is _PARTICLE and self.parse.words[child].isalpha():
                return child
            if link is _ADVERB and child > verb and self._is_adverbial_particle(child):
                return child
        return None

    def noun_lemma(self, token: int) -> str | None:
        """A noun or personal pronoun as records spell it. Anything else, such as a number or "this", has none."""
        parse = self.parse
        language = self.language
        pos = parse.pos[token]
        tag = parse.tags[token]
        word = parse.words[token]
        lemma = parse.lemmas[token]
        before = parse.words[token - 1] if token else ""
        if pos == "NOUN":
            if language.capitalises_only_names and word[:1].isupper() and before.islower():
                return self._spelling(token, word)
            return self._spelling(token, word if word.lower() in language.own_lemmas else lemma, lower=True)
        if pos == "PROPN":
            return self._spelling(token, word if tag in language.name_tags else lemma)
        if pos == "PRON" and tag in language.listed_pronoun_tags:
            return language.pronoun_lemmas.get(word.lower())
        if pos == "PRON" and (tag in language.personal_tags or "PronType=Prs" in parse.morphs[token]):
            return None if "Poss=Yes" in parse.morphs[token] else self._spelling(token, lemma.lower())
        if tag in language.mistaken_noun_tags and before.lower() in language.articles:
            return self._spelling(token, word, lower=True)
        return None

    def arguments(self, verb: int) -> list[Argument]:
        """The heads of a verb's arguments, with passives undone and relative pronouns resolved."""
        subjects, passive = self.subjects(verb)
        found = [(OBJECT if passive else SUBJECT, subject) for subject in subjects]
        children = self._children.get(verb, [])
        particle = self.particle(verb)
        if particle in self._children:  # Parsers hang the phrase of "go back to work" on it.
            children = children + [child for child in self._children[particle] if self.links[child] in _PHRASES]
        for child in children:
            link = self.links[child]
            if link is _OBJECT:
                found += [(OBJECT, noun) for noun in self._conjuncts(child)]
            elif link in _PHRASES:
                found += self._phrase_arguments(child, passive)
            elif self.parse.labels[child] == "ccomp":
                found += [(OBJECT, noun) for noun in self._raised(child, verb)]
        if self.language.lone_object_is_direct and all(relation != OBJECT for relation, _ in found):
            found = [(OBJECT if relation == INDIRECT_OBJECT else relation, token) for relation, token in found]
        return [Argument(relation, self._resolve(token, verb)) for relation, token in found]

    def subjects(self, verb: int) -> tuple[list[int], bool]:
        """The grammatical subjects, a verb's own or shared, and whether the verb is passive."""
        passive = None
        token = verb
        for _ in self.links:  # A file's heads may run in a circle.
            if passive is None:
                passive = self._voice(token, verb)
            for child in reversed(self._children.get(token, ())):
                if self.links[child] is _SUBJECT or self.links[child] is _PASSIVE_SUBJECT:
                    return self._conjuncts(child), bool(passive) and not self._is_perfect(token)
            if not self._shares_subject(token):
                break
            token = self.parse.heads[token]
            if self.links[token] is _CONJUNCTION:
                token = self.parse.heads[token]
        return [], bool(passive)

    def _is_adverbial_particle(self, token: int) -> bool:
        language = self.language
        word = self.parse.words[token].lower()
        return word in language.adverbial_particles or self.parse.tags[token] in language.separable_tags

    def _is_separable(self, particle: int, lemma: str) -> bool:
        """Whether a particle is written in front of its verb's lemma."""
        parse = self.parse
        language = self.language
        if parse.tags[particle] in language.separable_tags or parse.labels[particle] == "svp":
            return True
        return (
            lemma.endswith(language.separable_endings) and parse.words[particle].lower() not in language.free_particles
        )

    def _voice(self, token: int, verb: int) -> bool | None:
        """Whether `token`, which is `verb` or above it, makes it passive.

        None for a bare participle, which takes its voice from what it hangs on: "was designed and built".
        """
        has_auxiliary = False
        for child in self._children.get(token, ()):
            link = self.links[child]
            if link is _PASSIVE_SUBJECT or link is _PASSIVE_AUXILIARY:
                return True
            if link is _AUXILIARY:
                has_auxiliary = True
        if token != verb and self.parse.lemmas[token] in self.language.passive_auxiliaries:
            return True
        if has_auxiliary or not self._is_participle(token):
            return False
        return None

    def _is_perfect(self, verb: int) -> bool:
        """The "'s" of "she's eaten the cake" and "he's gone" is "has", which parsers take for a passive's "is"."""
        auxiliaries = self.dependents(verb, _PASSIVE_AUXILIARY)
        if len(auxiliaries) != 1 or self.parse.words[auxiliaries[0]] not in self.language.ambiguous_auxiliaries:
            return False
        return bool(self.dependents(verb, _OBJECT)) or self.parse.lemmas[verb] in self.language.never_passive

    def _is_participle(self, token: int) -> bool:
        if self.parse.tags[token] in self.language.participle_tags:
            return True
        feature = self.language.participle_feature
        return feature != "" and feature in self.parse.morphs[token]

    def _shares_subject(self, token: int) -> bool:
        link = self.links[token]
        return link is _CONJUNCT or (link is _GOVERNED and self._is_auxiliary(self.parse.heads[token]))

    def _is_auxiliary(self, token: int) -> bool:
        link = self.links[token]
        if link is _AUXILIARY or link is _PASSIVE_AUXILIARY or self.parse.tags[token] in self.language.modal_tags:
            return True
        return self.parse.pos[token] == "AUX" and bool(self.dependents(token, _GOVERNED))

    def _works_as_preposition(self, verb: int) -> bool:
        label = self.parse.labels[verb]
        return label == "prep" or (
            label == "acl" and self.parse.words[verb].lower() in self.language.prepositional_verbs
        )

    def _spelling(self, token: int, lemma: str, lower: bool = False) -> str | None:
        whole = self.hyphenated(token, lemma)
        if not is_word(whole) or not is_word(lemma):
            return None
        return whole.lower() if lower else whole

    def hyphenated(self, token: int, lemma: str) -> str:
        """spaCy cuts "co-founder" at the hyphen. The last part gets the whole word, and the rest nothing."""
        parse = self.parse
        start = parse.starts[token]
        end = start + len(parse.words[token])
        if parse.text[end : end + 1] == "-" and parse.text[end + 1 : end + 2].isalpha():
            is_repeated = parse.labels[token + 2 : token + 3] == [parse.labels[token]]
            return "" if is_repeated or len(lemma) < 3 else lemma
        first = token
        while first > 1 and parse.words[first - 1] == "-" and parse.end(first - 2) + 1 == parse.starts[first]:
            first -= 2
        if first == token or not parse.words[first].isalpha():
            return lemma
        return parse.text[parse.starts[first] : start] + lemma

    def _raised(self, clause: int, verb: int) -> list[int]:
        """The subjects of a verb's clause that are also its objects: the "me" of "let me know" and "makes me happy"."""
        parse = self.parse
        language = self.language
        if not language.raises_subjects or parse.lemmas[verb] in language.reporting_verbs:
            return []
        if parse.tags[clause] in language.finite_tags:
            return []
        subjects = self.dependents(clause, _SUBJECT) + self.dependents(clause, _PASSIVE_SUBJECT)
        if not subjects or not verb < subjects[0] < clause:
            return []
        between = [token for token in range(verb + 1, clause) if parse.heads[token] == clause]
        if any(parse.tags[token] in language.finite_tags or parse.labels[token] == "mark" for token in between):
            return []
        return self._conjuncts(subjects[0])

    def _conjuncts(self, first: int) -> list[int]:
        """A token, and those coordinated with it."""
        if first not in self._children:
            return [first]
        found = [first]
        for token in found:
            for child in self._children.get(token, ()):
                if (self.links[child] is _CONJUNCT or self.links[child] is _CONJUNCTION) and child != first:
                    found.append(child)
        return [token for token in found if self.links[token] is not _CONJUNCTION]

    def _phrase_arguments(self, phrase: int, passive: bool) -> Iterator[tuple[str, int]]:
        """The relation and the noun of each part of a prepositional phrase, an agent or an indirect object."""
        link = self.links[phrase]
        for preposition, noun in self._phrases(phrase):
            if link is _AGENT or (passive and preposition in self.language.agent_prepositions):
                yield SUBJECT, noun
            elif preposition.isalpha() or _is_spelt_out(preposition):
                yield PREPOSITIONAL + preposition, noun
            elif link is Link.INDIRECT_OBJECT:
                yield INDIRECT_OBJECT, noun

    def _phrases(self, first: int) -> Iterator[tuple[str, int]]:
        """The preposition, if any, and the noun of a phrase and of those coordinated with it."""
        preposition = ""
        for head in self._conjuncts(first):
            if self._is_preposition(head):
                for noun in self._objects_of_preposition(head):
                    yield self._preposition(head), noun
            else:
                if cases := self.dependents(head, Link.CASE):
                    preposition = self._preposition(cases[0])
                else:
                    preposition = collapsed_preposition(self.parse.labels[head]) or preposition
                yield preposition, head

    def _objects_of_preposition(self, preposition: int) -> Iterator[int]:
        """The first word of "out of" or "according to" takes the second's objects, as it does in UD."""
        holders = [preposition]
        if preposition + 1 in self.dependents(preposition, Link.PREPOSITION):
            holders.append(preposition + 1)
        for holder in holders:
            for noun in self.dependents(holder, Link.PREPOSITIONAL_OBJECT):
                yield from self._conjuncts(noun)

    def _is_preposition(self, token: int) -> bool:
        pos = self.parse.pos[token]
        label = self.parse.labels[token]
        if label == "agent":  # In a collapsed tree this is the noun, and not its "by".
            return pos not in ("NOUN", "PROPN", "PRON")
        return pos == "ADP" or label == "prep"

    def _preposition(self, token: int) -> str:
        """Without any article that is joined to it: spaCy's lemma of Italian "nel" is "in il"."""
        parse = self.parse
        if parse.pos[token] != "ADP":
            return parse.words[token].lower()
        lemma = parse.lemmas[token].lower().partition(" ")[0]
        return self.language.contractions.get(lemma, lemma)

    def _resolve(self, token: int, verb: int) -> int:
        """The noun that a relative pronoun stands for; of a name, its last word, whichever part is its head."""
        parse = self.parse
        if token < verb and (
            parse.words[token].lower() in self.language.relative_pronouns or "Rel" in parse.morphs[token]
        ):
            token = self._antecedent(token, verb)
        if token not in self._children:
            return token
        parts = [part for part in self.dependents(token, Link.NAME_PART) if parse.pos[part] == "PROPN"]
        return max([token, *parts])

    def _antecedent(self, pronoun: int, verb: int) -> int:
        """The noun that the verb's relative clause hangs on, or else the pronoun itself."""
        for _ in self.links:  # A file's heads may run in a circle.
            link = self.links[verb]
            if link is Link.RELATIVE_CLAUSE:
                return self.parse.heads[verb]
            if link not in (_CONJUNCT, _CONJUNCTION, _GOVERNED) and self.parse.labels[verb] != "xcomp":
                break
            verb = self.parse.heads[verb]
        return pronoun


def _is_spelt_out(word: str) -> bool:
    """Letters, with any combining marks and apostrophes, as in Hindi and in "jusqu'à"."""
    return word[:1].isalpha() and all(unicodedata.category(each)[0] in "LM" or each == "'" for each in word)
