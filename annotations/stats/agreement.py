"""How far coders agree with each other and with the reference."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations, compress, cycle, islice, permutations
from math import ceil, floor
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotations.stats.confusion import Rate, rate
from annotations.stats.figure import TAIL, Cause, Figure
from annotations.stats.masi import Masi

Coder = TypeVar("Coder", str, int)
Label = TypeVar("Label", bound=Hashable)
Answer = TypeVar("Answer", bound=Hashable)
Group = TypeVar("Group", bound=Hashable)
# Who gave which label, each coder at most once → the number of sentences labelled just so.
Patterns = Mapping[tuple[tuple[Coder, Label], ...], int]
Row = tuple[int, ...]  # one sentence's labels, as positions
Distance = Callable[[NDArray, NDArray], NDArray]  # between labels, by their positions

RESAMPLES = 1000
MOST_RESAMPLED_PATTERNS = 4000
MOST_WEIGHTS_AT_ONCE = 400_000  # bounds memory


@dataclass(frozen=True)
class Agreement:
    """Over the `n` sentences with two or more labels. `percent` is a share, 0 to 1."""

    n: int
    coders: int
    percent: Figure
    kappa: Figure
    alpha: Figure
    ordinal_alpha: Figure
    fleiss_kappa: Figure
    ac1: Figure
    masi_alpha: Figure | None = None  # only where an answer is a set of labels


@dataclass(frozen=True)
class LabelAgreement:
    """Of the sentences with two or more labels, some coder gave `n` this label, and all gave `unanimous`."""

    n: int
    unanimous: int
    alpha: Figure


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
    """`labels` lists every label, in the ordinal α's order. AC1 depends on how many there are."""
    shared = {pattern: count for pattern, count in patterns.items() if len(pattern) > 1 and count}
    if not shared:
        return Agreement(0, 0, *[Figure(cause=Cause.NO_SHARED_SENTENCES)] * 6)
    coders = len({coder for pattern in shared for coder, _ in pattern})
    rows, counts = _distinct_rows(shared, labels, keep_coders=coders == 2)
    percent, kappa, *others = _coefficients(rows, counts, len(labels), intervals=intervals, seed=seed)
    if coders != 2:
        kappa = Figure(cause=Cause.NOT_TWO_CODERS)
    return Agreement(int(counts.sum()), coders, percent, kappa, *others)


def set_agreement(
    patterns: Patterns[Coder, frozenset[Label]],
    labels: Sequence[Label],
    *,
    intervals: bool = False,
    seed: int = 0,
) -> Agreement:
    """Percent, κ and α compare whole answers. α with MASI distance gives credit for their overlap."""
    shared = {pattern: count for pattern, count in patterns.items() if len(pattern) > 1 and count}
    position = {label: index for index, label in enumerate(labels)}
    answers = sorted(
        {answer for pattern in shared for _, answer in pattern},
        key=lambda answer: sorted(map(position.__getitem__, answer)),
    )
    whole = agreement(shared, answers, intervals=intervals, seed=seed)
    masi_alpha = whole.alpha
    if len(answers) > 1:
        rows, counts = _distinct_rows(shared, answers, keep_coders=False)
        uses = _Tally(rows, len(answers)).uses.T @ counts.astype(float)
        distance = _relative_masi(answers, uses[:-1])
        _, _, masi_alpha, *_ = _coefficients(
            rows, counts, len(answers), intervals=intervals, seed=seed, distance=distance
        )
    return replace(whole, ordinal_alpha=Figure(cause=Cause.NOT_A_SCALE), masi_alpha=masi_alpha)


def _relative_masi(answers: Sequence[Set[Hashable]], uses: NDArray) -> Distance:
    """Scaled to a mean of 1 between unlike answers, which makes its expected disagreement the nominal one.

    Resamples keep that scale, so the pairs of all answers are gone through only once.
    """
    masi = Masi(answers)
    mean = masi.over_all_pairs(uses) / (uses.sum() ** 2 - uses @ uses)
    return lambda first, second: masi.between(first, second) / mean


def alpha_by_label(
    patterns: Patterns[Coder, Answer],
    labels: Sequence[Label],
    parts: Callable[[Answer], Iterable[Any]] = lambda answer: [answer],
) -> dict[Label, LabelAgreement]:
    """α of choosing each label or not, with its interval. `parts` gives the labels that an answer chooses."""
    sizes: Counter[int] = Counter()
    given: dict[Label, Counter[tuple[int, int]]] = {label: Counter() for label in labels}
    for pattern, count in patterns.items():
        if len(pattern) > 1 and count:
            sizes[len(pattern)] += count
            for label, uses in Counter(part for _, answer in pattern for part in parts(answer)).items():
                given[label][len(pattern), uses] += count
    return {label: _against_the_rest(given[label], sizes) for label in labels}


def _against_the_rest(given: Counter[tuple[int, int]], sizes: Counter[int]) -> LabelAgreement:
    """`given` counts sentences by (their coders, those who gave the label); `sizes` all, by their coders."""
    if not given:
        return LabelAgreement(0, 0, Figure(cause=Cause.NO_SENTENCES if sizes else Cause.NO_SHARED_SENTENCES))
    table = given + Counter({(size, 0): count for size, count in sizes.items()})
    for (size, _), count in given.items():
        table[size, 0] -= count
    cells = sorted(+table)
    rows = [(0,) * uses + (1,) * (size - uses) for size, uses in cells]
    _, _, alpha, *_ = _coefficients(
        rows, np.array([table[cell] for cell in cells]), 2, intervals=True, seed=0
    )
    return LabelAgreement(given.total(), sum(n for (size, uses), n in given.items() if uses == size), alpha)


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


def against_others(patterns: Patterns[Coder, Label]) -> dict[Coder, PairAgreement]:
    """Each coder's label against every other coder's label of the same sentence."""
    tables: dict[Coder, Counter[tuple[Label, Label]]] = defaultdict(Counter)
    others: dict[Coder, Counter[int]] = defaultdict(Counter)  # sentences by their number of other coders
    for pattern, count in patterns.items():
        if len(pattern) > 1 and count:
            uses = Counter(label for _, label in pattern)
            for coder, own in pattern:
                others[coder][len(pattern) - 1] += count
                for label, times in uses.items():
                    tables[coder][own, label] += count * (times - (label == own))
    return {coder: _pooled(tables[coder], others[coder]) for coder in sorted(tables)}


def _pooled(table: Mapping[tuple[Label, Label], int], others: Counter[int]) -> PairAgreement:
    """The comparisons of one sentence are not independent, so the interval rests on Kish's effective size."""
    pairs = _pair_agreement(table)
    size = round(pairs.n**2 / sum(count * each**2 for each, count in others.items()))
    same = Fraction(pairs.percent.numerator * size, pairs.n)
    percent = replace(pairs.percent, low=rate(floor(same), size).low, high=rate(ceil(same), size).high)
    return PairAgreement(others.total(), percent, pairs.kappa)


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
) -> tuple[list[Row], NDArray]:
    """Patterns as label positions. Only κ cares who gave a label; forgetting it merges most patterns."""
    position = {label: index for index, label in enumerate(labels)}
    merged: Counter[Row] = Counter()
    for pattern, count in patterns.items():
        row = [position[label] for _, label in sorted(pattern)]
        merged[tuple(row if keep_coders else sorted(row))] += count
    # Sorted, so that a seed gives the same interval in whatever order the patterns came.
    rows = sorted(merged)
    return rows, np.array([merged[row] for row in rows])


class _Tally:
    """Sparse row × label counts, from which the coefficients follow for any weighting of the rows.

    With a `distance`, only α has a meaning. A row may use one label beyond `label_count`, an imagined one.
    """

    def __init__(self, rows: Sequence[Row], label_count: int, distance: Distance | None = None) -> None:
        def count_labels(part: slice) -> csr_array:
            cells = np.array([(index, label) for index, row in enumerate(rows) for label in row[part]])
            return csr_array((np.ones(len(cells)), cells.T), shape=(len(rows), label_count + 1))

        self.label_count = max(label_count, 2)
        self.uses = count_labels(slice(None))
        self.first_coder_uses = count_labels(slice(1))
        self.size = self.uses.sum(axis=1)[:, None]
        unlike_pairs = self.size**2 - self.uses.power(2).sum(axis=1)[:, None]
        if distance:
            pairs = [
                (index, first, second, 2 * times * other_times)
                for index, row in enumerate(rows)
                for (first, times), (second, other_times) in combinations(Counter(row).items(), 2)
            ]
            at, first, second, times = np.array(pairs, dtype=int).reshape(-1, 4).T
            unlike_pairs = np.bincount(at, times * distance(first, second), len(rows))[:, None]
        self.disagreement = unlike_pairs / (self.size - 1)

    @np.errstate(divide="ignore", invalid="ignore")
    def coefficients(self, weights: NDArray) -> NDArray:
        """The figures of `Agreement` as rows, for each column of weights; NaN where undefined."""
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

        # Gwet's forms for a varying number of coders: every sentence has the same weight in a label's share.
        shares = self.uses.T @ (weights / self.size)
        alike = ((shares / shares.sum(axis=0)) ** 2).sum(axis=0)
        fleiss_kappa = np.where(alike < 1, (percent - alike) / (1 - alike), np.nan)
        guessed = (1 - alike) / (self.label_count - 1)
        ac1 = (percent - guessed) / (1 - guessed)
        return np.array([percent, kappa, alpha, ordinal_alpha, fleiss_kappa, ac1])


def _coefficients(
    rows: Sequence[Row],
    counts: NDArray,
    label_count: int,
    *,
    intervals: bool,
    seed: int,
    distance: Distance | None = None,
) -> list[Figure]:
    """In the order of `Agreement`."""
    values = _Tally(rows, label_count, distance).coefficients(counts[:, None])[:, 0]
    limits = (
        _limits(rows, counts, label_count, values, seed, distance).tolist()
        if intervals
        else [[]] * len(values)
    )
    return [
        Figure(cause=Cause.ONE_LABEL_ONLY) if np.isnan(value) else Figure(value, *ends)
        for value, ends in zip(values.tolist(), limits, strict=True)
    ]


def _imagined(rows: Sequence[Row], counts: NDArray, label_count: int) -> tuple[list[Row], list[Row]]:
    """What one more sentence could be: a split between the outermost labels, or agreement on any label."""
    size = round(np.average([len(row) for row in rows], weights=counts))
    used = sorted({label for row in rows for label in row})
    # Where one label is all there is, the split is with a label beyond the rule's.
    ends = used[0], used[-1] if len(used) > 1 else label_count
    split = [tuple(islice(cycle(order), size)) for order in permutations(ends)]
    return split, [(label,) * size for label in used]


def _limits(
    rows: Sequence[Row],
    counts: NDArray,
    label_count: int,
    values: NDArray,
    seed: int,
    distance: Distance | None,
) -> NDArray:
    """Each coefficient's low and high end, by a Bayesian bootstrap with one imagined sentence.

    Resampling alone cannot bring up what a small sample lacks, such as agreement on a rare label. So the low
    end allows for one more sentence of disagreement and the high end for one of agreement, as Clopper and
    Pearson's interval does for a share.
    """
    generator = np.random.default_rng(seed)
    sentences = counts.sum()
    imagined = _imagined(rows, counts, label_count)
    shift = np.zeros(len(values))
    if len(rows) > MOST_RESAMPLED_PATTERNS:
        # A subsample shows the spread well enough. It is scaled to the full size, and its
        # limits are moved back to the full data's values.
        drawn = generator.multivariate_hypergeometric(counts, MOST_RESAMPLED_PATTERNS)
        rows, counts = list(compress(rows, drawn)), drawn[drawn > 0] * sentences / drawn.sum()
        shift = values - _Tally(rows, label_count, distance).coefficients(counts[:, None])[:, 0]
    tallies = [_Tally([*rows, *more], label_count, distance) for more in imagined]
    at_once = min(RESAMPLES, MOST_WEIGHTS_AT_ONCE // len(rows))
    resampled: tuple[list[NDArray], ...] = ([], [])
    for _ in range(RESAMPLES // at_once):
        seen = generator.gamma(counts[:, None], size=(len(rows), at_once))
        for more, tally, results in zip(imagined, tallies, resampled, strict=True):
            weights = np.vstack([seen, generator.gamma(1 / len(more), size=(len(more), at_once))])
            results.append(tally.coefficients(weights * (sentences / weights.sum(axis=0))))
    low = np.quantile(np.hstack(resampled[0]), TAIL, axis=1) + shift
    high = np.quantile(np.hstack(resampled[1]), 1 - TAIL, axis=1) + shift
    return np.column_stack([np.clip(low, -1, values), np.clip(high, values, 1)])
