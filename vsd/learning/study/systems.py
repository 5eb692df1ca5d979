"""The terms in which the study is designed: systems, the rows and tables that compare them, and claims."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from vsd.features.neighbours import Form
from vsd_search.collocations.measures import Ranking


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

    def with_groups(self, *groups: str) -> "System":
        """The same with more feature groups."""
        return replace(self, groups=(*self.groups, *groups))

    def with_ddn(self, ddn: Ddn) -> "System":
        """The same with neighbours."""
        return replace(self, ddn=ddn)

    def varied(self, **changes: Any) -> "System":
        """The same with some fields of its neighbours changed. It keeps this one's C."""
        assert self.ddn
        ddn = replace(self.ddn, **changes)
        return self if ddn == self.ddn else replace(self, ddn=ddn, costs_of=self)

    def trained_on(self, share: float) -> "System":
        """The same with a random share of the training data. It keeps this one's C."""
        return self if share == 1 else replace(self, training_share=share, costs_of=self)


class Contrast(NamedTuple):
    """A system, and the one that it is measured against."""

    system: System
    against: System


@dataclass(frozen=True)
class Row:
    """One system in a table. `paper` is the accuracy that the paper gives. In a curve, `series` and `x` place it."""

    label: str
    system: System
    against: System | None = None
    paper: float | None = None
    series: str | None = None
    x: float | None = None


@dataclass(frozen=True)
class Table:
    """Some rows. `tests` compare more of their systems than each row and its baseline. A curve has an `axis`."""

    name: str
    title: str
    note: str
    rows: list[Row]
    tests: list[Contrast] = field(default_factory=list)
    axis: str | None = None


@dataclass(frozen=True)
class Claim:
    """One of the paper's claims: that a system with neighbours, in either form, beats a `rival`."""

    statement: str
    paper_form: System
    blended_form: System
    rival: System
