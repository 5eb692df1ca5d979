"""Training, scoring and the paper's study, from Python. Each function is one command."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from vsd.api.index import Index
from vsd.api.tagging import load, open_index
from vsd.datasets import Data, load_dataset
from vsd.datasets.inventories import InventoryName
from vsd.learning import evaluation, training
from vsd.learning.evaluation import Evaluation
from vsd.learning.folds import check_folds
from vsd.learning.plan import make_plan
from vsd.taggers.model import Model
from vsd.taggers.modelfile import check_replaceable
from vsd.taggers.tagger import Tagger
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.settings import Settings
from vsd_search.corpora.reader import Corpora


def train(
    data: Data,
    *,
    key: str | os.PathLike[str] | None = None,
    features: str | Sequence[str] | None = None,
    unlabelled: bool = False,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    where: str | None = None,
    verbs: Iterable[str] | None = None,
    output: str | os.PathLike[str] | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Model:
    """Train one linear SVM for each verb, and save the model if there is an `output`.

    `corpus` and `where` choose the text that neighbours come from, and with `unlabelled`, the untagged uses.
    `options` are settings by name, such as `rank`, `top`, `parser` or `seed`.
    """
    settings = (settings or Settings()).updated(features=features, **options)
    plan = make_plan(settings, open_index(index, settings).reader, corpus, where, unlabelled)
    if output is not None:
        check_replaceable(Path(output), plan.about_counts())
    dataset = load_dataset(data, key, settings.indexer.parser).only(verbs)
    model = training.train(dataset, plan)
    if output is not None:
        model.save(output)
    return model


def evaluate(
    data: Data,
    tagger: Tagger | str | os.PathLike[str] | None = None,
    *,
    inventory: InventoryName = None,
    key: str | os.PathLike[str] | None = None,
    pos: str = "verb",
    verbs: Iterable[str] | None = None,
) -> Evaluation:
    """Score a tagger or a model's file, by default the built-in model, on the data's own targets and lemmas."""
    if not isinstance(tagger, Tagger):
        tagger = load(tagger, inventory=inventory)
    elif inventory is not None:
        raise UsageError("An open tagger already has its inventory. Give `inventory` to `load`.")
    if pos not in ("verb", "noun") or (pos == "noun" and not tagger.tags_nouns):
        raise UsageError("Models tag only verbs. To score nouns, give --pos noun with a --method.")
    dataset = load_dataset(data, key, tagger.parser_name, pos).only(verbs)
    return evaluation.score_tagger(dataset, tagger)


def cross_validate(
    data: Data,
    *,
    folds: int = 5,
    by_document: bool = False,
    key: str | os.PathLike[str] | None = None,
    features: str | Sequence[str] | None = None,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    where: str | None = None,
    verbs: Iterable[str] | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Evaluation:
    """Score what `train` would make, on each fold in turn."""
    check_folds(folds)
    settings = (settings or Settings()).updated(features=features, **options)
    plan = make_plan(settings, open_index(index, settings).reader, corpus, where)
    dataset = load_dataset(data, key, settings.indexer.parser).only(verbs)
    return evaluation.score_folds(dataset, plan, folds, by_document)


def score(
    data: Data,
    answers: str | os.PathLike[str],
    *,
    key: str | os.PathLike[str] | None = None,
    pos: str = "verb",
    verbs: Iterable[str] | None = None,
) -> Evaluation:
    """Score a file of answers. An instance that is given several senses earns the share of them that are right."""
    dataset = load_dataset(data, key, DEFAULT_PARSER, pos).only(verbs)
    return evaluation.score_file(dataset, answers)


def experiment(
    data: Data,
    output: str | os.PathLike[str] = "vsd-experiment",
    *,
    key: str | os.PathLike[str] | None = None,
    folds: int = 5,
    min_instances: int = 1,
    by_document: bool = False,
    verbs: Iterable[str] | None = None,
    encoder_study: bool = True,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    where: str | None = None,
    workers: int = 1,
    settings: Settings | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Write report.html, results.json and results.csv into `output`, and return the figures. A stopped run resumes."""
    from vsd.learning.study.running import run_study

    check_folds(folds)
    settings = (settings or Settings()).updated(features="ddn", **options)
    reader = open_index(index, settings).reader
    plan = make_plan(settings, reader, corpus, where)
    dataset = load_dataset(data, key, settings.indexer.parser, min_instances=min_instances).only(verbs)
    return run_study(
        dataset,
        plan,
        reader,
        Path(output),
        folds=folds,
        by_document=by_document,
        encoder_study=encoder_study,
        workers=workers,
    )
