"""A word's senses in two texts, side by side."""

from dataclasses import dataclass

from vsd.usage.entries import Tally, VerbEntry
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import HasRows
from vsd_search.collocations.measures import log_likelihood, log_ratio
from vsd_search.corpora.spreads import TOO_FEW, p_values


@dataclass(frozen=True)
class SenseContrast:
    """A sense's frequency and share in each side's tagged uses. `log_ratio` is above 0 if the first has it more.

    `p` says how likely so large a difference is by chance, given how the `documents` differ. A verb has `objects`.
    The `partners` of any other word are its verbs and modifiers, or what it describes.
    """

    sense: str | None
    lemma: str
    gloss: str | None
    first: int
    second: int
    first_share: float
    second_share: float
    log_ratio: float
    log_likelihood: float
    objects: list[str]
    partners: list[str]
    p: float | None
    documents: int
    against_documents: int


@dataclass(frozen=True)
class SenseComparison(HasRows):
    """A word's senses in two texts, the surest differences first. Of each side's total uses, some were sampled."""

    ROWS = "senses"

    verb: str
    first: str
    second: str
    totals: tuple[int, int]
    sampled: tuple[int, int]
    senses: list[SenseContrast]
    pos: str = "verb"


def compared(names: tuple[str, str], *tagged: tuple[VerbEntry, Tally]) -> SenseComparison:
    """From the entries of the two sides, which must both have uses."""
    (first, _), (second, _) = tagged
    sides = [{(sense.lemma, sense.sense): sense for sense in entry.senses} for entry in (first, second)]
    sizes = first.sampled, second.sampled
    ours, theirs = (tally.spread(sides[0] | sides[1]) for _, tally in tagged)
    if (p := p_values(ours, theirs)) is None:
        log.info("There is no p. %s on each side.", TOO_FEW)
    rows = []
    for number, choice in enumerate(sides[0] | sides[1]):
        frequencies = [side[choice].frequency if choice in side else 0 for side in sides]
        shares = [side[choice].share if choice in side else 0.0 for side in sides]
        one, other = (share * size for share, size in zip(shares, sizes, strict=True))
        fuller = sides[0 if one >= other else 1][choice]
        # The test is of the whole two-by-two table, since a sense may have most of the uses.
        surprise = log_likelihood(one, other, *sizes) + log_likelihood(sizes[0] - one, sizes[1] - other, *sizes)
        rows.append(
            SenseContrast(
                fuller.sense,
                fuller.lemma,
                fuller.gloss,
                first=frequencies[0],
                second=frequencies[1],
                first_share=shares[0],
                second_share=shares[1],
                log_ratio=log_ratio(max(one, 0.5), max(other, 0.5), *sizes),
                log_likelihood=surprise,
                objects=[each.noun for each in fuller.objects],
                partners=[each.word for each in fuller.verbs + fuller.modifiers + fuller.describes],
                p=None if p is None else p.item(number),
                documents=ours.documents[number],
                against_documents=theirs.documents[number],
            )
        )
    rows.sort(key=lambda row: (row.p or 0, -row.log_likelihood))
    return SenseComparison(first.verb, *names, (first.total, second.total), sizes, rows, first.pos)
