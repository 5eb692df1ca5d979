"""A word's uses in clusters, by their vectors and with no inventory."""

from collections import Counter

import numpy as np

from vsd.taggers.models import Model
from vsd.usage.entries import Sampling, lists_of
from vsd.usage.uses import Uses
from vsd_search.collocations.clusters import Use, members_of, shared_verbs
from vsd_search.corpora.counts import Counts


def clusters_of(uses: Uses, counts: Counts, model: Model, sampling: Sampling) -> list[Use]:
    """The largest is first. A partner is listed under the cluster that has it most often."""
    sample = uses.sample(*sampling)
    numbers, contexts = uses.targets(sample)
    clusters = members_of(np.array(model.vectors(contexts))) if contexts else []
    tally = Counter(
        ((kind, word), cluster)
        for cluster, members in enumerate(clusters)
        for member in sorted(members)
        for kind, words in lists_of(contexts[member], pronouns=False).items()
        for word in words
    )
    homes = {partner: cluster for (partner, cluster), _ in reversed(tally.most_common())}
    found = []
    for cluster, members in enumerate(clusters):
        own = {partner: count for (partner, home), count in tally.most_common() if home == cluster == homes[partner]}
        nouns = {word: count for (kind, word), count in own.items() if kind in ("objects", "describes")}
        verbs = [word for kind, word in own if kind == "verbs"]
        found.append(
            Use(
                nouns=list(nouns),
                verbs=shared_verbs(counts, uses.lemma, nouns) if uses.pos == "verb" else verbs,
                frequency=round(len(members) * uses.total / len(sample)),
                examples=uses.quotations([numbers[member] for member in members]),
                modifiers=[word for kind, word in own if kind == "modifiers"],
            )
        )
    return sorted(found, key=lambda use: (-use.frequency, use.nouns))
