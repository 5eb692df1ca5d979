"""Opening a tagger: a model's file, a method by name, or the built-in model."""

import os
from functools import cache
from typing import Any, Literal, overload

from vsd.api.index import Index
from vsd.datasets.inventories import InventoryName, open_inventory
from vsd.datasets.lemmas import Lemmas
from vsd.features.cache import delete_unsealed_cache
from vsd.features.counts import counts_for_senses
from vsd.inventories import WORDNET
from vsd.taggers.builtin import SMALL, builtin_model
from vsd.taggers.model import Model
from vsd.taggers.opening import open_model
from vsd.taggers.tagger import Tagger
from vsd.taggers.tags import Tag
from vsd_indexer.parsing import describe_parser
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.settings import Settings
from vsd_search.corpora.reader import Corpora


@overload
def load(
    model: str | os.PathLike[str] | None = None,
    *,
    method: None = None,
    inventory: InventoryName = None,
    fallback: Literal[False] = False,
    abstain: bool = True,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    settings: Settings | None = None,
    **options: Any,
) -> Model: ...


@overload
def load(
    model: str | os.PathLike[str] | None = None,
    *,
    method: str | None = None,
    inventory: InventoryName = None,
    fallback: bool = False,
    abstain: bool = True,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    settings: Settings | None = None,
    **options: Any,
) -> Tagger: ...


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    method: str | None = None,
    inventory: InventoryName = None,
    fallback: bool = False,
    abstain: bool = True,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    settings: Settings | None = None,
    **options: Any,
) -> Tagger:
    """Open a model's file, `builtin:large`, a knowledge-based `method`, or with none of those the built-in model.

    A built-in model's `inventory` is `wordnet`, `propbank`, or a dictionary of your own as a file or as rows.
    With `fallback`, that model gets the verbs that your own lacks, and the uses on which yours would `abstain`.
    Only the methods that need counts open `index`. `options` are settings by name, such as `parser`.
    """
    settings = (settings or Settings()).updated(**options)
    if model is not None and method is not None:
        raise UsageError("Give --model or --method, not both.")
    delete_unsealed_cache()
    if method is None:
        tagger = open_model(model, inventory, settings, fallback, abstain)
    elif fallback or open_inventory(inventory) not in (None, WORDNET):
        raise UsageError("A --method has WordNet's senses for every word. Leave out --inventory and --fallback.")
    else:
        tagger = _open_method(method, open_index(index, settings), corpus, settings)
    if parser := settings.named("parser"):
        language = describe_parser(parser).language
        if language != tagger.language:
            raise UsageError(
                f"This tagger is for {tagger.language!r}, and the parser {parser} for {language!r}. Use another."
            )
        tagger.parser_name = parser
        tagger.checks_language = False
    tagger.gpu = settings.indexer.gpu
    return tagger


def tag(
    text: str, *, word: Lemmas = None, inventory: InventoryName = None, explain: bool = False, alternatives: int = 0
) -> list[Tag]:
    """Tag a text's verbs with the built-in model, or only the lemmas in `word`.

    Each call reads a dictionary again, so for many texts `load` it once.
    """
    _delete_unsealed_cache_once()
    tagger = builtin_model(SMALL, open_inventory(inventory) or WORDNET)
    return tagger.tag(text, word=word, explain=explain, alternatives=alternatives)


def open_index(index: Index | str | os.PathLike[str] | None, settings: Settings | None = None) -> Index:
    """What the `index` argument of a function stands for."""
    return index if isinstance(index, Index) else Index(index, settings)


@cache
def _delete_unsealed_cache_once() -> None:
    """`tag` is called in loops, so only its first call goes to the disk."""
    delete_unsealed_cache()


def _open_method(name: str, index: Index, corpus: Corpora, settings: Settings) -> Tagger:
    from vsd.taggers.knowledge import KnowledgeTagger

    tagger = KnowledgeTagger(name, index.reader, corpus, settings.vsd)
    if corpus or "index" in index.settings.given:
        counts_for_senses(index.reader, corpus)  # What was named must be there, even if no clue comes to need it.
    return tagger
