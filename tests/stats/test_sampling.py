from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from annotations.stats.sampling import Allocation, allocate, draw, draw_stratified


def test_a_draw_is_what_sha256sum_gives_in_any_order_of_the_frame():
    # for i in $(seq 0 99); do echo $(printf "7|$i" | sha256sum) $i; done | sort | head -4
    expected = (31, 19, 87, 30)
    assert draw(range(100), 4, seed=7) == draw(reversed(range(100)), 4, seed=7) == expected


def test_every_sentence_is_equally_likely_to_be_drawn():
    times = Counter(id_ for seed in range(1000) for id_ in draw(range(30), 3, seed=seed))
    assert chisquare([times[id_] for id_ in range(30)]).pvalue > 0.01


def test_a_sample_larger_than_the_frame_takes_all_of_it():
    assert sorted(draw("abc", 10, seed=1)) == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("allocation", "quotas"), [(Allocation.PROPORTIONAL, [79, 20, 1]), (Allocation.EQUAL, [49, 48, 3])]
)
def test_a_stratified_sample_draws_each_quota_from_its_own_stratum(allocation, quotas):
    frame = {"a": range(800), "b": range(800, 1000), "c": range(1000, 1003), "empty": []}
    strata = draw_stratified(frame, 100, seed=1, allocation=allocation)
    assert [len(set(each.drawn) & set(frame[each.name])) for each in strata] == quotas
    assert [each.size for each in strata] == [800, 200, 3]


@settings(derandomize=True, deadline=None)
@given(
    st.dictionaries(st.sampled_from("abcde"), st.integers(0, 40)),
    st.integers(5, 150),
    st.sampled_from(Allocation),
)
def test_an_allocation_uses_the_whole_sample_and_reaches_every_stratum(sizes, size, allocation):
    quotas = allocate(sizes, size, allocation)
    assert sum(quotas.values()) == min(size, sum(sizes.values()))
    assert all(1 <= quotas[name] <= held for name, held in sizes.items() if held)
    assert quotas == allocate(dict(reversed(sizes.items())), size, allocation)


def test_a_sample_too_small_for_its_strata_is_refused():
    with pytest.raises(ValueError, match="cannot cover 3 strata"):
        allocate({"a": 5, "b": 5, "c": 5}, 2)
