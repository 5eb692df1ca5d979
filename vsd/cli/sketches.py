"""`vsd sketch` and `compare`: of a word's partners, of its senses, and of its clusters of uses."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from vsd.api.index import Index
from vsd.api.operations import Option
from vsd.cli import output
from vsd.cli.commands import Invocation, command
from vsd.cli.output import Verbatim, label, listed, print_table, require, say, say_below, with_known
from vsd_indexer.records.record import PREPOSITIONAL, ROLES
from vsd_indexer.support.reporting import counted, log
from vsd_search.collocations.comparison import Comparison
from vsd_search.collocations.sketches import AFTER, BEFORE, GRAMMAR, PARTS, Sketch
from vsd_search.corpora.builtin import BUILTIN

if TYPE_CHECKING:
    from vsd.usage.comparisons import SenseComparison
    from vsd.usage.entries import SenseUse, VerbEntry
    from vsd_search.collocations.clusters import Use
    from vsd_search.concordance.results import Quotation

Uses = Annotated[
    bool, Option("Cluster the word's uses, with no dictionary. --senses names them, and `vsd senses` lists all senses.")
]

# A sense with less than this share of the uses gets only a line.
LEAST_SHARE = 0.02
NOUNS_SHOWN = 6
NOUNS_A_USE = 8
PATTERNS_SHOWN = 3
GLOSS_WIDTH = 44
TITLES = dict(zip(PARTS, ("modifies", "said of", "modifier", "possessor", "and/or"), strict=True))
PARTNERS = ("objects", "subjects", "verbs", "modifiers", "describes", "frames")
NO_SENSE = "(no sense)"


@command("sketch", "sketch", calls=("uses",))
def sketch(call: Invocation, uses: Uses = False) -> None:
    if uses:
        word = call.options.pop("word")
        found = call.run(Index.uses, "with --uses", verb=word)
        call.show(found, _print_uses, if_empty=f"{word!r} has no uses to sort. A name has none.")
    elif "senses" in call.options:
        call.show(call.run(), lambda entry: print_entry(entry, ", ".join(call.options.get("by", ()))))
    else:
        _show_sketch(call)


@command("compare", "compare")
def compare(call: Invocation) -> None:
    made = call.run()
    if "senses" in call.options:
        call.show(made, _print_sense_comparison)
        return
    call.show(made, lambda made: _print_comparison(made, with_rows="other" not in call.options))
    require(made.rows, "Neither side has a record in that relation. Try another --relation.")


def _show_sketch(call: Invocation) -> None:
    made = call.run()
    framed = [noun for frame in made.frames or () for noun in frame.nouns]
    rows = made.rows or framed or any(getattr(made, name) for name in (*PARTS, BEFORE, AFTER))
    scores = ("logdice", "score") if call.options.get("rank") in ("mi", "lmi") else ("logdice",)
    call.show(made, lambda made: _print_sketch(made, ("frequency", "negated", "per_million", *scores, "documents")))
    is_builtin = call.index.counts(call.options.get("corpus")).names == [BUILTIN]
    if made.patterns is None and call.options.get("relation") in (None, *GRAMMAR) and not is_builtin:
        log.info("Patterns and modifiers need the text of every file. `vsd index list --files` shows which lack it.")
    advice = "Try --pronouns, or another --relation or --min-count."
    require(rows or made.patterns, f"{made.word!r} has no partner to list. {advice}")


def _print_sketch(made: Sketch, figures: Sequence[str]) -> None:
    say(f"{made.word} ({made.pos}), in {counted(made.frequency, 'record' if made.pos in ROLES else 'phrase')}")
    if made.patterns:
        uses = sum(row.frequency for row in made.patterns)
        shown = [replace(row, share=100 * row.share) for row in made.patterns]
        _print_part(f"pattern ({uses:,})", "pattern", shown, ("frequency", "negated", "share", "documents"))
        say(f"For a pattern's lines: vsd find {_quoted(made.patterns[0].query)}")
    for relation, total in made.totals.items():
        rows = [row for row in made.rows if row.relation == relation]
        partner = "noun" if made.pos == "verb" else "verb"
        _print_part(f"{_title(made, relation)} ({total:,})", partner, rows, figures)
    for name, title in TITLES.items():
        _print_part(title, "word", getattr(made, name) or [], figures)
    for frame in made.frames or ():
        title = f"{made.word} {frame.preposition} … ({frame.frequency:,})"
        _print_part(title, "word", frame.nouns, figures)
    _print_part(BEFORE, "word", made.before or [], figures)
    _print_part(AFTER, "word", made.after or [], figures)
    if made.pos == "adjective":
        say(f"For the classes of these nouns: vsd frames {_quoted(made.word)} --pos adjective")


def _title(made: Sketch, relation: str) -> str:
    """For "tax": "object of", and "… in tax", which is not its frame "tax in …"."""
    preposition = relation.removeprefix(PREPOSITIONAL)
    if made.pos == "verb":
        return preposition
    return f"{relation} of" if preposition == relation else f"… {preposition} {made.word}"


def _quoted(argument: str) -> str:
    """Double quotes work in every shell, unless the text has something that a shell would still act on."""
    return shlex.quote(argument) if set(argument) & set('"$`\\!') or argument.isalnum() else f'"{argument}"'


def _print_part(title: str, word_field: str, rows: Sequence[Any], figures: Sequence[str]) -> None:
    if not rows:
        return
    say()
    has_parts = bool(rows[0].distribution)
    figures = with_known(figures[:2] if has_parts else figures, rows)
    header = (title, *("%" if name == "share" else name for name in figures))
    (output.print_trends if has_parts else output.print_rows)(rows, (word_field, *figures), header)


def _print_comparison(made: Comparison, with_rows: bool) -> None:
    for name, words in made.lists().items():
        if words or name == "shared":
            say(f"{name} ({len(words)}): {', '.join(words)}")
    if with_rows:
        say()
        sides = Verbatim(made.first), Verbatim(made.second)
        figures = "first_rate", "second_rate", "lean", "log_likelihood", "p", "documents", "against_documents"
        known = with_known(figures, made.rows)
        output.print_rows(made.rows, ("word", "first", "second", *known), ("word", *sides, *known))
        say(f"Rates are per {made.unit}.")


def print_entry(entry: "VerbEntry", by: str | None = None) -> None:
    from vsd_search.corpora.spreads import FEWEST_DOCUMENTS, TOO_FEW

    name = entry.verb if entry.pos == "verb" else f"{entry.verb} ({entry.pos})"
    is_estimate = entry.sampled < entry.total and (entry.pos != "verb" or " " in entry.verb)
    say(f"{name}: {'about ' * is_estimate}{_uses(entry.total, entry.sampled)}")
    if entry.documents < FEWEST_DOCUMENTS:
        log.info("The intervals take each use as independent, and not each document. %s.", TOO_FEW)
    main = [sense for sense in entry.senses if sense.share >= LEAST_SHARE] or entry.senses[:1]
    for number, sense in enumerate(main, 1):
        say()
        _print_sense(number, sense, entry.verb, by)
    if rare := [sense for sense in entry.senses[len(main) :] if sense.frequency]:
        say()
        rows = [(it.sense or NO_SENSE, it.frequency, it.sure, it.gloss) for it in rare]
        print_table(("rarer senses", "uses", "sure", "gloss"), rows)


def _print_sense_comparison(made: "SenseComparison") -> None:
    for letter, name, total, sampled in zip("AB", (made.first, made.second), made.totals, made.sampled, strict=True):
        say(f"{letter} is {name}: {_uses(total, sampled)}")
    say()
    rows = []
    for it in made.senses:
        if max(it.first_share, it.second_share) >= LEAST_SHARE:
            shares = 100 * it.first_share, 100 * it.second_share
            rows.append((it.sense or NO_SENSE, *shares, it.log_likelihood, it.p, _cut(it.gloss or "")))
    print_table(("sense", "% of A", "% of B", "log_likelihood", "p", "gloss"), rows)


def _uses(total: int, sampled: int) -> str:
    return counted(total, "use") + ("" if sampled == total else f", with {sampled:,} tagged")


def _print_uses(uses: list["Use"]) -> None:
    if not any(use.examples for use in uses):
        print_table(("frequency", "nouns", "verbs"), [(it.frequency, it.nouns[:NOUNS_A_USE], it.verbs) for it in uses])
        return
    for number, use in enumerate(uses, 1):
        say(f"{number}. {counted(use.frequency, 'use')}")
        lists = {"with": use.nouns, "like" if use.nouns else "verbs": use.verbs, "modifiers": use.modifiers}
        _print_details({title: words[:NOUNS_A_USE] for title, words in lists.items()}, use.examples[:2])


def _print_sense(number: int, sense: "SenseUse", verb: str, by: str | None) -> None:
    low, high = sense.interval
    name = " ".join(filter(None, (sense.lemma if sense.lemma != verb else "", sense.sense or NO_SENSE)))
    say(f"{number}. {name}  {sense.share:.0%} ({100 * low:.0f} to {100 * high:.0f})  {sense.gloss or ''}".rstrip())
    if not sense.frequency:
        say("   plausible in some uses, and the likeliest in none")
    elif sense.sense:
        say(f"   sure in {sense.sure:,} of {counted(sense.frequency, 'use')}; confidence {sense.confidence:.0%}")
    if sense.distribution is not None:
        rows = []
        for it in sense.distribution:
            shares = 100 * it.share, 100 * it.low, 100 * it.high
            rows.append((label(it.value), it.total, it.documents, *shares, it.per_million, output.bar(it.share, 1, 20)))
        print_table((Verbatim(by), "uses", "documents", "%", "low", "high", "per_million", ""), rows)
        return
    lists = {kind: getattr(sense, kind)[:NOUNS_SHOWN] for kind in PARTNERS}
    lists["patterns"] = [f"{each.pattern} {each.share:.0%}" for each in sense.patterns[:PATTERNS_SHOWN]]
    _print_details(lists, sense.examples)


def _print_details(lists: dict[str, list[Any]], examples: list["Quotation"]) -> None:
    say_below(*(listed(title, items) for title, items in lists.items()), indent=3)
    for example in examples:
        before, _, rest = example.sentence.partition("[[")
        word, _, after = rest.partition("]]")
        output.say_highlighted(f"   > {before}", word, after)


def _cut(gloss: str) -> str:
    return gloss if len(gloss) <= GLOSS_WIDTH else gloss[: GLOSS_WIDTH - 1] + "…"
