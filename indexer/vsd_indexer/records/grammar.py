"""What a sketch shows besides records: the pattern of each use of a verb, and a noun's modifiers and possessors.

They are counted as records are, as triples: (verb, "pattern", name), (word, "modifier", noun) and
(noun, "possessor", noun).
"""

from vsd_indexer.records.arguments import Clauses, Occurrence, Use
from vsd_indexer.records.labels import Link
from vsd_indexer.records.record import INDIRECT_OBJECT, MODIFIER, OBJECT, PATTERN, POSSESSOR, is_word

_NOUN_DEPENDENTS = {
    **dict.fromkeys(("amod", "compound", "nn", "nk"), MODIFIER),
    **dict.fromkeys(("poss", "nmod:poss", "ag"), POSSESSOR),
}
_NOUNS = ("NOUN", "PROPN")
_QUOTATION_TAGS = ("``", "''")


def grammar_of(clauses: Clauses, uses: list[Use]) -> list[Occurrence]:
    """`uses` are those of `clauses`."""
    found = [Occurrence((use.lemma, PATTERN, pattern_of(clauses, use)), use.verb, use.verb) for use in uses]
    parse = clauses.parse
    for token in [token for token, label in enumerate(parse.labels) if label in _NOUN_DEPENDENTS]:
        head = parse.heads[token]
        relation = _NOUN_DEPENDENTS[parse.labels[token]]
        word = _dependent(clauses, token, relation) if parse.pos[head] in _NOUNS else None
        if word and (noun := clauses.noun_lemma(head)):
            found.append(Occurrence((word, relation, noun), token, head))
    return found


def pattern_of(clauses: Clauses, use: Use) -> str:
    """One of `PATTERNS`: the first that fits, so that a verb's shares of them add up to 1."""
    if clauses.subjects(use.verb)[1]:
        return "passive"
    if clause := _clause_pattern(clauses, use):
        return clause
    relations = [argument.relation for argument in use.arguments]
    if OBJECT not in relations:
        return "intransitive"
    return "ditransitive" if INDIRECT_OBJECT in relations else "transitive"


def _clause_pattern(clauses: Clauses, use: Use) -> str | None:
    parse = clauses.parse
    verb = use.verb
    if parse.labels[verb] == "parataxis" and _is_quoted(clauses, parse.heads[verb], verb):
        return "quotation"
    for clause in clauses.dependents(verb, Link.CLAUSE):
        label = parse.labels[clause]
        if label not in ("ccomp", "xcomp"):
            continue
        # In "we want him to go" and "we saw him going", the clause's subject is the verb's object.
        has_own_subject = label == "ccomp" and all(parse.heads[it.token] != clause for it in use.arguments)
        if has_own_subject:
            return "quotation" if _is_quoted(clauses, clause, verb) else "that-clause"
        between = (token for token in range(verb + 1, clause) if parse.heads[token] == clause)
        if any(parse.words[token].lower() in clauses.language.infinitive_markers for token in between):
            return "to-infinitive"
        if parse.tags[clause] in clauses.language.gerund_tags:
            return "-ing"
    return None


def _is_quoted(clauses: Clauses, clause: int, verb: int) -> bool:
    """Whether an odd number of quotation marks stand between the two, so that one is inside and the other outside."""
    parse = clauses.parse
    between = range(min(clause, verb), max(clause, verb))
    return sum(parse.words[token] == '"' or parse.tags[token] in _QUOTATION_TAGS for token in between) % 2 == 1


def _dependent(clauses: Clauses, token: int, relation: str) -> str | None:
    """A modifier or a possessor as it is counted. Pronouns, and parts of a name or a hyphenated word, are neither."""
    parse = clauses.parse
    pos = parse.pos[token]
    if parse.text.startswith("-", parse.end(token)) and parse.words[token + 1 : token + 2] == ["-"]:
        return None
    if pos in _NOUNS:
        is_part_of_name = relation == MODIFIER and parse.pos[parse.heads[token]] == "PROPN"
        return None if is_part_of_name else clauses.noun_lemma(token)
    if relation == MODIFIER and pos in ("ADJ", "VERB"):
        word = clauses.hyphenated(token, parse.lemmas[token] if pos == "ADJ" else parse.words[token])
        return word.lower() if is_word(word) else None
    return None
