"""The sheets of Excel's and LibreOffice's workbooks."""

from collections.abc import Iterator
from typing import Any

from vsd_indexer.readers.decoding import check_fits_memory
from vsd_indexer.readers.libraries import library_errors
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.tables.grids import Cells, named_rows
from vsd_indexer.readers.tables.rows import IsHeader, Table


def sheets(source: Source, is_header: IsHeader) -> Iterator[Table]:
    """A table for each sheet that is visible and not empty."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_fits_memory(source)
    with library_errors("XLSX", "python_calamine"):
        workbook = CalamineWorkbook.from_filelike(source.rewound())
        for listed in workbook.sheets_metadata:
            if listed.visible != SheetVisibleEnum.Visible:
                source.remark(f"The sheet {listed.name!r} is hidden, and was not read.")
            elif listed.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(listed.name, load_merged_cells=False)
                if sheet.start:
                    yield Table(named_rows(_grid(sheet), f"sheet {listed.name!r}, row", is_header), listed.name)


def _grid(sheet: Any) -> Iterator[Cells]:
    """The library leaves out the empty columns on the left, which count when a column is named by its number."""
    margin = [None] * sheet.start[1]
    for number, cells in enumerate(sheet.iter_rows(), 1):
        yield number, [*margin, *map(_value, cells)]


def _value(cell: Any) -> Any:
    """A workbook holds every number as a float."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return None if cell == "" else cell
