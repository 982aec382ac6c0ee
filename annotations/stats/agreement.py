"""How far coders agree with each other, all together."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, combinations, compress, cycle, islice, permutations
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotations.stats.figure import TAIL, Cause, Figure
from annotations.stats.masi import Masi
from annotations.stats.ratings import Ratings

Coder = TypeVar("Coder", str, int)
Label = TypeVar("Label", bound=Hashable)
Answer = TypeVar("Answer", bound=Hashable)
# Who gave which label, each coder at most once → the number of sentences labelled just so.
Patterns = Mapping[tuple[tuple[Coder, Label], ...], int]
Row = tuple[int, ...]  # one sentence's labels, as positions
Distance = Callable[[NDArray, NDArray], NDArray]  # between labels, by their positions

RESAMPLES = 1000
MOST_RESAMPLED_PATTERNS = 4000
MOST_WEIGHTS_AT_ONCE = 400_000  # bounds memory
MOST_DENSE_CELLS = 200  # a sparse matrix takes longer to set up than so few to multiply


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


def agreement(
    patterns: Patterns[Coder, Label], labels: Sequence[Label], *, intervals: bool = False, seed: int = 0
) -> Agreement:
    """`labels` lists every label, in the ordinal α's order. AC1 depends on how many there are."""
    shared = Ratings.of(patterns).shared
    coders = np.count_nonzero(np.bincount(shared.coder))
    if not coders:
        return Agreement(0, 0, *[Figure(cause=Cause.NO_SHARED_SENTENCES)] * 6)
    rows, counts = _distinct_rows(shared, labels, keep_coders=coders == 2)
    percent, kappa, *others = _coefficients(rows, counts, len(labels), intervals=intervals, seed=seed)
    if coders != 2:
        kappa = Figure(cause=Cause.NOT_TWO_CODERS)
    return Agreement(int(counts.sum()), int(coders), percent, kappa, *others)


def set_agreement(
    patterns: Patterns[Coder, frozenset[Label]],
    labels: Sequence[Label],
    *,
    intervals: bool = False,
    seed: int = 0,
) -> Agreement:
    """Percent, κ and α compare whole answers. α with MASI distance gives credit for their overlap."""
    shared = Ratings.of(patterns).shared
    position = {label: index for index, label in enumerate(labels)}
    answers = sorted(
        (shared.answers[each] for each in np.unique(shared.answer)),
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
    shared, position = Ratings.of(patterns).shared, {label: index for index, label in enumerate(labels)}
    cells = [(index, position[part]) for index, answer in enumerate(shared.answers) for part in parts(answer)]
    chooses = csr_array(
        ([1] * len(cells), np.array(cells, int).reshape(-1, 2).T), (len(shared.answers), len(labels))
    )
    uses = (shared.uses @ chooses).tocoo()
    given: dict[Label, Counter[tuple[int, int]]] = {label: Counter() for label in labels}
    table = np.column_stack([uses.col, shared.sizes[uses.row], uses.data])
    for (label, size, times), count in zip(*_merged(table, shared.counts[uses.row]), strict=True):
        given[labels[label]][size, times] = count
    by_size = np.bincount(shared.sizes, shared.counts).astype(int).tolist()
    sizes = Counter({size: count for size, count in enumerate(by_size) if size and count})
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


def _merged(table: NDArray, counts: NDArray) -> tuple[list[Row], list[int]]:
    """The table's distinct rows, and the sum of the counts of each."""
    if not len(table):
        return [], []
    order = np.lexsort(table.T[::-1])
    table = table[order]
    starts = np.flatnonzero(np.r_[True, (table[1:] != table[:-1]).any(axis=1)])
    return list(zip(*table[starts].T.tolist(), strict=True)), np.add.reduceat(counts[order], starts).tolist()


def _distinct_rows(
    ratings: Ratings, labels: Sequence[Label], *, keep_coders: bool
) -> tuple[list[Row], NDArray]:
    """Patterns as label positions. Only κ cares who gave a label; forgetting it merges most patterns."""
    position = {label: index for index, label in enumerate(labels)}
    given = np.array([position.get(answer, -1) for answer in ratings.answers])[ratings.answer]
    within = ratings.coder if keep_coders else given
    given = given[np.argsort(ratings.row * (within.max() + 1) + within, kind="stable")]
    merged: dict[Row, int] = {}
    for size in np.unique(ratings.sizes[ratings.sizes > 0]):
        alike = ratings.sizes == size
        table = given[alike[ratings.row]].reshape(-1, size)
        merged.update(zip(*_merged(table, ratings.counts[alike]), strict=True))
    # Sorted, so that a seed gives the same interval in whatever order the patterns came.
    rows = sorted(merged)
    return rows, np.array([merged[row] for row in rows])


def _summed(per_row: NDArray, weights: NDArray) -> NDArray:
    """Not `@`, whose threads spin while a busy server keeps them waiting."""
    return np.einsum("i,ij->j", per_row, weights)


class _Tally:
    """Row × label counts, from which the coefficients follow for any weighting of the rows.

    With a `distance`, only α has a meaning. A row may use one label beyond `label_count`, an imagined one.
    """

    def __init__(self, rows: Sequence[Row], label_count: int, distance: Distance | None = None) -> None:
        sizes = np.fromiter(map(len, rows), int, len(rows))
        given, shape = np.fromiter(chain.from_iterable(rows), int), (len(rows), label_count + 1)

        def count_labels(at: NDArray, labels: NDArray) -> Any:
            if shape[0] * shape[1] > MOST_DENSE_CELLS:
                return csr_array((np.ones(len(at)), (at, labels)), shape)
            return (
                np.bincount(at * shape[1] + labels, minlength=shape[0] * shape[1])
                .reshape(shape)
                .astype(float)
            )

        self.label_count = max(label_count, 2)
        self.uses = count_labels(np.arange(len(rows)).repeat(sizes), given)
        self.first_coder_uses = count_labels(np.arange(len(rows)), given[sizes.cumsum() - sizes])
        self.size = sizes[:, None].astype(float)
        self.shares, self.uses_by_size = self.uses / self.size, self.uses * self.size
        unlike_pairs = self.size**2 - (self.uses**2).sum(axis=1)[:, None]
        if distance:
            pairs = [
                (index, first, second, 2 * times * other_times)
                for index, row in enumerate(rows)
                for (first, times), (second, other_times) in combinations(Counter(row).items(), 2)
            ]
            at, first, second, times = np.array(pairs, dtype=int).reshape(-1, 4).T
            unlike_pairs = np.bincount(at, times * distance(first, second), len(rows))[:, None]
        self.disagreement = (unlike_pairs / (self.size - 1))[:, 0]

    @np.errstate(divide="ignore", invalid="ignore")
    def coefficients(self, weights: NDArray) -> NDArray:
        """The figures of `Agreement` as rows, for each column of weights; NaN where undefined."""
        sentences = weights.sum(axis=0).astype(float)
        uses = self.uses.T @ weights
        total = uses.sum(axis=0)
        percent = 1 - _summed(self.disagreement / self.size[:, 0], weights) / sentences

        first = self.first_coder_uses.T @ weights
        chance = (first * (uses - first)).sum(axis=0) / sentences**2
        kappa = (percent - chance) / (1 - chance)

        expected = (total**2 - (uses**2).sum(axis=0)) / (total - 1)
        alpha = 1 - _summed(self.disagreement, weights) / expected

        # The ordinal distance is the squared difference of mid-ranks, so sums of squares
        # stand in for a label × label matrix.
        ranks = uses.cumsum(axis=0) - uses / 2 - total / 2
        spread = self.uses_by_size @ ranks**2 - (self.uses @ ranks) ** 2
        expected_spread = total * (uses * ranks**2).sum(axis=0) / (total - 1)
        ordinal_alpha = 1 - _summed(1 / (self.size[:, 0] - 1), weights * spread) / expected_spread

        # Gwet's forms for a varying number of coders: every sentence has the same weight in a label's share.
        shares = self.shares.T @ weights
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
    used = sorted(set(chain.from_iterable(rows)))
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
            weights *= sentences / weights.sum(axis=0)
            results.append(tally.coefficients(weights))
    low = np.quantile(np.hstack(resampled[0]), TAIL, axis=1) + shift
    high = np.quantile(np.hstack(resampled[1]), 1 - TAIL, axis=1) + shift
    return np.column_stack([np.clip(low, -1, values), np.clip(high, values, 1)])
