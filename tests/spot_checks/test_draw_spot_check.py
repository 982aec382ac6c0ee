from collections import Counter
from hashlib import sha256

import pytest

from annotations.actions.spot_checks import drawing as spot_checks
from annotations.actions.spot_checks.drawing import close_spot_check, draw_spot_check
from annotations.models import SpotCheck, SpotItem
from annotations.queries.spot_checks.frames import Design
from annotations.refusals import Conflict, Invalid, NotAllowed
from tests.builders.predictions import SCORES, lock, predict
from tests.builders.spot_checks import REGIONS, code, draw, drawn, result
from tests.builders.versions import revise, route_by
from tests.desk import Desk, record


@pytest.fixture
def regions(db):
    return Desk.with_small_corpus(REGIONS)


def test_the_frame_is_the_sentences_that_were_scored_and_not_sent(desk):
    draw(desk, size=100)
    assert sorted(drawn(desk)) == ["fn", "tn", "unreferenced"]


def test_anyone_can_repeat_the_draw_from_the_seed_and_the_record_ids(regions):
    draw(regions, size=5, seed=42)
    unsent = [each.record_id for each in REGIONS[10:]]
    lowest = sorted(unsent, key=lambda record_id: sha256(f"42|{record_id}".encode()).digest())[:5]
    assert set(drawn(regions)) == set(lowest)


@pytest.mark.parametrize(("allocation", "north", "south"), [("proportional", 9, 3), ("equal", 6, 6)])
def test_a_stratified_sample_is_shared_out_and_shuffled(regions, allocation, north, south):
    entry = draw(regions, size=12, stratified_by="attribute:region", allocation=allocation)
    order = [record_id.partition("-")[0] for record_id in drawn(regions)]
    assert Counter(order) == {"north": north, "south": south}
    assert order != sorted(order)
    assert SpotCheck.objects.get(entry=entry.number).strata == [["north", 30], ["south", 10]]


def test_strata_by_score_are_shares_of_votes_or_bands_of_a_models_scores(desk):
    route_by(desk, threshold=1)
    assert draw(desk, stratified_by="score").facts["strata"] == [["0", 3], ["0.5", 2]]
    predict(desk)
    route_by(desk, "tone", threshold=0.6)
    assert draw(desk, stratified_by="score").facts["strata"] == [
        ["0.00–0.20", 1],
        ["0.20–0.40", 1],
        ["0.40–0.60", 1],
    ]


@pytest.mark.parametrize("stratified_by", ["", "score", "batch", "attribute:region"])
def test_the_frame_can_be_rebuilt_after_the_corpus_has_moved_on(regions, stratified_by):
    draw(regions, stratified_by=stratified_by)
    regions.add([record("later", "Positive Positive")], name="later.csv")
    for coder in ("coder", "coder2"):
        regions.code("north-0", "Negative", by=coder)
    revise(regions, drop={"M_Positive": "Positive"})
    route_by(regions, threshold=0)
    assert result(regions).total.size == 40
    assert regions.faults() == []


def test_verifying_finds_a_swapped_sentence(regions):
    entry = draw(regions)
    SpotItem.objects.filter(sentence=regions.id(drawn(regions)[0])).update(sentence=regions.id("sent-0"))
    assert f"Entry {entry.number}: spot check 1 is not what its frame and seed give." in regions.faults()


def test_a_withheld_test_split_stays_out_of_the_frame_also_after_the_lock(desk):
    predict(desk, SCORES | {"in-test": 0.1})
    route_by(desk, "tone")
    with pytest.raises(Invalid, match="withheld"):
        draw(desk, split="test")
    draw(desk)
    lock(desk)
    draw(desk)
    assert ("in-test" in drawn(desk, 1), "in-test" in drawn(desk, 2)) == (False, True)
    assert desk.faults() == []


def test_others_can_write_between_the_draw_and_its_saving(regions, monkeypatch):
    head, sample_from = regions.corpus.head, spot_checks.sample_from

    def interrupted(*arguments):
        sample = sample_from(*arguments)
        regions.code("north-0", "Negative")
        return sample

    monkeypatch.setattr(spot_checks, "sample_from", interrupted)
    entry = draw(regions)
    assert (entry.facts["frame_entry"], entry.number, regions.faults()) == (head, head + 2, [])


def test_a_double_submit_draws_once(regions):
    for _ in range(2):
        draw_spot_check(regions.actor("admin", request_key="once"), design=Design(5, 1))
    assert SpotCheck.objects.count() == 1


@pytest.mark.parametrize(
    "design",
    [
        {"size": 0},
        {"size": 2001},
        {"coders": 0},
        {"seed": 10**12},
        {"split": "train"},
        {"split": "other"},
        {"allocation": "optimal"},
        {"stratified_by": "attribute:gender"},
        {"size": 1, "stratified_by": "attribute:region"},
    ],
)
def test_an_unsound_design_is_refused(regions, design):
    with pytest.raises(Invalid):
        draw(regions, **design)


def test_only_an_admin_draws(regions):
    with pytest.raises(NotAllowed):
        draw(regions, by="auditor")


def test_closing_early_needs_a_reason_and_ends_the_coding(regions):
    draw(regions)
    with pytest.raises(Invalid, match="needs a reason"):
        close_spot_check(regions.actor("admin"), number=1)
    assert close_spot_check(regions.actor("admin"), number=1, reason="No time.").facts["unsettled"] == 10
    with pytest.raises(NotAllowed):
        code(regions, drawn(regions)[0], "Negative")
    with pytest.raises(Conflict):
        close_spot_check(regions.actor("admin"), number=1, reason="Again.")
