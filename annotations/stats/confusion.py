"""The 2×2 table and its rates."""

from dataclasses import dataclass, field
from itertools import product
from math import sqrt
from statistics import NormalDist
from typing import Any

CELLS = ("tp", "fp", "fn", "tn")
# The cells that each rate counts, and those that it counts them among.
RATES = {
    "sensitivity": (("tp",), ("tp", "fn")),
    "specificity": (("tn",), ("fp", "tn")),
    "fpr": (("fp",), ("fp", "tn")),
    "fnr": (("fn",), ("tp", "fn")),
    "ppv": (("tp",), ("tp", "fp")),
    "accuracy": (("tp", "tn"), CELLS),
}
Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Rate:
    """A share with its 95% Wilson interval. Over an empty denominator all three are None."""

    value: float | None
    numerator: int
    denominator: int
    low: float | None
    high: float | None


@dataclass(frozen=True)
class TableRate(Rate):
    """`range` is the least and the most that it can be once the unsettled sentences have references."""

    range: tuple[float, float] | None = None

    @property
    def by_construction(self) -> bool:
        return self.value is None and self.denominator > 0

    @property
    def open_range(self) -> tuple[float, float] | None:
        """The range, unless every settlement gives the same."""
        return self.range if self.range and self.range[0] < self.range[1] else None


def rate(numerator: int, denominator: int) -> Rate:
    # The closed form, because importing SciPy would add most of a second to the first page.
    if denominator == 0:
        return Rate(None, 0, 0, None, None)
    share = numerator / denominator
    centre = numerator + Z_95**2 / 2
    margin = Z_95 * sqrt(numerator * (1 - share) + Z_95**2 / 4)
    scale = denominator + Z_95**2
    low = 0.0 if numerator == 0 else (centre - margin) / scale
    high = 1.0 if numerator == denominator else (centre + margin) / scale
    return Rate(share, numerator, denominator, low, high)


def is_sent(score: Any, threshold: float) -> Any:
    """Of one score, or of each in an array."""
    return score >= threshold


def cell_of(*, sent: bool, target: bool) -> str:
    if sent:
        return "tp" if target else "fp"
    return "fn" if target else "tn"


@dataclass(frozen=True)
class Table:
    """Two tables are equal when their cells are."""

    tp: int = 0
    fp: int = 0
    fn: int = 0
    tn: int = 0
    # Of the sentences in the cells, those whose reference is only an echo of the votes that scored them.
    echoed: int = field(default=0, compare=False)
    # In no cell yet: scored, and waiting for reconciliation.
    unsettled_sent: int = field(default=0, compare=False)
    unsettled_not_sent: int = field(default=0, compare=False)

    @property
    def cells(self) -> tuple[int, int, int, int]:
        return self.tp, self.fp, self.fn, self.tn

    @property
    def sent(self) -> int:
        return self.tp + self.fp

    @property
    def not_sent(self) -> int:
        return self.fn + self.tn

    @property
    def targets(self) -> int:
        return self.tp + self.fn

    @property
    def others(self) -> int:
        return self.fp + self.tn

    @property
    def total(self) -> int:
        return self.sent + self.not_sent

    @property
    def base_rate(self) -> Rate:
        return rate(self.targets, self.total)

    @property
    def unsettled(self) -> int:
        return self.unsettled_sent + self.unsettled_not_sent

    @property
    def by_construction(self) -> bool:
        """Whether it only compares the votes with themselves."""
        return 0 < self.total == self.echoed

    def _counts(self, name: str) -> tuple[int, int]:
        numerator, denominator = (sum(getattr(self, cell) for cell in cells) for cells in RATES[name])
        return numerator, denominator

    def _extremes(self) -> list["Table"]:
        """Each rate is monotone in the number of targets on either side, so all or none bound it."""
        sent, not_sent = self.unsettled_sent, self.unsettled_not_sent
        return [
            Table(self.tp + hits, self.fp + sent - hits, self.fn + misses, self.tn + not_sent - misses)
            for hits, misses in product({0, sent}, {0, not_sent})
        ]

    @property
    def rates(self) -> dict[str, TableRate]:
        """By construction, a rate keeps its counts but has no value and no interval."""
        extremes = self._extremes() if self.unsettled or not self.by_construction else []
        rates = {}
        for name in RATES:
            counts = self._counts(name)
            plain = Rate(None, *counts, None, None) if self.by_construction else rate(*counts)
            shares = [part / whole for part, whole in (each._counts(name) for each in extremes) if whole]
            rates[name] = TableRate(**vars(plain), range=(min(shares), max(shares)) if shares else None)
        return rates
