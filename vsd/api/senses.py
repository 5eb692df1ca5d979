"""What an inventory holds for a word, beside what the user's own text shows of each sense."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from vsd.api import options as o
from vsd.api.index import Index, IndexName, open_index
from vsd.api.operations import operation
from vsd.datasets.dataset import open_inventory
from vsd.inventories import PROPBANK, WORDNET, Inventory, Sense, find_lemma, tables
from vsd.inventories.inventory import Dictionary
from vsd_indexer.languages.inflections import prefixed_spellings
from vsd_indexer.support.errors import NotFoundError
from vsd_indexer.support.results import Rows
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.counts import Corpora

if TYPE_CHECKING:
    from vsd.usage.entries import VerbEntry

OBJECTS_SHOWN = 6


@dataclass(frozen=True)
class SenseInfo:
    """One sense of a word, as `vsd senses` lists it. `count` is its frequency in SemCor, or in PropBank's tagged text.

    With an index, `frequency` and `share` are its own there, estimated from a sample if the word is common. A roleset
    lists the `wordnet` senses that are linked to it, and a sense of a dictionary those that it gathers.
    """

    COLUMNS = (
        *("sense", "synset", "gloss", "count", "examples", "objects", "frequency", "share", "roleset", "verbnet"),
        *("supersense", "ili", "wordnet", "pos", "synonyms", "roles"),
    )

    sense: str
    synset: str
    pos: str
    gloss: str
    examples: list[str]
    synonyms: list[str]
    count: int
    objects: list[str]
    frequency: int | None = None
    share: float | None = None
    wordnet: list[str] = field(default_factory=list)
    roleset: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    verbnet: list[str] = field(default_factory=list)
    supersense: str | None = None
    ili: str | None = None


@operation("GET")
def senses(
    word: o.Word,
    *,
    pos: o.WordClass = None,
    inventory: o.Inventory = None,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
) -> Rows[SenseInfo]:
    """List all of a word's senses in a dictionary. For those in your own text, see `sketch --senses` or `--uses`.

    They come in the dictionary's order, with their counts, typical objects and other names. A key gives that one sense.
    """
    key = word.strip()
    source = open_inventory(inventory) or (PROPBANK if PROPBANK.is_key(key) else WORDNET)
    lemma, found_pos = find_lemma(source, word, pos)
    listed = [sense for sense in source.senses(lemma, found_pos) if sense.key == key or not source.sense(key)]
    opened = open_index(index)
    entry = opened.reader.retrying(lambda: _own_entry(opened, lemma, found_pos, source, corpus, where))
    return Rows(_info(sense, lemma, found_pos, source, entry) for sense in listed)


def _own_entry(
    index: Index, lemma: str, pos: str, inventory: Inventory, corpus: Corpora, where: str | None
) -> "VerbEntry | None":
    """None if there is no English text of the user's to count in."""
    if not (corpus or where or index.corpora()):
        return None
    counts = index.counts(corpus, where)
    stored = [each.name for each in counts.corpora if each.name != BUILTIN and each.state.has_text]
    if counts.language not in ("en", None) or not (stored or where):
        return None
    counts = counts if where else index.counts(stored)
    from vsd.api.usage import UseTagger
    from vsd.usage.entries import Listing, VerbEntry
    from vsd.usage.lookup import Word

    tagger = UseTagger(index, inventory=inventory if isinstance(inventory, Dictionary) else inventory.name)
    if pos == "verb":
        lemma = next((it for it in prefixed_spellings(lemma) if counts.entry("verb", it)), lemma)
    try:
        return tagger.entry(counts, Word(lemma, pos), Listing(OBJECTS_SHOWN))
    except NotFoundError:
        return VerbEntry(lemma, 0, 0, [], pos)


def _info(sense: Sense, lemma: str, pos: str, inventory: Inventory, entry: "VerbEntry | None") -> SenseInfo:
    """Typical objects come from the user's text if there is any, and else from news."""
    objects = [] if isinstance(inventory, Dictionary) else list(tables.read("objects").get(sense.key, ()))
    frequency = share = None
    if entry:
        spellings = prefixed_spellings(lemma)
        own = next((use for use in entry.senses if use.sense == sense.key and use.lemma in spellings), None)
        objects = [each.noun for each in own.objects] if own else []
        share = own.share if own else 0.0
        frequency = round(share * entry.total)
    return SenseInfo(
        sense=sense.key,
        synset=sense.synset,
        pos=pos,
        gloss=sense.gloss,
        examples=list(sense.examples),
        synonyms=[name.replace("_", " ") for name in sense.synonyms],
        count=sense.count,
        objects=objects,
        frequency=frequency,
        share=share,
        wordnet=_wordnet_senses(sense, lemma, pos, inventory),
        **vars(inventory.links(sense.key)),
    )


def _wordnet_senses(sense: Sense, lemma: str, pos: str, inventory: Inventory) -> list[str]:
    if isinstance(inventory, Dictionary):
        return next(list(entry.wordnet) for entry in inventory.entries_of(lemma, pos) if entry.sense == sense.key)
    links = tables.read("links") if inventory is PROPBANK else {}
    return [key for key, (_, roleset, _) in links.items() if roleset == sense.key]
