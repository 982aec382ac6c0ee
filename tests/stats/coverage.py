"""How often the intervals of agreement hold the true value.

The table in docs/statistics.md is from: python -m tests.stats.coverage
"""

from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from annotations.stats.agreement import agreement

RARE, EVEN, SIX = (0.95, 0.05), (0.5, 0.5), (0.4, 0.2, 0.15, 0.1, 0.1, 0.05)


class Study(NamedTuple):
    sentences: int
    shares: tuple[float, ...]
    alpha: float
    coders: int = 2


def coverage(study, *, runs):
    """By figure: the share of its intervals that hold the true value, and their mean width.

    A coder gives the sentence's own label with probability √α and else guesses by the labels' shares, so
    that κ, α and ordinal α are all truly α.
    """
    random, shares = np.random.default_rng(1), np.array(study.shares)
    labels, shape = range(len(shares)), (study.sentences, study.coders)
    truth = dict.fromkeys(("kappa", "alpha", "ordinal_alpha"), study.alpha)
    truth["percent"] = study.alpha + (1 - study.alpha) * (shares**2).sum()
    measure = cache(lambda patterns: agreement(dict(patterns), labels, intervals=True))
    found = defaultdict(list)
    for _ in range(runs):
        own, guessed = (random.choice(labels, size, p=shares) for size in ((study.sentences, 1), shape))
        given = np.where(random.random(shape) < study.alpha**0.5, own, guessed)
        result = measure(frozenset(Counter(tuple(enumerate(row)) for row in given.tolist()).items()))
        for name, true in truth.items():
            figure = getattr(result, name)
            if figure.value is not None:
                found[name].append((figure.low <= true <= figure.high, figure.high - figure.low))
    return {name: np.mean(outcomes, axis=0).tolist() for name, outcomes in found.items()}


if __name__ == "__main__":
    for shares, coders in ((RARE, 2), (RARE, 3), (EVEN, 2), (SIX, 2)):
        for sentences in (20, 50, 300):
            studies = [Study(sentences, shares, alpha, coders) for alpha in (0, 0.3, 0.6, 0.8, 0.95)]
            results = [coverage(study, runs=1000) for study in studies]
            covered = [share for result in results for share, _ in result.values()]
            width = results[2]["alpha"][1]
            print(shares, coders, sentences, f"{min(covered):.1%} to {max(covered):.1%}, width {width:.2f}")
