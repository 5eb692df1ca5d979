"""The routes that describe one word: by its partners, or by its senses."""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from vsd.api.frames import Frames, frames
from vsd.api.index import Index
from vsd.api.senses import SenseInfo, senses
from vsd.usage.contrasts import SenseComparison, SenseContrast
from vsd.usage.entries import SenseUse, VerbEntry
from vsd.web.parameters import Corpora, Filter, MaybeWord, Pos, Rank, Sample, Top, Word, require_text
from vsd.web.tables import Format, answer
from vsd.web.taggers import InventoryName, Taggers
from vsd_search.collocations.comparison import Comparison, Contrast
from vsd_search.collocations.similarity import Use
from vsd_search.collocations.sketches import Collocate, Sketch, WordClass


def sketching_routes(index: Index, taggers: Taggers) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.get("/sketch", response_model=Sketch | VerbEntry)
    def sketch(
        word: Word,
        senses: bool = False,
        inventory: InventoryName = None,
        sample: Sample = None,
        seed: int | None = None,
        examples: Annotated[int | None, Query(ge=0, le=100)] = None,
        pos: WordClass | None = None,
        rank: Rank = "logdice",
        top: Top = 12,
        relation: Word = "all",
        corpus: Corpora = None,
        where: Filter = None,
        by: MaybeWord = None,
        bin: MaybeWord = None,
        format: Format = "json",
    ) -> Any:
        """A word's top partners in each relation, with its patterns, modifiers and frames; or a verb's `senses`."""
        require_text(index, corpus, where, by, senses)
        options: dict[str, Any] = {"pos": pos, "rank": rank, "top": top, "relation": relation, "by": by, "bin": bin}
        options |= {"corpus": corpus, "where": where, "sample": sample, "seed": seed, "examples": examples}
        if senses:
            entry = index.sketch(word, senses=True, **options, **taggers.for_index(inventory))
            return answer(entry, SenseUse, format, entry.senses)
        made = index.sketch(word, senses=False, inventory=inventory, **options)
        return answer(made, Collocate, format, made.rows)

    @router.get("/compare", response_model=Comparison | SenseComparison)
    def compare(
        word: Word,
        other: MaybeWord = None,
        senses: bool = False,
        inventory: InventoryName = None,
        sample: Sample = None,
        seed: int | None = None,
        pos: Pos = None,
        rank: Rank = "frequency",
        top: Top = 50,
        relation: Word = "object",
        corpus: Corpora = None,
        where: Filter = None,
        against: Filter = None,
        against_corpus: Corpora = None,
        format: Format = "json",
    ) -> Any:
        """Two words, or one word or its `senses` in two corpora or sub-corpora."""
        require_text(index, corpus, where, senses)
        require_text(index, against_corpus or corpus, against, senses)
        options: dict[str, Any] = {"other": other, "pos": pos, "sample": sample, "seed": seed}
        options |= {"corpus": corpus, "where": where, "against": against, "against_corpus": against_corpus}
        if senses:
            contrasts = index.compare(word, senses=True, **options, **taggers.for_index(inventory))
            return answer(contrasts, SenseContrast, format, contrasts.senses)
        made = index.compare(word, senses=False, rank=rank, top=top, relation=relation, inventory=inventory, **options)
        return answer(made, Contrast, format, made.rows)

    @router.get("/uses", response_model=list[Use])
    def uses(
        verb: Word,
        sample: Sample = None,
        seed: int | None = None,
        corpus: Corpora = None,
        where: Filter = None,
        format: Format = "json",
    ) -> Any:
        """A verb's uses, clustered with no inventory."""
        require_text(index, corpus, where)
        return answer(index.uses(verb, sample=sample, seed=seed, corpus=corpus, where=where), Use, format)

    @router.get("/senses", response_model=list[SenseInfo])
    def senses_of(
        word: Word,
        pos: Pos = None,
        inventory: InventoryName = None,
        corpus: Corpora = None,
        where: Filter = None,
        format: Format = "json",
    ) -> Any:
        """What an inventory holds for a word, with each sense's frequency in the index."""
        require_text(index, corpus, where)
        listed = senses(
            word, pos=pos, inventory=inventory or taggers.inventory, index=index, corpus=corpus, where=where
        )
        return answer(listed, SenseInfo, format)

    @router.get("/frames")
    def frames_of(word: Word, pos: WordClass | None = None, corpus: Corpora = None, where: Filter = None) -> Frames:
        """The frames of a verb, a noun or an adjective, and what each slot prefers."""
        require_text(index, corpus, where)
        return frames(word, pos=pos, index=index, corpus=corpus, where=where)

    return router
