"""The whole study: the figures of each table and claim, as a page, as JSON and as CSV."""

import io
import json
from collections import Counter, defaultdict
from dataclasses import replace
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Template
from scipy.stats import binomtest

from vsd.datasets import Dataset
from vsd.datasets.instance import by_word
from vsd.features.counts import counts_for_senses
from vsd.learning.evaluation import REPORT_FORMAT, assign_folds
from vsd.learning.plan import Plan, has_english_encoder
from vsd.learning.study.design import Design, Section, System
from vsd.learning.study.trials import Trials
from vsd_indexer.records.record import OBJECT, PRONOUNS
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.spreadsheets import write_rows
from vsd_indexer.support.workers import local_pool, worker_count
from vsd_search.corpora.counts import IndexReader
from vsd_search.corpora.intervals import Z, wilson_interval

INSTANCES_FOR_WORKERS = 2_000

WORK = "folds"
FILES = ("report.html", "results.json", "results.csv")
COLUMNS = "label against instances accuracy low high error gain gain_low gain_high error_reduction p paper x".split()

LEAST_INSTANCES = 20
VERBS_LISTED = 10
SIGNIFICANCE = 0.05

Figures = dict[str, Any]


def run_study(
    dataset: Dataset,
    plan: Plan,
    reader: IndexReader,
    folder: Path,
    *,
    folds: int,
    by_document: bool,
    encoder_study: bool,
    workers: int,
) -> Figures:
    """Run every table into `folder`, and return the figures. The plan must have counts, which are from `reader`."""
    plan.check_language(dataset)
    _prepare(folder)
    language = plan.parser.info.language
    contexts = plan.contexts(dataset)
    assigned = assign_folds(dataset.instances, contexts, folds, plan.settings.vsd.seed, by_document)

    with_encoder = encoder_study and (language == "en" or not has_english_encoder(plan.settings))
    if with_encoder:
        plan = replace(plan, settings=replace(plan, groups=("encoder",)).fair_to(contexts).settings)
    about = plan.about(dataset, None)
    del about["vsd_model_format"], about["features"]
    about |= {"folds": folds, "by_document": by_document, "format": REPORT_FORMAT}
    about["encoder"] = plan.settings.vsd.encoder if with_encoder else None

    assert plan.counts
    by_corpus = {name: counts_for_senses(reader, name, language, plan.counts.where) for name in plan.counts.names}
    sizes = {name: counts.relations.total() for name, counts in by_corpus.items() if counts.relations}
    design = Design(plan.ranking, plan.counts.words, sizes, language == "en", with_encoder)
    systems = design.systems
    with local_pool(worker_count(workers) if len(contexts) >= INSTANCES_FOR_WORKERS else 1) as pool:
        trials = Trials(
            plan, systems, dataset.instances, contexts, assigned, folds, by_corpus, folder / WORK, repr(about), pool
        )
        tabled = []
        for number, table in enumerate(design.sections, 1):
            log.info("%d of %d. %s", number, len(design.sections), table.title)
            tabled.append(_of_table(table, trials))
        tabled.append(_by_kind_of_object(systems["lexical_blended"], systems["head_word"], trials))
        tabled += _by_verb(systems["syntactic_blended"], systems["syntactic"], trials)
        findings = [_finding(claim, trials) for claim in design.claims]

    numbers_by_verb = by_word(dataset.instances).values()
    tallies = [Counter(dataset.instances[number].senses[0] for number in numbers) for numbers in numbers_by_verb]
    figures = {
        "about": about,
        "instances": len(contexts),
        "verbs": len(tallies),
        "commonest_sense": 100 * sum(max(tally.values()) for tally in tallies) / len(contexts),
        "share_with_object": 100 * len(trials.scored(systems["head_word"])) / len(contexts),
        "findings": findings,
        "tables": tabled,
    }
    _write(folder, figures)
    return figures


def _of_table(table: Section, trials: Trials) -> Figures:
    """Run a table's systems, and compare them."""
    results = _blank(table.name, table.title, table.note, _too_small(trials, table.rows[0].system), table.axis)
    if results["statement"]:
        return results
    labels = {row.system: row.label for row in table.rows}
    for row in table.rows:
        right, costs = trials.outcome(row.system, row.label)
        figures = {"label": row.label, **accuracy(right)}
        if row.against:
            figures |= comparison(right, trials.outcome(row.against, row.label).right)
        figures |= {
            "against": labels.get(row.against) if row.against else None,
            "paper": row.paper,
            "series": row.series,
            "x": row.x,
            "costs": costs,
        }
        results["rows"].append(figures)
    for ours, theirs in table.tests:
        tested = comparison(trials.outcome(ours).right, trials.outcome(theirs).right)
        results["tests"].append({"label": labels[ours], "against": labels[theirs], **tested})
    return results


def _finding(claim: dict[str, str], trials: Trials) -> str:
    """Whether a system with neighbours beats its rival here in each form, as the paper claims, in words."""
    rival = trials.systems[claim["rival"]]
    if statement := _too_small(trials, rival):
        return f"Claim: {claim['statement']}. This was not tested. {statement}"
    verdicts = []
    for form, name in (("paper's", claim["paper_form"]), ("blended", claim["blended_form"])):
        tested = comparison(trials.outcome(trials.systems[name]).right, trials.outcome(rival).right)
        verdicts.append(f"In the {form} form, this {verdict(tested)}.")
    return f"Claim: {claim['statement']}. {' '.join(verdicts)}"


def _by_kind_of_object(system: System, against: System, trials: Trials) -> Figures:
    """A contrast on the instances whose objects were seen in training, were not, or are pronouns."""
    note = "Lexical + DDN in the blended form, against lexical + object. Unseen is with this verb, in training."
    results = _blank("objects", "Seen, unseen and pronoun objects", note, _too_small(trials, system))
    if results["statement"]:
        return results
    scored = trials.scored(system)
    contexts = [trials.contexts[number] for number in scored]
    objects = [[it.noun(token).lower() for relation, token in it.arguments if relation == OBJECT] for it in contexts]
    folds_of = defaultdict(set)
    for number, context, nouns in zip(scored, contexts, objects, strict=True):
        for noun in nouns:
            folds_of[context.lemma, noun].add(trials.folds[number])
    kinds = defaultdict(list)
    for place, (context, nouns) in enumerate(zip(contexts, objects, strict=True)):
        if nouns[0] in PRONOUNS:
            kinds["Pronoun"].append(place)
        elif any(len(folds_of[context.lemma, noun]) > 1 for noun in nouns):
            kinds["Seen in training"].append(place)
        else:
            kinds["Unseen in training"].append(place)
    return results | {"rows": _parts(system, against, trials, dict(sorted(kinds.items())))}


def _by_verb(system: System, against: System, trials: Trials) -> list[Figures]:
    """Two tables of a contrast on all instances: the verbs that gain most, and those that lose most."""
    statement = _too_small(trials, system)
    rows = [] if statement else _parts(system, against, trials, by_word(trials.instances))
    changed = {"gain": [row for row in rows if row["gain"] > 0], "lose": [row for row in rows if row["gain"] < 0]}
    note = "Adding blended DDN to lexical + syntactic. Among many verbs, some differ by chance."
    tables = []
    for change, listed in changed.items():
        most = sorted(listed, key=lambda row: -abs(row["gain"]))[:VERBS_LISTED]
        why_empty = None if most else statement or f"No verb {change}s."
        tables.append(_blank(f"verbs_{change}", f"The verbs that {change} most", note, why_empty) | {"rows": most})
    return tables


def _parts(system: System, against: System, trials: Trials, places_by_label: dict[str, list[int]]) -> list[Figures]:
    """A row for each part of the instances that a contrast is scored on."""
    ours = trials.outcome(system).right
    theirs = trials.outcome(against).right
    return [
        {"label": label, **accuracy(ours[places]), **comparison(ours[places], theirs[places])}
        for label, places in places_by_label.items()
    ]


def _too_small(trials: Trials, system: System) -> str | None:
    instances = [trials.instances[number] for number in trials.scored(system)]
    if len(instances) < LEAST_INSTANCES:
        kind = "instances with an object" if system.objects_only else "instances"
        return f"The data is too small for this: it has {len(instances)} {kind}, and {LEAST_INSTANCES} are needed."
    if len({(it.lemma, it.senses) for it in instances}) == len({it.lemma for it in instances}):
        return "The data is too small for this: no verb has two senses to tell apart."
    return None


def _blank(name: str, title: str, note: str, statement: str | None, axis: str | None = None) -> Figures:
    """A table with no rows yet. A `statement` says why it will have none."""
    return {"name": name, "title": title, "note": note, "statement": statement, "axis": axis, "rows": [], "tests": []}


def accuracy(right: np.ndarray) -> Figures:
    """The share that is right, in percent, with Wilson's 95% interval: 80 of 100 gives 71.1 to 86.7."""
    low, high = wilson_interval(int(right.sum()), len(right))
    share = float(right.mean())
    return {
        "instances": len(right),
        "accuracy": 100 * share,
        "low": 100 * low,
        "high": 100 * high,
        "error": 100 - 100 * share,
    }


def comparison(ours: np.ndarray, theirs: np.ndarray) -> Figures:
    """The gain in points with its 95% interval, the share of errors removed, and McNemar's exact two-sided test.

    With 10 wins and 2 losses, p is 0.039.
    """
    differences = ours.astype(int) - theirs
    wins = int((differences > 0).sum())
    losses = int((differences < 0).sum())
    errors = int((theirs == 0).sum())
    gain = 100 * float(differences.mean())
    margin = 100 * Z * float(differences.std()) / len(differences) ** 0.5
    return {
        "gain": gain,
        "gain_low": gain - margin,
        "gain_high": gain + margin,
        "error_reduction": 100 * (wins - losses) / errors if errors else None,
        "p": float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0,
    }


def verdict(tested: Figures) -> str:
    """What a `comparison` says of the claim that there is a gain, as in "holds (+2.10 points, p = 0.012)"."""
    word = "is not shown"
    if tested["p"] < SIGNIFICANCE:
        word = "holds" if tested["gain"] > 0 else "is contradicted"
    equals = "= " if tested["p"] >= 0.001 else ""
    return f"{word} ({tested['gain']:+.2f} points, p {equals}{p_value(tested['p'])})"


def p_value(p: float) -> str:
    """A p-value to three places, or "< 0.001"."""
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _prepare(folder: Path) -> None:
    """Make the folder before the slow work, and refuse one with files that an experiment did not write."""
    if not (folder / WORK).is_dir() and (taken := [name for name in FILES if (folder / name).exists()]):
        raise VsdError(
            f"{folder / taken[0]} is not from an experiment, so it is left alone. Give --output another folder."
        )
    (folder / WORK).mkdir(parents=True, exist_ok=True)


def _write(folder: Path, figures: Figures) -> None:
    """Write the three `FILES`."""
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    template = Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    page = template.render(**figures, plot=_plot, scale=_scale, p_value=p_value, short=_short)
    sheet = io.StringIO()
    sheet.write("\ufeff")  # The byte-order mark tells Excel that the file is UTF-8.
    rows = [(it["name"], *map(row.get, COLUMNS)) for it in figures["tables"] for row in it["rows"] + it["tests"]]
    write_rows(sheet, ("table", *COLUMNS), rows, ",")
    for name, text in zip(FILES, (page, json.dumps(figures, indent=1), sheet.getvalue()), strict=True):
        with new_file(folder / name) as file:
            file.write(text.encode(errors="replace"))


def _short(number: float) -> str:
    """Two figures for an axis: 698,000 is "700k"."""
    for unit, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= unit:
            rounded = float(f"{number / unit:.2g}")
            return f"{rounded:g}{suffix}"
    return f"{number:g}"


def _scale(rows: list[Figures]) -> tuple[float, float, list[float]]:
    """Round bounds that hold 0 and every gain's interval, and the ticks between them."""
    ends = [0, *(row[end] for row in rows if "gain" in row for end in ("gain_low", "gain_high"))]
    step = next(step for step in (0.25, 0.5, 1, 2, 5, 10, 20, 50) if (max(ends) - min(ends)) / step <= 6)
    first = floor(min(ends) / step)
    last = max(ceil(max(ends) / step), first + 1)
    return first * step, last * step, [tick * step for tick in range(first, last + 1)]


def _plot(rows: list[Figures]) -> Figures:
    """A curve's points as shares of the plot's width and height, on a logarithmic x axis."""
    low, high, ticks = _scale(rows)
    xs = sorted({row["x"] for row in rows})
    across = {x: log10(x / xs[0]) / log10(xs[-1] / xs[0]) for x in xs}
    series: dict[str, list[tuple[float, ...]]] = {}
    for row in rows:
        heights = ((row[name] - low) / (high - low) for name in ("gain", "gain_low", "gain_high"))
        series.setdefault(row["series"], []).append((across[row["x"]], *heights))
    return {"series": series, "x": across, "y": {tick: (tick - low) / (high - low) for tick in ticks}}
