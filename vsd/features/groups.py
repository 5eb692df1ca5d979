"""The paper's feature groups, and the vectoriser that turns contexts into vectors with some of them.

Each group gives named features in one or more blocks, and the SVM scales each block to unit length.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from vsd.features.cache import Cache, cached
from vsd.features.contexts import Context
from vsd.features.encoder import Encoder
from vsd.features.neighbours import Neighbours, slot
from vsd.features.partners import partners_of
from vsd.features.vectors import Vector, key_of, keys_of
from vsd.inventories import wordnet
from vsd_indexer.parsing import Parser
from vsd_indexer.parsing.parser import Entities
from vsd_indexer.records.labels import Link
from vsd_indexer.records.record import OBJECT, PRONOUNS, SUBJECT, head_word

Blocks = dict[str, list[str]]

GROUPS = ("lexical", "object", "syntactic", "wordnet", "entities", "ddn", "encoder")
WINDOW = 2
NOUN_SENSES = 2

_NOT_IN_FRAME = frozenset(
    "punct cc conj aux auxpass aux:pass neg advmod mark dep intj npadvmod advcl parataxis goeswith".split()
)
_CLAUSES = (Link.CLAUSE, Link.GOVERNED_VERB)


def lexical(context: Context) -> Blocks:
    """Open-class words of the sentence and the two around it; the two words on each side, with their tags."""
    parse = context.parse
    target = context.token
    sentence = context.sentence
    window = []
    for distance in (*range(-WINDOW, 0), *range(1, WINDOW + 1)):
        token = target + distance
        word = parse.words[token].lower() if token in sentence.tokens else "(none)"
        tag = parse.tags[token] if token in sentence.tokens else "(none)"
        window += [f"word {distance:+}: {word}", f"tag {distance:+}: {tag}"]
    words = [word for token, word in sentence.open_words.items() if token != target]
    words += [word for other in context.sentence.around for word in other.open_words.values()]
    return {"window": window, "nearby": [f"nearby: {word}" for word in words]}


def object_head(context: Context) -> Blocks:
    """The object's head word and tag."""
    objects = [token for relation, token in context.arguments if relation == OBJECT]
    return {"object": [feature for token in objects for feature in _head(context, "object head", token)]}


def syntactic(context: Context) -> Blocks:
    """Arguments with heads, tags and paths; voice, clauses, prepositions, particles and the subcategorisation frame."""
    if context.pos != "verb":
        return _of_other_word(context)
    parse = context.parse
    verb = context.token
    clauses = context.clauses
    relations = {relation for relation, _ in context.arguments}
    children = clauses.children(verb)
    complements = [child for child in children if parse.labels[child] not in _NOT_IN_FRAME]
    frame = ["V" if token == verb else parse.labels[token] for token in sorted([verb, *complements])]
    structure = [
        f"voice: {'passive' if clauses.use_of(verb).is_passive else 'active'}",
        f"frame: {' '.join(frame)}",
        f"verb tag: {parse.tags[verb]}",
        f"verb label: {parse.labels[verb]}",
        *(f"has {relation}" for relation in relations),
        *(f"no {relation}" for relation in (SUBJECT, OBJECT) if relation not in relations),
        *(f"dependent: {parse.labels[child]}" for child in children if child > verb and parse.labels[child] != "punct"),
        *(f"path to {relation}: {_path(context, token)}" for relation, token in context.arguments),
        *(feature for child in children if clauses.links[child] in _CLAUSES for feature in _clause(context, child)),
    ]
    heads = [feature for relation, token in context.arguments for feature in _head(context, relation, token)]
    heads += [
        f"{parse.labels[child]}: {parse.lemmas[child].lower()}"
        for child in children
        if parse.labels[child] in ("acomp", "attr", "oprd", "advmod", "neg", "aux", "xcomp", "prep")
    ]
    if parse.heads[verb] != verb:
        heads.append(f"governor: {parse.lemmas[parse.heads[verb]].lower()}")
    particle = clauses.particle(verb)
    particles = context.particles or ([] if particle is None else [parse.words[particle].lower()])
    return {"structure": structure, "heads": heads, "particle": [f"particle: {' '.join(particles) or '(none)'}"]}


def _of_other_word(context: Context) -> Blocks:
    """The syntax of a noun, an adjective or an adverb: its form, its place in the parse, and its partners."""
    parse = context.parse
    word = context.token
    head = parse.heads[word]
    children = context.clauses.children(word)
    structure = [f"tag: {parse.tags[word]}", f"label: {parse.labels[word]}", f"governor tag: {parse.tags[head]}"]
    structure += [f"dependent: {parse.labels[child]}" for child in children]
    heads = [f"governor: {parse.lemmas[head].lower()}"]
    heads += [f"{parse.labels[child]}: {parse.lemmas[child].lower()}" for child in children]
    heads += [f"{relation}: {partner}" for _, relation, partner in partners_of(context)]
    return {"structure": structure, "heads": heads}


def hypernyms(context: Context) -> Blocks:
    """All that WordNet has above the arguments' commonest senses."""
    blocks: Blocks = {}
    for relation, token in context.arguments:
        if (noun := context.clauses.noun_lemma(token)) and noun not in PRONOUNS:
            senses = wordnet.senses(noun.lower(), "noun") or wordnet.senses(head_word(noun).lower(), "noun")
            above = {name for sense in senses[:NOUN_SENSES] for name in wordnet.hypernyms(sense.synset)}
            place = slot(relation)
            blocks.setdefault(f"wordnet {place}", []).extend(f"{place} is under {name}" for name in above)
    return blocks


def entity_types(context: Context, entities: Entities) -> Blocks:
    """The arguments' named-entity types, given the sentence's entities."""
    return {
        "entities": [
            f"{slot(relation)} is named: {kind}"
            for relation, token in context.arguments
            for start, end, kind in entities
            if start <= context.span(token)[0] < end
        ]
    }


NAMED: dict[str, Callable[[Context], Blocks]] = {
    "lexical": lexical,
    "object": object_head,
    "syntactic": syntactic,
    "wordnet": hypernyms,
}


def _head(context: Context, name: str, token: int) -> list[str]:
    return [f"{name}: {head_word(context.noun(token)).lower()}", f"{name} tag: {context.parse.tags[token]}"]


def _clause(context: Context, head: int) -> Iterator[str]:
    parse = context.parse
    openers = (token for token in context.clauses.children(head) if token < head)
    opener = next((parse.words[token].lower() for token in openers if parse.labels[token] in ("mark", "aux", "cp")), "")
    yield f"clause: {parse.labels[head]} {parse.tags[head]}"
    yield f"clause: {parse.labels[head]} with {opener or 'nothing'}"


def _path(context: Context, token: int) -> str:
    """The labels from the verb up to where the two meet, and down to the argument."""
    parse = context.parse

    def upwards(start: int) -> list[int]:
        chain = [start]
        while parse.heads[chain[-1]] not in chain:
            chain.append(parse.heads[chain[-1]])
        return chain

    up = upwards(context.token)
    down = upwards(token)
    steps = [f"↑{parse.labels[each]}" for each in up if each not in down]
    return " ".join(steps + [f"↓{parse.labels[each]}" for each in reversed(down) if each not in up])


@dataclass(frozen=True)
class Vectoriser:
    """Some feature groups. `neighbours` is there for `ddn`, `encoder` for its group, and `parser` for `entities`."""

    groups: tuple[str, ...]
    neighbours: Neighbours | None
    encoder: Encoder | None
    parser: Parser

    def vectors(self, contexts: Sequence[Context], cache: Cache | None = None, threads: int = 1) -> list[Vector]:
        """A vector for each context."""
        vectors = []
        is_tuned = bool(self.encoder and self.encoder.tuned)
        for context, blocks in zip(contexts, self._named(contexts, cache), strict=True):
            vector = Vector({block: keys_of(names) for block, names in blocks.items()}, is_tuned=is_tuned)
            vectors.append(vector | self.neighbours.vector(context) if self.neighbours else vector)
        if self.encoder:
            targets = [context.target for context in contexts]
            for vector, encoded in zip(vectors, self.encoder.vectors(targets, cache, threads), strict=True):
                vector.dense["encoder"] = encoded
        return vectors

    def names(self, context: Context) -> dict[int | str, str]:
        """Words for each key and each dense block of a context's vector."""
        (blocks,) = self._named([context], None)
        names: dict[int | str, str] = {"encoder": "encoder: the word in its sentence"}
        names |= {key_of(name): name for block in blocks.values() for name in block}
        if self.neighbours:
            names |= self.neighbours.names(context)
        return names

    def _named(self, contexts: Sequence[Context], cache: Cache | None) -> Iterator[Blocks]:
        """Each context's features that have names, which are those of all groups but `ddn` and `encoder`."""
        entities = self._entities(contexts, cache) if "entities" in self.groups else None
        for context in contexts:
            blocks = {} if entities is None else entity_types(context, entities.get(context.sentence.text, []))
            for group in self.groups:
                if group in NAMED:
                    blocks |= NAMED[group](context)
            yield blocks

    def _entities(self, contexts: Sequence[Context], cache: Cache | None) -> dict[str, Entities]:
        """The named entities of each sentence whose target has arguments."""

        def compute(sentences: list[str]) -> list[bytes]:
            return [json.dumps(found).encode() for found in self.parser.entity_types(sentences)]

        sentences = [context.sentence.text for context in contexts if context.arguments]
        packed = cached(cache, f"entities {self.parser.info}", sentences, compute, "Finding names")
        return {sentence: json.loads(found) for sentence, found in packed.items()}
