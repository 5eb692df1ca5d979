"""`vsd sketch`, `compare`, `keywords`, `similar` and `serve`."""

import shlex
from collections.abc import Sequence
from dataclasses import astuple, replace
from types import SimpleNamespace
from typing import Annotated, Any

from typer import Argument, Option

from vsd.cli import options as o
from vsd.cli.distributions import print_trends, print_trends_tsv
from vsd.cli.entries import print_entry, print_sense_comparison, print_uses
from vsd.cli.output import (
    Verbatim,
    print_json,
    print_rows,
    print_table,
    print_tsv,
    printable,
    require,
    say,
    with_documents,
)
from vsd_indexer.records.record import ALL_RELATIONS, PATTERN, PREPOSITIONAL
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import counted, log
from vsd_search.collocations.comparison import Comparison
from vsd_search.collocations.grammar import PrepositionFrame
from vsd_search.collocations.sketches import AFTER, BEFORE, FRAME, GRAMMAR, Sketch
from vsd_search.corpora.builtin import BUILTIN

PATTERN_FIGURES = ("frequency", "share", "documents")
Word = Annotated[str, Argument(show_default=False)]


def sketch(
    word: Word,
    pos: o.WordClass = None,
    uses: Annotated[bool, Option("--uses", help="Cluster a verb's uses, with no inventory.")] = False,
    senses: o.Senses = False,
    model: o.ModelFile = None,
    inventory: o.Inventory = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    sample: o.Sample = None,
    seed: o.Seed = None,
    examples: Annotated[int | None, Option(help="How many sentences a sense shows. Default: 3.", min=0)] = None,
    rank: Annotated[str, Option(help="frequency, mi, lmi or logdice.")] = "logdice",
    top: o.Shown = 12,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    by: o.By = None,
    bin: o.Bin = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Show a word's top partners in each relation, with its patterns, modifiers and frames; or a verb's senses."""
    opened = o.index_of(config, index, parser=parser, encoder=encoder)
    if uses:
        if by or bin or senses or model or inventory:
            raise UsageError("--uses needs no senses and has no distribution. For those, give --senses in its place.")
        found = opened.uses(word, sample=sample, seed=seed, corpus=corpus, where=where, exact=exact)
        print_uses(found, json, tsv)
        require(found, f"{word!r} has no objects to sort.")
        return
    options: dict[str, Any] = {
        "model": model,
        "inventory": inventory,
        "sample": sample,
        "seed": seed,
        "examples": examples,
    }
    options |= {"pos": pos, "rank": rank, "top": top, "relation": relation or ALL_RELATIONS, "min_count": min_count}
    options |= {"corpus": corpus, "where": where, "by": by, "bin": bin, "exact": exact, "pronouns": pronouns}
    if senses:
        print_entry(opened.sketch(word, senses=True, **options), by, json, tsv)
        return
    made = opened.sketch(word, senses=False, **options)
    scores = ("logdice", "score") if rank in ("mi", "lmi") else ("logdice",)
    framed = [noun for frame in made.frames or () for noun in frame.nouns]
    dependents = made.modifiers or made.possessors or made.before or made.after or framed
    figures = with_documents(("frequency", "per_million", *scores), made.rows or dependents)
    if json:
        print_json(made)
    elif tsv and relation == PATTERN:
        _print_part_tsv(made.patterns or [], ("pattern",), PATTERN_FIGURES)
    elif tsv and (relation == FRAME or made.pos == "adjective"):
        _print_frames_tsv(made.frames or [], figures)
    elif tsv and relation in GRAMMAR:
        _print_part_tsv(dependents, ("word",), figures)
    elif tsv:
        _print_part_tsv(made.rows, ("verb", "relation", "noun"), figures)
    else:
        _print_sketch(made, figures)
    if made.patterns is None and relation in (None, *GRAMMAR) and opened.counts(corpus).names != [BUILTIN]:
        log.info("Patterns and modifiers need the text of every file. `vsd index list --files` shows which lack it.")
    has_rows = made.rows or made.patterns or dependents
    require(has_rows, f"{made.word!r} has no partner to list. Try --pronouns, or another --relation or --min-count.")


def compare(
    word: Word,
    other: Annotated[str | None, Argument(help="Leave it out to compare two texts.", show_default=False)] = None,
    pos: o.Pos = None,
    rank: o.Rank = None,
    top: o.Top = None,
    relation: o.Relation = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    against: o.Against = None,
    against_corpus: Annotated[
        list[str] | None, Option(help="The corpus to compare with; repeat it for several.", show_default=False)
    ] = None,
    senses: o.Senses = False,
    model: o.ModelFile = None,
    inventory: o.Inventory = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    sample: o.Sample = None,
    seed: o.Seed = None,
    exact: o.Exact = False,
    pronouns: o.Pronouns = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Compare two words' top neighbours, or one word's in two corpora or sub-corpora."""
    opened = o.index_of(config, index, rank=rank, top=top, parser=parser, encoder=encoder)
    options: dict[str, Any] = {"model": model, "inventory": inventory, "sample": sample, "seed": seed, "other": other}
    options |= {"pos": pos, "relation": relation, "min_count": min_count, "exact": exact, "pronouns": pronouns}
    options |= {"corpus": corpus, "where": where, "against": against, "against_corpus": against_corpus}
    if senses:
        print_sense_comparison(opened.compare(word, senses=True, **options), json, tsv)
        return
    made = opened.compare(word, senses=False, **options)
    if json:
        print_json(made)
    elif tsv:
        _print_comparison_tsv(made)
    else:
        _print_comparison(made, with_rows=other is None)
    require(made.rows, "Neither side has a record in that relation. Try another --relation.")


def keywords(
    where: Annotated[str, Option(help="The documents to describe.", metavar="FILTER", show_default=False)],
    against: o.Against = None,
    of: Annotated[str, Option(help="verbs, nouns or records.")] = "verbs",
    top: o.Top = None,
    relation: Annotated[str, Option(help="Of the records: object, subject, prep_<word> and so on.")] = ALL_RELATIONS,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    pronouns: o.Pronouns = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the verbs, nouns or records that are special to some documents."""
    found = o.index_of(config, index).keywords(
        where=where,
        against=against,
        of=of,
        top=top,
        relation=relation,
        min_count=min_count,
        corpus=corpus,
        pronouns=pronouns,
    )
    print_rows(found, ("key", "frequency", "against", "log_likelihood", "log_ratio"), json, tsv)
    require(found, f"None of the {of} is commoner there. Try other documents, or a lower --min-count.")


def similar(
    word: Word,
    pos: Annotated[str, Option(help="noun or verb.")] = "noun",
    top: o.Shown = 20,
    relation: o.Relation = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    exact: o.Exact = False,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """List the nouns with the most alike neighbours, or the verbs with the most alike arguments."""
    role: Any = pos
    opened = o.index_of(config, index)
    found = opened.similar(word, pos=role, top=top, relation=relation, corpus=corpus, where=where, exact=exact)
    if pos == "verb":
        print_rows(found, ("verb", "score", "wordnet", "nouns"), json, tsv)
        require(found, f"No other verb shares an argument with {word!r}. Index more text.")
    else:
        print_rows(found, ("noun", "score", "verbs"), json, tsv)
        require(found, f"No other noun shares a neighbour with {word!r}. Try --relation all, or index more text.")


def serve(
    port: Annotated[int, Option(help="0 takes any free one.", min=0, max=65535)] = 8000,
    host: Annotated[
        str, Option(help="The address to listen on. Off loopback, requests need the token in the printed URL.")
    ] = "127.0.0.1",
    model: o.ModelFile = None,
    inventory: o.Inventory = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    quiet: o.Quiet = False,
) -> None:
    """Explore the index and tag text in a browser; there is a JSON API too."""
    from vsd.web import serve

    serve(o.index_of(config, index, parser=parser, encoder=encoder), model, inventory, host, port)


def _print_sketch(made: Sketch, figures: Sequence[str]) -> None:
    say(f"{made.word} ({made.pos}), in {counted(made.frequency, 'phrase' if made.pos == 'adjective' else 'record')}")
    if made.patterns:
        uses = sum(row.frequency for row in made.patterns)
        shown = [replace(row, share=100 * row.share) for row in made.patterns]
        _print_part(f"pattern ({uses:,})", "pattern", shown, PATTERN_FIGURES)
        say(f"For a pattern's lines: vsd find {shlex.quote(made.patterns[0].query)}")
    for relation, total in made.totals.items():
        rows = [row for row in made.rows if row.relation == relation]
        partner = "noun" if made.pos == "verb" else "verb"
        _print_part(f"{relation.removeprefix(PREPOSITIONAL)} ({total:,})", partner, rows, figures)
    _print_part("modifier", "word", made.modifiers or [], figures)
    _print_part("possessor", "word", made.possessors or [], figures)
    for frame in made.frames or ():
        title = f"{made.word} {frame.preposition} ({frame.frequency:,})"
        _print_part(printable(title), "word", frame.nouns, figures)
    _print_part(BEFORE, "word", made.before or [], figures)
    _print_part(AFTER, "word", made.after or [], figures)
    if made.pos == "adjective":
        say(f"For the classes of these nouns: vsd frames {shlex.quote(made.word)} --pos adjective")


def _print_part(title: str, word_field: str, rows: Sequence[Any], figures: Sequence[str]) -> None:
    if not rows:
        return
    say()
    if rows[0].distribution:
        cells = [(getattr(row, word_field), row.frequency) for row in rows]
        print_trends((title, "frequency"), cells, [row.distribution for row in rows])
    else:
        header = (title, *("%" if name == "share" else name for name in figures))
        print_table(header, [[getattr(row, name) for name in (word_field, *figures)] for row in rows])


def _print_part_tsv(rows: Sequence[Any], names: tuple[str, ...], figures: Sequence[str]) -> None:
    if rows and rows[0].distribution:
        print_trends_tsv(rows, names)
    else:
        print_rows(rows, (*names, *figures), False, True)


def _print_frames_tsv(frames: Sequence[PrepositionFrame], figures: Sequence[str]) -> None:
    rows = [SimpleNamespace(preposition=frame.preposition, **vars(noun)) for frame in frames for noun in frame.nouns]
    _print_part_tsv(rows, ("preposition", "word"), figures)


def _groups(made: Comparison) -> dict[str, list[str]]:
    return {
        "shared": made.shared,
        f"only {made.first}": made.first_only,
        f"more {made.first}": made.first_more,
        f"only {made.second}": made.second_only,
        f"more {made.second}": made.second_more,
    }


def _header(made: Comparison) -> list[str]:
    sides = printable(made.first), printable(made.second)
    return ["word", *sides, *(f"{side} per {made.unit}" for side in sides), "lean"]


def _print_comparison(made: Comparison, with_rows: bool) -> None:
    for name, words in _groups(made).items():
        if words or name == "shared":
            say(f"{name} ({len(words)}): {', '.join(words)}")
    if with_rows:
        say()
        header = (*map(Verbatim, _header(made)[:3]), "first_rate", "second_rate", "lean", "log_likelihood")
        print_table(header, list(map(astuple, made.rows)))
        say(f"Rates are per {made.unit}.")


def _print_comparison_tsv(made: Comparison) -> None:
    rows = {row.word: astuple(row) for row in made.rows}
    listed = ((*rows[word][:-1], name, rows[word][-1]) for name, words in _groups(made).items() for word in words)
    print_tsv((*_header(made), "list", "log_likelihood"), listed)
