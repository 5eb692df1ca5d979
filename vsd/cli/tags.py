"""`vsd tag` and `events`: the commands that show words with their senses and arguments."""

import os
import sys
from collections.abc import Iterator
from itertools import chain, islice
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any

import vsd
from vsd.api import options as o
from vsd.api.operations import Option
from vsd.cli.commands import Invocation, command
from vsd.cli.concordances import source_of
from vsd.cli.output import listed, print_json, print_json_items, require, say_below, say_highlighted, say_parts
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import counted, log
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
    cells_of = attrgetter(*columns)
    if text is None:
        from vsd.api.tagged_files import tag_files
        from vsd_indexer.readers import ReadOptions

        load = call.bound(vsd.load)
        reading = ReadOptions(format, text_field, encoding)
        tagged = tag_files(input or (), reading, load, load.keywords["settings"], **how)
        rows = ((file, document, *cells_of(it)) for file, document, it in tagged)
        if not _stream(call, ["file", "document", *columns], rows):
            log.info("The input has no %s.%s", sought, advice)
        return
    tags = call.bound(vsd.load)().tag(text, **how)
    if call.is_for_people:
        for each in tags:
            print_tag(each)
    else:
        _stream(call, columns, map(cells_of, tags))
    if not tags:
        hint = " That is a file's name: to tag the file, use --input." if os.path.isfile(text) else ""  # noqa: PTH113
        log.info("The text has no %s.%s", sought, hint or advice)


@command("events", "events")
def events(call: Invocation) -> None:
    from vsd.api.event_files import texts_of

    stream = call.on_all_cores().run(lazy=True)
    if output := call.options.get("output"):
        call.report({"events": stream.total, "output": output}, f"Wrote {counted(stream.total, 'event')} to {output}.")
    elif call.json:
        for number, lines in enumerate(texts_of(stream, ".jsonl")):
            print(",\n" if number else "[", lines.rstrip().replace("\n", ",\n"), sep="", end="")
        print("]")
    elif call.tsv:
        sys.stdout.writelines(texts_of(stream, ".tsv"))
    else:
        for event in stream:
            _print_event(event)
        log.info("%s. For a table, give --output events.csv.", counted(stream.total, "event"))
    require(stream.total, "No use of a verb matches. The forms of 'be' have no events.")


def _stream(call: Invocation, columns: list[str], rows: Iterator[tuple[Any, ...]]) -> bool:
    """Print one JSON list, TSV, or JSON Lines, once there is a first row or no error. Returns whether there was one."""
    first = list(islice(rows, 1))
    table = Table(columns, chain(first, rows), as_json=vsd.Tag.JSON_COLUMNS)
    if call.json:
        print(end="[")
        try:
            print_json_items(map(to_json, table))
        finally:
            print("]")
    elif call.tsv:
        table.write(sys.stdout)
    else:
        for row in table:
            print_json(row)
    return bool(first)


def _event_lines(use: "Tag | Event") -> tuple[str, str]:
    """What is unusual in a verb's use, such as "negated, future", and its arguments."""
    unusual = ["negated"] * bool(use.negated) + [it for it in (use.modality, use.voice) if it not in USUAL]
    arguments = (
        f"{it.relation}{f' ({it.role}, {it.role_name})' if it.role else ''}: {it.phrase}" for it in use.arguments
    )
    return ", ".join(map(str, unusual)), "; ".join(arguments)


def _print_event(event: "Event") -> None:
    unusual, arguments = _event_lines(event)
    say_parts(event.verb, event.sense, unusual)
    say_below(arguments)
    sentence, start, end = event.sentence, event.start, event.end
    say_highlighted(f"    > {sentence[:start]}", sentence[start:end], sentence[end:])
    say_below(source_of(event.file, event.document))


def print_tag(tag: "Tag") -> None:
    if tag.sense is None:
        say_parts(tag.text, f"no sense: {tag.reason}")
        return
    say_parts(tag.text, tag.sense, tag.synset, f"{tag.confidence:.0%}", f"({tag.method})")
    roles = "" if tag.synset else listed("roles", map(" ".join, tag.roles.items()), "; ")
    say_below(tag.gloss, tag.reason, roles, *_event_lines(tag))
    say_below(*(f"or {it.sense}  {it.confidence:.0%}  {it.gloss or ''}".rstrip() for it in tag.alternatives))
    say_below(*(f"{it.weight:+.2f}  {it.feature}" for it in tag.evidence))
