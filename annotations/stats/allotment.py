"""Dealing a round's sentences to its coders."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, count, cycle, islice, permutations

from annotations.stats.sampling import draw


def _pairs(coders: int) -> list[list[int]]:
    """Every pair once, in an order that keeps the loads level wherever it is cut off.

    With an odd number, these are Walecki's cycles, each by alternate edges; otherwise a round-robin.
    """
    last, pairs = coders - 1, []
    for turn in range(last // 2 if coders % 2 else last):
        if coders % 2:
            ring = [last, *((turn + (-1) ** step * (step // 2)) % last for step in range(1, coders))]
            pairs += [[ring[2 * edge % coders], ring[(2 * edge + 1) % coders]] for edge in range(coders)]
        else:
            pairs += [[turn, last], *([(turn + n) % last, (turn - n) % last] for n in range(1, coders // 2))]
    return pairs


def _groups(coders: int, size: int) -> Iterator[list[int]]:
    """Those with the least work, and among them those who have met least."""
    loads, met = [0] * coders, Counter[tuple[int, int]]()
    for turn in count():
        group: list[int] = []
        # Ties that always fell the same way would keep bringing the same people together.
        shuffled = draw(range(coders), coders, seed=turn)
        for _ in range(size):
            others = (each for each in shuffled if each not in group)
            group.append(min(others, key=lambda each: (loads[each], sum(met[each, them] for them in group))))
        for each in group:
            loads[each] += 1
        met.update(permutations(group, 2))
        yield group


def deal(sentences: int, coders: int, *, overlapping: int, at_once: int) -> list[list[int]]:
    """Each sentence's coders, by position. The first ones overlap; loads differ by at most one."""
    groups = cycle(_pairs(coders)) if at_once == 2 else _groups(coders, at_once)
    dealt = list(islice(groups, overlapping))
    loads = Counter(chain.from_iterable(dealt))
    in_turn = cycle(sorted(range(coders), key=loads.__getitem__))
    return dealt + [[coder] for coder in islice(in_turn, sentences - overlapping)]
