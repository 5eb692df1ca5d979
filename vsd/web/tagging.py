"""The routes that take text: `tag` and `attach`."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from vsd.api.attaching import Attachment, attach
from vsd.api.index import Index
from vsd.taggers.tags import Tag
from vsd.web.parameters import CorpusNames, Name
from vsd.web.tables import Format, answer, csv_of, flattened
from vsd.web.taggers import InventoryName, Taggers

LONGEST_TEXT = 50_000
MOST_AT_ONCE = 1_000
Passage = Annotated[str, Field(max_length=LONGEST_TEXT)]


class Text(BaseModel):
    """A text, or in its place a batch. The rest are `vsd tag`'s options; `inventory` may be a dictionary's rows."""

    text: Passage | None = None
    texts: list[Passage | None] | None = Field(None, max_length=MOST_AT_ONCE)
    word: Name | list[Name] | None = None
    inventory: InventoryName | list[dict[str, Any]] = None
    fallback: bool = False
    abstain: bool = True
    explain: bool = True
    alternatives: int = Field(2, ge=0, le=100)


class Phrases(BaseModel):
    """A text, or in its place four words for each phrase."""

    text: Passage | None = None
    quads: list[tuple[Name, Name, Name, Name]] | None = Field(None, max_length=MOST_AT_ONCE)
    corpus: CorpusNames = None
    where: str | None = Field(None, min_length=1)


def tagging_routes(index: Index, taggers: Taggers) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.post("/tag", response_model=list[Tag] | list[list[Tag]])
    def tag(body: Text, format: Format = "json") -> Any:
        """Each verb's sense, or for `texts` a list of such lists. Offsets count Unicode code points."""
        if (body.text is None) == (body.texts is None):
            raise HTTPException(422, "Give either text or texts.")
        tagger = taggers.for_text(body.inventory, body.fallback, body.abstain)
        options: Any = {"word": body.word, "explain": body.explain, "alternatives": body.alternatives}
        if body.text is not None:
            return answer(tagger.tag(body.text, **options), Tag, format)
        tagged = list(tagger.pipe([text or "" for text in body.texts or ()], **options))
        if format == "json":
            return tagged
        numbered = ((number, each) for number, tags in enumerate(tagged, 1) for each in tags)
        return csv_of([{"document": number} | flattened(each)[0] for number, each in numbered], Tag)

    @router.post("/attach", response_model=list[Attachment])
    def attach_phrases(body: Phrases, format: Format = "json") -> Any:
        """Whether each prepositional phrase belongs to the verb or to its object."""
        found = attach(body.text, quads=body.quads, index=index, corpus=body.corpus, where=body.where)
        return answer(found, Attachment, format)

    return router
