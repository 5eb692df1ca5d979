"""Users' own rows, as spreadsheets, R and pandas leave them: tagged sentences, and the senses of a dictionary."""

import ast
import json
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass, replace
from datetime import date, time
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from vsd.datasets import targets
from vsd.datasets.instance import Instance, RowParser, plain_lemma, pos_named
from vsd.datasets.targets import MARK, Target
from vsd.inventories import PARTS_OF_SPEECH, WORDNET, wordnet
from vsd.inventories.inventory import Dictionary, Entry
from vsd_indexer.languages.inflections import prefixed_spellings
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.readers import ReadOptions, Source, Unreadable, naming_errors, walk
from vsd_indexer.readers.detection import format_of
from vsd_indexer.readers.document import is_missing
from vsd_indexer.readers.formats import TABLES
from vsd_indexer.readers.objects import items_of
from vsd_indexer.readers.tables import Row, column_name, tables_with_header
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.reporting import counted, log
from vsd_indexer.support.spreadsheets import marked, unguarded

T = TypeVar("T")
W = TypeVar("W", Instance, Entry)
# Each sense's first spelling and its place, by its word and its `essence`.
Spellings = dict[tuple[str, str], tuple[str, str]]

COLUMNS_NAMED = 12
# As in "prepare.v" and "prepare-v", which is how Senseval and OntoNotes name a word.
_POS_SUFFIX = re.compile(r"(?:\.([vnar]?)|-([vn]))$")
_DEFINES_NOUN = re.compile(r"(?i)(an?|the|any|someone|something) ")

# What programs write in a file for a missing value. Capitals count, so that `none` can be a sense.
MISSING_WORDS = frozenset("NaN nan NA N/A n/a #N/A <NA> NaT None NULL null \\N".split())
_FORMULA_ERROR = re.compile(r"#(NAME\?|(REF|VALUE|NUM|NULL|DIV/0)!)")
_STRAY_AT_THE_ENDS = " .,;:!?'\"`‘’“”"
# Not between digits, since the senses 1-1 and 11 differ.
_GAP_BESIDE_A_LETTER = re.compile(r"(?<=[^\W\d_])[\s_\-‐–]+(?=\w)|(?<=\w)[\s_\-‐–]+(?=[^\W\d_])")
_SPACE_BESIDE_A_MARK = re.compile(r"\s(?=\W)|(?<=\W)\s")
_PLACEHOLDER = re.compile(r"[-‐–—−?]+")
# Only a single zero, as pandas and spreadsheets write it: the senses 1.1 and 1.10 differ.
_WHOLE_NUMBER_AS_FLOAT = re.compile(r"-?\d+\.0")


def read_files(path: str | os.PathLike[str], read: Callable[[Source], Iterable[T]]) -> Iterator[T]:
    """What `read` finds in a file, or in each file of a folder or an archive. Errors and remarks name the file."""
    for source in walk([os.fspath(path)]):
        with naming_errors(path if source.place.was_named else source.place.name):
            if isinstance(source, Unreadable):
                raise InputError(source.reason)
            yield from read(source)
        for remark in source.remarks:
            log.info("%s: %s", source.place.name, remark)


def read_rows(source: Source, parser: RowParser) -> Iterator[Instance]:
    """The instances in a file of rows."""
    return _instances(_rows(source, lambda names: "sense" in names and _has_text(names)), parser)


def instances_of_rows(rows: Iterable[Mapping[str, Any]], parser: RowParser) -> Iterator[Instance]:
    """The instances in dicts or a data frame. A data frame's rows whose text is missing are passed over."""
    listed = rows_of_dicts(rows, "Sense-tagged data", "`text` and `sense`")
    if hasattr(rows, "dtypes") and listed and _has_text(listed[0].values):
        with_text = [row for row in listed if cell(row, "text", "sentence") is not None]
        if len(with_text) < len(listed):
            log.info("Passed over %s with no text.", counted(len(listed) - len(with_text), "row"))
        listed = with_text
    return _instances(listed, parser)


def rows_of_dicts(rows: Iterable[Mapping[str, Any]], what: str, columns: str) -> list[Row]:
    """Dicts, or a data frame's records, as rows. `what` they are and the `columns` that they need are for a message."""
    listed = list(items_of(rows))
    if hasattr(rows, "dtype"):  # A series gives its missing cells as "".
        listed = [row for row in listed if row != ""]
    listed = [vars(row) if is_dataclass(row) else row for row in listed]
    if not all(isinstance(row, Mapping) for row in listed):
        raise TypeError(f"{what} is a path, a data frame, or a list of dicts with {columns}.")
    named = ({column_name(name): value for name, value in row.items()} for row in listed)
    return [Row(f"row {number}", values) for number, values in enumerate(named, 1)]


def _typed_lemma(row: Row) -> str:
    """A row's lemma in lower case, or ""."""
    return _POS_SUFFIX.sub("", unicodedata.normalize("NFKC", label(row, "lemma", "verb")).lower())


def _typed_pos(row: Row, senses: Iterable[str]) -> str:
    """The part of speech in a row's `pos`, its lemma ("bank.n", "to run") or its WordNet senses, or else none."""
    typed = label(row, "lemma").lower()
    suffix = _POS_SUFFIX.search(typed)
    if code := label(row, "pos") or (suffix[0][1:] if suffix else ""):
        if code.isdigit() or pos_named(code) == "other":
            raise InputError(f"{row.place} has the pos {code!r}; write one of {', '.join(PARTS_OF_SPEECH)}")
        return pos_named(code)
    is_verb = typed.startswith("to ") or (not typed and label(row, "verb"))
    return "verb" if is_verb else next(filter(None, map(wordnet.pos_of, senses)), "")


def _parts_meant(words: Sequence[W], guess: Callable[[list[W]], str]) -> list[str]:
    """Each one's part of speech. Those that name none have the one that their lemma has elsewhere, or else a guess."""
    by_lemma = defaultdict(list)
    for word in words:
        by_lemma[word.lemma].append(word)
    usual = {}
    for lemma, own in by_lemma.items():
        named = {word.pos for word in own} - {""}
        if unsure := [word for word in own if not word.pos]:
            usual[lemma] = named.pop() if len(named) == 1 else guess(unsure)
    return [word.pos or usual[word.lemma] for word in words]


def _rows(source: Source, is_header: Callable[[list[str]], bool]) -> Iterator[Row]:
    """A file in no other format of tables is taken for CSV."""
    format = format_of(source, ReadOptions())
    tables = tables_with_header(source, format if format in TABLES else "csv", ReadOptions(), is_header)
    return chain.from_iterable(tables)


def _lacking(row: Row, columns: str) -> InputError:
    found = ", ".join(list(row.values)[:COLUMNS_NAMED])
    return InputError(f"{row.place} needs {columns}, and has: {found}; name those columns")


def _has_text(names: Container[str]) -> bool:
    return "text" in names or "sentence" in names


def _instances(rows: Iterable[Row], parser: RowParser) -> Iterator[Instance]:
    listed = list(filled(rows))
    instances = [_instance(row, number, parser) for number, row in enumerate(listed, 1)]

    def guess(own: list[Instance]) -> str:
        lemma = own[0].lemma if own[0].is_lemma_given else ""
        return targets.pos_of(lemma, [Target(it.text, it.start, it.end) for it in own], parser)

    spellings: Spellings = {}
    lemmas: dict[str, str] = {}  # "Re-elect" and "reelect" are one verb, which keeps the spelling of its first row.
    for row, instance, pos in zip(listed, instances, _parts_meant(instances, guess), strict=True):
        lemma = instance.lemma
        if pos != "verb" and not instance.pos and not instance.is_lemma_given:
            lemma = targets.lemma_of(Target(instance.text, instance.start, instance.end), pos, parser, row.place)
        instance = replace(instance, lemma=lemmas.setdefault(prefixed_spellings(lemma)[0], lemma), pos=pos)
        for sense in instance.senses:
            _check_spelling(spellings, instance.word, sense, row.place)
        yield replace(instance, item="_".join(instance.word.split()))


def _instance(row: Row, number: int, parser: RowParser) -> Instance:
    """Its `pos` is "" if the row names none."""
    can_have_sense = "sense" in row.values or cell(row, "id") is not None  # A key gives senses by id.
    if not (_has_text(row.values) and can_have_sense):
        raise _lacking(row, "a `text` and a `sense`")
    typed_lemma = _typed_lemma(row)
    senses = labels(row, "sense")
    pos = _typed_pos(row, senses)
    target = _target(row, typed_lemma, pos, parser)
    if typed_lemma:
        targets.check_lemma(target, typed_lemma, parser, row.place)
    lemma = typed_lemma or targets.lemma_of(target, pos, parser, row.place)
    identifier = label(row, "id") or str(number)
    return Instance(identifier, lemma, *target, senses, pos, label(row, "document"), is_lemma_given=bool(typed_lemma))


def _target(row: Row, lemma: str, pos: str, parser: RowParser) -> Target:
    # In the rows of `vsd tag --sentences`, the text is only the word, and the offsets are those of its file.
    is_tagged = bool(MARK.search(label(row, "sentence")))
    text = cell(row, "sentence") if is_tagged else cell(row, "text", "sentence")
    if not isinstance(text, str):
        raise InputError(f"{row.place} has no sentence as its `text`; fill it in, or delete the row")
    if not is_tagged and cell(row, "start", "end") is not None:
        return targets.at_offsets(text, label(row, "start"), label(row, "end"), row.place)
    if MARK.search(text):
        return targets.at_mark(unguarded(text), row.place)
    if lemma:
        return targets.at_lemma(text, lemma, pos, parser, row.place)
    raise InputError(f"{row.place} has no target; mark it like [[this]], or give `lemma`, or `start` and `end`")


def read_dictionary(given: str | os.PathLike[str] | Iterable[Mapping[str, Any]]) -> Dictionary:
    """From a file of rows, or from dicts. Several rows for one sense add up."""
    if not isinstance(given, str | os.PathLike):
        return Dictionary("the dictionary", _entries(rows_of_dicts(given, "A dictionary", "`lemma` and `sense`")))
    rows = list(read_files(given, lambda source: _rows(source, _is_dictionary)))
    with naming_errors(given):
        return Dictionary(Path(given).name, _entries(rows))


def _is_dictionary(names: list[str]) -> bool:
    return "sense" in names and ("lemma" in names or "verb" in names)


def _entries(rows: Iterable[Row]) -> list[Entry]:
    entries: dict[tuple[str, str, str], Entry] = {}
    places: dict[tuple[str, str, str], str] = {}
    unusable: list[str] = []
    spellings: Spellings = {}
    listed = list(filled(rows))
    typed = [_entry(row, unusable) for row in listed]
    for row, new, pos in zip(listed, typed, _parts_meant(typed, _guessed_pos), strict=True):
        name = new.lemma, pos, new.sense
        _check_spelling(spellings, f"{new.lemma} {pos}", new.sense, row.place)
        places.setdefault(name, row.place)
        old = entries.get(name, new)
        gloss = "; ".join(_united(old.gloss.split("; "), new.gloss.split("; ")))
        examples = _united(old.examples, new.examples)
        entries[name] = Entry(new.lemma, new.sense, gloss, examples, _united(old.wordnet, new.wordnet), pos)
    if not entries:
        raise InputError("it has no senses; give a row for each, with a `lemma` and a `sense`")
    for name, entry in entries.items():
        if not (entry.gloss or entry.examples or entry.wordnet):
            raise InputError(
                f"{places[name]} has nothing to know the sense {entry.sense!r} by; "
                f"give it a `gloss`, `examples` with a form of {entry.lemma!r}, or `wordnet` senses"
            )
    if unusable:
        log.warning(
            "Left out %s with no form of the word, the first in %s. Mark the word like [[this]].",
            counted(len(unusable), "example"),
            unusable[0],
        )
    return list(entries.values())


def _entry(row: Row, unusable: list[str]) -> Entry:
    """Its `pos` is "" if the row names none. The place of an example without its word is added to `unusable`."""
    if not _is_dictionary(list(row.values)):
        raise _lacking(row, "a `lemma` and a `sense`")
    lemma = plain_lemma(_typed_lemma(row)).removeprefix("to ")
    senses = labels(row, "sense")
    if not lemma or len(senses) != 1:
        raise InputError(f"{row.place} needs one `lemma` and one `sense`; fill them in, or delete the row")
    names = [name for listed in labels(row, "wordnet") for name in re.split(r"[\s,;]+", listed)]
    pos = _typed_pos(row, names)
    examples = []
    for example in labels(row, "examples", "example"):
        if len(MARK.findall(example)) == 1:
            examples.append(example)
        elif target := targets.at_example(MARK.sub(r"\1", example), lemma, pos):
            examples.append(marked(target.text, (target.start, target.end)))
        else:
            unusable.append(row.place)
    return Entry(lemma, senses[0], label(row, "gloss", "definition"), examples, names, pos)


def _guessed_pos(entries: list[Entry]) -> str:
    """Where only glosses tell, a word is a verb if it can be, unless they define nouns."""
    lemma = entries[0].lemma
    if uses := [targets.at_mark(example, "An example") for entry in entries for example in entry.examples]:
        return targets.pos_of(lemma, uses, load_parser(DEFAULT_PARSER))
    if 2 * sum(bool(_DEFINES_NOUN.match(entry.gloss)) for entry in entries) >= len(entries):
        return "noun"
    return next((pos for pos in PARTS_OF_SPEECH if WORDNET.senses(lemma, pos)), "verb")


def _united(earlier: list[str], more: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, earlier + more)))


def cell(row: Row, *names: str) -> Any:
    """The value of the first of these columns that has one, or None."""
    values = (_as_python(row.values.get(name)) for name in names)
    return next((value for value in values if not is_empty(value)), None)


def label(row: Row, *names: str) -> str:
    """`cell` as text on one line, or ""."""
    return _as_label(cell(row, *names))


def is_empty(value: Any) -> bool:
    """Whether a value is missing, as an object or as the word that a program wrote for one."""
    return is_missing(value) or (isinstance(value, str) and value.strip() in MISSING_WORDS)


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that have any value."""
    return (row for row in rows if not all(map(is_empty, row.values.values())))


def labels(row: Row, *names: str) -> tuple[str, ...]:
    """What a `cell` lists. In a file, a list is written as in JSON or Python, or with | between its items."""
    value = cell(row, *names)
    if isinstance(value, str):
        listed = _split(value)
    elif isinstance(value, set | frozenset):
        listed = sorted(value, key=str)
    else:
        listed = list(value) if isinstance(value, list | tuple) else [value]
    found = []
    for item in map(_as_python, listed):
        if is_empty(item):
            continue
        if isinstance(item, dict | list | tuple | bytes | date | time) or _FORMULA_ERROR.fullmatch(str(item)):
            raise InputError(
                f"{row.place} has the {names[0]} {value}, which is not a label; format that column as text"
            )
        found.append(meant(unguarded(_as_label(item))))
    return tuple(dict.fromkeys(filter(None, found)))


def _split(text: str) -> list[Any]:
    if text.lstrip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(parse(text.strip()))
    return text.split("|")


def _as_python(value: Any) -> Any:
    """NumPy's numbers and arrays, which data frames hold, as Python's numbers and lists."""
    return value.tolist() if hasattr(value, "tolist") else value


def _as_label(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():  # A spreadsheet turns the sense 1 into 1.0.
        value = int(value)
    return unicodedata.normalize("NFC", " ".join(str(value).split()))


def meant(label: str) -> str:
    """The sense that a label stands for: `1` for `1.0`, and "" for a dash or a question mark."""
    if _PLACEHOLDER.fullmatch(label):
        return ""
    return label.removesuffix(".0") if _WHOLE_NUMBER_AS_FLOAT.fullmatch(label) else label


def essence(sense: str) -> str:
    """A label without what people vary by accident: `Cook food.`, `cook_food` and `cookfood` give the same."""
    folded = unicodedata.normalize("NFKC", sense).casefold()
    visible = "".join(character for character in folded if unicodedata.category(character) != "Cf")
    trimmed = meant(visible.strip(_STRAY_AT_THE_ENDS)) or visible
    return _GAP_BESIDE_A_LETTER.sub("", _SPACE_BESIDE_A_MARK.sub("", trimmed))


def _check_spelling(spellings: Spellings, word: str, sense: str, place: str) -> None:
    """Refuse a sense that differs from an earlier one only in capitals, spacing or stray punctuation.

    It would otherwise be learnt and scored as two.
    """
    first, first_place = spellings.setdefault((word, essence(sense)), (sense, place))
    if first != sense:
        raise InputError(
            f"{place} has the sense {sense!r} and {first_place} has {first!r}; "
            "spell them alike if they are one sense, or rename one"
        )
