"""The forms of an answer: JSON, CSV and other downloads."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from starlette.responses import JSONResponse, Response, StreamingResponse

from vsd_indexer.support.results import Table, to_json

ROWS_AT_ONCE = 2_000
# It tells Excel that the file is UTF-8.
_BYTE_ORDER_MARK = "\ufeff"


class JsonAnswer(JSONResponse):
    """What `--json` prints. A byte of a file's name that is not UTF-8 is written as an escape such as `\\udce9`."""

    def render(self, content: Any) -> bytes:
        return to_json(content).encode(errors="backslashreplace")


def csv_answer(tables: Iterable[Table], name: str) -> Response:
    """Some tables as one file. It is sent as its rows are made, so it can be of any size."""
    pieces = _csv_pieces(tables)
    header = next(pieces)  # So that an error in making the first table still gets its status.
    return StreamingResponse(chain([header], pieces), media_type="text/csv", headers=_saved_as(f"vsd-{name}.csv"))


def download(content: bytes, name: str, media_type: str) -> Response:
    """An answer that a browser saves as a file."""
    return Response(content, media_type=media_type, headers=_saved_as(name))


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


def _csv_pieces(tables: Iterable[Table]) -> Iterator[bytes]:
    for number, piece in enumerate(piece for table in tables for piece in _cut(table)):
        sheet = io.StringIO()
        piece.write(sheet, ",")
        text = sheet.getvalue().partition("\n")[2] if number else _BYTE_ORDER_MARK + sheet.getvalue()
        yield text.encode(errors="backslashreplace")


def _cut(table: Table) -> Iterator[Table]:
    """Its header, and then a few of its rows at a time."""
    yield replace(table, rows=())
    rows = iter(table.rows)
    while some := list(islice(rows, ROWS_AT_ONCE)):
        yield replace(table, rows=some)
