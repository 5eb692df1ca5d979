"""Opening a tagger: a model's file, a method by name, or the built-in model."""

from typing import Annotated, Any, Literal, overload

from vsd.api import options as o
from vsd.api.index import Index, IndexName, open_index
from vsd.api.operations import Option, operation
from vsd.datasets.dataset import open_inventory
from vsd.datasets.instance import Lemmas
from vsd.features.counts import counts_for_senses
from vsd.inventories import WORDNET
from vsd.taggers.models import Model, builtin_model, open_model
from vsd.taggers.scorer import NoSenses
from vsd.taggers.tagger import Tagger
from vsd.taggers.tags import Tag
from vsd_indexer.parsing import describe_parser
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.results import Rows
from vsd_indexer.support.settings import Settings
from vsd_search.corpora.counts import Corpora


@overload
def load(
    model: o.FilePath | None = None, *, method: None = None, fallback: Literal[False] = False, **options: Any
) -> Model: ...
@overload
def load(model: o.FilePath | None = None, **options: Any) -> Tagger: ...
@operation(settings=(*o.TAGGING, "workers"))
def load(
    model: Annotated[o.FilePath | None, o.MODEL] = None,
    *,
    method: o.Method = None,
    inventory: o.Inventory = None,
    fallback: Annotated[bool, Option("Give what your own senses leave out to the built-in model.")] = False,
    abstain: Annotated[bool, Option("Let your model give no sense to a use unlike all its rows.")] = True,
    index: IndexName = None,
    corpus: o.Corpus = None,
    settings: Settings | None = None,
    **options: Any,
) -> Tagger:
    """Open a model's file, a knowledge-based `method`, or with neither the built-in model.

    The built-in model's `inventory` is `wordnet`, `propbank`, or a dictionary of your own as a file or as rows.
    With `fallback`, that model gets the words that your own lacks, and the uses on which yours would `abstain`.
    Only the methods that need counts open `index`. `options` are settings by name, such as `parser`.
    """
    settings = (settings or Settings()).updated(**options)
    if model is not None and method is not None:
        raise UsageError("Give --model or --method, not both.")
    if method is None:
        tagger = open_model(model, inventory, settings, fallback, abstain)
    elif fallback or open_inventory(inventory) not in (None, WORDNET):
        raise UsageError("A --method has WordNet's senses for every word. Leave out --inventory and --fallback.")
    else:
        tagger = _open_method(method, open_index(index, settings), corpus, settings)
    if parser := settings.named("parser"):
        is_chosen = any(each is not None for each in (model, method, inventory))
        tagger = for_language(tagger, describe_parser(parser).language, f"the parser {parser}", is_chosen)
        tagger.parser_name = parser
        tagger.checks_language = False
    tagger.gpu = settings.indexer.gpu
    return tagger


@operation("POST")
def tag(
    text: Annotated[str, o.TEXT],
    *,
    word: Annotated[
        Lemmas, Option("Tag only these lemmas, separated by commas; with --method, as nouns too.", list[str])
    ] = None,
    pos: o.Parts = None,
    inventory: o.Inventory = None,
    explain: Annotated[bool, Option("Show what decided.")] = False,
    alternatives: Annotated[int, Option("How many runners-up to list.", least=0, over_http=(0, 100))] = 0,
) -> Rows[Tag]:
    """Give each verb of a text its sense, or with `pos` other words too, or only those marked like [[this]].

    It uses the built-in model. Each call reads a dictionary again, so for many texts `load` it once.
    """
    tagger = builtin_model(open_inventory(inventory) or WORDNET)
    return tagger.tag(text, word=word, pos=pos, explain=explain, alternatives=alternatives)


def for_language(tagger: Tagger, language: str, parser: str, is_chosen: bool) -> Tagger:
    """Unless the user has chosen the tagger, a `parser` of another language gives tags with no senses."""
    if language == tagger.language:
        return tagger
    if is_chosen:
        raise UsageError(f"This tagger is for {tagger.language!r}, and {parser} for {language!r}. Use another.")
    return Tagger(NoSenses(language))


def _open_method(name: str, index: Index, corpus: Corpora, settings: Settings) -> Tagger:
    from vsd.taggers.knowledge.methods import open_method

    tagger = open_method(name, index.reader, corpus, settings.vsd)
    if corpus or index.reader.is_named:
        counts_for_senses(index.reader, corpus)  # What was named must be there, even if no clue comes to need it.
    return tagger
