"""The routes that tag and train. Rows come with each request in place of a file."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import HTTPException, Response
from pydantic import BaseModel, Field

from vsd.api import options as o
from vsd.api.frames import Frames
from vsd.api.senses import SenseInfo
from vsd.api.suggestions import Suggestion
from vsd.learning.evaluation import Evaluation
from vsd.taggers.tags import Tag
from vsd.web.answers import csv_answer, download
from vsd.web.endpoints import HttpCall, Name, route
from vsd.web.taggers import InventoryName
from vsd_indexer.support.results import Rows, Table

MOST_LABELLED = 10_000


class LabelledRow(BaseModel):
    """A sentence with its word marked like [[this]]."""

    text: str
    sense: Name | None = None
    lemma: Name | None = None
    pos: Name | None = None
    document: str | int | None = None


LabelledRows = Annotated[list[LabelledRow], Field(max_length=MOST_LABELLED)]
Passage = Annotated[str, Field(max_length=o.LONGEST_TEXT)]


@route("GET", "senses", "senses")
def senses(request: HttpCall) -> Rows[SenseInfo]:
    request.options.setdefault("inventory", request.taggers.inventory)
    return request.look_up()


@route("GET", "frames", "frames", without=("verb",))
def frames(request: HttpCall, word: o.Word) -> Frames:
    request.options["verb"] = word
    return request.look_up()


@route("POST", "tag", "tag", "load", without=("corpus",))
def tag(
    request: HttpCall,
    text: Passage | None = None,
    texts: Annotated[list[Passage | None] | None, Field(max_length=o.MOST_ROWS)] = None,
    word: Name | list[Name] | None = None,
    inventory: InventoryName | list[dict[str, Any]] = None,
    explain: bool = True,
    alternatives: Annotated[int, Field(ge=0, le=100)] = 2,
) -> list[Tag] | list[list[Tag]]:
    """Each word's sense, or for `texts` a list of such lists. `inventory` may be the rows of a dictionary."""
    if (text is None) == (texts is None):
        raise HTTPException(422, "Give either text or texts.")
    tagger = request.taggers.for_text(inventory, "fallback" in request.options, "abstain" not in request.options)
    asked: dict[str, Any] = {
        "word": word,
        "pos": request.options.get("pos"),
        "explain": explain,
        "alternatives": alternatives,
    }
    if text is not None:
        return tagger.tag(text, **asked)
    return _TaggedTexts(tagger.pipe([each or "" for each in texts or ()], **asked))


@route("POST", "suggest", "suggest")
def suggest(request: HttpCall, labelled: LabelledRows | None = None) -> Rows[Suggestion]:
    """The sentences of a word that are most worth labelling."""
    return request.run(labelled=labelled or None)


@route("POST", "evaluate", "cross_validate")
def evaluate(request: HttpCall, rows: LabelledRows) -> Evaluation:
    """Cross-validate what `train` would make of the rows."""
    return request.run(data=_labelled(rows))


@route("POST", "train", "train")
def train(request: HttpCall, rows: LabelledRows) -> Response:
    """A model's file."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "model.vsd"
        request.run(data=_labelled(rows), output=file)
        return download(file.read_bytes(), file.name, "application/zip")


@route("POST", "rows")
def rows_as_csv(request: HttpCall, rows: LabelledRows) -> Response:
    """The labelled rows as a CSV file that `vsd train` reads."""
    has_pos = any(row["pos"] for row in _labelled(rows))
    columns = ("text", "sense", "lemma", "pos") if has_pos else ("text", "sense", "lemma")
    return csv_answer([Table(columns, [[row[name] for name in columns] for row in _labelled(rows)])], "rows")


class _TaggedTexts(list[list[Tag]]):
    def table(self) -> Table:
        """Each tag's `document` is the number of its text, from 1."""
        numbers = [number for number, tags in enumerate(self, 1) for _ in tags]
        table = Rows((each for tags in self for each in tags), Tag).table()
        rows = [[number, *row] for number, row in zip(numbers, table.rows, strict=True)]
        return Table(["document", *table.columns], rows, as_json=table.as_json)


def _labelled(rows: list[Any]) -> list[dict[str, Any]]:
    return [row for row in rows if row["sense"]]
