"""Passonneau's MASI distance between two sets of labels: 0 for the same set, 1 for sets that share none."""

from collections.abc import Hashable, Sequence, Set

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

MOST_PAIRS_AT_ONCE = 2_000_000  # bounds memory


def _likeness(shared: NDArray, size: NDArray, other_size: NDArray) -> NDArray:
    """Jaccard's index, by 1 for the same set, 2/3 for a subset and 1/3 for any other overlap."""
    thirds = 1.0 + (shared == size) + (shared == other_size)
    return shared / (size + other_size - shared) * thirds / 3


class Masi:
    """Distances among the given sets, each named by its position."""

    def __init__(self, sets: Sequence[Set[Hashable]]) -> None:
        # The empty set gets a member of its own, which makes it like itself and unlike any other.
        columns: dict[Hashable, int] = {}
        cells = np.array(
            [
                (row, columns.setdefault(m, len(columns)))
                for row, each in enumerate(sets)
                for m in each or [None]
            ]
        )
        self.members = csr_array((np.ones(len(cells)), cells.T))
        self.sizes = self.members.sum(axis=1)

    def between(self, first: NDArray, second: NDArray) -> NDArray:
        shared = (self.members[first] * self.members[second]).sum(axis=1)
        return 1 - _likeness(shared, self.sizes[first], self.sizes[second])

    def over_all_pairs(self, uses: NDArray) -> float:
        """The sum over all ordered pairs of answers, given how often each set was the answer."""
        likeness, step = 0.0, max(MOST_PAIRS_AT_ONCE // len(uses), 1)
        for start in range(0, len(uses), step):
            shared = (self.members[start : start + step] @ self.members.T).tocoo()
            first, second = shared.row + start, shared.col
            likeness += (uses[first] * uses[second]) @ _likeness(
                shared.data, self.sizes[first], self.sizes[second]
            )
        return float(uses.sum() ** 2 - likeness)
