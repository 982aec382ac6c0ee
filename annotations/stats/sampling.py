"""Seeded samples from a frame of unsent sentences. `misses` estimates from what they find."""

import heapq
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from hashlib import sha256
from typing import Generic, TypeVar

Id = TypeVar("Id", str, int)


class Allocation(StrEnum):
    PROPORTIONAL = "proportional"
    EQUAL = "equal"


@dataclass(frozen=True)
class DrawnStratum(Generic[Id]):
    name: str
    size: int
    drawn: tuple[Id, ...]


def draw(frame: Iterable[Id], size: int, *, seed: int) -> tuple[Id, ...]:
    """A simple random sample of distinct ids, or the whole frame if that is smaller.

    Ids are ranked by SHA-256 of "seed|id", so neither the frame's order nor a library's version matters.
    """
    return tuple(heapq.nsmallest(size, frame, key=lambda id_: sha256(f"{seed}|{id_}".encode()).digest()))


def draw_stratified(
    frame: Mapping[str, Collection[Id]],
    size: int,
    *,
    seed: int,
    allocation: Allocation = Allocation.PROPORTIONAL,
) -> tuple[DrawnStratum[Id], ...]:
    """A simple random sample within each non-empty stratum of `frame`, `size` sentences in all."""
    quotas = allocate({name: len(ids) for name, ids in frame.items()}, size, allocation)
    return tuple(
        DrawnStratum(name, len(frame[name]), draw(frame[name], quota, seed=seed))
        for name, quota in quotas.items()
    )


def allocate(
    sizes: Mapping[str, int], size: int, allocation: Allocation = Allocation.PROPORTIONAL
) -> dict[str, int]:
    """Share `size` among the non-empty strata: at least one each, and no more than a stratum holds.

    Raises ValueError when there are more such strata than `size`.
    """
    quotas = {name: 1 for name, held in sizes.items() if held}
    if size < len(quotas):
        raise ValueError(f"A sample of {size} cannot cover {len(quotas)} strata.")

    def priority(name: str) -> tuple[Fraction, str]:
        # Sainte-Laguë's highest averages, negated for a min-heap; names break ties.
        weight = sizes[name] if allocation == Allocation.PROPORTIONAL else 1
        return Fraction(-weight, 2 * quotas[name] + 1), name

    queue = sorted(priority(name) for name in quotas if sizes[name] > 1)
    for _ in range(min(size, sum(sizes.values())) - len(quotas)):
        _, name = heapq.heappop(queue)
        quotas[name] += 1
        if quotas[name] < sizes[name]:
            heapq.heappush(queue, priority(name))
    return quotas
