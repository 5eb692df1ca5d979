"""`vsd suggest`, `train`, `evaluate` and `experiment`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import vsd
from vsd.api.operations import Option
from vsd.cli.commands import Invocation, command
from vsd.cli.output import print_json, print_rows, say
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import counted
from vsd_indexer.support.results import Rows

if TYPE_CHECKING:
    from vsd.learning.evaluation import Evaluation

WORDS_NAMED = 10

ModelFile = Annotated[str, Option("The model file to write.", flags=("--output", "-o"), names_file=True)]
Folds = Annotated[int | None, Option("Cross-validate with this many folds.")]
Scored = Annotated[str | None, Option("Score this file of another system's answers.", names_file=True)]
Answers = Annotated[str | None, Option("Write the answers here, as a key file.", names_file=True)]
Details = Annotated[bool, Option("Show an interval, each word's and sense's result, and confusions.")]


@command("suggest", "suggest")
def suggest(call: Invocation) -> None:
    rows = call.run()
    if call.json:
        print_json(rows)
        return
    table = rows.table() if "inventory" in call.options else rows.table().without("guess")
    table.write(sys.stdout, "\t" if call.tsv else ",")


@command("train", "train", without=("tsv",))
def train(call: Invocation, output: ModelFile) -> None:
    model = call.run(output=output)
    instances = model.about["data"]["instances"]
    words = {pos: model.words(pos) for pos in model.parts_of_speech}
    trained = " and ".join(_listed(pos, lemmas) for pos, lemmas in words.items())
    sizes = {"verbs": 0} | {f"{pos}s": len(lemmas) for pos, lemmas in words.items()}
    call.report(
        {"model": output, **sizes, "instances": instances, "about": model.about},
        f"Wrote {output}: {trained} from {counted(instances, 'instance')}, with {', '.join(model.about['features'])}.",
    )


@command("evaluate", "evaluate", "load", "cross_validate", calls=("score",), without=("fallback", "abstain"))
def evaluate(
    call: Invocation, folds: Folds = None, score: Scored = None, answers: Answers = None, details: Details = False
) -> None:
    given = call.options
    if sum(choice is not None for choice in (given.get("model"), given.get("method"), folds, score)) > 1:
        raise UsageError("Give only one of --model, --method, --folds and --score.")
    if answers and Path(answers).exists():
        _check_answers_file(Path(answers), [score, *map(given.get, ("data", "key", "model", "inventory"))])
    if folds is not None:
        result = call.run(vsd.cross_validate, "with --folds", folds=folds)
    elif score:
        result = call.run(vsd.score, "with --score", answers=score)
    else:
        call.refuse_unused("without --folds", vsd.load, vsd.evaluate)
        result = call.bound(vsd.evaluate)(tagger=call.bound(vsd.load)(), inventory=None)
    if answers:
        result.write_answers(answers)
    call.show(result, lambda result: _print_evaluation(result, details))


@command("experiment", "experiment", without=("tsv",))
def experiment(call: Invocation) -> None:
    report = call.on_all_cores().run()
    page = Path(call.options.get("output", "vsd-experiment"), "report.html")
    call.report(report, *report["findings"], f"The report is {page}.")


def _listed(pos: str, lemmas: list[str]) -> str:
    return counted(len(lemmas), pos) + (f" ({', '.join(lemmas)})" if len(lemmas) <= WORDS_NAMED else "")


def _check_answers_file(answers: Path, inputs: list[str | None]) -> None:
    from vsd.datasets.formats import check_answers_path

    if any(Path(given).exists() and answers.samefile(given) for given in inputs if given):
        raise UsageError(f"--answers would write over {answers}, which is an input. Name another file.")
    check_answers_path(answers)


def _print_evaluation(result: "Evaluation", with_details: bool) -> None:
    print_rows([result], ("instances", "accuracy", "baseline", "unanswered"))
    if with_details:
        say(f"The accuracy's 95% interval is {result.interval[0]:.1f} to {result.interval[1]:.1f}.")
        for rows in (result.verbs, result.senses, result.confusions):
            say()
            print_rows(rows, Rows(rows).table().columns)
