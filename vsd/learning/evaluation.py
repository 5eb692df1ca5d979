"""Scoring a tagger, another system's answers, or a cross-validation, which trains and tests a word at a time."""

import os
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any, NamedTuple

from vsd.datasets import Dataset
from vsd.datasets.formats import read_key, write_answers
from vsd.datasets.instance import Instance, by_word
from vsd.datasets.rows import essence
from vsd.features.contexts import Context, contexts_of
from vsd.features.vectors import Vector
from vsd.inventories import inventory_of
from vsd.inventories.inventory import Dictionary
from vsd.learning.plan import Plan
from vsd.taggers import svm
from vsd.taggers.models import MOST_FAMILIAR, familiar_share
from vsd.taggers.tagger import Tagger
from vsd.taggers.texts import batched
from vsd_indexer.support.errors import InputError, UsageError
from vsd_indexer.support.reporting import log, tracked
from vsd_indexer.support.results import HasRows
from vsd_search.corpora.intervals import wilson_interval

REPORT_FORMAT = 1
CONFUSIONS_LISTED = 20
# About how many characters a target takes up in a batch.
SENTENCE = 100


@dataclass(frozen=True)
class VerbResult:
    """One word's part of an `Evaluation`, in percent. Any but a verb is named like `bank.n`, here and below."""

    verb: str
    instances: int
    accuracy: float
    baseline: float | None


@dataclass(frozen=True)
class SenseResult:
    """One sense's part of an `Evaluation`, in percent. It has no precision if it was never answered."""

    verb: str
    sense: str
    instances: int
    precision: float | None
    recall: float | None
    f1: float


@dataclass(frozen=True)
class Confusion:
    """How often one sense of a word was answered where another was right."""

    verb: str
    right: str
    answered: str
    count: int


@dataclass(frozen=True)
class Evaluation(HasRows):
    """How well some answers match sense-tagged data. `accuracy` and `baseline` are in percent.

    The true accuracy is within `interval` 95 times in 100, if the data is a fair sample.
    `answers` has each instance with the sense chosen for it, or None.
    """

    ROWS = "verbs"

    instances: int
    accuracy: float
    interval: tuple[float, float]
    baseline: float | None
    unanswered: int
    passed_over: int
    verbs: list[VerbResult]
    senses: list[SenseResult]
    confusions: list[Confusion]
    about: dict[str, Any]
    answers: list[tuple[Instance, str | None]] = field(repr=False)

    def write_answers(self, path: str | os.PathLike[str]) -> None:
        """Write the answers in the format of the data's own key."""
        write_answers(path, self.answers)


def score_tagger(dataset: Dataset, tagger: Tagger) -> Evaluation:
    """Score a tagger on the data's own targets and lemmas. It may not abstain, since its peers do not."""
    tagger = tagger.with_options(abstains=False)
    tagger.check_language(dataset.text_sample)
    contexts = contexts_of(dataset.instances, tagger.parser)
    by_document = defaultdict(list)
    for number, context in enumerate(contexts):
        by_document[context.document or number].append(number)
    answers: list[str | None] = [None] * len(contexts)
    for documents in tracked(list(batched(by_document.values(), lambda own: SENTENCE * len(own))), "Tagging"):
        numbers = [number for own in documents for number in own]
        for number, decision in zip(numbers, tagger.decide([contexts[number] for number in numbers]), strict=True):
            answers[number] = decision.sense
    _check_inventory(dataset, answers, tagger)
    _check_spellings(dataset, answers)
    if tagger.about.get("data", {}).get("fingerprint") == dataset.fingerprint:
        log.info("The model was trained on this data, so the score flatters it. For a fair one, use --folds 5.")
    elif tagger.scorer.is_tuned and (share := familiar_share(contexts)) >= MOST_FAMILIAR:
        log.info("The model's encoder was trained on %.0f%% of these sentences, so the score flatters it.", 100 * share)
    baselines = [tagger.baseline(instance.lemma, instance.pos) for instance in dataset.instances]
    return _scored(dataset, _as_lists(answers), baselines, {"tagger": tagger.about})


def score_folds(dataset: Dataset, plan: Plan, folds: int, by_document: bool) -> Evaluation:
    """Score what a plan would train, on each fold in turn."""
    plan.check_language(dataset)
    chosen = plan.settings.vsd
    instances = dataset.instances
    contexts = plan.contexts(dataset)
    vectoriser = plan.fair_to(contexts).vectoriser(contexts)
    vectors = plan.vectors(vectoriser, contexts)
    assigned = assign_folds(instances, contexts, folds, chosen.seed, by_document)
    senses: list[str | None] = [None] * len(instances)
    baselines = senses.copy()
    for numbers in tracked(by_word(instances).values(), "Cross-validating"):
        verb = VerbFolds(
            vectors=[vectors[number] for number in numbers],
            senses=[instances[number].senses for number in numbers],
            folds=[assigned[number] for number in numbers],
            seed=chosen.seed,
        )
        for number, answer in zip(numbers, verb.cross_validate([chosen.cost] * folds), strict=True):
            senses[number], baselines[number] = answer or (None, None)
    about = {"tagger": plan.about(dataset, vectoriser.encoder), "folds": folds, "by_document": by_document}
    return _scored(dataset, _as_lists(senses), baselines, about)


def score_file(dataset: Dataset, path: str | os.PathLike[str]) -> Evaluation:
    """Score a file of answers."""
    given = read_key(path)
    if not any(instance.id in given for instance in dataset.instances):
        raise InputError(f"{os.fspath(path)} matches no instance of {dataset.name}. Give the answers for that data.")
    answers = [given.get(instance.id, ()) for instance in dataset.instances]
    return _scored(dataset, answers, None, {"answers": os.fspath(path)})


def _check_inventory(dataset: Dataset, answers: list[str | None], tagger: Tagger) -> None:
    """Refuse to score an inventory's keys against data that has none of them."""
    inventories = {tagger.inventory or inventory_of(answer) for answer in set(answers) if answer}
    inventory = inventories.pop() if len(inventories) == 1 else None
    if (
        inventory
        and not isinstance(inventory, Dictionary)
        and not any(inventory.is_key(sense) for it in dataset.instances for sense in it.senses)
    ):
        raise InputError(
            f"The senses of {dataset.name} are not {inventory.name}'s keys, which this tagger gives. "
            "Name their inventory with --inventory, or a model of them with --model; "
            "or to see how a new model would do, use --folds 5."
        )


def _check_spellings(dataset: Dataset, answers: list[str | None]) -> None:
    """Refuse to count an answer as wrong only because the data spells it another way than the model's own data did."""
    pairs = list(zip(dataset.instances, answers, strict=True))
    known = {(instance.lemma, sense) for instance, _ in pairs for sense in instance.senses}
    for instance, answer in pairs:
        if answer and (instance.lemma, answer) not in known:
            for sense in instance.senses:
                if essence(sense) == essence(answer):
                    raise InputError(
                        f"The instance {instance.id} of {dataset.name} has the sense {sense!r}, and the tagger has "
                        f"{answer!r}. Spell them alike."
                    )


def _as_lists(answers: Iterable[str | None]) -> list[tuple[str, ...]]:
    return [() if answer is None else (answer,) for answer in answers]


def _scored(
    dataset: Dataset, answers: list[tuple[str, ...]], baselines: list[str | None] | None, about: dict[str, Any]
) -> Evaluation:
    """An instance that is given several senses earns the share of them that are right."""
    instances = dataset.instances
    pairs = list(zip(instances, answers, strict=True))
    credit = [sum(sense in instance.senses for sense in given) / max(len(given), 1) for instance, given in pairs]

    def result(name: str, numbers: Sequence[int]) -> VerbResult:
        accuracy = _percent([credit[number] for number in numbers])
        if baselines is None:
            return VerbResult(name, len(numbers), accuracy, None)
        baseline = _percent([baselines[number] in instances[number].senses for number in numbers])
        return VerbResult(name, len(numbers), accuracy, baseline)

    overall = result("", range(len(instances)))
    low, high = wilson_interval(sum(credit), len(credit))
    mistakes = Counter((it.word, it.senses[0], given[0]) for it, given in pairs if given and given[0] not in it.senses)
    return Evaluation(
        instances=overall.instances,
        accuracy=overall.accuracy,
        interval=(round(100 * low, 2), round(100 * high, 2)),
        baseline=overall.baseline,
        unanswered=answers.count(()),
        passed_over=dataset.passed_over,
        verbs=[result(verb, numbers) for verb, numbers in by_word(instances).items()],
        senses=_by_sense(pairs),
        confusions=[Confusion(*mistake, count) for mistake, count in mistakes.most_common(CONFUSIONS_LISTED)],
        about={
            "format": REPORT_FORMAT,
            "data": {"name": dataset.name, "fingerprint": dataset.fingerprint},
            "versions": {library: version(library) for library in ("vsd", "spacy", "numpy")},
            **about,
        },
        answers=[(instance, given[0] if given else None) for instance, given in pairs],
    )


def _by_sense(pairs: list[tuple[Instance, tuple[str, ...]]]) -> list[SenseResult]:
    """An instance with several right senses counts for the one answered, or failing that for its first."""
    truths = Counter[tuple[str, str]]()
    answers = Counter[tuple[str, str]]()
    hits = Counter[tuple[str, str]]()
    for instance, given in pairs:
        is_right = bool(given) and given[0] in instance.senses
        truths[instance.word, given[0] if is_right else instance.senses[0]] += 1
        if given:
            answers[instance.word, given[0]] += 1
            hits[instance.word, given[0]] += is_right
    results = []
    for name in sorted(truths | answers, key=lambda name: (name[0], -truths[name], name[1])):
        precision, recall = (
            round(100 * hits[name] / each[name], 2) if each[name] else None for each in (answers, truths)
        )
        f1 = round(200 * hits[name] / (answers[name] + truths[name]), 2)
        results.append(SenseResult(*name, truths[name], precision, recall, f1))
    return results


def _percent(credits: Sequence[float]) -> float:
    return round(100 * sum(credits) / len(credits), 2)


class Answer(NamedTuple):
    """The sense that an SVM chose for an instance, and the commonest one in its training data."""

    sense: str
    baseline: str


@dataclass(frozen=True)
class VerbFolds:
    """One verb's instances, with the fold of each. If `teachable` is given, only those it marks are trained on."""

    vectors: list[Vector]
    senses: list[tuple[str, ...]]
    folds: list[int]
    seed: int
    teachable: list[bool] | None = None

    def test(self, fold: int, cost: float, unseen: Collection[int] = ()) -> dict[int, Answer]:
        """Answers for one fold's instances, by number, from an SVM trained on the other folds but those `unseen`."""
        tested = [number for number, own in enumerate(self.folds) if own == fold]
        taught = [number for number, own in enumerate(self.folds) if own != fold and own not in unseen]
        if self.teachable:
            taught = [number for number in taught if self.teachable[number]] or taught[:1]
        if not tested or not taught:
            return {}
        vectors = [self.vectors[number] for number in taught]
        classifier = svm.fit(vectors, [self.senses[number] for number in taught], cost, self.seed)
        chosen = classifier.predict([self.vectors[number] for number in tested])
        return {number: Answer(sense, classifier.senses[0]) for number, sense in zip(tested, chosen, strict=True)}

    def cross_validate(self, costs: Sequence[float]) -> list[Answer | None]:
        """Each instance's answer, given each fold's cost. It is None where the other folds have nothing to train on."""
        answers: dict[int, Answer] = {}
        for fold in set(self.folds):
            answers |= self.test(fold, costs[fold])
        return [answers.get(number) for number in range(len(self.folds))]

    def is_right(self, number: int, answer: Answer | None) -> bool:
        """Whether an answer is one of an instance's senses."""
        return answer is not None and answer.sense in self.senses[number]


def check_folds(folds: int) -> None:
    """Refuse a number of folds that makes no sense."""
    if not 2 <= folds <= 1_000:
        raise UsageError(f"Cross-validation cannot have {folds} folds. Use 2 to 1,000; the paper used 5.")


def assign_folds(
    instances: Sequence[Instance], contexts: Sequence[Context], folds: int, seed: int, by_document: bool
) -> list[int]:
    """Each instance's fold. Copies of a sentence stay together, and each verb's senses are spread evenly."""
    from scipy.cluster.hierarchy import DisjointSet

    assigned = [0] * len(instances)
    for lemma, numbers in by_word(instances).items():
        tied = DisjointSet(numbers)
        first_in_sentence: dict[str, int] = {}
        first_in_document: dict[str, int] = {}
        for number in numbers:
            tied.merge(number, first_in_sentence.setdefault(contexts[number].sentence.text.casefold(), number))
            if by_document and instances[number].document:
                tied.merge(number, first_in_document.setdefault(instances[number].document, number))
        groups = sorted(map(sorted, tied.subsets()))
        shuffler = random.Random(f"{seed} {lemma}")
        shuffler.shuffle(groups)
        groups.sort(key=lambda group: (-len(group), instances[group[0]].senses[0]))
        sizes = dict.fromkeys(shuffler.sample(range(folds), folds), 0)
        for group in groups:
            smallest = min(sizes, key=sizes.__getitem__)
            sizes[smallest] += len(group)
            for number in group:
                assigned[number] = smallest
    return assigned
