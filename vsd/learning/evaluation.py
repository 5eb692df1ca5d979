"""Scoring a tagger, a cross-validation, or another system's answers."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from vsd.api.index import Corpora, Index
from vsd.datasets import Data, Dataset, Instance, load_dataset
from vsd.datasets.keys import read_key, write_answers
from vsd.features.contexts import contexts_of
from vsd.learning.folds import assign_folds, by_lemma
from vsd.taggers import svm
from vsd.taggers.tagger import Tagger
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.support.errors import InputError, UsageError
from vsd_indexer.support.reporting import log, tracked
from vsd_indexer.support.settings import Settings

REPORT_FORMAT = 1
CONFUSIONS_LISTED = 20
AT_ONCE = 500


@dataclass(frozen=True)
class VerbResult:
    verb: str
    instances: int
    accuracy: float
    baseline: float | None


@dataclass(frozen=True)
class Confusion:
    verb: str
    right: str
    answered: str
    count: int


@dataclass(frozen=True)
class Evaluation:
    """Accuracies are in percent. `answers` has each instance with the sense chosen for it, or None."""

    instances: int
    accuracy: float
    baseline: float | None
    unanswered: int
    passed_over: int
    verbs: list[VerbResult]
    confusions: list[Confusion]
    about: dict[str, Any]
    answers: list[tuple[Instance, str | None]] = field(repr=False)

    def write_answers(self, path: str | os.PathLike[str]) -> None:
        """In the format of the data's own key."""
        write_answers(path, self.answers)


def evaluate(
    data: Data,
    tagger: Tagger | str | os.PathLike[str] | None = None,
    *,
    key: str | os.PathLike[str] | None = None,
    pos: str = "verb",
    verbs: Iterable[str] | None = None,
) -> Evaluation:
    """Score a tagger or a model's file, by default the built-in model, on the data's own targets and lemmas."""
    from vsd.api.tagging import load

    tagger = tagger if isinstance(tagger, Tagger) else load(tagger)
    if pos not in ("verb", "noun") or (pos == "noun" and not tagger.tags_nouns):
        raise UsageError("Models tag only verbs. To score nouns, give --pos noun with a --method.")
    dataset = load_dataset(data, key, tagger.parser_name, pos).only(verbs)
    tagger.check_language(dataset.text_sample)
    contexts = contexts_of(dataset.instances, tagger.parser, 0)
    starts = tracked(range(0, len(contexts), AT_ONCE), "Tagging")
    answers = [decision.sense for start in starts for decision in tagger.decide(contexts[start : start + AT_ONCE])]
    if all("%" in sense for sense in answers if sense) and any(answers) and not dataset.has_sense_keys:
        raise InputError(
            f"The senses of {dataset.name} are not WordNet's keys, which this tagger gives. "
            "To see how a model of those senses would do, use --folds 5; to score one, name it with --model."
        )
    if tagger.about.get("data", {}).get("fingerprint") == dataset.fingerprint:
        log.info("The model was trained on this data, so the score flatters it. For a fair one, use --folds 5.")
    baselines = [tagger.baseline(instance.lemma, pos) for instance in dataset.instances]
    return _scored(dataset, _single(answers), baselines, {"tagger": tagger.about})


def cross_validate(
    data: Data,
    *,
    folds: int = 5,
    by_document: bool = False,
    key: str | os.PathLike[str] | None = None,
    features: str | Sequence[str] | None = None,
    index: Index | str | os.PathLike[str] | None = None,
    corpus: Corpora = None,
    verbs: Iterable[str] | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Evaluation:
    """Score what `train` would make, on each fold in turn."""
    from vsd.learning.training import make_plan

    check_folds(folds)
    plan = make_plan((settings or Settings()).updated(features=features, **options), index, corpus)
    chosen, dataset = plan.settings.vsd, load_dataset(data, key, plan.settings.indexer.parser).only(verbs)
    plan.check_language(dataset)
    instances, describer = dataset.instances, plan.describer()
    contexts = contexts_of(instances, plan.parser, chosen.cache_megabytes)
    vectors = describer.vectors(contexts, chosen.cache_megabytes, plan.settings.indexer.workers)
    assigned = assign_folds(instances, contexts, folds, chosen.seed, by_document)
    answers: dict[int, str] = {}
    baselines: dict[int, str] = {}
    for numbers in tracked(by_lemma(instances).values(), "Cross-validating"):
        for fold in {assigned[number] for number in numbers}:
            held_out = [number for number in numbers if assigned[number] == fold]
            if taught := [number for number in numbers if assigned[number] != fold]:
                senses = [instances[number].senses for number in taught]
                classifier = svm.fit([vectors[number] for number in taught], senses, chosen.cost, chosen.seed)
                answers |= zip(held_out, classifier.predict([vectors[number] for number in held_out]), strict=True)
                baselines |= dict.fromkeys(held_out, classifier.senses[0])
    about = {"tagger": plan.about(dataset, describer), "folds": folds, "by_document": by_document}
    everyone = range(len(instances))
    return _scored(dataset, _single(map(answers.get, everyone)), list(map(baselines.get, everyone)), about)


def score(
    data: Data,
    answers: str | os.PathLike[str],
    *,
    key: str | os.PathLike[str] | None = None,
    pos: str = "verb",
    verbs: Iterable[str] | None = None,
) -> Evaluation:
    """Score a file of answers. An instance that is given several senses earns the share of them that are right."""
    dataset, given = load_dataset(data, key, DEFAULT_PARSER, pos).only(verbs), read_key(answers)
    if not any(instance.id in given for instance in dataset.instances):
        raise InputError(f"{os.fspath(answers)} matches no instance of {dataset.name}. Give the answers for that data.")
    listed = [given.get(instance.id, ()) for instance in dataset.instances]
    return _scored(dataset, listed, None, {"answers": os.fspath(answers)})


def check_folds(folds: int) -> None:
    if not 2 <= folds <= 1_000:
        raise UsageError(f"Cross-validation cannot have {folds} folds. Use 2 to 1,000; the paper used 5.")


def _single(answers: Iterable[str | None]) -> list[tuple[str, ...]]:
    return [() if answer is None else (answer,) for answer in answers]


def _scored(
    dataset: Dataset, answers: list[tuple[str, ...]], baselines: list[str | None] | None, about: dict[str, Any]
) -> Evaluation:
    instances = dataset.instances
    pairs = list(zip(instances, answers, strict=True))
    credit = [sum(sense in instance.senses for sense in given) / max(len(given), 1) for instance, given in pairs]

    def figures(numbers: Sequence[int]) -> tuple[int, float, float | None]:
        base = baselines and sum(baselines[number] in instances[number].senses for number in numbers)
        accuracy = round(100 * sum(credit[number] for number in numbers) / len(numbers), 2)
        return len(numbers), accuracy, None if baselines is None else round(100 * (base or 0) / len(numbers), 2)

    mistakes = Counter((it.lemma, it.senses[0], given[0]) for it, given in pairs if given and given[0] not in it.senses)
    return Evaluation(
        *figures(range(len(instances))),
        unanswered=answers.count(()),
        passed_over=dataset.passed_over,
        verbs=[VerbResult(verb, *figures(numbers)) for verb, numbers in by_lemma(instances).items()],
        confusions=[Confusion(*mistake, count) for mistake, count in mistakes.most_common(CONFUSIONS_LISTED)],
        about={
            "format": REPORT_FORMAT,
            "data": {"name": dataset.name, "fingerprint": dataset.fingerprint},
            "versions": {library: version(library) for library in ("vsd", "spacy", "numpy")},
            **about,
        },
        answers=[(instance, given[0] if given else None) for instance, given in pairs],
    )
