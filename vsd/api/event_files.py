"""Events as text or as a file. Each batch is put into its final form by the worker that made it."""

import io
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, Protocol, TypeVar

from vsd.usage.events import COLUMNS, Events
from vsd_indexer.support.arrays import distinct
from vsd_indexer.support.atomic import check_replaceable, output_file
from vsd_indexer.support.errors import UsageError, import_extra
from vsd_indexer.support.results import plain_cell, to_json
from vsd_search.corpora.documents import Fields
from vsd_search.corpora.fields import Field

T = TypeVar("T")
DELIMITERS = {".csv": ",", ".tsv": "\t"}
SUFFIXES = (*DELIMITERS, ".jsonl", ".parquet")
# The first bytes of an earlier output. A Parquet file has its columns' names at its end.
_OPENING = rb'verb[,\t]sense[,\t]confidence[,\t]negated|\{"verb": "[^"]*", "sense"|PAR1'
_TYPES = {"confidence": "double", "negated": "bool", "start": "int64", "end": "int64"}


class EventStream(Protocol):
    def batches(self, render: Callable[[Events], T]) -> Iterator[T]: ...


def write_events(stream: EventStream, path: Path, fields: Fields) -> None:
    """The file's suffix says its format. It replaces only an earlier file of events, and only once it is whole."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise UsageError(f"Events cannot be written to {path.name}. Name a file that ends in {', '.join(SUFFIXES)}.")
    parquet = import_extra("pyarrow.parquet", "parquet", "Writing Parquet") if suffix == ".parquet" else None
    is_other_table = parquet and _has_other_columns(parquet, path)
    check_replaceable(path, "a file of events", rb"(?!)" if is_other_table else _OPENING)
    with output_file(path) as file:
        if parquet:
            _write_parquet(parquet, stream, file, fields)
        else:
            file.writelines(text.encode(errors="backslashreplace") for text in texts_of(stream, suffix))


def texts_of(stream: EventStream, suffix: str) -> Iterator[str]:
    """Whole lines of CSV, TSV or JSON Lines."""
    for number, text in enumerate(stream.batches(partial(_as_text, suffix))):
        yield text.partition("\n")[2] if number and suffix in DELIMITERS else text


def _as_text(suffix: str, events: Events) -> str:
    if suffix not in DELIMITERS:
        return "".join(f"{to_json(event)}\n" for event in events)
    text = io.StringIO()
    events.table().write(text, DELIMITERS[suffix])
    return text.getvalue()


def _has_other_columns(parquet: Any, path: Path) -> bool:
    try:
        return path.is_file() and parquet.read_schema(path).names[:4] != list(COLUMNS[:4])
    except ValueError:
        return True


def _write_parquet(parquet: Any, stream: EventStream, file: BinaryIO, fields: Fields) -> None:
    types = [_TYPES.get(name, "string") for name in COLUMNS] + [
        _type_of(fields.get(it)) for it in fields.metadata_names
    ]
    batches = stream.batches(partial(_as_arrow, types))
    first = next(batches)
    with parquet.ParquetWriter(file, first.schema) as writer:
        for batch in chain([first], batches):
            writer.write_table(batch)


def _type_of(field: Field) -> str:
    """All batches need the same, so it is told from all the documents. One with two values makes the column text."""
    kinds = set(map(type, field.values)) - {type(None)}
    if not kinds <= {int, float} or len(distinct(field.documents)) < len(field.documents):
        return "string"
    return "double" if float in kinds else "int64"


def _as_arrow(types: list[str], events: Events) -> Any:
    import pyarrow

    table = events.table()
    columns = list(zip(*table.rows, strict=True)) or [()] * len(types)
    arrays = [pyarrow.array([_as(kind, cell) for cell in own], kind) for kind, own in zip(types, columns, strict=True)]
    return pyarrow.table(arrays, list(table.columns))


def _as(kind: str, cell: Any) -> Any:
    """A number in a column of text is text, and a blank in a column of numbers is missing."""
    if cell is None or (kind == "string") == isinstance(cell, str):
        return cell
    return str(plain_cell(cell)) if kind == "string" else None
