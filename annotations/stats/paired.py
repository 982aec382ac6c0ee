"""Two models on the same sentences: the test between them, and an interval for each one's macro-F1."""

from collections.abc import Collection, Hashable, Mapping

import numpy as np
from scipy import sparse
from scipy.special import bdtr

from annotations.stats.figure import TAIL, Cause, Figure

REWEIGHTINGS = 1000
Answer = frozenset[Hashable]


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact, two-sided p of so uneven a split of the sentences on which one model alone is right."""
    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def macro_f1(counts: Mapping[tuple[Answer, Answer], int]) -> Figure:
    """From counts of (reference, answer), over the classes that either side uses.

    The interval is a Bayesian bootstrap's, with one imagined sentence: wrong for the low end and right for
    the high end. Without it, a class that a small sample always gets right, or never, would seem certain.
    """
    cells = sorted(counts, key=lambda cell: [sorted(map(str, side)) for side in cell])
    classes = sorted({name for cell in cells for side in cell for name in side}, key=str)
    if not classes:
        return Figure(cause=Cause.NO_SENTENCES)

    def membership(answers: Collection[Answer]) -> sparse.csr_array:
        return sparse.csr_array([[name in answer for answer in answers] for name in classes], dtype=float)

    hits = 2 * membership([reference & answer for reference, answer in cells])
    misses = membership([reference ^ answer for reference, answer in cells])
    sizes, random = np.array([counts[cell] for cell in cells], dtype=float), np.random.default_rng(0)

    def mean_f1(right: np.ndarray, wrong: np.ndarray) -> float:
        return float(np.mean(right / (right + wrong)))

    lows, highs = [], []
    for _ in range(REWEIGHTINGS):
        weights = random.gamma(sizes)
        imagined = random.exponential() * (random.permutation(len(classes)) < 2)  # it touches two classes
        right, wrong = hits @ weights, misses @ weights
        lows.append(mean_f1(right, wrong + imagined))
        highs.append(mean_f1(right + imagined, wrong))
    value = mean_f1(hits @ sizes, misses @ sizes)
    low, high = float(np.quantile(lows, TAIL)), float(np.quantile(highs, 1 - TAIL))
    return Figure(value, min(low, value), max(high, value))
