"""The 2×2 table and its rates."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

CELLS = ("tp", "fp", "fn", "tn")
Z_95 = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Rate:
    """A share with its 95% Wilson interval. Over an empty denominator all three are None."""

    value: float | None
    numerator: int
    denominator: int
    low: float | None
    high: float | None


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


def cell_of(*, sent: bool, target: bool) -> str:
    if sent:
        return "tp" if target else "fp"
    return "fn" if target else "tn"


@dataclass(frozen=True)
class Table:
    tp: int = 0
    fp: int = 0
    fn: int = 0
    tn: int = 0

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
    def rates(self) -> dict[str, Rate]:
        return {
            "sensitivity": rate(self.tp, self.targets),
            "specificity": rate(self.tn, self.others),
            "fpr": rate(self.fp, self.others),
            "fnr": rate(self.fn, self.targets),
            "ppv": rate(self.tp, self.sent),
            "accuracy": rate(self.tp + self.tn, self.total),
        }
