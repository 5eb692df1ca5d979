"""`vsd sketch`, `compare`, `similar`, `examples` and `serve`."""

import os
import sys
from dataclasses import astuple, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from vsd.api.index import Index
from vsd.cli import options as o
from vsd.cli.output import print_json, print_rows, print_table, print_tsv, printable, say
from vsd_indexer.records.record import other_role
from vsd_indexer.support.errors import NotFoundError
from vsd_indexer.support.reporting import counted, log
from vsd_search.collocations.ranking import ALL_RELATIONS

if TYPE_CHECKING:
    from vsd_search.concordance.examples import Example

NOUNS_A_USE = 8
NO_SENTENCES = "built-in and imported counts have no sentences, nor has text indexed with the setting `examples: 0`."
Word = Annotated[str, Argument(show_default=False)]
Shown = Annotated[int, Option(help="How many to show; 0 for all.", min=0)]


def sketch(
    word: Word,
    pos: o.Pos = None,
    uses: Annotated[bool, Option("--uses", help="Sort a verb's objects into its uses.")] = False,
    rank: Annotated[str, Option(help="frequency, mi, lmi or logdice.")] = "logdice",
    top: Shown = 12,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Show a verb's or a noun's top partners in each relation."""
    opened = o.index_of(config, index)
    if uses:
        found = opened.uses(word, corpus=corpus, exact=exact)
        shown = found if json or tsv else [replace(use, nouns=use.nouns[:NOUNS_A_USE]) for use in found]
        print_rows(shown, ("frequency", "nouns", "verbs"), json, tsv)
        _require(found, f"{word!r} has no objects to sort.")
        return
    role: Any = pos
    made = opened.sketch(
        word,
        pos=role,
        rank=rank,
        top=top,
        relation=relation or ALL_RELATIONS,
        min_count=min_count,
        corpus=corpus,
        exact=exact,
        pronouns=pronouns,
    )
    figures = ("frequency", "per_million", "logdice", *(["score"] if rank in ("mi", "lmi") else []))
    if json:
        print_json(made)
    elif tsv:
        print_rows(made.rows, ("verb", "relation", "noun", *figures), False, True)
    else:
        say(f"{made.word} ({made.pos}), in {counted(made.frequency, 'record')}")
        for name, total in made.totals.items():
            say()
            columns = (other_role(made.pos), *figures)
            rows = [[getattr(row, column) for column in columns] for row in made.rows if row.relation == name]
            print_table((f"{name.replace('prep_', '')} ({total:,})", *figures), rows)
    _require(made.rows, f"{made.word!r} has no partner to list. Try --pronouns, or another --relation or --min-count.")


def compare(
    word: Word,
    other: Annotated[str | None, Argument(help="Leave it out to compare two corpora.", show_default=False)] = None,
    pos: o.Pos = None,
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Compare two words' top neighbours, or one word's in two corpora."""
    role: Any = pos
    opened = Index(settings=o.settings_of(config, index, rank=rank, top=top, relation=relation, min_count=min_count))
    made = opened.compare(word, other, pos=role, corpus=corpus, exact=exact, pronouns=pronouns)
    groups = {"shared": made.shared, f"only {made.first}": made.first_only, f"only {made.second}": made.second_only}
    header = (
        "word",
        made.first,
        made.second,
        *(f"{side} per {made.unit}" for side in (made.first, made.second)),
        "lean",
    )
    if json:
        print_json(made)
    elif tsv:
        rows = {row.word: astuple(row) for row in made.rows}
        print_tsv(
            (*map(printable, header), "list"), ((*rows[each], name) for name, words in groups.items() for each in words)
        )
    else:
        for name, words in groups.items():
            say(f"{name} ({len(words)}): {', '.join(words)}")
        if other is None:
            say()
            print_table(list(map(printable, header)), [astuple(row) for row in made.rows])
    _require(made.rows, "Neither side has a record in that relation. Try another --relation.")


def similar(
    noun: Word,
    top: Shown = 20,
    relation: o.Relation = None,
    corpus: o.Corpora = None,
    exact: o.Exact = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the nouns with the most alike neighbours, and the verbs that make them so."""
    found = o.index_of(config, index).similar(noun, top=top, relation=relation, corpus=corpus, exact=exact)
    print_rows(found, ("noun", "score", "verbs"), json, tsv)
    _require(found, f"No other noun shares a neighbour with {noun!r}. Try --relation all, or index more text.")


def examples(
    verb: Word,
    noun: Annotated[str | None, Argument(show_default=False)] = None,
    top: Shown = 5,
    relation: o.Relation = None,
    corpus: o.Corpora = None,
    exact: o.Exact = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Show real sentences behind a count."""
    opened = o.index_of(config, index)
    found = opened.examples(verb, noun, top=top, relation=relation or ALL_RELATIONS, corpus=corpus, exact=exact)
    if json or tsv:
        columns = ("sentence", "verb", "relation", "noun", "corpus", "file", "document", "text")
        print_rows(found.sentences, columns, json, tsv)
    else:
        for example in found.sentences:
            print(_marked(example))
            say(f"    {example.file}{f', document {example.document}' if example.document else ''}")
    _require(found.total, f"{verb!r} has no record{f' with {noun!r}' if noun else ''}.")
    _require(found.sentences, f"0 of {found.total:,}: {NO_SENTENCES}")
    unit = "" if noun else " arguments; one sentence can have several"
    (log.info if json or tsv else say)(f"{len(found.sentences)} of {found.total:,}{unit}")


def serve(
    port: Annotated[int, Option(help="0 takes any free one.", min=0, max=65535)] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Off loopback, requests need the token in the printed URL.")
    ] = "127.0.0.1",
    model: o.ModelFile = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    quiet: o.Quiet = False,
) -> None:
    """Explore the index and tag text in a browser; there is a JSON API too."""
    from vsd.web import serve

    serve(Index(settings=o.settings_of(config, index, parser=parser, encoder=encoder)), model, host, port)


def _marked(example: "Example") -> str:
    opening, closing = (
        ("\x1b[1;4m", "\x1b[0m") if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else ("[", "]")
    )
    pieces, position = [], 0
    for start, end in sorted({example.verb_span, example.noun_span}):
        pieces += [printable(example.text[position:start]), opening, printable(example.text[start:end]), closing]
        position = end
    return "".join(pieces) + printable(example.text[position:])


def _require(found: object, otherwise: str) -> None:
    if not found:
        raise NotFoundError(otherwise)
