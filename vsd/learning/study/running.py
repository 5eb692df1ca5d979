"""Runs the design's systems, and gathers their figures."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from vsd.api.index import Corpora, Index
from vsd.datasets import Data, load_dataset
from vsd.features.contexts import contexts_of
from vsd.features.vectoriser import Describer
from vsd.learning.evaluation import REPORT_FORMAT, check_folds
from vsd.learning.folds import assign_folds, by_lemma
from vsd.learning.study import design, report, statistics
from vsd.learning.study.design import Row, System, Table
from vsd.learning.study.trials import Trials
from vsd.learning.training import make_plan
from vsd_indexer.records.record import OBJECT, PRONOUNS
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings
from vsd_indexer.support.workers import local_pool, worker_count

LEAST_INSTANCES = 20
INSTANCES_FOR_WORKERS = 2_000
VERBS_LISTED = 10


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
    workers: int = 1,
    settings: Settings | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Write report.html, results.json and results.csv into `output`, and return the figures. A stopped run resumes."""
    check_folds(folds)
    settings, folder = (settings or Settings()).updated(features="ddn", **options), Path(output)
    index = index if isinstance(index, Index) else Index(index, settings)
    plan, chosen = make_plan(settings, index, corpus), settings.vsd
    counts, is_english = plan.counts, plan.parser.info.language == "en"
    assert counts
    dataset = load_dataset(data, key, settings.indexer.parser, min_instances=min_instances).only(verbs)
    plan.check_language(dataset)
    report.prepare(folder)
    contexts = contexts_of(dataset.instances, plan.parser, chosen.cache_megabytes)
    assigned = assign_folds(dataset.instances, contexts, folds, chosen.seed, by_document)

    with_encoder = encoder_study and (is_english or "encoder" in settings.given)
    about = plan.about(dataset, Describer((), lambda: plan.parser)) | {"folds": folds, "by_document": by_document}
    about = {name: value for name, value in about.items() if name not in ("vsd_model_format", "features")}
    about |= {"format": REPORT_FORMAT, "encoder": chosen.encoder if with_encoder else None}
    sizes = {each.name: sum(each.state.totals.values()) for each in counts.corpora if each.state.totals}
    tables = design.tables(plan.ranking, counts.words, sizes, with_encoder, is_english)
    with local_pool(worker_count(workers) if len(contexts) >= INSTANCES_FOR_WORKERS else 1) as pool:
        trials = Trials(
            plan,
            dataset.instances,
            contexts,
            assigned,
            folds,
            lambda name: counts if name is None else index.counts(name),
            folder / report.WORK,
            repr(about),
            pool,
        )
        results = []
        for number, table in enumerate(tables, 1):
            log.info("%d of %d. %s", number, len(tables), table.title)
            results.append(_results(table, trials))
        head, best = tables[0].rows[1].system, tables[0].rows[3].system
        plain, plain_best = tables[2].rows[0].system, tables[2].rows[-1].system
        results += [_kinds_of_object(trials, best, head), *_verbs(trials, plain_best, plain)]

    senses = {
        verb: Counter(dataset.instances[at].senses[0] for at in numbers)
        for verb, numbers in by_lemma(dataset.instances).items()
    }
    figures = {
        "about": about,
        "instances": len(contexts),
        "verbs": len(senses),
        "commonest_sense": 100 * sum(max(tally.values()) for tally in senses.values()) / len(contexts),
        "share_with_object": 100 * len(trials.scored(head)) / len(contexts),
        "findings": report.findings(results),
        "tables": results,
    }
    report.write(folder, figures)
    return figures


def _too_small(trials: Trials, system: System) -> str | None:
    instances = [trials.instances[number] for number in trials.scored(system)]
    if len(instances) < LEAST_INSTANCES:
        kind = "instances with an object" if system.objects_only else "instances"
        return f"The data is too small for this: it has {len(instances)} {kind}, and {LEAST_INSTANCES} are needed."
    if len({(it.lemma, it.senses) for it in instances}) == len({it.lemma for it in instances}):
        return "The data is too small for this: no verb has two senses to tell apart."
    return None


def _blank(name: str, title: str, note: str, statement: str | None, axis: str | None = None) -> dict[str, Any]:
    return {"name": name, "title": title, "note": note, "statement": statement, "axis": axis, "rows": [], "tests": []}


def _results(table: Table, trials: Trials) -> dict[str, Any]:
    results = _blank(table.name, table.title, table.note, _too_small(trials, table.rows[0].system), table.axis)
    if results["statement"]:
        return results
    labels = {row.system: row.label for row in table.rows}

    def right(system: System, row: Row) -> np.ndarray:
        return np.array(trials.outcome(system, row.label).right)

    for row in table.rows:
        figures = {"label": row.label, **statistics.accuracy(right(row.system, row))}
        if row.against:
            figures |= statistics.comparison(right(row.system, row), right(row.against, row))
        details = {
            "against": row.against and labels.get(row.against),
            "paper": row.paper,
            "series": row.series,
            "x": row.x,
        }
        results["rows"].append(figures | details | {"costs": trials.outcome(row.system).costs})
    for ours, theirs in ((table.rows[first], table.rows[second]) for first, second in table.tests):
        tested = statistics.comparison(right(ours.system, ours), right(theirs.system, theirs))
        results["tests"].append({"label": ours.label, "against": theirs.label, **tested})
    return results


def _part(label: str, trials: Trials, ours: System, theirs: System, places: list[int]) -> dict[str, Any]:
    first, second = (np.array(trials.outcome(system).right)[places] for system in (ours, theirs))
    return {"label": label, **statistics.accuracy(first), **statistics.comparison(first, second)}


def _kinds_of_object(trials: Trials, ours: System, theirs: System) -> dict[str, Any]:
    note = "Lexical + DDN in the blended form, against lexical + object. Unseen is with this verb, in training."
    results = _blank("objects", "Seen, unseen and pronoun objects", note, _too_small(trials, ours))
    if results["statement"]:
        return results
    pairs, folds_of, kinds = [], defaultdict(set), defaultdict(list)
    for number in trials.scored(ours):
        context = trials.contexts[number]
        pairs.append(
            [
                (context.lemma, context.noun(token).lower())
                for relation, token in context.arguments
                if relation == OBJECT
            ]
        )
        for pair in pairs[-1]:
            folds_of[pair].add(trials.folds[number])
    for place, own in enumerate(pairs):
        is_seen = any(len(folds_of[pair]) > 1 for pair in own)
        kinds["Pronoun" if own[0][1] in PRONOUNS else "Seen in training" if is_seen else "Unseen in training"].append(
            place
        )
    return results | {"rows": [_part(kind, trials, ours, theirs, places) for kind, places in sorted(kinds.items())]}


def _verbs(trials: Trials, ours: System, theirs: System) -> list[dict[str, Any]]:
    statement = _too_small(trials, ours)
    rows = (
        []
        if statement
        else [_part(verb, trials, ours, theirs, places) for verb, places in by_lemma(trials.instances).items()]
    )
    note = "Adding blended DDN to lexical + syntactic. Among many verbs, some differ by chance."
    tables = []
    for name, sign in (("gain", 1), ("lose", -1)):
        most = sorted((row for row in rows if sign * row["gain"] > 0), key=lambda row: -sign * row["gain"])[
            :VERBS_LISTED
        ]
        table = _blank(
            f"verbs_{name}", f"The verbs that {name} most", note, statement or (None if most else f"No verb {name}s.")
        )
        tables.append(table | {"rows": most})
    return tables
