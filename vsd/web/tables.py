"""An answer's rows as a CSV download."""

import io
import json
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from typing import Any, Literal

from fastapi import Response

from vsd_indexer.support.spreadsheets import write_rows

Format = Literal["json", "csv"]

_NESTED = ("alternatives", "evidence", "distribution", "metadata")
# It tells Excel that the file is UTF-8.
_BYTE_ORDER_MARK = "\ufeff"


def answer(value: Any, kind: type, format: Format, rows: Sequence[Any] | None = None) -> Any:
    """The value as it is, or as CSV its `rows`, which are the value itself unless they are given."""
    if format == "json":
        return value
    return csv_of([record for row in (value if rows is None else rows) for record in flattened(row)], kind)


def csv_of(records: Sequence[dict[str, Any]], kind: type) -> Response:
    """With no records, the header is still that of their `kind`."""
    own = (field.name for field in fields(kind) if field.name not in _NESTED) if is_dataclass(kind) else ()
    columns = list(dict.fromkeys([*own, *(name for record in records for name in record)]))
    sheet = io.StringIO()
    write_rows(sheet, columns, ([_cell(record.get(name)) for name in columns] for record in records), ",")
    content = (_BYTE_ORDER_MARK + sheet.getvalue()).encode(errors="backslashreplace")
    return download(content, f"vsd-{kind.__name__.lower()}s.csv", "text/csv")


def download(content: bytes, name: str, media_type: str) -> Response:
    """An answer that a browser saves as a file."""
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def flattened(row: Any) -> list[dict[str, Any]]:
    """Metadata gets a column for each field, and a distribution a line for each part."""
    record = {field.name: getattr(row, field.name) for field in fields(row) if field.name not in _NESTED}
    record |= {f"meta.{name.removeprefix('meta.')}": value for name, value in getattr(row, "metadata", {}).items()}
    shares = getattr(row, "distribution", None) or ()
    return [record | {f"by.{name}": figure for name, figure in vars(share).items()} for share in shares] or [record]


def _cell(value: Any) -> Any:
    """A list of words is joined by commas. Anything deeper, such as a tag's arguments, is JSON, as in `--tsv`."""
    if isinstance(value, dict) or (isinstance(value, list) and any(map(is_dataclass, value))):
        return json.dumps(value, default=vars, ensure_ascii=False)
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value
