from collections import Counter
from itertools import chain, combinations

import pytest

from annotations.stats.allotment import deal


def spreads(dealt, coders):
    """Between the most and the least work, and between the pairs that meet most and least."""
    loads = Counter(chain.from_iterable(dealt))
    pairs = Counter(pair for group in dealt for pair in combinations(sorted(group), 2))
    counts = [loads[each] for each in range(coders)], [pairs[each] for each in combinations(range(coders), 2)]
    return [max(each) - min(each) for each in counts]


@pytest.mark.parametrize("coders", range(2, 12))
def test_loads_and_pairs_differ_by_at_most_one(coders):
    for overlapping in range(70):
        for alone in (0, 1, 17):
            dealt = deal(overlapping + alone, coders, overlapping=overlapping, at_once=2)
            assert [len(set(group)) for group in dealt] == [2] * overlapping + [1] * alone
            assert max(spreads(dealt, coders)) <= 1


@pytest.mark.parametrize("at_once", [3, 4, 5])
def test_larger_groups_keep_loads_level_and_pairs_close(at_once):
    for coders in range(at_once, 12):
        dealt = deal(700, coders, overlapping=600, at_once=at_once)
        loads, pairs = spreads(dealt, coders)
        assert {len(set(group)) for group in dealt[:600]} == {at_once}
        assert loads <= 1 and pairs <= 6, coders
