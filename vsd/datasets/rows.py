"""Users' own tagged sentences, a row each."""

import json
import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import date, time
from itertools import chain
from typing import Any

from vsd.datasets.instance import Instance
from vsd_indexer.languages.inflections import base_forms
from vsd_indexer.parsing import describe_parser, load_parser
from vsd_indexer.readers import ReadOptions, Source
from vsd_indexer.readers.tables import Row, column_name, tables_with_header
from vsd_indexer.records.arguments import Clauses
from vsd_indexer.support.errors import InputError
from vsd_indexer.text.cleaning import clean, traced_paragraphs

_MARK = re.compile(r"\[\[(?!\[)\s*(\S.*?)\s*\]\]")
# As in "prepare.v" and "prepare-v", which is how Senseval and OntoNotes name a verb.
_POS_SUFFIX = re.compile(r"(?:\.[vn]?|-[vn])$")


def read_rows(source: Source, format: str, parser: str) -> Iterator[Instance]:
    return _instances(chain.from_iterable(tables_with_header(source, format, ReadOptions(), _is_header)), parser)


def instances_of_rows(rows: Iterable[Mapping[str, Any]], parser: str) -> Iterator[Instance]:
    listed = list(rows)
    if not all(isinstance(row, Mapping) for row in listed):
        raise TypeError("Sense-tagged data is a path, or a list of dicts with `text` and `sense`.")
    named = ({column_name(name): value for name, value in row.items()} for row in listed)
    return _instances((Row(f"row {number}", values) for number, values in enumerate(named, 1)), parser)


def _is_header(names: list[str]) -> bool:
    return "sense" in names and _has_text(names)


def _has_text(names: Container[str]) -> bool:
    return "text" in names or "sentence" in names


def _instances(rows: Iterable[Row], parser: str) -> Iterator[Instance]:
    spellings: dict[tuple[str, str], tuple[str, str]] = {}
    for number, row in enumerate(rows, 1):
        # In the rows of `vsd tag --sentences`, the text is only the verb, and the offsets are those of its file.
        is_tagged = bool(_MARK.search(_label(_cell(row, "sentence"))))
        text = _cell(row, "sentence") if is_tagged else _cell(row, "text", "sentence")
        if not _has_text(row.values) or ("sense" not in row.values and _cell(row, "id") is None):
            found = ", ".join(list(row.values)[:12])
            raise InputError(f"{row.place} needs a `text` and a `sense`, and has: {found}; name those columns")
        if not isinstance(text, str):
            raise InputError(f"{row.place} has no sentence as its `text`; fill it in, or delete the row")
        lemma = _POS_SUFFIX.sub("", unicodedata.normalize("NFKC", _label(_cell(row, "lemma", "verb"))).lower())
        if not is_tagged and _cell(row, "start", "end") is not None:
            text, start, end = _offsets(row, text)
        elif marks := list(_MARK.finditer(text)):
            if len(marks) > 1:
                raise InputError(f"{row.place} marks {len(marks)} targets; give each a row of its own")
            start, end = marks[0].start(), marks[0].start() + len(marks[0][1])
            text = text[:start] + marks[0][1] + text[marks[0].end() :]
        elif lemma:
            start, end = _find(row, text, lemma, parser)
        else:
            raise InputError(f"{row.place} has no target; mark it like [[this]], or give `lemma`, or `start` and `end`")
        if lemma and not _may_be_form(text[start:end], lemma) and describe_parser(parser).language == "en":
            raise InputError(f"{row.place}: its target {text[start:end]!r} is no form of {lemma!r}; correct either")
        lemma = lemma or _lemma_at(row, text, start, parser)
        pos = "noun" if _label(_cell(row, "pos")).lower() in ("n", "noun") else "verb"
        identifier, document = _label(_cell(row, "id")) or str(number), _label(_cell(row, "document"))
        for sense in (senses := _senses(row)):
            first, place = spellings.setdefault((lemma, sense.casefold()), (sense, row.place))
            if first != sense:
                raise InputError(
                    f"{row.place} has the sense {sense!r} and {place} has {first!r}; "
                    "spell them alike if they are one sense, or rename one"
                )
        yield Instance(identifier, lemma, text, start, end, senses, pos, document, item="_".join(lemma.split()))


def _cell(row: Row, *names: str) -> Any:
    values = (row.values.get(name) for name in names)
    return next((value for value in values if value is not None and str(value).strip()), None)


def _label(value: Any) -> str:
    """A spreadsheet turns the sense 1 into 1.0."""
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return "" if value is None else unicodedata.normalize("NFC", " ".join(str(whole).split()))


def _senses(row: Row) -> tuple[str, ...]:
    """Several senses are a list, which in a cell is written as JSON or with | between."""
    value = _cell(row, "sense")
    if isinstance(value, str):
        listed = value.split("|")
        with suppress(ValueError):
            listed = json.loads(value) if value.lstrip().startswith("[") else listed
        value = listed
    senses = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(sense, dict | list | date | time) for sense in senses):
        raise InputError(f"{row.place} has the sense {value}, which is not a label; format that column as text")
    return tuple(dict.fromkeys(filter(None, map(_label, senses))))


def _offsets(row: Row, text: str) -> tuple[str, int, int]:
    given = [re.sub(r"\.0+$", "", _label(_cell(row, name))) for name in ("start", "end")]
    if all(map(str.isdecimal, given)):
        start, end = map(int, given)
        # Saving a file can change its line endings and accents, and so shift what follows them.
        versions = (text, unicodedata.normalize("NFC", text.replace("\r\n", "\n")))
        # A target may end inside a word, as in "cannot", but one that does not is the likelier.
        for version in sorted(versions, key=lambda version: _is_inside_word(version, end)):
            target = version[start:end]
            is_whole = end <= len(version) and target == target.strip() and not _is_inside_word(version, start)
            if is_whole and any(map(str.isalpha, target)):
                return version, start, end
    raise InputError(
        f"{row.place}: start {given[0]!r} and end {given[1]!r} do not cover a word of its text; correct them"
    )


def _is_inside_word(text: str, place: int) -> bool:
    return 0 < place < len(text) and text[place - 1 : place + 1].isalpha()


def _first_word(lemma: str) -> str:
    return re.split("[ _]", clean(lemma))[0]


def _may_be_form(target: str, lemma: str) -> bool:
    """This catches offsets that have slipped. It allows contractions, misspellings, and a label in place of a lemma."""
    if not (head := _first_word(lemma)).replace("-", "").isalpha():
        return True
    words = re.findall(r"'?\w+", clean(target).lower())
    return any(word[0] == "'" or word[:2] == head[:2] or head in base_forms(word) for word in words)


def _words(text: str, parser: str) -> Iterator[tuple[int, int, str, str]]:
    """Each word's span as typed, its lower-case form, and its lemma (for a verb, with any particle)."""
    paragraphs = traced_paragraphs(text)
    for paragraph, parse in zip(paragraphs, load_parser(parser).parse([each.text for each in paragraphs]), strict=True):
        clauses = Clauses(parse)
        for token, word in enumerate(parse.words):
            lemma = clauses.verb_lemma(token) if parse.pos[token] in ("VERB", "AUX") else ""
            yield *paragraph.typed_span(parse.starts[token], parse.end(token)), word.lower(), lemma


def _find(row: Row, text: str, lemma: str, parser: str) -> tuple[int, int]:
    head = _first_word(lemma)
    spans = [
        (start, end)
        for start, end, word, parsed in _words(text, parser)
        if head in (word, parsed.partition(" ")[0]) or head in base_forms(word)
    ]
    if len(spans) != 1:
        problem = f"has {lemma!r} {len(spans)} times" if spans else f"has no form of {lemma!r}"
        raise InputError(f"{row.place}: its text {problem}; mark the target like [[this]]")
    return spans[0]


def _lemma_at(row: Row, text: str, start: int, parser: str) -> str:
    """Without any particle, so that a verb's rows stay together whatever the parser makes of each."""
    for _, end, word, lemma in _words(text, parser):
        if end > start:
            return lemma.partition(" ")[0] or load_parser(parser).verb_lemma(word)
    raise InputError(f"{row.place}: its target is not a word; mark the verb like [[this]]")
