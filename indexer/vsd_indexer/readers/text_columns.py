"""A document for each row of a table: which column is its text, its `id`, and its other columns as metadata.

Of a workbook, only the sheets that hold its text are read, and not those with notes or something else.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from vsd_indexer.readers.document import Document, ReadOptions, metadata_of, written
from vsd_indexer.readers.markdown import without_block_marks
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.tables import Row, column_name, read_tables, respelling
from vsd_indexer.support.errors import InputError

# A column with one of the first names is the text unless it is empty. The other names only count in its favour.
SURE_NAMES = ("text", "full_text", "full text", "fulltext")
TEXT_NAMES = (*SURE_NAMES, "body", "content", "contents", "article", "sentence", "paragraph")
# A post comes with its author's profile, which may well be the longer of the two.
_PROFILE = re.compile(r"\b(user|author|account|profile|owner)\.(description|bio|about|note|summary)$")
# On average, a cell of running text has at least 3 words, and a title at most 15.
PROSE_WORDS = 3
TITLE_WORDS = 15
# A text is 2.5 times as long as its title. A column with under a twentieth of its words holds only stray remarks.
TEXT_TO_TITLE = 2.5
TEXT_TO_REMARKS = 20
# A column called `text` is chosen after the first rows. To guess one, as many rows are read as these limits allow.
FIRST_ROWS = 50
MOST_CELLS_HELD = 200_000
MOST_WORDS_HELD = 1_000_000
# A column of labels, such as a survey's questions, has fewer different values than this.
MOST_LABELS = 100

# What pandas calls the row numbers that it saved, in a CSV file that it has read again and in Parquet.
_SAVED_INDEX = re.compile(r"|unnamed: \d+(\.\d+)?|__index_level_\d+__")
# A sheet with no header and no more rows than this, beside one that has a header, is a note.
LONGEST_NOTE = 15
_NAME_OF_NOTES = re.compile(
    r"(?i)read[ _-]?me|\b(notes?|about|info(rmation)?|instructions?|code ?book|legend|key|dictionary|metadata"
    r"|variables|licen[cs]e|cover|contents|summary|help|hinweise|lies ?mich)\b"
)


@dataclass
class _Column:
    """What has been seen of a column's strings."""

    cells: int = 0
    words: int = 0
    distinct: set[int] = field(default_factory=set)

    @property
    def mean_words(self) -> float:
        return self.words / max(self.cells, 1)

    @property
    def is_label(self) -> bool:
        """Whether it repeats a few values, as a survey's question does."""
        return len(self.distinct) < MOST_LABELS and self.cells >= 5 * len(self.distinct)


class Sheet:
    """A table's rows, and their text `column`: None if there is none, or `text_field` is not there."""

    def __init__(self, rows: Iterable[Row], text_field: str | None, name: str = "") -> None:
        self.name = name
        self.is_named_as_notes = bool(_NAME_OF_NOTES.search(name))
        self._unread = iter(rows)
        self._columns: dict[str, _Column] = defaultdict(_Column)
        self._text_field = column_name(text_field) if text_field else None
        self.held = list(islice(self._unread, FIRST_ROWS))
        for row in self.held:
            self._count(row)
        self._is_guessed = not self._is_settled()
        if self._is_guessed:
            self._hold_more()

    @property
    def names(self) -> list[str]:
        """All the columns."""
        return list(self._columns)

    @property
    def has_header(self) -> bool:
        return not all(map(str.isdecimal, self._columns))

    @property
    def column(self) -> str | None:
        """The column asked for, else a filled one called `text`, else the one that stands out as running text."""
        if self._text_field:
            return self._asked_for(self._text_field)
        if sure := self._filled(SURE_NAMES):
            return sure
        prose = self.prose()
        if not prose:
            return self._filled(TEXT_NAMES) or next((name for name in TEXT_NAMES if name in self._columns), None)
        if not self._stands_out(prose):
            raise InputError(f"several columns hold text; {_advice(self.names)}")
        return prose[0]

    def words(self, name: str) -> int:
        """How many words have been seen in a column."""
        return self._columns[name].words

    def rows(self, column: str) -> Iterator[Row]:
        """Every row. If the rows that were not held show that `column` was a wrong guess, they end in an error."""
        yield from self.held
        if self._text_field or not self._is_guessed:
            yield from self._unread
            return
        before = self.prose()
        for row in self._unread:
            self._count(row)
            yield row
        if self.prose() != before and self.column != column:
            raise InputError(f"its text is in {column!r} at first, and later in {self.column!r}; {_advice(self.names)}")

    def _is_settled(self) -> bool:
        if self._text_field:
            return self._asked_for(self._text_field) is not None
        if sure := next((name for name in SURE_NAMES if name in self._columns), None):
            return self._columns[sure].cells > 0
        prose = self.prose()
        return bool(prose) and prose[0] in TEXT_NAMES and self._stands_out(prose)

    def _filled(self, names: Iterable[str]) -> str | None:
        """The first of these columns in which a string has been seen."""
        return next((name for name in names if name in self._columns and self._columns[name].cells), None)

    def _hold_more(self) -> None:
        cells = 0
        words = 0
        for row in self._unread:
            self.held.append(row)
            cells += len(row.values)
            words += self._count(row)
            if cells > MOST_CELLS_HELD or words > MOST_WORDS_HELD:
                break

    def _count(self, row: Row) -> int:
        """Take note of a row, and give its number of words."""
        total = 0
        for name, value in row.values.items():
            column = self._columns[name]
            text = " ".join(value) if isinstance(value, list) and _is_list_of_text(value) else value
            if isinstance(text, str) and (text := text.strip()):
                words = _words(text)
                column.cells += 1
                column.words += words
                total += words
                if len(column.distinct) < MOST_LABELS:
                    column.distinct.add(hash(text))
        return total

    def _asked_for(self, name: str) -> str | None:
        if name in self._columns:
            return name
        is_number = name.isdecimal() and 1 <= int(name) <= len(self._columns)
        return self.names[int(name) - 1] if is_number else None

    def prose(self) -> list[str]:
        """The columns of running text, longest cells first, without profiles or those too rarely filled to matter."""
        prose = {name: column for name, column in self._columns.items() if column.mean_words >= PROSE_WORDS}
        prose = {name: column for name, column in prose.items() if not _PROFILE.search(name)} or prose
        varied = [column for column in prose.values() if not column.is_label]
        fullest = max(varied, key=lambda column: column.words, default=_Column())
        names = [
            name
            for name, column in prose.items()
            if name in TEXT_NAMES or TEXT_TO_REMARKS * column.words > fullest.words or 2 * column.cells > fullest.cells
        ]
        return sorted(names, key=lambda name: prose[name].mean_words, reverse=True)

    def _stands_out(self, prose: list[str]) -> bool:
        """Whether the first of these columns is the text, and each of the others only a title or a label."""
        longest, *others = (self._columns[name] for name in prose)
        has_name_of_text = [name for name in prose if name in TEXT_NAMES] == prose[:1]
        for other in others:
            if other.mean_words > TITLE_WORDS:
                return False
            if has_name_of_text:
                continue
            if longest.mean_words < TEXT_TO_TITLE * other.mean_words:
                return False
            if not other.is_label and (longest.is_label or longest.words < other.words):
                return False
        return True


def _words(text: str) -> int:
    """The numbers in a short cell are not counted, so that "Mon Mar 4 10:00 2019" is no running text."""
    if len(text) > 60:
        return text.count(" ") + 1
    return sum(not word.lstrip("+-(")[:1].isdigit() for word in text.split())


def _advice(columns: Iterable[str]) -> str:
    """The end of a message about a table whose text column is in doubt."""
    return f"choose with --text-field from: {', '.join(islice(dict.fromkeys(columns), 40))}"


def _is_list_of_text(items: list[Any]) -> bool:
    """Whether a cell's list holds only strings, which are paragraphs or tokens."""
    return all(isinstance(item, str) for item in items)


def read_table(format: str, source: Source, options: ReadOptions) -> Iterator[Document]:
    """The documents of a file's one table, or of the sheets that hold a workbook's text."""
    wanted = [column_name(options.text_field)] if options.text_field else TEXT_NAMES
    tables = read_tables(source, format, options, lambda names: any(name in names for name in wanted))
    if len(tables) == 1:
        yield from documents_of_rows(tables.popitem()[1], options.text_field, source.remarks)
        return
    sheets = [Sheet(rows, options.text_field, name) for name, rows in tables.items()]
    if sheets := [sheet for sheet in sheets if sheet.held]:
        # All are chosen before any is read, since that may end in an error.
        for sheet, column in list(_choose_sheets(sheets, options.text_field, source)):
            yield from _documents(sheet, column, 1)


def documents_of_rows(
    rows: Iterable[Row], text_field: str | None, remarks: list[str], first_number: int = 1
) -> Iterator[Document]:
    """The documents of one table. A row that has no `id` is named by its number, and one with no text is empty."""
    sheet = Sheet(rows, text_field)
    if not sheet.held:
        return
    column = sheet.column
    if column is None:
        raise _no_text(sheet.names, text_field)
    rivals = ", ".join(repr(name) for name in sheet.prose() if name != column)
    remark = f"The text was read from the column {column!r}" + (f", and not from {rivals}." if rivals else ".")
    is_obvious = text_field or (column == "text" and not rivals)
    if not is_obvious and remark not in remarks:
        remarks.append(remark)
    yield from _documents(sheet, column, first_number)


def _no_text(columns: list[str], text_field: str | None) -> InputError:
    problem = f"it has no column {text_field!r}" if text_field else "no column looks like text"
    return InputError(f"{problem}; {_advice(columns)}")


def _documents(sheet: Sheet, column: str, first_number: int) -> Iterator[Document]:
    not_metadata = {column, "id", *_index_columns(sheet)}
    for number, row in enumerate(sheet.rows(column), first_number):
        name = written(row.values.get("id")) or str(number)
        text = without_block_marks(_text(row.values.get(column), row))
        metadata = metadata_of([field for field in row.values.items() if field[0] not in not_metadata])
        yield Document(name, text, metadata=metadata)


def _index_columns(sheet: Sheet) -> list[str]:
    """Row numbers that a program saved. A first column that has no name, though others have, is called "1"."""
    saved = [name for name in sheet.names if _SAVED_INDEX.fullmatch(name)]
    return [*saved, "1"] if sheet.names[0] == "1" and sheet.has_header else saved


def _text(value: Any, row: Row) -> str:
    """A cell's text. A list is of paragraphs, or of tokens if none holds a space."""
    if not isinstance(value, list):
        return value if isinstance(value, str) else ""
    if not _is_list_of_text(value):
        raise InputError(f"{row.place} holds a list of something other than text; choose with --text-field")
    has_paragraphs = any(" " in item for item in value)
    return ("\n\n" if has_paragraphs else " ").join(value)


def _choose_sheets(sheets: list[Sheet], text_field: str | None, source: Source) -> Iterator[tuple[Sheet, str]]:
    """The sheets to read, each with its text column: the main one, and those that are laid out like it."""
    main = _main_sheet(sheets, text_field)
    for sheet in sheets:
        if not text_field and _is_note_on(sheet, main):
            source.remark(f"The sheet {sheet.name!r} was not read, as it holds notes.")
        elif column := (main.column if sheet is main else _column_like(sheet, main, text_field)):
            source.remark(f"The sheet {sheet.name!r} was read, with its text in the column {column!r}.")
            yield sheet, column
        elif text_field or _is_aside(sheet):
            source.remark(f"The sheet {sheet.name!r} was not read, as it has no column {main.column!r}.")
        else:
            raise InputError(
                f"the sheets {main.name!r} and {sheet.name!r} both hold text, in columns of different names; "
                f"name them alike to read both, or {_advice(main.names + sheet.names)}"
            )


def _main_sheet(sheets: list[Sheet], text_field: str | None) -> Sheet:
    """The sheet with most text, preferring one that has a header and is not called "Read me" or the like."""
    data = [sheet for sheet in sheets if not sheet.is_named_as_notes]
    for group in (data, sheets):
        with_names = [sheet for sheet in group if "text" in sheet.names and not text_field]
        if candidates := with_names or [sheet for sheet in group if sheet.column]:
            return max(candidates, key=lambda sheet: (sheet.has_header, sheet.words(sheet.column or "")))
    raise _no_text([name for sheet in sheets for name in sheet.names], text_field)


def _is_note_on(sheet: Sheet, main: Sheet) -> bool:
    """Whether a sheet is short, is named as notes, and has at most the name of its text in common with the main one."""
    is_short = len(sheet.held) <= LONGEST_NOTE
    shared = set(sheet.names) & set(main.names)
    return sheet.is_named_as_notes and not main.is_named_as_notes and is_short and shared <= {main.column}


def _column_like(sheet: Sheet, main: Sheet, text_field: str | None) -> str | None:
    """A sheet's text column: the one with the same name as the main sheet's, a like name, or the same place."""
    wanted = main.column or ""
    names = sheet.names
    is_as_wide = len(names) == len(main.names)
    in_same_place = names[main.names.index(wanted)] if is_as_wide else None
    if not sheet.has_header:
        goes_on = not sheet.is_named_as_notes and (len(names) > 1 or not main.has_header)
        return in_same_place if goes_on and in_same_place and sheet.words(in_same_place) else None
    if wanted in names:
        return wanted
    new_names = [name for name in names if name not in main.names]
    if respelt := respelling(wanted, new_names):
        return respelt
    if text_field or sheet.is_named_as_notes:
        return None
    is_only_difference = new_names == [in_same_place] and (len(names) > 2 or wanted in TEXT_NAMES)
    if is_only_difference and in_same_place in sheet.prose():
        return in_same_place
    return next((name for name in new_names if name in TEXT_NAMES), None)


def _is_aside(sheet: Sheet) -> bool:
    """Whether it is clear that the user does not want a sheet."""
    is_short_note = not sheet.has_header and len(sheet.held) <= LONGEST_NOTE
    return sheet.is_named_as_notes or is_short_note or not sheet.prose()
