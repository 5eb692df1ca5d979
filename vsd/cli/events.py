"""`vsd events`."""

import sys
from typing import TYPE_CHECKING

from vsd.cli.commands import Invocation, command
from vsd.cli.concordances import source_of
from vsd.cli.output import highlighted, require, say
from vsd.cli.tags import event_lines
from vsd_indexer.support.reporting import counted, log
from vsd_indexer.support.spreadsheets import printable

if TYPE_CHECKING:
    from vsd.usage.events import Event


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


def _print_event(event: "Event") -> None:
    unusual, arguments = event_lines(event)
    say("  ".join(filter(None, (event.verb, event.sense, unusual))))
    if arguments:
        say(f"    {arguments}")
    before, verb, after = (
        event.sentence[: event.start],
        event.sentence[event.start : event.end],
        event.sentence[event.end :],
    )
    print(f"    > {printable(before)}{highlighted(verb)}{printable(after)}")
    say(f"    {source_of(event.file, event.document)}")
