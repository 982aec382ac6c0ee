"""A label's share of a frame, from a random sample and from what a model says of every sentence.

For a model that says yes or no, prediction-powered inference with its best weight (PPI++) is the same as
dividing the sample by the model's answer and weighting each part by its share of the frame. Seen so, each
part has an exact interval, which holds for a rare label too, where a normal one sees too little variance.
"""

from bisect import bisect_left
from collections.abc import Mapping
from math import hypot, sqrt
from typing import Any

from annotations.stats.confusion import Z_95
from annotations.stats.figure import Cause, Figure
from annotations.stats.misses import Stratum, targets_interval


def prevalence(parts: Mapping[Any, Stratum]) -> Figure:
    """`parts` are by what the model says; True is its yes. A single part gives the sample's own estimate.

    A drawn sentence without an answer is a no for the interval's low end, and a yes for its high end.
    """
    coded, size = sum(part.coded for part in parts.values()), sum(part.size for part in parts.values())
    if not coded:
        return Figure(cause=Cause.NO_SENTENCES)
    pooled = sum(part.found for part in parts.values()) / coded

    def estimate(said: Any, part: Stratum) -> float:
        """Where the sample has nothing to correct a yes by, it stands."""
        return part.size * (part.found / part.coded if part.coded else 1 if said is True else pooled)

    def end(is_high: bool) -> float:
        total, margins = 0.0, []
        for said, part in parts.items():
            extreme = part.extremes[is_high]
            centre, bounds = estimate(said, extreme), targets_interval([extreme])
            total += centre
            margins.append(bounds.high - centre if is_high else centre - bounds.low)
        # Zou and Donner's recovery of variance: independent margins add in squares.
        return total + hypot(*margins) if is_high else total - hypot(*margins)

    total = sum(estimate(said, part) for said, part in parts.items())
    return Figure(total / size, max(end(False) / size, 0), min(end(True) / size, 1))


def sample_needed(margin: float, frame: int, *, error_rate: float = 0.5) -> int:
    """The sample for an interval of ± `margin` around a share of one half, which is the hardest to pin down.

    `error_rate` is that of the model that helps. One that is wrong half the time is no help.
    """
    steps = 0.5 if error_rate == 0.5 else sqrt(0.5)  # what exact intervals add, for one part and for two

    def is_enough(size: int) -> bool:
        variance = error_rate * (1 - error_rate) / size * (frame - size) / (frame - 1)
        return Z_95 * sqrt(variance) + steps / size <= margin

    return 1 + bisect_left(range(1, frame), True, key=is_enough)
