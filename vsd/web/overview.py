"""The routes that say what there is to search."""

from fastapi import APIRouter
from pydantic import BaseModel

from vsd.api.index import Index
from vsd.web.parameters import Corpora, Filter, Word
from vsd.web.taggers import Taggers
from vsd_indexer.support.errors import NotFoundError
from vsd_search.collocations.lookup import completions
from vsd_search.concordance.distributions import Parts, PartSize
from vsd_search.corpora.builtin import BUILTIN
from vsd_search.corpora.extent import Extent, extent_of
from vsd_search.corpora.overview import CorpusInfo, FieldInfo

MOST_VALUES = 2_000


class Overview(BaseModel):
    """`default` are the corpora that answer when none is named. An index that has been emptied has none.

    When a request names no inventory, the senses are those of `inventory`, or of the user's file `own_senses`.
    """

    corpora: list[CorpusInfo]
    default: list[str]
    builtin: str | None
    inventory: str | None
    own_senses: str | None


def overview_routes(index: Index, taggers: Taggers) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/corpora")
    def corpora() -> Overview:
        """The index's corpora, with their sizes."""
        own = index.corpora()
        is_english = all(corpus.language in ("en", None) for corpus in own)
        try:
            default = index.counts().names
        except NotFoundError:
            default = []
        return Overview(
            corpora=own,
            default=default,
            builtin=BUILTIN if is_english else None,
            inventory=taggers.usual_inventory,
            own_senses=taggers.own,
        )

    @router.get("/fields")
    def fields() -> list[FieldInfo]:
        """Each corpus's metadata, with ranges or commonest values."""
        return index.fields()

    @router.get("/scope")
    def scope(corpus: Corpora = None, where: Filter = None) -> Extent:
        """The size of some corpora or of a sub-corpus, and the fields that divide them."""
        return index.reader.retrying(lambda: extent_of(index.counts(corpus, where), index.counts(corpus)))

    @router.get("/values")
    def values(field: Word, corpus: Corpora = None) -> list[PartSize]:
        """A field's values with the most words, in their own order."""
        sizes = index.reader.retrying(lambda: Parts(index.reader.scope(index.counts(corpus)), field, None).sizes())
        largest = set(sorted(sizes, key=lambda size: -size.words)[:MOST_VALUES])
        return [size for size in sizes if size in largest and size.value is not None]

    @router.get("/complete")
    def complete(prefix: Word, corpus: Corpora = None) -> list[str]:
        """The commonest words that begin with `prefix`."""
        return index.reader.retrying(lambda: completions(index.counts(corpus), prefix))

    return router
