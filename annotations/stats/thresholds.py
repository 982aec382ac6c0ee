"""What each threshold sends and misses, and how well the scores rank and are calibrated."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal
from math import isfinite

import numpy as np
from numpy.typing import NDArray

from annotations.stats.confusion import Rate, Table, is_sent, rate
from annotations.stats.figure import Cause, Figure

PLOT_POINTS = 200
CALIBRATION_BINS = 10
# In place of whether the reference is a target, for a sentence that waits for reconciliation.
UNSETTLED = -1


@dataclass(frozen=True)
class Point:
    """The result of sending scores ≥ `threshold`. A threshold of None sends nothing.

    `load` is the share of scored sentences sent, with or without a reference. `caught_at_random` is the
    number of known targets expected among as many picked at random: it compares with `table.tp`.
    """

    threshold: float | None
    table: Table
    load: Rate
    caught_at_random: float


@dataclass(frozen=True, eq=False)
class Sweep:
    """Running totals from the highest score down. Position 0, above every score, sends nothing."""

    thresholds: NDArray
    tp: NDArray
    fp: NDArray
    sent: NDArray
    unsettled: NDArray
    echoed: int  # as in `Table`

    @property
    def targets(self) -> int:
        return int(self.tp[-1])

    @property
    def others(self) -> int:
        return int(self.fp[-1])

    @property
    def scored(self) -> int:
        return int(self.sent[-1])


@dataclass(frozen=True)
class Choice:
    """The cheapest point and its total cost; or neither, and the cause unless errors are by construction."""

    point: Point | None = None
    cost: float | None = None
    cause: Cause | None = None


@dataclass(frozen=True)
class Curve:
    """(x, y) points thinned for a plot, and the area, which is computed before thinning."""

    points: tuple[tuple[float, float], ...]
    area: Figure


@dataclass(frozen=True)
class CalibrationBin:
    """Scores from `low` up to but excluding `high`; the last bin includes 1."""

    low: float
    high: float
    mean_score: float
    observed: Rate


@dataclass(frozen=True)
class Calibration:
    bins: tuple[CalibrationBin, ...]
    brier: Figure


def sweep_scores(counts: Iterable[tuple[float, int | None, int]], *, echoed: int = 0) -> Sweep:
    """From (score, whether the reference is a target, count) in any order. Without one: None or UNSETTLED."""
    # As a float, None becomes NaN, which equals neither 0 nor 1.
    rows = np.fromiter(counts, dtype=[("score", float), ("target", float), ("count", np.int64)])
    rows = rows[rows["count"] > 0]
    if not np.all((rows["score"] >= 0) & (rows["score"] <= 1)):
        raise ValueError("Scores must lie between 0 and 1.")
    scores, position = np.unique(rows["score"], return_inverse=True)

    def running_total(weights: NDArray) -> NDArray:
        return np.append(0, np.bincount(position, weights)[::-1].cumsum()).astype(np.int64)

    return Sweep(
        thresholds=np.append(np.inf, scores[::-1]),
        tp=running_total(rows["count"] * (rows["target"] == 1)),
        fp=running_total(rows["count"] * (rows["target"] == 0)),
        sent=running_total(rows["count"]),
        unsettled=running_total(rows["count"] * (rows["target"] == UNSETTLED)),
        echoed=echoed,
    )


def at_threshold(sweep: Sweep, threshold: float) -> Point:
    """Any threshold, whether or not a sentence has that score."""
    return _point(sweep, int(np.count_nonzero(is_sent(sweep.thresholds[1:], threshold))), threshold)


def rounded(sweep: Sweep, point: Point) -> Point:
    """The same point at a threshold that people can type: 0.66 sends two votes of three, 0.67 does not."""
    if point.threshold is None:
        return point
    exact = Decimal(repr(point.threshold))
    for places in range(2, 17):
        shorter = at_threshold(sweep, float(exact.quantize(Decimal(10) ** -places, ROUND_FLOOR)))
        if shorter.load == point.load:
            return shorter
    return point


def points(sweep: Sweep, most: int = PLOT_POINTS) -> tuple[Point, ...]:
    """A point for each distinct score, lowest first, thinned to at most `most` with both ends kept."""
    kept = _thin([sweep.thresholds[1:], sweep.tp[1:], sweep.fp[1:], sweep.sent[1:]], most)
    return tuple(_point_at_score(sweep, position + 1) for position in kept[::-1])


def within_capacity(sweep: Sweep, capacity: int) -> Point:
    """The lowest threshold that sends at most `capacity` sentences. Equal scores are never split."""
    if capacity < 0:
        raise ValueError("A capacity cannot be negative.")
    return _point_at_score(sweep, int(np.count_nonzero(sweep.sent[1:] <= capacity)))


def cheapest(sweep: Sweep, *, fp_cost: float, fn_cost: float) -> Choice:
    """The threshold whose errors cost least; of several, the one that sends fewest."""
    if not all(isfinite(cost) and cost >= 0 for cost in (fp_cost, fn_cost)):
        raise ValueError("A cost must be a finite number, 0 or more.")
    if not sweep.targets + sweep.others:
        return Choice(cause=Cause.NO_REFERENCES)
    if _point_at_score(sweep, 0).table.by_construction:
        return Choice()
    costs = float(fp_cost) * sweep.fp + float(fn_cost) * (sweep.targets - sweep.tp)
    # Rounding must not break a tie: 3 × 0.1 costs the same as 0.3.
    position = int(np.isclose(costs, costs.min(), rtol=1e-12, atol=0).argmax())
    return Choice(_point_at_score(sweep, position), float(costs[position]))


def roc(sweep: Sweep, most: int = PLOT_POINTS) -> Curve:
    """(FPR, sensitivity) points and the AUC."""
    if cause := _missing_outcome(sweep):
        return Curve((), Figure(cause=cause))
    fpr, sensitivity = sweep.fp / sweep.others, sweep.tp / sweep.targets
    return _curve(fpr, sensitivity, np.trapezoid(sensitivity, fpr), most)


def precision_recall(sweep: Sweep) -> Curve:
    """(recall, precision) points and the average precision."""
    if cause := _missing_outcome(sweep):
        return Curve((), Figure(cause=cause))
    referenced = sweep.tp + sweep.fp
    tp = sweep.tp[referenced > 0]
    recall, precision = tp / sweep.targets, tp / referenced[referenced > 0]
    return _curve(recall, precision, np.diff(recall, prepend=0) @ precision, PLOT_POINTS)


def calibration(sweep: Sweep) -> Calibration:
    """The share of targets in each non-empty bin of equal width, and the Brier score."""
    scores, targets, others = sweep.thresholds[1:], np.diff(sweep.tp), np.diff(sweep.fp)
    referenced = targets + others
    if not referenced.any():
        return Calibration((), Figure(cause=Cause.NO_REFERENCES))
    # Divided, not stepped: 6 / 10 is the score 0.6, and 6 × 0.1 is slightly more.
    edges = np.arange(CALIBRATION_BINS + 1) / CALIBRATION_BINS
    bin_of = np.digitize(scores, edges[1:-1])
    sizes, hits, score_sums = (
        np.bincount(bin_of, each) for each in (referenced, targets, referenced * scores)
    )
    filled = tuple(
        CalibrationBin(
            low=float(edges[index]),
            high=float(edges[index + 1]),
            mean_score=float(score_sums[index] / sizes[index]),
            observed=rate(int(hits[index]), int(sizes[index])),
        )
        for index in np.flatnonzero(sizes)
    )
    squared_error = targets @ (1 - scores) ** 2 + others @ scores**2
    return Calibration(filled, Figure(float(squared_error / referenced.sum())))


def _point(sweep: Sweep, position: int, threshold: float | None) -> Point:
    tp, fp, sent = int(sweep.tp[position]), int(sweep.fp[position]), int(sweep.sent[position])
    unsettled_sent, unsettled = int(sweep.unsettled[position]), int(sweep.unsettled[-1])
    return Point(
        threshold,
        Table(
            tp=tp,
            fp=fp,
            fn=sweep.targets - tp,
            tn=sweep.others - fp,
            echoed=sweep.echoed,
            unsettled_sent=unsettled_sent,
            unsettled_not_sent=unsettled - unsettled_sent,
        ),
        rate(sent, sweep.scored),
        sweep.targets * sent / sweep.scored if sent else 0.0,
    )


def _point_at_score(sweep: Sweep, position: int) -> Point:
    return _point(sweep, position, float(sweep.thresholds[position]) if position else None)


def _missing_outcome(sweep: Sweep) -> Cause | None:
    if not sweep.targets:
        return Cause.NO_TARGETS if sweep.others else Cause.NO_REFERENCES
    return None if sweep.others else Cause.ONLY_TARGETS


def _curve(x: NDArray, y: NDArray, area: float, most: int) -> Curve:
    kept = _thin([x, y], most)
    return Curve(tuple(zip(x[kept].tolist(), y[kept].tolist(), strict=True)), Figure(float(area)))


def _thin(series: list[NDArray], most: int) -> NDArray:
    """Positions spaced evenly along the path that the series trace, so steep stretches keep their detail."""
    length = len(series[0])
    if length <= most:
        return np.arange(length)
    steps = np.sum([np.abs(np.diff(values)) / (np.ptp(values) or 1) for values in series], axis=0)
    travelled = np.append(0, steps.cumsum())
    stops = np.linspace(0, travelled[-1], most - 1, endpoint=False)
    return np.unique(np.append(np.searchsorted(travelled, stops), length - 1))
