"""Which of a roleset's roles each participant fills, by a small network over the parse. `recipes/roles.py` trains it.

A participant is the sum of its features' vectors, passed through one hidden layer, and takes the role whose vector is
nearest. The vectors of rolesets, of roles and of nouns were made from the encoder's, so that unseen ones have theirs.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vsd.inventories import Links
from vsd_indexer.records.clauses import Clause, Clauses
from vsd_indexer.records.labels import Link
from vsd_indexer.records.participants import CLAUSE, Participant
from vsd_indexer.records.record import PREPOSITIONAL

FILE = Path(__file__).with_name("data") / "roles.npz"
# The roles that any roleset may have, with their names.
MODIFIERS = {
    "ARGM-TMP": "time",
    "ARGM-LOC": "place",
    "ARGM-DIR": "direction",
    "ARGM-MNR": "manner",
    "ARGM-PRP": "purpose",
    "ARGM-CAU": "cause",
}


class _Network(NamedTuple):
    """`rows` numbers the `vectors` of features, such as "lemma tax", and of roles, such as "raise.01 ARG1"."""

    rows: dict[str, int]
    vectors: np.ndarray
    hidden: np.ndarray
    output: np.ndarray


def features_of(clauses: Clauses, use: Clause, participants: list[Participant], roleset: str) -> list[list[str]]:
    """As many for each participant."""
    verb = use.verb
    relations = sorted({it.relation for it in participants if not it.relation.startswith(PREPOSITIONAL)})
    of_use = [
        f"roleset {roleset}",
        f"frame {use.is_passive} {' '.join(relations)}",
        f"verb {clauses.labels[verb]} {clauses.tags[verb]}",
        f"governor {clauses.labels[verb]} {clauses.lemmas[clauses.heads[verb]].lower()}",
    ]
    features = []
    for relation, lemma, token, _, phrase in participants:
        slot = f"{relation} {_opening(clauses, token)}" if relation == CLAUSE else relation
        is_own = verb in (clauses.heads[token], clauses.heads[clauses.heads[token]])
        earlier = [it.relation for it in participants if verb < it.token < token]
        own = [
            f"slot {slot}",
            f"use {roleset} {slot}",
            f"lemma {lemma if relation != CLAUSE and clauses.pos[token] != 'PROPN' else ''}",
            f"tag {clauses.tags[token]}",
            f"place {relation.partition('_')[0]} {clauses.labels[token]} {is_own} {token < verb}",
            f"after {earlier[-1].partition('_')[0] if earlier else ''} {min(abs(phrase.start - verb), 4)}",
            f"first {clauses.lower[phrase.start] if phrase.start != token else ''}",
        ]
        features.append(own + of_use)
    return features


def _opening(clauses: Clauses, verb: int) -> str:
    """Such as "ccomp that", "xcomp to" and "pcomp of"."""
    markers = clauses.dependents(verb, Link.MARKER) or [clauses.heads[verb]] * (clauses.labels[verb] == "pcomp")
    word = "to" if clauses.is_infinitive(verb) else clauses.lower[markers[0]] if markers else ""
    return f"{clauses.labels[verb]} {word}"


def roles_of(
    clauses: Clauses, use: Clause, participants: list[Participant], links: Links
) -> list[tuple[str | None, str | None]]:
    """Each one's role in the roleset of some `links`, and its name. Two share one only if they share a relation."""
    if not participants or not (roleset := links.roleset):
        return [(None, None)] * len(participants)
    network = _network()
    names = {role.upper(): name for role, name in links.roles.items() if f"{roleset} {role.upper()}" in network.rows}
    choices = [*names, *MODIFIERS, "none"]
    role_rows = [network.rows[f"{roleset} {role}" if role in names else role] for role in choices]
    rows = [[network.rows.get(name, 0) for name in own] for own in features_of(clauses, use, participants, roleset)]
    summed = network.vectors[rows].sum(axis=1)
    scores = (summed + np.maximum(summed @ network.hidden, 0) @ network.output) @ network.vectors[role_rows].T
    scores -= np.logaddexp.reduce(scores, axis=1, keepdims=True)
    roles: dict[int, str] = {}
    fillers: dict[str, str] = {}
    for cell in np.argsort(-scores, axis=None).tolist():
        number, choice = divmod(cell, len(choices))
        role, relation = choices[choice], participants[number].relation
        if number not in roles and (role not in names or fillers.setdefault(role, relation) == relation):
            roles[number] = role
    named = names | MODIFIERS
    return [(role, named[role]) if role in named else (None, None) for _, role in sorted(roles.items())]


@cache
def _network() -> _Network:
    with np.load(FILE) as file:
        names = file["names"].tobytes().decode().split("\n")
        vectors = file["vectors"] * file["step"]
        return _Network({name: row for row, name in enumerate(names)}, vectors, file["hidden"], file["output"])
