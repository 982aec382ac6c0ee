"""How far coders agree with each other and with the reference."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, compress
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotations.stats.confusion import Rate, rate
from annotations.stats.figure import TAIL, Cause, Figure

Coder = TypeVar("Coder", str, int)
Label = TypeVar("Label", bound=Hashable)
Group = TypeVar("Group", bound=Hashable)
# Who gave which label, each coder at most once → the number of sentences labelled just so.
Patterns = Mapping[tuple[tuple[Coder, Label], ...], int]

RESAMPLES = 1000
MOST_RESAMPLED_PATTERNS = 4000
RESAMPLES_AT_ONCE = 100  # bounds memory


@dataclass(frozen=True)
class Agreement:
    """Over the `n` sentences with two or more labels. `percent` is a share, 0 to 1."""

    n: int
    coders: int
    percent: Figure
    kappa: Figure
    alpha: Figure
    ordinal_alpha: Figure


@dataclass(frozen=True)
class PairAgreement:
    """Two sources of labels, over the `n` sentences that both labelled."""

    n: int
    percent: Rate
    kappa: Figure


@dataclass(frozen=True)
class CoderMatrix(Generic[Coder]):
    """`pairs` holds only coders who share a sentence, each pair once, so a large crowd stays small."""

    pairs: Mapping[tuple[Coder, Coder], PairAgreement]

    def between(self, first: Coder, second: Coder) -> PairAgreement:
        return self.pairs.get((min(first, second), max(first, second))) or _pair_agreement({})


def agreement(
    patterns: Patterns[Coder, Label], labels: Sequence[Label], *, intervals: bool = False, seed: int = 0
) -> Agreement:
    """Percent, Cohen's κ and Krippendorff's α. `labels` lists every label, in the ordinal α's order."""
    shared = {pattern: count for pattern, count in patterns.items() if len(pattern) > 1 and count}
    if not shared:
        return Agreement(0, 0, *[Figure(cause=Cause.NO_SHARED_SENTENCES)] * 4)
    coders = len({coder for pattern in shared for coder, _ in pattern})
    rows, counts = _distinct_rows(shared, labels, keep_coders=coders == 2)
    tally = _Tally(rows, len(labels))
    values = tally.coefficients(counts[:, None])[:, 0]
    if intervals:
        resampled = _bootstrap(rows, counts, len(labels), values, seed)
    else:
        resampled = np.empty((len(values), 0))
    percent, kappa, alpha, ordinal_alpha = map(_figure, values, resampled)
    if coders != 2:
        kappa = Figure(cause=Cause.NOT_TWO_CODERS)
    return Agreement(int(counts.sum()), coders, percent, kappa, alpha, ordinal_alpha)


def relabel(patterns: Patterns[Coder, Label], new_labels: Mapping[Label, Group]) -> Patterns[Coder, Group]:
    """The patterns with each label replaced, by its group for example. Unmapped labels become gaps."""
    merged: Counter[tuple[tuple[Coder, Group], ...]] = Counter()
    for pattern, count in patterns.items():
        merged[tuple((coder, new_labels[label]) for coder, label in pattern if label in new_labels)] += count
    return merged


def coder_matrix(patterns: Patterns[Coder, Label]) -> CoderMatrix[Coder]:
    """Every coder against every other."""
    tables: dict[tuple[Coder, Coder], Counter[tuple[Label, Label]]] = defaultdict(Counter)
    for pattern, count in patterns.items():
        for (first, first_label), (second, second_label) in combinations(sorted(pattern), 2):
            tables[first, second][first_label, second_label] += count
    return CoderMatrix({pair: _pair_agreement(table) for pair, table in tables.items()})


def against_reference(counts: Mapping[tuple[Coder, Label, Label], int]) -> dict[Coder, PairAgreement]:
    """Each coder against the reference, from counts of (coder, the coder's label, reference label)."""
    tables: dict[Coder, dict[tuple[Label, Label], int]] = defaultdict(dict)
    for (coder, label, reference), count in counts.items():
        tables[coder][label, reference] = count
    return {coder: _pair_agreement(tables[coder]) for coder in sorted(tables)}


def _pair_agreement(table: Mapping[tuple[Label, Label], int]) -> PairAgreement:
    first: Counter[Label] = Counter()
    second: Counter[Label] = Counter()
    for (first_label, second_label), count in table.items():
        first[first_label] += count
        second[second_label] += count
    n = first.total()
    same = sum(table.get((label, label), 0) for label in first)
    chance = sum(count * second[label] for label, count in first.items())
    if n == 0:
        kappa = Figure(cause=Cause.NO_SHARED_SENTENCES)
    elif chance == n**2:
        kappa = Figure(cause=Cause.ONE_LABEL_ONLY)
    else:
        kappa = Figure((n * same - chance) / (n**2 - chance))
    return PairAgreement(n, rate(same, n), kappa)


def _distinct_rows(
    patterns: Patterns[Coder, Label], labels: Sequence[Label], *, keep_coders: bool
) -> tuple[list[tuple[int, ...]], NDArray]:
    """Patterns as label positions. Only κ cares who gave a label; forgetting it merges most patterns."""
    position = {label: index for index, label in enumerate(labels)}
    merged: Counter[tuple[int, ...]] = Counter()
    for pattern, count in patterns.items():
        row = [position[label] for _, label in sorted(pattern)]
        merged[tuple(row if keep_coders else sorted(row))] += count
    # Sorted, so that a seed gives the same interval in whatever order the patterns came.
    rows = sorted(merged)
    return rows, np.array([merged[row] for row in rows])


class _Tally:
    """Sparse row × label counts, from which the coefficients follow for any weighting of the rows."""

    def __init__(self, rows: Sequence[tuple[int, ...]], label_count: int) -> None:
        def count_labels(part: slice) -> csr_array:
            cells = np.array([(index, label) for index, row in enumerate(rows) for label in row[part]])
            return csr_array((np.ones(len(cells)), cells.T), shape=(len(rows), label_count))

        self.uses = count_labels(slice(None))
        self.first_coder_uses = count_labels(slice(1))
        self.size = self.uses.sum(axis=1)[:, None]
        unlike_pairs = self.size**2 - self.uses.power(2).sum(axis=1)[:, None]
        self.disagreement = unlike_pairs / (self.size - 1)

    @np.errstate(divide="ignore", invalid="ignore")
    def coefficients(self, weights: NDArray) -> NDArray:
        """Rows of percent, κ, α and ordinal α for each column of weights; NaN where undefined."""
        sentences = weights.sum(axis=0).astype(float)
        uses = self.uses.T @ weights
        total = uses.sum(axis=0)
        percent = 1 - (weights * self.disagreement / self.size).sum(axis=0) / sentences

        first = self.first_coder_uses.T @ weights
        chance = (first * (uses - first)).sum(axis=0) / sentences**2
        kappa = (percent - chance) / (1 - chance)

        expected = (total**2 - (uses**2).sum(axis=0)) / (total - 1)
        alpha = 1 - (weights * self.disagreement).sum(axis=0) / expected

        # The ordinal distance is the squared difference of mid-ranks, so sums of squares
        # stand in for a label × label matrix.
        ranks = uses.cumsum(axis=0) - uses / 2 - total / 2
        spread = (self.size * (self.uses @ ranks**2) - (self.uses @ ranks) ** 2) / (self.size - 1)
        expected_spread = total * (uses * ranks**2).sum(axis=0) / (total - 1)
        ordinal_alpha = 1 - (weights * spread).sum(axis=0) / expected_spread
        return np.array([percent, kappa, alpha, ordinal_alpha])


def _bootstrap(
    rows: Sequence[tuple[int, ...]], counts: NDArray, label_count: int, values: NDArray, seed: int
) -> NDArray:
    """The coefficients of RESAMPLES resamples of the sentences."""
    generator = np.random.default_rng(seed)
    sentences = counts.sum()
    if len(rows) > MOST_RESAMPLED_PATTERNS:
        # A subsample shows the spread well enough. Resamples keep the full size, and are
        # moved back to the full data's values below.
        counts = generator.multivariate_hypergeometric(counts, MOST_RESAMPLED_PATTERNS)
        rows, counts = list(compress(rows, counts)), counts[counts > 0]
    tally = _Tally(rows, label_count)
    shares = counts / counts.sum()
    resampled = [
        tally.coefficients(generator.multinomial(sentences, shares, RESAMPLES_AT_ONCE).T)
        for _ in range(RESAMPLES // RESAMPLES_AT_ONCE)
    ]
    offset = values[:, None] - tally.coefficients(shares[:, None] * sentences)
    return np.minimum(np.hstack(resampled) + offset, 1)


def _figure(value: float, resampled: NDArray) -> Figure:
    if np.isnan(value):
        return Figure(cause=Cause.ONE_LABEL_ONLY)
    defined = resampled[np.isfinite(resampled)]
    if len(defined) < RESAMPLES * (1 - 2 * TAIL):
        return Figure(float(value))
    low, high = np.quantile(defined, [TAIL, 1 - TAIL]).tolist()
    # Resamples that are all alike, as under perfect agreement, would claim certainty.
    return Figure(float(value)) if high - low < 1e-12 else Figure(float(value), low, high)
