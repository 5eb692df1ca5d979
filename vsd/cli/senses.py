"""`vsd tag`, `train`, `evaluate` and `experiment`."""

import os
import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from vsd.cli import options as o
from vsd.cli.output import print_json, print_rows, print_table, print_tsv, say, to_json
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import counted, log

if TYPE_CHECKING:
    from vsd.taggers.tags import Tag

VERBS_NAMED = 10
TAG_COLUMNS = ("text", "start", "end", "lemma", "sense", "synset", "gloss", "confidence", "method", "reason")
# These come last, so that the other columns stay where release 1.0 had them.
LINK_COLUMNS = ("arguments", "roleset", "roles", "verbnet", "supersense", "ili")


def tag(
    text: Annotated[str | None, Argument(help="The text, or - for standard input.", show_default=False)] = None,
    input: Annotated[
        list[str] | None, Option("--input", "-i", help="A file, a folder or -; prints JSON Lines.", show_default=False)
    ] = None,
    model: o.ModelFile = None,
    method: o.Method = None,
    inventory: o.Inventory = None,
    fallback: o.Fallback = False,
    abstain: Annotated[bool, Option(help="Let your model give no sense to a use unlike all its rows.")] = True,
    word: Annotated[
        list[str] | None,
        Option(help="Tag only these lemmas, separated by commas; with --method, as nouns too.", show_default=False),
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Show what decided.")] = False,
    alternatives: Annotated[int, Option(help="How many runners-up to list.", min=0)] = 0,
    sentences: Annotated[bool, Option("--sentences", help="Give each row its sentence, with the verb marked.")] = False,
    workers: o.Workers = None,
    format: o.Format = None,
    text_field: o.TextField = None,
    encoding: o.Encoding = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    corpus: o.Corpora = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Give each verb its sense."""
    from vsd.datasets.lemmas import listed_lemmas

    if text == "-" or (text is None and not input and not sys.stdin.isatty()):
        text = None
        input = [*(input or ()), "-"]
    if (text is None) == (not input):
        raise UsageError('Give a text, as in `vsd tag "She prepared dinner."`, or --input FILE, but not both.')
    settings = o.settings_of(config, index, workers=workers, parser=parser, encoder=encoder)
    optional = {"sentence": sentences, "alternatives": alternatives, "evidence": explain}
    columns = (*TAG_COLUMNS, *(name for name, wanted in optional.items() if wanted), *LINK_COLUMNS)
    words = listed_lemmas(word or None)
    sought = f"use of the lemma {' or '.join(map(repr, words))}" if words else "verb"
    if text is None:
        from vsd.api.streaming import Job, tag_files
        from vsd_indexer.readers import ReadOptions

        job = Job(
            model, method, inventory, fallback, abstain, tuple(corpus or ()), settings, words, explain, alternatives
        )
        tagged = tag_files(input or (), ReadOptions(format, text_field, encoding), job)
        rows = ({"file": file, "document": document, **_row(it, columns)} for file, document, it in tagged)
        if not _stream(rows, ("file", "document", *columns), json, tsv):
            log.info("The input has no %s.", sought)
        return
    from vsd.api.tagging import load

    tagger = load(
        model, method=method, inventory=inventory, fallback=fallback, abstain=abstain, corpus=corpus, settings=settings
    )
    tags = tagger.tag(text, word=words, explain=explain, alternatives=alternatives)
    if json or tsv:
        _stream((_row(it, columns) for it in tags), columns, json, tsv)
    else:
        for each in tags:
            print_tag(each)
    if not tags:
        hint = " That is a file's name: to tag the file, use --input." if os.path.isfile(text) else ""  # noqa: PTH113
        log.info("The text has no %s.%s", sought, hint)


def train(
    data: o.Data,
    output: Annotated[Path, Option("--output", "-o", help="The model file to write.", show_default=False)],
    key: o.Key = None,
    features: o.Features = None,
    unlabelled: Annotated[bool, Option("--unlabelled", help="Also learn from the verbs' uses in the index.")] = False,
    verbs: o.Verbs = None,
    rank: o.Rank = None,
    top: o.Top = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    ddn_form: o.DdnForm = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Train a model on sense-tagged sentences."""
    from vsd.api.learning import train

    neighbours = {"rank": rank, "top": top, "min_count": min_count, "ddn_form": ddn_form}
    settings = o.settings_of(config, index, parser=parser, encoder=encoder, seed=seed, workers=workers, **neighbours)
    model = train(
        data,
        key=key,
        features=features,
        unlabelled=unlabelled,
        corpus=corpus,
        where=where,
        verbs=verbs,
        output=output,
        settings=settings,
    )
    instances = model.about["data"]["instances"]
    if json:
        print_json({"model": str(output), "verbs": len(model.verbs), "instances": instances, "about": model.about})
    elif not quiet:
        groups = ", ".join(model.about["features"])
        named = f" ({', '.join(model.verbs)})" if len(model.verbs) <= VERBS_NAMED else ""
        trained = counted(len(model.verbs), "verb") + named
        say(f"Wrote {output}: {trained} from {counted(instances, 'instance')}, with {groups}.")


def evaluate(
    data: o.Data,
    key: o.Key = None,
    model: o.ModelFile = None,
    method: o.Method = None,
    inventory: o.Inventory = None,
    folds: Annotated[int | None, Option(help="Cross-validate with this many folds.", show_default=False)] = None,
    score: Annotated[
        Path | None, Option(help="Score this file of another system's answers.", show_default=False)
    ] = None,
    answers: Annotated[Path | None, Option(help="Write the answers here, as a key file.", show_default=False)] = None,
    details: Annotated[
        bool, Option("--details", help="Show an interval, each verb's and sense's result, and confusions.")
    ] = False,
    pos: Annotated[str, Option(help="verb, or with --method also noun.")] = "verb",
    verbs: o.Verbs = None,
    features: o.Features = None,
    by_document: o.ByDocument = False,
    rank: o.Rank = None,
    top: o.Top = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    ddn_form: o.DdnForm = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    tsv: o.Tsv = False,
    quiet: o.Quiet = False,
) -> None:
    """Score a model, a method, a cross-validation or a file of answers. Default: the built-in model."""
    from vsd.api import learning
    from vsd.api.tagging import load
    from vsd.datasets.keys import check_answers_path

    neighbours = {"rank": rank, "top": top, "min_count": min_count, "ddn_form": ddn_form}
    if sum(choice is not None for choice in (model, method, folds, score)) > 1:
        raise UsageError("Give only one of --model, --method, --folds and --score.")
    if inventory is not None and (folds is not None or score):
        raise UsageError("--inventory is for a built-in model. With --folds or --score, the senses are the data's own.")
    if folds is None and (by_document or any(flag is not None for flag in (features, where, *neighbours.values()))):
        raise UsageError("Features and neighbours are chosen in training, so those options need --folds.")
    if folds is not None and pos != "verb":
        raise UsageError("Models tag only verbs. To score nouns, give --pos noun with a --method.")
    if answers and answers.exists():
        if any(
            Path(given).exists() and answers.samefile(given) for given in (data, key, model, score, inventory) if given
        ):
            raise UsageError(f"--answers would write over {answers}, which is an input. Name another file.")
        check_answers_path(answers)
    settings = o.settings_of(config, index, parser=parser, encoder=encoder, seed=seed, workers=workers, **neighbours)
    if folds is not None:
        result = learning.cross_validate(
            data,
            folds=folds,
            by_document=by_document,
            key=key,
            features=features,
            corpus=corpus,
            where=where,
            verbs=verbs,
            settings=settings,
        )
    elif score:
        result = learning.score(data, score, key=key, pos=pos, verbs=verbs)
    else:
        tagger = load(model, method=method, inventory=inventory, corpus=corpus, settings=settings)
        result = learning.evaluate(data, tagger, key=key, pos=pos, verbs=verbs)
    if answers:
        result.write_answers(answers)
    if json:
        print_json({name: value for name, value in vars(result).items() if name != "answers"})
        return
    if not tsv:
        print_table(
            ("instances", "accuracy", "baseline", "unanswered"),
            [(result.instances, result.accuracy, result.baseline, result.unanswered)],
        )
    if details and not tsv:
        say(f"The accuracy's 95% interval is {result.interval[0]:.1f} to {result.interval[1]:.1f}.")
    if tsv or details:
        print(end="" if tsv else "\n")
        print_rows(result.verbs, ("verb", "instances", "accuracy", "baseline"), False, tsv)
    if details and not tsv:
        print()
        print_rows(result.senses, ("verb", "sense", "instances", "precision", "recall", "f1"), False, False)
        print()
        print_rows(result.confusions, ("verb", "right", "answered", "count"), False, False)


def experiment(
    data: o.Data,
    output: Annotated[Path, Option("--output", "-o", help="The folder for the report.")] = Path("vsd-experiment"),
    key: o.Key = None,
    folds: Annotated[int, Option(help="The number of folds.")] = 5,
    min_instances: Annotated[int, Option(help="Leave out rarer verbs; the paper took 50.", min=1)] = 1,
    by_document: o.ByDocument = False,
    verbs: o.Verbs = None,
    encoder_study: Annotated[bool, Option(help="Also measure what neighbours add beside the encoder.")] = True,
    rank: o.Rank = None,
    top: o.Top = None,
    min_count: o.MinCount = None,
    corpus: o.Corpora = None,
    where: o.Where = None,
    parser: o.ParserName = None,
    encoder: o.EncoderName = None,
    seed: o.Seed = None,
    workers: o.Workers = None,
    index: o.IndexDir = None,
    config: o.Config = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
) -> None:
    """Find out whether neighbours help: the paper's tables, and the studies that it left for later."""
    from vsd.api.learning import experiment

    settings = o.settings_of(
        config, index, rank=rank, top=top, min_count=min_count, parser=parser, encoder=encoder, seed=seed
    )
    report = experiment(
        data,
        output,
        key=key,
        folds=folds,
        min_instances=min_instances,
        by_document=by_document,
        verbs=verbs,
        encoder_study=encoder_study,
        corpus=corpus,
        where=where,
        workers=settings.indexer.workers if workers is None else workers,
        settings=settings,
    )
    if json:
        print_json(report)
    elif not quiet:
        for finding in report["findings"]:
            say(finding)
        say(f"The report is {output / 'report.html'}.")


def _row(tag: "Tag", columns: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(tag, name) for name in columns}


def _stream(rows: Iterator[dict[str, Any]], columns: Iterable[str], as_json: bool, as_tsv: bool) -> bool:
    """Print one JSON list, TSV, or JSON Lines, once there is a first row or no error. Returns whether there was one."""
    first = list(islice(rows, 1))
    started = chain(first, rows)
    if as_json:
        print(end="[")
        try:
            for number, row in enumerate(started):
                print(",\n" * bool(number), to_json(row), sep="", end="")
        finally:
            print("]")
    elif as_tsv:
        print_tsv(
            list(columns),
            ([to_json(cell) if isinstance(cell, list | dict) else cell for cell in row.values()] for row in started),
        )
    else:
        for row in started:
            print_json(row)
    return bool(first)


def print_tag(tag: "Tag") -> None:
    if tag.sense is None:
        say(f"{tag.text}  no sense: {tag.reason}")
        return
    say("  ".join(filter(None, (tag.text, tag.sense, tag.synset, f"{tag.confidence:.0%}", f"({tag.method})"))))
    for line in filter(None, (tag.gloss, tag.reason)):
        say(f"    {line}")
    if tag.roles:
        say(f"    roles: {'; '.join(f'{name} {role}' for name, role in tag.roles.items())}")
    if tag.arguments:
        say(f"    {'; '.join(f'{each.relation}: {each.lemma}' for each in tag.arguments)}")
    for other in tag.alternatives:
        say(f"    or {other.sense}  {other.confidence:.0%}  {other.gloss or ''}".rstrip())
    for each in tag.evidence:
        say(f"    {each.weight:+.2f}  {each.feature}")
