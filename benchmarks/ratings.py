"""The built-in counts against people's plausibility ratings (SP-10K), and the paper's example."""

from functools import cache

from scipy.stats import spearmanr

import vsd
from benchmarks.common import arguments
from vsd.taggers.knowledge.preferences import Preferences
from vsd_search.collocations.measures import MEASURES
from vsd_search.corpora.builtin import BUILTIN


def rho(scores: list[float], rows: list[list[str]]) -> float:
    return spearmanr(scores, [float(rating) for _, _, rating in rows]).statistic


def main() -> None:
    data, index = arguments(__doc__, "data").data, vsd.Index()
    counts = index.counts(BUILTIN)

    @cache
    def listed(verb: str, relation: str) -> dict[str, int]:
        partners = counts.entry("verb", verb).get(relation)
        return dict(partners.pairs()) if partners else {}

    for relation in ("object", "subject"):
        rows = [line.split("\t") for line in (data / "ratings" / f"sp10k-{relation}.tsv").read_text().splitlines()]
        verbs, nouns = (counts.totals(role, relation) for role in ("verb", "noun"))
        for name, measure in MEASURES.items():
            # A pair that was never seen ranks below all that were.
            scores = [
                measure(both, verbs[verb], nouns[noun], counts.relations[relation])
                if (both := listed(verb, relation).get(noun))
                else -1e9
                for verb, noun, _ in rows
            ]
            print(f"{relation}, {name}: ρ = {rho(scores, rows):.3f}")
        unseen = [row for row in rows if row[1] not in listed(row[0], relation)]
        fits = [Preferences.of(counts).fit(verb, relation, noun) for verb, noun, _ in unseen]
        print(f"{relation}, fit on the {len(unseen)} unseen pairs: ρ = {rho(fits, unseen):.3f}")
    for other in ("breakfast", "child"):
        print(f"dinner shares {len(index.compare('dinner', other, corpus=BUILTIN).shared)} of its top 50 with {other}")


if __name__ == "__main__":
    main()
