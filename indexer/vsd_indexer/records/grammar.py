"""What a sketch shows besides records. They are counted as records are, as triples:

- (verb, "pattern", name), for each use of a verb, and (verb, "and", next verb);
- (verb, "modality", "future") and the like, for its `FLAGS`, and (verb, "not_object", noun) for a negated record;
- (word, "modifier", noun) and (noun, "possessor", noun);
- (adverb, "verb_adverb", verb) and the like, (adjective, "predicate", noun), and (noun, "noun_and", noun) and the like;
- (noun, "noun_prep_in", noun) and (adjective, "adjective_prep_of", noun), for any preposition.
"""

from collections.abc import Iterator
from itertools import compress, count, pairwise

from vsd_indexer.records.arguments import Clause, Clauses, Occurrence
from vsd_indexer.records.hyphens import hyphenated
from vsd_indexer.records.labels import SUBJECTS, Link
from vsd_indexer.records.phrases import PHRASES, is_spelt_out, phrases
from vsd_indexer.records.record import (
    ADVERBIAL,
    AND,
    FLAGS,
    FRAME_PREFIXES,
    INDIRECT_OBJECT,
    JOINED,
    MODIFIER,
    NOT,
    OBJECT,
    PATTERN,
    POSSESSOR,
    PREDICATE,
    is_word,
)
from vsd_indexer.records.stances import stance_of
from vsd_indexer.records.tree import NOUNS

_PREFIXES = {"NOUN": FRAME_PREFIXES["noun"], "ADJ": FRAME_PREFIXES["adjective"]}
_NOUN_DEPENDENTS = {
    **dict.fromkeys(("amod", "compound", "nn", "nk"), MODIFIER),
    **dict.fromkeys(("poss", "nmod:poss", "ag"), POSSESSOR),
}
_CLASSES = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adjective", "ADV": "adverb"}
_QUOTATION_TAGS = ("``", "''")


def grammar_of(clauses: Clauses, uses: list[Clause]) -> list[Occurrence]:
    """`uses` are those of `clauses`."""
    found = [occurrence for use in uses for occurrence in _of_use(clauses, use)]
    found += [*_joined_verbs(clauses, uses), *_noun_dependents(clauses), *_frames(clauses)]
    return [*found, *_adverbs(clauses, uses), *_predicates(clauses), *_joined_words(clauses)]


def _of_use(clauses: Clauses, use: Clause) -> Iterator[Occurrence]:
    pattern = Occurrence((use.lemma, PATTERN, pattern_of(clauses, use)), use.verb, use.verb)
    yield pattern
    negated, modality = stance_of(clauses, use.verb)
    if modality != FLAGS["modality"][0]:
        yield Occurrence((use.lemma, "modality", modality), use.verb, use.verb)
    if use.is_passive:
        yield Occurrence((use.lemma, "voice", "passive"), use.verb, use.verb)
    if negated:
        yield Occurrence((use.lemma, "negated", "yes"), use.verb, use.verb)
        for (verb, relation, noun), *tokens in (pattern, *clauses.occurrences([use])):
            yield Occurrence((verb, NOT + relation, noun), *tokens)


def pattern_of(clauses: Clauses, use: Clause) -> str:
    """One of `PATTERNS`: the first that fits, so that a verb's shares of them add up to 1."""
    if use.is_passive:
        return "passive"
    if clause := _clause_pattern(clauses, use):
        return clause
    relations = [argument.relation for argument in use.arguments]
    if OBJECT not in relations:
        return "intransitive"
    return "ditransitive" if INDIRECT_OBJECT in relations else "transitive"


def _joined_verbs(clauses: Clauses, uses: list[Clause]) -> Iterator[Occurrence]:
    """Each verb with the next, in a coordination that has "and"."""
    heads = clauses.heads
    later = [use.verb for use in uses if clauses.links[use.verb] == Link.CONJUNCT]
    if not later:
        return
    lemmas = {use.verb: use.lemma for use in uses}
    tops = {heads[heads[verb]] if clauses.links[heads[verb]] == Link.CONJUNCTION else heads[verb] for verb in later}
    for top in sorted(tops.difference(later)):
        conjuncts = sorted(clauses.conjuncts(top))
        conjunctions = [
            token
            for token in range(conjuncts[0], conjuncts[-1])
            if clauses.pos[token] == "CCONJ" and heads[token] in conjuncts
        ]
        for first, second in pairwise(conjuncts):
            # In "came, saw and conquered", the comma stands for the conjunction that follows.
            conjunction = next((clauses.lower[token] for token in conjunctions if token > first), "")
            is_pair = first in lemmas and second in lemmas and lemmas[first] != lemmas[second]
            if is_pair and conjunction in clauses.language.additive_conjunctions:
                yield Occurrence((lemmas[first], AND, lemmas[second]), first, second)


def _noun_dependents(clauses: Clauses) -> Iterator[Occurrence]:
    for token in compress(count(), map(_NOUN_DEPENDENTS.__contains__, clauses.labels)):
        head = clauses.heads[token]
        relation = _NOUN_DEPENDENTS[clauses.labels[token]]
        word = _dependent(clauses, token, relation) if clauses.pos[head] in NOUNS else None
        if word and (noun := clauses.noun_lemma(head)) and not (" " in noun and word in noun.lower().split(" ")):
            yield Occurrence((word, relation, noun), token, head)


def _frames(clauses: Clauses) -> Iterator[Occurrence]:
    """The phrases that follow a common noun or an adjective, and hang on it."""
    for phrase in compress(count(), map(PHRASES.__contains__, clauses.links)):
        head = clauses.heads[phrase]
        prefix = _PREFIXES.get(clauses.pos[head])
        if not prefix or head >= phrase:
            continue
        word = clauses.noun_lemma(head) if clauses.pos[head] == "NOUN" else _adjective(clauses, head)
        if not word:
            continue
        for preposition, token in phrases(clauses, phrase):
            for counted in clauses.heads_of(token):
                if is_spelt_out(preposition) and (noun := clauses.noun_lemma(counted)):
                    yield Occurrence((word, prefix + preposition, noun), head, counted)


def _adverbs(clauses: Clauses, uses: list[Clause]) -> Iterator[Occurrence]:
    verbs = {use.verb: use.lemma for use in uses}
    for token in compress(count(), map("ADV".__eq__, clauses.pos)):
        head = clauses.heads[token]
        pos = "verb" if head in verbs else _CLASSES.get(clauses.pos[head], "")
        if clauses.labels[token] not in ("advmod", "mo") or pos not in ADVERBIAL or token == clauses.particle(head):
            continue
        if (adverb := _word(clauses, token)) and (word := verbs.get(head) or _word(clauses, head)):
            yield Occurrence((adverb, ADVERBIAL[pos], word), token, head)


def _predicates(clauses: Clauses) -> Iterator[Occurrence]:
    for token in compress(count(), map("ADJ".__eq__, clauses.pos)):
        subjects = said_of(clauses, token, ("acomp", "pd")) if clauses.labels[token] != "amod" else ()
        for noun in (head for subject in subjects for head in clauses.heads_of(subject)):
            if (adjective := _word(clauses, token)) and (lemma := clauses.noun_lemma(noun)):
                yield Occurrence((adjective, PREDICATE, lemma), token, noun)


def said_of(clauses: Clauses, adjective: int, labels: tuple[str, ...]) -> list[int]:
    """The "trade" of "trade is free": an adjective's own subjects, or its verb's if it has one of some labels."""
    first = clauses.first_conjunct(adjective)
    own = [subject for link in SUBJECTS for subject in clauses.dependents(first, link)]
    return own or (clauses.subjects(clauses.heads[first])[0] if clauses.labels[first] in labels else [])


def _joined_words(clauses: Clauses) -> Iterator[Occurrence]:
    for token in compress(count(), map(Link.CONJUNCT.__eq__, clauses.links)):
        head = clauses.heads[token]
        head = clauses.heads[head] if clauses.links[head] == Link.CONJUNCTION else head
        pos = _CLASSES.get(clauses.pos[token])
        is_pair = pos == _CLASSES.get(clauses.pos[head]) and clauses.language.contrasts.isdisjoint(
            clauses.lower[head:token]
        )
        if (
            pos
            and is_pair
            and (first := _word(clauses, head))
            and (second := _word(clauses, token))
            and first != second
        ):
            yield Occurrence((first, JOINED[pos], second), head, token)
            yield Occurrence((second, JOINED[pos], first), token, head)


def _word(clauses: Clauses, token: int) -> str | None:
    """A noun, an adjective or an adverb as it is counted. The first part of a word with a hyphen is none."""
    if _opens_hyphenated(clauses, token):
        return None
    return clauses.noun_lemma(token) if clauses.pos[token] in NOUNS else _adjective(clauses, token)


def _opens_hyphenated(clauses: Clauses, token: int) -> bool:
    return clauses.lower[token + 1] == "-" and clauses.parse.starts[token + 1] == clauses.parse.end(token)


def _adjective(clauses: Clauses, token: int) -> str | None:
    """An adjective's lemma, or the form of a participle that is used as one."""
    forms = clauses.lemmas if clauses.pos[token] == "ADJ" else clauses.words
    word = hyphenated(clauses.parse, token, forms[token])
    return word.lower() if is_word(word) else None


def _clause_pattern(clauses: Clauses, use: Clause) -> str | None:
    verb = use.verb
    if clauses.labels[verb] == "parataxis" and _is_quoted(clauses, clauses.heads[verb], verb):
        return "quotation"
    for clause in clauses.dependents(verb, Link.CLAUSE):
        label = clauses.labels[clause]
        # spaCy's English scheme calls the clauses adverbial in "believe that it is so and that it will last".
        if clauses.lower[verb + 1] in clauses.language.complementisers and clauses.heads[verb + 1] == clause:
            label = "ccomp"
        if label not in ("ccomp", "xcomp"):
            continue
        # In "we want him to go" and "we saw him going", the clause's subject is the verb's object.
        has_own_subject = label == "ccomp" and all(clauses.heads[it.token] != clause for it in use.arguments)
        if has_own_subject:
            return "quotation" if _is_quoted(clauses, clause, verb) else "that-clause"
        between = (token for token in range(verb + 1, clause) if clauses.heads[token] == clause)
        if any(clauses.lower[token] in clauses.language.infinitive_markers for token in between):
            return "to-infinitive"
        if clauses.tags[clause] in clauses.language.gerund_tags:
            return "-ing"
    return None


def _is_quoted(clauses: Clauses, clause: int, verb: int) -> bool:
    """Whether an odd number of quotation marks stand between the two, so that one is inside and the other outside."""
    between = range(min(clause, verb), max(clause, verb))
    return sum(clauses.words[token] == '"' or clauses.tags[token] in _QUOTATION_TAGS for token in between) % 2 == 1


def _dependent(clauses: Clauses, token: int, relation: str) -> str | None:
    """A modifier or a possessor as it is counted. Pronouns, and parts of a name or a hyphenated word, are neither."""
    pos = clauses.pos[token]
    if _opens_hyphenated(clauses, token):
        return None
    if pos in NOUNS:
        is_inside_name = pos == "PROPN" and clauses.pos[token + 1 : token + 2] == ["PROPN"]
        is_part_of_name = relation == MODIFIER and (is_inside_name or clauses.pos[clauses.heads[token]] == "PROPN")
        return None if is_part_of_name else clauses.noun_lemma(token)
    return _adjective(clauses, token) if relation == MODIFIER and pos in ("ADJ", "VERB") else None
