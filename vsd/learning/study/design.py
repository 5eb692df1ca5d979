"""What is compared with what."""

from dataclasses import dataclass, field, replace

from vsd.features.neighbours import FORMS, SLOTS, Form
from vsd_search.collocations.measures import MEASURES
from vsd_search.collocations.ranking import Ranking

NEIGHBOUR_COUNTS = (10, 25, 50, 100, 200, 500)
TEXT_SHARES = (0.01, 0.03, 0.1, 0.3, 1.0)
TRAINING_SHARES = (0.1, 0.25, 0.5, 1.0)


@dataclass(frozen=True)
class Ddn:
    """Neighbours from a random `share` of the counts: of one corpus, or of all those chosen."""

    form: Form
    ranking: Ranking
    share: float = 1.0
    corpus: str | None = None


@dataclass(frozen=True)
class System:
    """One cross-validation. It tunes its own C, unless it borrows the choices of the system `costs_of`."""

    groups: tuple[str, ...]
    objects_only: bool
    ddn: Ddn | None = None
    training_share: float = 1.0
    costs_of: "System | None" = None

    def varied(self, **changes: object) -> "System":
        assert self.ddn
        ddn = replace(self.ddn, **changes)  # type: ignore[arg-type]
        return self if ddn == self.ddn else replace(self, ddn=ddn, costs_of=self)

    def starved(self, share: float) -> "System":
        return self if share == 1 else replace(self, training_share=share, costs_of=self)


@dataclass(frozen=True)
class Row:
    """`paper` is the accuracy that the paper gives. In a curve, `series` and `x` place the row."""

    label: str
    system: System
    against: System | None = None
    paper: float | None = None
    series: str | None = None
    x: float | None = None


@dataclass(frozen=True)
class Table:
    """`tests` are pairs of row numbers to compare, besides each row and its baseline. A curve has an `axis`."""

    name: str
    title: str
    note: str
    rows: list[Row]
    tests: list[tuple[int, int]] = field(default_factory=list)
    axis: str | None = None


def tables(
    ranking: Ranking, text_size: int, corpus_sizes: dict[str, int], with_encoder: bool, is_english: bool
) -> list[Table]:
    """`ranking` is that of the blended form's lists. The paper's form always has the top 50 by frequency."""
    paper, blended = Ddn(FORMS["paper"], Ranking()), Ddn(FORMS["blended"], ranking)
    lexical, head = System(("lexical",), True), System(("lexical", "object"), True)
    forms = {"paper's form": replace(lexical, ddn=paper), "blended form": replace(lexical, ddn=blended)}
    listed, best = forms.values()
    plain = System(("lexical", "syntactic"), False)
    wordnet = ("wordnet",) if is_english else ()
    full = replace(plain, groups=(*plain.groups, *wordnet, "entities"))
    plain_listed, plain_best = replace(plain, ddn=paper), replace(plain, ddn=blended)
    semantic = [
        Row("With WordNet", replace(plain, groups=(*plain.groups, "wordnet")), plain, 82.34),
        Row("With entities", replace(plain, groups=(*plain.groups, "entities")), plain, 82.01),
        Row("With WordNet + entities", full, plain, 82.38),
    ][slice(None) if is_english else slice(1, 2)]
    slots = [blended.form.dense[:size] for size in range(1, len(blended.form.dense) + 1)]
    on_objects = "Instances with an object; lexical + DDN, against lexical + object."
    made = [
        Table(
            "table4",
            "Table 4: instances with an object",
            "Do an object's neighbours say more than the object itself?",
            [
                Row("Lexical", lexical, None, 78.95),
                Row("Lexical + object", head, lexical, 79.34),
                Row("Lexical + DDN, paper's form", listed, head, 82.40),
                Row("Lexical + DDN, blended form", best, head),
            ],
            [(2, 0), (3, 0), (3, 2)],
        ),
        Table(
            "table5",
            "Table 5: the full system",
            f"All instances, with the groups {', '.join(full.groups)}.",
            [
                Row("All features but DDN", full, None, 82.38),
                Row("All features, paper's form", replace(full, ddn=paper), full, 82.88),
                Row("All features, blended form", replace(full, ddn=blended), full),
            ],
        ),
        Table(
            "table6",
            "Table 6: each kind of semantic feature",
            "All instances. Each row adds to lexical + syntactic.",
            [
                Row("Lexical + syntactic", plain, None, 81.82),
                *semantic,
                Row("With DDN, paper's form", plain_listed, plain, 82.97),
                Row("With DDN, blended form", plain_best, plain),
            ],
            [(len(semantic) + ours, 1 + theirs) for ours in (1, 2) for theirs in range(len(semantic))],
        ),
        Table(
            "neighbours",
            "The number of neighbours",
            on_objects,
            [
                Row(f"Top {top}", listed.varied(ranking=Ranking(top=top)), head, None, "paper's form", top)
                for top in NEIGHBOUR_COUNTS
            ],
            axis="neighbours",
        ),
        Table(
            "ranking",
            "The ranking",
            f"{on_objects} The paper's form, with the top 50.",
            [Row(rank, listed.varied(ranking=Ranking(rank)), head) for rank in MEASURES],
        ),
        Table(
            "arguments",
            "Which arguments",
            "All instances, against lexical + syntactic. Obliques are indirect and prepositional objects; "
            "the context is every noun near the verb.",
            [Row(f"Top 50: {', '.join(it)}", plain_listed.varied(form=Form(it, ())), plain) for it in slots[:-1]]
            + [Row(f"Blended: {', '.join(it)}", plain_best.varied(form=Form(SLOTS[:1], it)), plain) for it in slots],
        ),
        Table(
            "text",
            "The amount of indexed text",
            f"{on_objects} The counts are thinned at random.",
            [
                Row(
                    f"{share:.0%} of the text, {name}",
                    system.varied(share=share),
                    head,
                    None,
                    name,
                    share * (text_size or 100),
                )
                for name, system in forms.items()
                for share in TEXT_SHARES
            ],
            axis="words" if text_size else "% of the counts",
        ),
        Table(
            "training",
            "The amount of training data",
            f"{on_objects} Both sides get the same instances.",
            [
                Row(
                    f"{share:.0%} of the instances, {name}",
                    system.starved(share),
                    head.starved(share),
                    None,
                    name,
                    100 * share,
                )
                for name, system in forms.items()
                for share in TRAINING_SHARES
            ],
            axis="% of the training instances",
        ),
    ]
    if len(corpus_sizes) > 1:
        least = min(corpus_sizes.values())
        rows = [Row(name, best.varied(corpus=name, share=least / size), head) for name, size in corpus_sizes.items()]
        made.append(
            Table(
                "corpora", "Each corpus, at equal size", f"{on_objects} Each is thinned to {least:,} occurrences.", rows
            )
        )
    if with_encoder:
        encoded = replace(plain, groups=(*plain.groups, "encoder"), costs_of=plain_best)
        rows = [
            Row("Lexical + syntactic + encoder", encoded, plain),
            Row("With DDN, blended form", replace(encoded, ddn=blended), encoded),
        ]
        note = "All instances. The first row is against lexical + syntactic. The paper had no encoder."
        made.append(Table("encoder", "Beside an encoder", note, rows))
    return made
