"""Cross-validation within one verb."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence

from vsd.datasets import Instance
from vsd.features.contexts import Context


def by_lemma(instances: Sequence[Instance]) -> dict[str, list[int]]:
    numbers = defaultdict(list)
    for number, instance in enumerate(instances):
        numbers[instance.lemma].append(number)
    return dict(sorted(numbers.items()))


def assign_folds(
    instances: Sequence[Instance], contexts: Sequence[Context], folds: int, seed: int, by_document: bool
) -> list[int]:
    """Each instance's fold. Copies of a sentence stay together, and each verb's senses are spread evenly."""
    assigned = [0] * len(instances)
    for lemma, numbers in by_lemma(instances).items():
        shuffler = random.Random(f"{seed} {lemma}")
        ties = {
            number: [
                ("sentence", contexts[number].sentence.text.casefold()),
                *([("document", instances[number].document)] if by_document and instances[number].document else []),
            ]
            for number in numbers
        }
        groups = _connected(ties)
        shuffler.shuffle(groups)
        groups.sort(key=lambda group: (-len(group), instances[group[0]].senses[0]))
        sizes = dict.fromkeys(shuffler.sample(range(folds), folds), 0)
        for group in groups:
            fold = min(sizes, key=sizes.__getitem__)
            sizes[fold] += len(group)
            for number in group:
                assigned[number] = fold
    return assigned


def _connected(ties: dict[int, list[tuple[str, str]]]) -> list[list[int]]:
    """Groups of numbers that are linked, directly or not, by having a tie in common."""
    leaders: dict[Hashable, Hashable] = {}

    def leader(item: Hashable) -> Hashable:
        while leaders.setdefault(item, item) != item:
            leaders[item] = leaders[leaders[item]]
            item = leaders[item]
        return item

    for number, own in ties.items():
        for tie in own:
            leaders[leader(number)] = leader(tie)
    groups = defaultdict(list)
    for number in ties:
        groups[leader(number)].append(number)
    return list(groups.values())
