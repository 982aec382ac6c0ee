"""How many targets were not sent, estimated from a spot check."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil, exp, floor, inf, lgamma

from annotations.stats.confusion import Rate, rate
from annotations.stats.figure import TAIL, Cause, Figure


@dataclass(frozen=True)
class Stratum:
    """Of `size` sentences in the frame, `drawn` were sampled, `coded` answered, and `found` were targets."""

    size: int
    drawn: int
    coded: int
    found: int

    def __post_init__(self) -> None:
        if not 0 <= self.found <= self.coded <= self.drawn <= self.size:
            raise ValueError(f"Expected 0 ≤ found ≤ coded ≤ drawn ≤ size, but got {self}.")

    @property
    def extremes(self) -> tuple["Stratum", "Stratum"]:
        """As it would be if no uncoded sentence of the sample were a target, and if all were."""
        none_are = replace(self, coded=self.drawn)
        return none_are, replace(none_are, found=self.found + self.drawn - self.coded)


@dataclass(frozen=True)
class Bounds:
    low: float
    high: float


@dataclass(frozen=True)
class Misses:
    """`missed` and `fnr` take uncoded sentences to be like the coded ones of their stratum.

    The worst case does not: it runs from the interval's low end if no uncoded sentence is a target to its
    high end if all are.
    """

    non_response: Rate
    missed: Figure
    fnr: Figure
    missed_worst_case: Bounds


def estimate_misses(strata: Sequence[Stratum], *, true_positives: int) -> Misses:
    """A simple random sample is one stratum. `true_positives` counts all targets among the sent."""
    strata = [each for each in strata if each.size]
    drawn = sum(each.drawn for each in strata)
    none_are, all_are = ([each.extremes[end] for each in strata] for end in (0, 1))
    interval = targets_interval(strata)
    # Fewer answers widen the interval too, and a worst case must not lie inside it.
    worst_case = Bounds(targets_interval(none_are).low, targets_interval(all_are).high)
    if all(each.coded for each in strata):
        worst_case = Bounds(min(worst_case.low, interval.low), max(worst_case.high, interval.high))
        total = _weighted_total(strata)
        missed = Figure(total, interval.low, interval.high)
        fnr = _fnr_figure(total, interval, true_positives)
    else:
        missed = fnr = Figure(cause=Cause.UNCODED_STRATUM)
    return Misses(
        non_response=rate(drawn - sum(each.coded for each in strata), drawn),
        missed=missed,
        fnr=fnr,
        missed_worst_case=worst_case,
    )


def _weighted_total(strata: Iterable[Stratum]) -> float:
    return sum(each.found * each.size / each.coded for each in strata)


def _fnr(missed: float, true_positives: int) -> float:
    return missed / (missed + true_positives) if missed else 0.0


def _fnr_figure(missed: float, interval: Bounds, true_positives: int) -> Figure:
    if not missed + true_positives:
        return Figure(cause=Cause.NO_TARGETS)
    value, low, high = (_fnr(each, true_positives) for each in (missed, interval.low, interval.high))
    return Figure(value, low, high)


def targets_interval(strata: Sequence[Stratum]) -> Bounds:
    """A stratum coded in full adds what it found; one without answers adds anything up to its size."""
    known = sum(each.found for each in strata if each.coded == each.size)
    unseen = sum(each.size for each in strata if not each.coded)
    sampled = [each for each in strata if 0 < each.coded < each.size]
    if not sampled:
        return Bounds(known, known + unseen)
    bounds = _exact_interval(sampled[0]) if len(sampled) == 1 else _gamma_interval(sampled)
    return Bounds(known + bounds.low, known + unseen + bounds.high)


@lru_cache(maxsize=4096)
def _exact_interval(stratum: Stratum) -> Bounds:
    """Every number of targets in the stratum that neither hypergeometric tail rules out."""
    size, coded, found = stratum.size, stratum.coded, stratum.found
    possible = range(found, size - (coded - found) + 1)

    def chance_of_at_most(finds: int, targets: int) -> float:
        all_ways = _log_choose(size, coded)
        return sum(
            exp(_log_choose(targets, k) + _log_choose(size - targets, coded - k) - all_ways)
            for k in range(finds + 1)
        )

    first = bisect_left(possible, True, key=lambda targets: 1 - chance_of_at_most(found - 1, targets) > TAIL)
    past_last = bisect_left(possible, True, key=lambda targets: chance_of_at_most(found, targets) <= TAIL)
    # With nearly all coded, the whole numbers left can lie just to one side of the fractional estimate.
    estimate = _weighted_total([stratum])
    return Bounds(min(possible[first], floor(estimate)), max(possible[past_last - 1], ceil(estimate)))


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) if k <= n else -inf


def _gamma_interval(strata: Sequence[Stratum]) -> Bounds:
    """Fay and Feuer's interval for a weighted sum of counts.

    Its upper end allows for one more find in the most thinly sampled stratum. A normal interval sees no
    variance where nothing was found, which is just where misses hide.
    """
    total = _weighted_total(strata)
    variance = sum(each.found * (each.size / each.coded) ** 2 for each in strata)
    heaviest = max(each.size / each.coded for each in strata)
    low = _gamma_quantile(TAIL, total, variance) if total else 0
    high = _gamma_quantile(1 - TAIL, total + heaviest, variance + heaviest**2)
    found = sum(each.found for each in strata)
    uncoded = sum(each.size - each.coded for each in strata)
    return Bounds(max(floor(low), found), min(ceil(high), found + uncoded))


def _gamma_quantile(probability: float, mean: float, variance: float) -> float:
    # Imported here, so that a simple random sample does not wait for SciPy.
    from scipy.special import gammaincinv

    return float(gammaincinv(mean**2 / variance, probability)) * variance / mean
