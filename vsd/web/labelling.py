"""The routes for a user's own senses. Rows come with each request, so the server keeps nothing."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from vsd.api.index import Index
from vsd.api.learning import cross_validate, train
from vsd.api.suggesting import Suggestion, suggest
from vsd.web.parameters import CorpusNames, Name
from vsd.web.tables import Format, answer, csv_of, download
from vsd.web.taggers import InventoryName

MOST_ROWS = 2_000


class Row(BaseModel):
    """A sentence with its verb marked like [[this]]."""

    text: str
    sense: Name | None = None
    lemma: Name | None = None


class Rows(BaseModel):
    rows: list[Row] = Field(max_length=MOST_ROWS)

    @property
    def labelled(self) -> list[dict[str, Any]]:
        return [row.model_dump() for row in self.rows if row.sense]


class Training(Rows):
    """The options of `vsd train`."""

    unlabelled: bool = False
    corpus: CorpusNames = None
    where: str | None = Field(None, min_length=1)


class Wish(BaseModel):
    """The options of `vsd suggest`."""

    verb: Name
    labelled: list[Row] = Field([], max_length=MOST_ROWS)
    top: int = Field(20, ge=1, le=1_000)
    inventory: InventoryName = None
    corpus: CorpusNames = None
    where: str | None = Field(None, min_length=1)


def labelling_routes(index: Index) -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.post("/suggest", response_model=list[Suggestion])
    def suggest_rows(body: Wish, format: Format = "json") -> Any:
        """A verb's sentences that are most worth labelling."""
        options = body.model_dump()
        options["labelled"] = options["labelled"] or None
        return answer(suggest(index=index, **options), Suggestion, format)

    @router.post("/evaluate")
    def evaluate(body: Rows) -> dict[str, Any]:
        """Five-fold cross-validation of what `train` would make of the rows."""
        result = cross_validate(body.labelled, index=index, settings=index.settings)
        return {name: value for name, value in vars(result).items() if name not in ("answers", "about")}

    @router.post("/train")
    def train_model(body: Training) -> Response:
        """A model's file."""
        with TemporaryDirectory() as folder:
            file = Path(folder) / "model.vsd"
            train(body.labelled, index=index, output=file, settings=index.settings, **body.model_dump(exclude={"rows"}))
            return download(file.read_bytes(), file.name, "application/zip")

    @router.post("/rows")
    def rows_as_csv(body: Rows) -> Response:
        """The labelled rows as a CSV file that `vsd train` reads."""
        return csv_of(body.labelled, Row)

    return router
