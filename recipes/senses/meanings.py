"""A vector for each PropBank roleset, each verb's synset and each other synset of an ambiguous word, in one space.

A verb's begins as release 2.0 had it. Any other is a learnt function of some views of its gloss, which reaches senses
with no tagged instance at a tenth of the cost of encoding every gloss at every step. All have corrections: one of
their own, and others that they share with their kin in WordNet.
"""

from collections import Counter
from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from recipes.senses.network import Excerpt, Network, batches_of
from vsd.features.pieces import Pieces, Span
from vsd.inventories import PROPBANK, Sense, wordnet
from vsd.inventories.wordnet import Synset
from vsd.taggers.glosses import as_example
from vsd_indexer.support.reporting import tracked

WIDTH = 384
LONGEST_GLOSS = 32
# How many levels of hypernyms a synset shares corrections with, and what a shared correction counts for.
LEVELS = 3
SHARED = 0.6
MOST_CORRECTIONS = 10


class Meanings(nn.Module):
    """The vectors of meanings, by their `rows`. `of_verbs` has the first rows, and `views` the rest."""

    def __init__(self, of_verbs: Tensor, views: Tensor) -> None:
        super().__init__()
        self.first_viewed = len(of_verbs)
        self.start = torch.cat([of_verbs * WIDTH**0.5, views[:, :WIDTH] / 2])
        self.views = views
        self.mix = nn.Sequential(nn.Dropout(0.15), nn.Linear(views.shape[1], 768), nn.GELU(), nn.Linear(768, WIDTH))
        self.straight = nn.Linear(WIDTH, WIDTH, bias=False)
        nn.init.zeros_(self.straight.weight)
        self.corrections_of = _corrections()
        self.corrections = nn.EmbeddingBag(int(self.corrections_of.max()) + 1, WIDTH, mode="sum", sparse=True)
        nn.init.zeros_(self.corrections.weight)

    def forward(self, numbers: Tensor) -> Tensor:
        corrections = self.corrections_of[numbers]
        weights = torch.full(corrections.shape, SHARED)
        # Now and then a sense must do without its own correction, as an unseen sense always does.
        weights[:, 0] = (torch.rand(len(numbers)) < 0.7) / 0.7 if self.training else 1
        is_used = corrections >= 0
        sizes = is_used.sum(1)
        vectors = self.start[numbers] + self.corrections(
            corrections[is_used], sizes.cumsum(0) - sizes, weights[is_used]
        )
        (viewed,) = (numbers >= self.first_viewed).nonzero(as_tuple=True)
        views = self.views[numbers[viewed] - self.first_viewed]
        learnt = self.mix(views) + self.straight(views[:, WIDTH : 2 * WIDTH])
        return functional.normalize(vectors.index_add(0, viewed, learnt))


@cache
def rows() -> dict[str, int]:
    """The row of each synset's name and each roleset's."""
    rolesets = (sense.key for verb in PROPBANK.lemmas("verb") for sense in PROPBANK.senses(verb))
    names = [*(it.name for it in wordnet.all_synsets("verb")), *rolesets, *(it.name for it in viewed_synsets())]
    return {name: row for row, name in enumerate(dict.fromkeys(names))}


def row_of(sense: Sense) -> int | None:
    """Synonyms in WordNet share a row. The only sense of a noun, adjective or adverb may have none."""
    return rows().get(sense.synset or sense.key)


@cache
def viewed_synsets() -> list[Synset]:
    """Those of nouns, adjectives and adverbs that have a choice of senses."""
    return [
        synset
        for pos in ("noun", "adjective", "adverb")
        for synset in wordnet.all_synsets(pos)
        if any(len(wordnet.synset_counts(word, pos)) > 1 for word in synset.words)
    ]


def summaries(network: Network, pieces: Pieces) -> Tensor:
    """A sentence encoder's vector for the words and the gloss of each of `viewed_synsets`."""
    texts = [f"{', '.join(it.words[:3]).replace('_', ' ')}: {_gloss(it)}" for it in viewed_synsets()]
    return _encoded([(text, None) for text in texts], network, pieces)


def readings(network: Network, pieces: Pieces) -> Tensor:
    """A sense encoder's vector for the first word of each of `viewed_synsets`, followed by its gloss."""
    examples = [as_example(it.words[0].replace("_", " "), it.pos, _gloss(it)) for it in viewed_synsets()]
    return _encoded(examples, network, pieces)


def views(readings: Tensor, summaries: Tensor) -> Tensor:
    """Side by side for each synset: its reading, its summary, and the summary of the nearest one above it."""
    centred = summaries - summaries.mean(0)
    reduced = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -WIDTH:]
    number_of = {synset: number for number, synset in enumerate(viewed_synsets())}
    parents = [
        next((number_of[it] for it in _above(synset) if it in number_of), own) for synset, own in number_of.items()
    ]
    parts = [readings - readings.mean(0), reduced, reduced[parents]]
    return torch.cat([functional.normalize(part) * WIDTH**0.5 for part in parts], dim=1)


def _gloss(synset: Synset) -> str:
    return wordnet.tidy_gloss(synset.definition)


def _above(synset: Synset) -> list[Synset]:
    """Its first hypernyms, nearest first. An adjective has the head of its cluster."""
    if synset.pos == "adjective":
        return synset.related("similar")[:1] if ".s." in synset.name else []
    chain = [synset]
    while len(chain) <= LEVELS and (parents := chain[-1].related("hypernyms", "instance of")):
        chain.append(parents[0])
    return chain[1:]


def _corrections() -> Tensor:
    """For each row, the numbers of its corrections, its own first. The padding is -1."""
    kin = {}
    for synset in [*wordnet.all_synsets("verb"), *viewed_synsets()]:
        lexical_file = synset.keys[0].split(":")[1]
        linked = synset.related("topics", "pertainyms", "derivations")
        kin[synset.name] = list(dict.fromkeys([lexical_file, synset, *_above(synset), *linked]))
    counts = Counter(relative for relatives in kin.values() for relative in relatives)
    shared = (relative for relative, count in counts.items() if count > 1)
    number_of = {relative: number for number, relative in enumerate(shared, len(rows()))}
    table = []
    for name, row in rows().items():
        numbers = [row, *(number_of[it] for it in kin.get(name, ()) if it in number_of)]
        table.append((numbers + [-1] * MOST_CORRECTIONS)[:MOST_CORRECTIONS])
    return torch.tensor(table)


def _encoded(targets: list[tuple[str, Span | None]], network: Network, pieces: Pieces) -> Tensor:
    """With no span, the whole text is the target."""
    excerpts = []
    for text, span in targets:
        window = pieces.windows(text, [span] if span else [])[0]
        ids = window.ids[:-1][: LONGEST_GLOSS - 1] + window.ids[-1:]
        excerpts.append(Excerpt(ids, [window.targets.get(0, slice(0, len(ids)))]))
    vectors: dict[int, Tensor] = {}
    with torch.no_grad():
        for batch in tracked(list(batches_of(excerpts)), "Encoding glosses"):
            vectors.update(zip(map(id, batch), network(batch), strict=True))
    return torch.stack([vectors[id(excerpt)] for excerpt in excerpts])
