import pytest

from tests.builders.spot_checks import REGIONS, code, draw, drawn, result
from tests.builders.versions import route_by
from tests.desk import Desk, record


def settle(desk, record_ids, *, missed):
    for position, record_id in enumerate(record_ids):
        code(desk, record_id, "Negative" if position < missed else "Positive")


def test_finds_are_weighted_to_the_frame_and_non_response_is_counted(db):
    desk = Desk.with_small_corpus(REGIONS)
    draw(desk, size=12, coders=1, stratified_by="attribute:region", allocation="equal")
    north, south = ([each for each in drawn(desk) if each.startswith(name)] for name in ("north", "south"))
    settle(desk, north, missed=1)
    assert result(desk).misses.missed.value is None
    settle(desk, south[:4], missed=2)
    spot = result(desk)
    assert [(row.weight, row.missed.value, row.unsettled) for row in spot.strata] == [(5, 5, 0), (2.5, 5, 2)]
    assert (spot.misses.missed.value, spot.misses.non_response.value) == (10, 2 / 12)
    assert spot.misses.fnr.value == pytest.approx(10 / (10 + 8))


def test_the_fnr_follows_corrections_but_keeps_the_routing_of_the_draw(db):
    desk = Desk.with_small_corpus(REGIONS)
    draw(desk)
    desk.decide(desk.object("sent-9", "Negative"))
    desk.decide(desk.object("north-1", "Negative"))
    route_by(desk, threshold=0)
    spot = result(desk)
    assert (spot.sent, spot.true_positives) == (10, 9)
    assert "This checks policy 1, which is no longer in force." in spot.caveats


def test_sent_sentences_without_a_reference_make_the_fnr_a_range(db):
    desk = Desk.with_small_corpus([*REGIONS, *(record(f"open-{n}", "Negative Positive") for n in range(4))])
    draw(desk, coders=1)
    settle(desk, drawn(desk), missed=2)
    spot = result(desk)
    assert (spot.misses_at_best.fnr.value, spot.misses.fnr.value) == (8 / 20, 8 / 16)
    assert "lacking for 4 of 14" in next(spot.caveats)


def test_it_says_when_a_coder_checked_their_own_vote(desk):
    desk.code("tn", "Positive")
    draw(desk)
    code(desk, "tn", "Positive", "Positive")
    assert [caveat for caveat in result(desk).caveats if caveat.startswith("1 sentence was coded by someone")]
