"""How far one coder agrees with another, with all the others, and with the reference."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, floor
from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu

from annotations.stats.confusion import Rate, rate
from annotations.stats.figure import Cause, Figure
from annotations.stats.ratings import Ratings

Patterns = Mapping[Any, int]  # as `Ratings.of` takes them


@dataclass(frozen=True)
class PairAgreement:
    """Two sources of labels, over the `n` sentences that both labelled."""

    n: int
    percent: Rate
    kappa: Figure


@dataclass(frozen=True)
class CoderMatrix:
    """`pairs` holds only coders who share a sentence, each pair once."""

    pairs: Mapping[tuple[Any, Any], PairAgreement]

    def between(self, first: Any, second: Any) -> PairAgreement:
        return self.pairs.get((min(first, second), max(first, second))) or _pair_agreement(0, 0, 0)


def _pair_agreement(n: int, same: int, chance: int) -> PairAgreement:
    """`chance` sums, over the labels, the product of how often each side gave it."""
    if n == 0:
        kappa = Figure(cause=Cause.NO_SHARED_SENTENCES)
    elif chance == n**2:
        kappa = Figure(cause=Cause.ONE_LABEL_ONLY)
    else:
        kappa = Figure((n * same - chance) / (n**2 - chance))
    return PairAgreement(n, rate(same, n), kappa)


def comparisons(patterns: Patterns) -> dict[Any, int]:
    """For each coder who shares a sentence, how many labels of others stand beside theirs."""
    ratings = Ratings.of(patterns)
    beside = zip(ratings.coders, ratings.per_coder(ratings.sizes - 1).tolist(), strict=True)
    return {coder: size for coder, size in beside if size}


def coder_matrix(patterns: Patterns) -> CoderMatrix:
    """Every coder against every other."""
    ratings = Ratings.of(patterns).shared
    weighted = ratings.presence.multiply(ratings.counts[:, None]).tocsr()
    shared = triu(ratings.presence.T @ weighted, k=1, format="coo")
    if not shared.nnz:
        return CoderMatrix({})
    same = chance = csr_array(shared.shape, dtype=int)
    for answer in np.unique(ratings.answer):
        gave = ratings.only(ratings.answer == answer).presence
        beside = gave.T @ weighted  # how often the one gave it, among the other's sentences
        same, chance = same + gave.T @ gave.multiply(weighted), chance + beside.multiply(beside.T)
    at = shared.row, shared.col
    found = np.column_stack([*at, shared.data, same[at], chance[at]]).tolist()
    return CoderMatrix(
        {(ratings.coders[a], ratings.coders[b]): _pair_agreement(*sums) for a, b, *sums in found}
    )


def _against(own: Ratings, others: Ratings) -> Iterator[tuple[Any, PairAgreement, int, int]]:
    """Each coder's labels against those of `others` on the same sentences, less their own if it is the same.

    Also their number of such sentences, and the sum of the squared numbers of comparisons.
    """
    itself = int(others is own)
    beside, shape = np.maximum(others.sizes - itself, 0), (len(own.coders), len(own.answers))
    if not own.per_coder(beside).any():
        return
    weights, cells = own.counts[own.row], (own.coder, own.answer)
    first = csr_array((weights * beside[own.row], cells), shape=shape)
    second = own.presence.T @ others.uses.multiply(own.counts[:, None]) - itself * csr_array(
        (weights, cells), shape=shape
    )
    same = np.bincount(
        own.coder, weights * (others.uses[own.row, own.answer] - itself), len(own.coders)
    ).astype(int)
    sums = (
        first.sum(axis=1),
        same,
        first.multiply(second).sum(axis=1),
        own.per_coder(beside > 0),
        own.per_coder(beside**2),
    )
    for coder, (*pair, sentences, squares) in zip(own.coders, np.column_stack(sums).tolist(), strict=True):
        if sentences:
            yield coder, _pair_agreement(*pair), sentences, squares


def against_others(patterns: Patterns) -> dict[Any, PairAgreement]:
    """Each coder's label against every other coder's label of the same sentence.

    The comparisons of one sentence are not independent, so the interval rests on Kish's effective size.
    """
    ratings, found = Ratings.of(patterns), {}
    for coder, pairs, sentences, squares in _against(ratings, ratings):
        size = round(pairs.n**2 / squares)
        same = Fraction(pairs.percent.numerator * size, pairs.n)
        percent = replace(pairs.percent, low=rate(floor(same), size).low, high=rate(ceil(same), size).high)
        found[coder] = PairAgreement(sentences, percent, pairs.kappa)
    return found


def against_reference(patterns: Patterns, reference: Any) -> dict[Any, PairAgreement]:
    """Each coder against the one named `reference`."""
    ratings = Ratings.of(patterns)
    compared = _against(ratings.by({*ratings.coders} - {reference}), ratings.by({reference}))
    return {coder: pair for coder, pair, *_sizes in compared}


def against_most(patterns: Patterns) -> Counter[tuple[Any, Any, Any]]:
    """Sentences on which a coder gave one label and most of the others another: by (coder, own, other)."""
    ratings = Ratings.of(patterns)
    most = ratings.uses.tocoo()
    most.data = most.data * (2 * most.data > ratings.sizes[most.row] - 1)
    most.eliminate_zeros()
    rating, other = most.tocsr()[ratings.row].nonzero()
    cells = np.column_stack(
        [ratings.coder[rating], ratings.answer[rating], other, ratings.counts[ratings.row[rating]]]
    )
    found: Counter[tuple[Any, Any, Any]] = Counter()
    for coder, own, other, count in cells[cells[:, 1] != cells[:, 2]].tolist():
        found[ratings.coders[coder], ratings.answers[own], ratings.answers[other]] += count
    return found
