"""How far one batch's distribution lies from another's: the largest gap between their shares."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from annotations.stats.confusion import Rate, rate
from annotations.stats.figure import Cause, Figure

Value = TypeVar("Value", bound=Hashable)
Number = TypeVar("Number", bound=float)


@dataclass(frozen=True)
class Shift(Generic[Value]):
    """`gap` is 0 for like batches and 1 for batches with nothing in common.

    `before` and `after` are each batch's share of the sentences that `at` picks out; `gap` is their
    difference. `at` is None when there is no gap.
    """

    gap: Figure
    at: Value | None
    before: Rate
    after: Rate


def label_shift(before: Mapping[Value, int], after: Mapping[Value, int]) -> Shift[tuple[Value, ...]]:
    """Total variation distance between counts by label. `at` holds the labels whose share grew."""
    size_before, size_after = sum(before.values()), sum(after.values())
    grown = tuple(label for label in after if after[label] * size_before > before.get(label, 0) * size_after)
    return _shift(
        grown,
        rate(sum(before.get(label, 0) for label in grown), size_before),
        rate(sum(after[label] for label in grown), size_after),
    )


def widest_shift(shares: Mapping[Value, tuple[Rate, Rate]]) -> Shift[Value]:
    """Where a sentence can have several labels, their shares do not add up: the one that moved most."""
    return max((_shift(at, *pair) for at, pair in shares.items()), key=lambda shift: shift.gap.value or 0)


def number_shift(before: Mapping[Number, int], after: Mapping[Number, int]) -> Shift[Number]:
    """Kolmogorov–Smirnov distance between counts by score or length. The shares are of values ≥ `at`."""
    values = sorted({*before, *after}, reverse=True)
    if not values:
        return Shift(Figure(cause=Cause.NO_SENTENCES), None, rate(0, 0), rate(0, 0))
    reach_before, reach_after = (np.cumsum([batch.get(v, 0) for v in values]) for batch in (before, after))
    size_before, size_after = int(reach_before[-1]), int(reach_after[-1])
    widest = int(np.abs(reach_before * size_after - reach_after * size_before).argmax())
    return _shift(
        values[widest],
        rate(int(reach_before[widest]), size_before),
        rate(int(reach_after[widest]), size_after),
    )


def _shift(at: Value, before: Rate, after: Rate) -> Shift[Value]:
    if before.value is None or after.value is None:
        return Shift(Figure(cause=Cause.NO_SENTENCES), None, before, after)
    gap = abs(after.value - before.value)
    return Shift(Figure(gap), at if gap else None, before, after)
