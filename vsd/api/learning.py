"""Training, scoring and the paper's study."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any

from vsd.api import options as o
from vsd.api.index import IndexName, open_index
from vsd.api.operations import Option, operation
from vsd.api.tags import load
from vsd.datasets import load_dataset
from vsd.learning import evaluation, training
from vsd.learning.evaluation import Evaluation, check_folds
from vsd.learning.plan import make_plan
from vsd.taggers.modelfile import check_replaceable
from vsd.taggers.models import Model
from vsd.taggers.tagger import Tagger
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.settings import Settings

Data = Annotated[
    o.RowsOrFile,
    Option("Your own rows, Senseval or all-words XML, OntoNotes, or `semcor`.", str, is_argument=True, names_file=True),
]
Key = Annotated[
    o.FilePath | None, Option("The data's answers, if they have a file of their own.", str, names_file=True)
]
Verbs = Annotated[Iterable[str] | None, Option("Use only these words, separated by commas.", list[str])]
Features = Annotated[
    str | Sequence[str] | None,
    Option("Some of lexical, object, syntactic, wordnet, entities, ddn and encoder, between commas.", str),
]
Folds = Annotated[int, Option("Cross-validate with this many folds.", over_http=(2, 20))]
ByDocument = Annotated[bool, Option("Keep each document's instances in one fold.")]
OUTPUT = Option(kind=str, flags=("--output", "-o"), names_file=True)

STUDY_SETTINGS = ("rank", "top", "min_count", *o.TAGGING, "seed")
TRAINING_SETTINGS = (*STUDY_SETTINGS, "ddn_form", "workers")


@operation("POST", TRAINING_SETTINGS)
def train(
    data: Data,
    *,
    output: Annotated[o.FilePath | None, OUTPUT._replace(help="The model file to write.")] = None,
    key: Key = None,
    features: Features = None,
    unlabelled: Annotated[bool, Option("Also learn from the words' uses in the index.")] = False,
    pos: Annotated[str | None, o.PARTS._replace(help="verb, noun, adjective, adverb or all. Default: all.")] = None,
    verbs: Verbs = None,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    settings: Settings | None = None,
    **options: Any,
) -> Model:
    """Train a model on sense-tagged sentences.

    It has one linear SVM for each word. `corpus` and `where` choose the text that neighbours come from, and with
    `unlabelled`, the untagged uses. `options` are settings by name, such as `rank`, `top`, `parser` or `seed`.
    """
    settings = (settings or Settings()).updated(features=features, **options)
    plan = make_plan(settings, open_index(index, settings).reader, corpus, where, unlabelled)
    if output is not None:
        check_replaceable(Path(output), plan.about_counts())
    dataset = load_dataset(data, key, plan.row_parser, pos or "all").only(verbs)
    model = training.train(dataset, plan)
    if output is not None:
        model.save(output)
    return model


@operation()
def evaluate(
    data: Data,
    tagger: Tagger | o.FilePath | None = None,
    *,
    inventory: o.Inventory = None,
    key: Key = None,
    pos: o.Parts = None,
    verbs: Verbs = None,
) -> Evaluation:
    """Score a model, a method, a cross-validation or a file of answers. Default: the built-in model.

    `tagger` is an open one or a model's file. It is scored on the data's own targets and lemmas.
    """
    if not isinstance(tagger, Tagger):
        tagger = load(tagger, inventory=inventory)
    elif inventory is not None:
        raise UsageError("An open tagger already has its inventory. Give `inventory` to `load`.")
    if pos is not None:
        tagger.parts_asked(pos)
    elif "verb" not in tagger.parts_of_speech:
        pos = "all"
    dataset = load_dataset(data, key, tagger.parser_name, pos).only(verbs)
    return evaluation.score_tagger(dataset, tagger)


@operation("POST", TRAINING_SETTINGS)
def cross_validate(
    data: Data,
    *,
    folds: Folds = 5,
    by_document: ByDocument = False,
    key: Key = None,
    features: Features = None,
    pos: o.Parts = None,
    verbs: Verbs = None,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    settings: Settings | None = None,
    **options: Any,
) -> Evaluation:
    """Score what `train` would make, on each fold in turn."""
    check_folds(folds)
    settings = (settings or Settings()).updated(features=features, **options)
    plan = make_plan(settings, open_index(index, settings).reader, corpus, where)
    dataset = load_dataset(data, key, plan.row_parser, pos).only(verbs)
    return evaluation.score_folds(dataset, plan, folds, by_document)


@operation()
def score(data: Data, answers: o.FilePath, *, key: Key = None, pos: o.Parts = None, verbs: Verbs = None) -> Evaluation:
    """Score a file of answers. An instance that is given several senses earns the share of them that are right."""
    dataset = load_dataset(data, key, DEFAULT_PARSER, pos).only(verbs)
    return evaluation.score_file(dataset, answers)


@operation(settings=STUDY_SETTINGS)
def experiment(
    data: Data,
    output: Annotated[o.FilePath, OUTPUT._replace(help="The folder for the report.")] = "vsd-experiment",
    *,
    key: Key = None,
    folds: Folds = 5,
    min_instances: Annotated[int, Option("Leave out rarer verbs; the paper took 50.", least=1)] = 1,
    by_document: ByDocument = False,
    verbs: Verbs = None,
    encoder_study: Annotated[bool, Option("Also measure what neighbours add beside the encoder.")] = True,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    workers: o.Workers = None,
    settings: Settings | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Find out whether neighbours help: the paper's tables, and the studies that it left for later.

    It writes report.html, results.json and results.csv into `output`, and returns the figures. A stopped run resumes.
    Unlike the command, it uses one process unless it is given `workers`.
    """
    from vsd.learning.study.report import run_study

    check_folds(folds)
    settings = (settings or Settings()).updated(features="ddn", **options)
    reader = open_index(index, settings).reader
    plan = make_plan(settings, reader, corpus, where)
    dataset = load_dataset(data, key, plan.row_parser, min_instances=min_instances).only(verbs)
    return run_study(
        dataset,
        plan,
        reader,
        Path(output),
        folds=folds,
        by_document=by_document,
        encoder_study=encoder_study,
        workers=1 if workers is None else workers,
    )
