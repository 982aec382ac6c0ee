"""Who gave which answer, as arrays, so that a crowd's hundreds of thousands take no loop in Python."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Pattern = tuple[tuple[Any, Any], ...]  # ((coder, answer), ...), each coder at most once


def _positions(values: Sequence[Any], known: Sequence[Any]) -> NDArray:
    position = {value: index for index, value in enumerate(known)}
    return np.fromiter(map(position.__getitem__, values), int, len(values))


@dataclass(frozen=True, eq=False)
class Ratings(Mapping[Pattern, int]):
    """A row stands for `counts` sentences. Each rating has a `row`, and a position in `coders` and `answers`.

    Read as a mapping, it gives the number of sentences for each pattern.
    """

    coders: list[Any]  # sorted
    answers: list[Any]
    counts: NDArray
    row: NDArray  # never falls
    coder: NDArray
    answer: NDArray

    @classmethod
    def of_rows(cls, rows: Iterable[tuple[Mapping[Any, Hashable], int]]) -> "Ratings":
        """Each has the answers by coder, and its count. None is held on to, since a crowd has many."""
        names: dict[Any, int] = defaultdict(itertools.count().__next__)
        answers: dict[Any, int] = defaultdict(itertools.count().__next__)
        coder, answer, sizes, counts = (list[int]() for _ in range(4))
        name_at, answer_at = names.__getitem__, answers.__getitem__
        for given, count in rows:
            coder += map(name_at, given)
            answer += map(answer_at, given.values())
            sizes.append(len(given))
            counts.append(count)
        coders, row = sorted(names), np.repeat(np.arange(len(sizes)), sizes)
        in_order = _positions(list(names), coders)[np.array(coder, int)]
        return cls(coders, list(answers), np.array(counts, int), row, in_order, np.array(answer, int))

    @classmethod
    def of(cls, patterns: Mapping[Any, int]) -> "Ratings":
        if isinstance(patterns, Ratings):
            return patterns
        return cls.of_rows(zip(map(dict, patterns), patterns.values(), strict=True))

    def __add__(self, other: "Ratings") -> "Ratings":
        coders, answers = (
            sorted({*self.coders, *other.coders}),
            list(dict.fromkeys(self.answers + other.answers)),
        )
        return Ratings(
            coders,
            answers,
            np.concatenate([self.counts, other.counts]),
            np.concatenate([self.row, other.row + len(self.counts)]),
            np.concatenate([_positions(each.coders, coders)[each.coder] for each in (self, other)]),
            np.concatenate([_positions(each.answers, answers)[each.answer] for each in (self, other)]),
        )

    def only(self, kept: NDArray) -> "Ratings":
        """The ratings for which `kept` is true. Rows, coders and answers keep their positions."""
        return replace(self, row=self.row[kept], coder=self.coder[kept], answer=self.answer[kept])

    def by(self, coders: Collection[Any]) -> "Ratings":
        return self.only(np.array([each in coders for each in self.coders], bool)[self.coder])

    def relabelled(self, new_answers: Mapping[Any, Hashable]) -> "Ratings":
        """Answers without a new one become gaps."""
        answers = list(dict.fromkeys(new_answers[each] for each in self.answers if each in new_answers))
        position = {answer: index for index, answer in enumerate(answers)}
        moved = np.array(
            [position[new_answers[each]] if each in new_answers else -1 for each in self.answers], int
        )
        return replace(self, answers=answers, answer=moved[self.answer]).only(moved[self.answer] >= 0)

    @cached_property
    def sizes(self) -> NDArray:
        """Each row's number of ratings."""
        return np.bincount(self.row, minlength=len(self.counts))

    @cached_property
    def shared(self) -> "Ratings":
        """Those of the sentences that have two or more."""
        return self.only(((self.sizes > 1) & (self.counts > 0))[self.row])

    def _matrix(self, columns: NDArray, width: int) -> csr_array:
        return csr_array((np.ones(len(columns), int), (self.row, columns)), shape=(len(self.counts), width))

    @cached_property
    def uses(self) -> csr_array:
        """Rows × answers: how many coders gave it."""
        return self._matrix(self.answer, len(self.answers))

    @cached_property
    def presence(self) -> csr_array:
        """Rows × coders."""
        return self._matrix(self.coder, len(self.coders))

    @property
    def kinds(self) -> NDArray:
        """Each row's number of different answers."""
        return np.diff(self.uses.indptr)

    def sentences(self, rows: NDArray) -> int:
        return int(self.counts[rows].sum())

    def per_coder(self, per_row: NDArray) -> NDArray:
        """For each coder, the sum over their sentences."""
        return self.presence.T @ (self.counts * per_row)

    @cached_property
    def _patterns(self) -> dict[Pattern, int]:
        rows: list[list[tuple[Any, Any]]] = [[] for _ in self.counts]
        for row, coder, answer in sorted(zip(self.row, self.coder, self.answer, strict=True)):
            rows[row].append((self.coders[coder], self.answers[answer]))
        patterns: Counter[Pattern] = Counter()
        for pattern, count in zip(rows, self.counts.tolist(), strict=True):
            patterns[tuple(pattern)] += count
        return dict(patterns)

    def __getitem__(self, pattern: Pattern) -> int:
        return self._patterns[pattern]

    def __iter__(self) -> Iterator[Pattern]:
        return iter(self._patterns)

    def __len__(self) -> int:
        return len(self._patterns)
