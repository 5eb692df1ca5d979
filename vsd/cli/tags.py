"""`vsd tag`."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

import vsd
from vsd.api import options as o
from vsd.api.operations import Option
from vsd.cli.commands import Invocation, command
from vsd.cli.output import print_json, say
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import Table, columns_of, to_json

if TYPE_CHECKING:
    from vsd.taggers.tags import Tag
    from vsd.usage.events import Event

USUAL = (None, "asserted", "active")
Text = Annotated[str | None, Option("The text, or - for standard input.", is_argument=True)]
Input = Annotated[
    list[str] | None, Option("A file, a folder or -; prints JSON Lines.", flags=("--input", "-i"), names_file=True)
]
Sentences = Annotated[bool, Option("Give each row its sentence, with the word marked.")]


@command("tag", "tag", "load")
def tag(
    call: Invocation,
    text: Text = None,
    input: Input = None,
    sentences: Sentences = False,
    format: o.Format = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
) -> None:
    from vsd.datasets.instance import listed_lemmas

    if text == "-" or (text is None and not input and not sys.stdin.isatty()):
        text = None
        input = [*(input or ()), "-"]
    if (text is None) == (not input):
        raise UsageError('Give a text, as in `vsd tag "She prepared dinner."`, or --input FILE, but not both.')
    words = listed_lemmas(call.options.get("word"))
    how: dict[str, Any] = {
        name: call.options[name] for name in ("pos", "explain", "alternatives") if name in call.options
    }
    how["word"] = words
    sought = {None: "verb", "all": "word"}.get(how.get("pos"), how.get("pos"))
    if words:
        sought = f"use of the lemma {' or '.join(map(repr, words))}"
    advice = "" if "pos" in how else " For nouns and other words, give --pos."
    optional = {"sentence": sentences, "alternatives": "alternatives" in how, "evidence": "explain" in how}
    columns = [name for name in columns_of(vsd.Tag) if optional.get(name, True)]
    if text is None:
        from vsd.api.tagged_files import tag_files
        from vsd_indexer.readers import ReadOptions

        load = call.bound(vsd.load)
        reading = ReadOptions(format, text_field, encoding)
        tagged = tag_files(input or (), reading, load, load.keywords["settings"], **how)
        rows = ([file, document, *_cells(it, columns)] for file, document, it in tagged)
        if not _stream(call, ["file", "document", *columns], rows):
            log.info("The input has no %s.%s", sought, advice)
        return
    tags = call.bound(vsd.load)().tag(text, **how)
    if call.is_for_people:
        for each in tags:
            print_tag(each)
    else:
        _stream(call, columns, (_cells(it, columns) for it in tags))
    if not tags:
        hint = " That is a file's name: to tag the file, use --input." if os.path.isfile(text) else ""  # noqa: PTH113
        log.info("The text has no %s.%s", sought, hint or advice)


def _cells(tag: "Tag", columns: Iterable[str]) -> list[Any]:
    return [getattr(tag, name) for name in columns]


def _stream(call: Invocation, columns: list[str], rows: Iterator[list[Any]]) -> bool:
    """Print one JSON list, TSV, or JSON Lines, once there is a first row or no error. Returns whether there was one."""
    first = list(islice(rows, 1))
    table = Table(columns, chain(first, rows), as_json=vsd.Tag.JSON_COLUMNS)
    if call.json:
        print(end="[")
        try:
            for number, row in enumerate(table):
                print(",\n" * bool(number), to_json(row), sep="", end="")
        finally:
            print("]")
    elif call.tsv:
        table.write(sys.stdout)
    else:
        for row in table:
            print_json(row)
    return bool(first)


def event_lines(use: "Tag | Event") -> tuple[str, str]:
    """What is unusual in a verb's use, such as "negated, future", and its arguments."""
    unusual = ["negated"] * bool(use.negated) + [it for it in (use.modality, use.voice) if it not in USUAL]
    arguments = (
        f"{it.relation}{f' ({it.role}, {it.role_name})' if it.role else ''}: {it.phrase}" for it in use.arguments
    )
    return ", ".join(map(str, unusual)), "; ".join(arguments)


def print_tag(tag: "Tag") -> None:
    if tag.sense is None:
        say(f"{tag.text}  no sense: {tag.reason}")
        return
    say("  ".join(filter(None, (tag.text, tag.sense, tag.synset, f"{tag.confidence:.0%}", f"({tag.method})"))))
    for line in filter(None, (tag.gloss, tag.reason)):
        say(f"    {line}")
    if tag.roles and not tag.synset:
        say(f"    roles: {'; '.join(f'{name} {role}' for name, role in tag.roles.items())}")
    for line in filter(None, event_lines(tag)):
        say(f"    {line}")
    for other in tag.alternatives:
        say(f"    or {other.sense}  {other.confidence:.0%}  {other.gloss or ''}".rstrip())
    for each in tag.evidence:
        say(f"    {each.weight:+.2f}  {each.feature}")
