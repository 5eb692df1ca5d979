"""The routes that say what there is to search, and `find`."""

from dataclasses import dataclass
from importlib.metadata import version

from vsd.api import options as o
from vsd.usage.entries import SURE
from vsd.usage.events import Event, Events
from vsd.web.answers import csv_answer
from vsd.web.endpoints import HttpCall, route
from vsd_indexer.support.errors import NotFoundError, UsageError
from vsd_indexer.support.results import Rows
from vsd_search.collocations.lookup import completions
from vsd_search.concordance.parts import PartSize, sizes_of
from vsd_search.concordance.results import Concordance, Share
from vsd_search.concordance.spans import is_attribute
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.overview import CorpusInfo, ScopeInfo, scope_info

MOST_EVENTS = 20_000
MOST_VALUES = 2_000


@dataclass(frozen=True)
class Overview:
    """`default` are the corpora that answer when none is named. An index that has been emptied has none.

    When a request names no inventory, the senses are those of `inventory`, or of the user's file `own_senses`.
    A sense is doubtful if its confidence is under `sure`.
    """

    corpora: list[CorpusInfo]
    default: list[str]
    builtin: str | None
    inventory: str | None
    own_senses: str | None
    sure: float = SURE
    longest_text: int = o.LONGEST_TEXT


@route("GET", "version")
def version_of_vsd(request: HttpCall) -> dict[str, str]:
    """The `version` of vsd."""
    return {"version": version("vsd")}


@route("GET", "corpora")
def corpora(request: HttpCall) -> Overview:
    """The index's corpora, with their sizes."""
    own = request.index.corpora()
    is_english = all(corpus.language in ("en", None) for corpus in own)
    try:
        default = request.index.counts().names
    except NotFoundError:
        default = []
    taggers = request.taggers
    return Overview(own, default, BUILTIN if is_english else None, taggers.usual_inventory, taggers.own)


@route("GET", "scope")
def scope(request: HttpCall, corpus: o.Corpus = None, where: o.Where = None) -> ScopeInfo:
    """The size of some corpora or of a sub-corpus, and the fields that divide them."""
    return scope_info(request.index.counts(corpus, where), request.index.counts(corpus))


@route("GET", "values")
def values(request: HttpCall, field: o.Word, corpus: o.Corpus = None) -> list[PartSize]:
    """A field's values with the most words, in their own order."""
    sizes = sizes_of(request.index.counts(corpus).scope, field)
    largest = set(sorted(sizes, key=lambda size: -size.words)[:MOST_VALUES])
    return [size for size in sizes if size in largest and size.value is not None]


@route("GET", "complete")
def complete(request: HttpCall, prefix: o.Word, corpus: o.Corpus = None) -> list[str]:
    """The commonest words that begin with `prefix`."""
    return completions(request.index.counts(corpus), prefix)


@route("GET", "events", "events")
def events(request: HttpCall) -> Rows[Event]:
    given = request.options
    request.require_text(given.get("corpus"))
    is_tagged = given.get("senses", True) and (given.get("inventory") or request.taggers.own)
    stream = request.run(lazy=True, workers=1, **request.taggers.for_index(given.get("inventory")) if is_tagged else {})
    if request.format == "csv":
        return csv_answer(stream.batches(Events.table), "events")  # type: ignore[return-value]
    if stream.total > MOST_EVENTS:
        raise UsageError(f"There are {stream.total:,} events, over {MOST_EVENTS:,}. Give sample, or format=csv.")
    return stream.listed()


@route("GET", "find", "find")
def find(request: HttpCall) -> Concordance | Rows[Share]:
    given = request.options
    if any(is_attribute(name.strip().lower()) for each in given.get("by", ()) for name in each.split(",")):
        given.setdefault("top", o.MOST_ROWS)
    if request.format == "csv":
        request.require_text(given.get("corpus"))
        given["lazy"] = "by" not in given
    # A concordance names the files that it leaves out.
    return request.look_up(may_lack_text="by" not in given)
