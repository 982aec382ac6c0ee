"""A simulated classifier that treats two groups alike, whose PPV and accuracy still differ by base rate."""

from dataclasses import dataclass
from statistics import NormalDist

OTHER_SCORES = NormalDist(0.30, 0.18)
TARGET_SCORES = NormalDist(0.70, 0.18)


@dataclass(frozen=True)
class Slider:
    low: float
    high: float
    default: float


THRESHOLD = Slider(0.2, 0.8, default=0.6)
BASE_RATE_A = Slider(0.1, 0.6, default=0.20)
BASE_RATE_B = Slider(0.1, 0.6, default=0.45)


@dataclass(frozen=True)
class SimulatedGroup:
    """The four cells are shares of the group, and add up to 1."""

    base_rate: float
    tp: float
    fp: float
    fn: float
    tn: float
    fpr: float
    fnr: float
    ppv: float
    accuracy: float


@dataclass(frozen=True)
class Simulation:
    threshold: float
    a: SimulatedGroup
    b: SimulatedGroup


def simulate(
    threshold: float = THRESHOLD.default,
    base_rate_a: float = BASE_RATE_A.default,
    base_rate_b: float = BASE_RATE_B.default,
) -> Simulation:
    """Raises ValueError for a value outside its slider."""
    for value, slider in ((threshold, THRESHOLD), (base_rate_a, BASE_RATE_A), (base_rate_b, BASE_RATE_B)):
        if not slider.low <= value <= slider.high:
            raise ValueError(f"{value} is not between {slider.low} and {slider.high}.")
    return Simulation(threshold, _group(threshold, base_rate_a), _group(threshold, base_rate_b))


def _group(threshold: float, base_rate: float) -> SimulatedGroup:
    # Clipping scores to 0–1 moves none of them across a threshold inside that range.
    fpr, fnr = 1 - OTHER_SCORES.cdf(threshold), TARGET_SCORES.cdf(threshold)
    tp, fn = base_rate * (1 - fnr), base_rate * fnr
    fp, tn = (1 - base_rate) * fpr, (1 - base_rate) * (1 - fpr)
    return SimulatedGroup(base_rate, tp, fp, fn, tn, fpr, fnr, ppv=tp / (tp + fp), accuracy=tp + tn)
