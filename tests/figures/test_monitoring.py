import csv
import html
import io
import re
from datetime import timedelta

import krippendorff
import pytest
from django.utils import timezone
from scipy.stats import ks_2samp

from annotations.actions.disputes.objections import appeal_decision, withdraw_objection
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.queries.figures.batch_shift import BatchShift, batch_mixes
from annotations.queries.figures.monitoring import (
    correction_times,
    objection_steps,
    oldest_open_case,
    review_coverage,
)
from tests.builders.predictions import predict
from tests.desk import SMALL, record
from tests.pages import unformatted

LATER = [
    record(
        "n1", "Negative Negative", "Negative", text="A sentence that is a good deal longer than the rest."
    ),
    record("n2", "Negative Positive", "Negative", text="Another sentence of more than the usual length."),
    record("n3", "Positive Positive", "Positive", text="Short."),
]


@pytest.fixture
def cases(desk, monkeypatch):
    """Six objections filed together, and settled in the days after."""
    start = timezone.now()

    def wait_until(**elapsed):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(**elapsed))

    def appeal(case, outcome):
        appeal_decision(desk.actor("reviewer2"), objection_id=case, justification="Read it again.")
        desk.decide(case, outcome, by="adjudicator2")

    wait_until(hours=0)
    names = ("tp-both", "tp-one", "fp-both", "fp-one", "fn", "tn")
    filed = {name: desk.object(name, "M_Positive") for name in names}
    wait_until(hours=2)
    for name, outcome in (("tp-both", "upheld"), ("tp-one", "upheld"), ("fp-both", "rejected")):
        desk.decide(filed[name], outcome)
    wait_until(days=3)
    appeal(filed["tp-both"], "upheld")
    appeal(filed["tp-one"], "rejected")
    appeal(filed["fp-both"], "upheld")
    withdraw_objection(desk.actor("reviewer"), objection_id=filed["fp-one"])
    return filed


def test_reviewed_sentences_are_counted_by_their_routing(desk):
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("tp-both"))
    desk.object("tn", "Negative")
    counts = [(row.reviewed.numerator, row.unreviewed) for row in review_coverage(desk.reading())]
    assert counts == [(1, 4), (1, 2), (0, 1)]


def test_a_reversal_is_an_appeal_that_went_the_other_way_in_either_direction(desk, cases):
    assert {step.key: step.cases for step in objection_steps(desk.reading())} == {
        "filed": 6,
        "waiting": 2,
        "withdrawn": 1,
        "decided": 3,
        "upheld": 2,
        "rejected": 1,
        "appealed": 3,
        "appeal_decided": 3,
        "reversed": 2,
    }


def test_the_wait_ends_at_the_decision_that_corrected_the_reference(desk, cases):
    times = correction_times(desk.reading())
    waits = [times.by_objection[cases[name]] for name in ("tp-both", "tp-one", "fp-both")]
    assert waits == [timedelta(hours=2), timedelta(hours=2), timedelta(days=3)]
    assert (times.median, times.by_span["week"]) == (timedelta(hours=2), [cases["fp-both"]])


def test_the_oldest_open_case_is_the_first_that_still_waits(desk, cases):
    desk.object("in-train", "Positive")
    assert oldest_open_case(desk.reading()).pk in (cases["fn"], cases["tn"])


def test_every_count_opens_its_sentences_or_cases(desk, cases):
    desk.add(LATER)
    client = desk.client("auditor")
    pages = client.get(desk.url("monitoring")).text + client.get(desk.url("batch_shift")).text
    links = re.findall(
        r'href="([^"]*(?:/sentences/\?|/monitoring/objections/)[^"]*)">(\d+)[ <]', unformatted(pages)
    )
    assert len(links) == 6 + 9 + 5 + 6 + 12 + 2
    for url, count in links:
        assert re.search(f">{count} (of 12<|objection)", unformatted(client.get(html.unescape(url)).text)), (
            url
        )


@pytest.mark.parametrize(
    ("page", "table", "column", "values"),
    [
        ("monitoring", "review", "unreviewed", ["4", "2", "1"]),
        ("monitoring", "objections", "objections", ["6", "2", "1", "3", "2", "1", "3", "3", "2"]),
        ("monitoring", "corrections", "hours_to_correction", ["2.0", "2.0", "72.0"]),
        ("batch_shift", "batches", "sentences", ["9", "3"]),
        ("batch_shift", "shift", "value", None),
    ],
)
def test_each_table_downloads(desk, cases, page, table, column, values):
    desk.add(LATER)
    sheet = desk.client("auditor").get(desk.url(page), {"csv": table}).getvalue().decode("utf-8-sig")
    found = [row[column] for row in csv.DictReader(io.StringIO(sheet))]
    assert found == values if values else found[-3:] == [str(n) for n in sorted(len(r.text) for r in LATER)]


def test_the_shift_between_batches_matches_independent_libraries(desk):
    predict(desk)
    desk.add([record("tn", "Positive M_Positive Positive", "Positive")])
    desk.add(LATER)
    shift = BatchShift(*batch_mixes(desk.reading()))
    gaps = {name: each.gap.value for name, each in shift.gaps.items()}
    lengths = ([len(each.text) for each in batch] for batch in (SMALL, LATER))
    assert gaps["length"] == pytest.approx(ks_2samp(*lengths).statistic)
    assert gaps["score"] == pytest.approx(ks_2samp([1, 0.5, 1, 0.5, 0, 0, 0, 1], [1, 0.5, 0]).statistic)
    assert gaps["labels"] == pytest.approx((2 / 3 - 3 / 8) + (1 / 3 - 1 / 8))
    alpha = krippendorff.alpha([[0, 0, 1], [0, 1, 1]], level_of_measurement="nominal")
    assert shift.agreements[1][1].alpha.value == pytest.approx(alpha)


def test_a_models_scores_are_compared_and_its_withheld_ones_left_out(desk):
    desk.add(LATER)
    predict(desk, {"tn": 0.29, "fn": 0.291, "in-test": 0.5, "n1": 0.9})
    assert [mix.scores for mix in batch_mixes(desk.reading(model="tone"))] == [{0.29: 2}, {0.9: 1}]


def test_a_fresh_corpus_says_what_is_missing_and_a_coder_sees_nothing(desk):
    assert "No objection has been filed yet" in desk.client("reviewer").get(desk.url("monitoring")).text
    assert "A shift needs two batches" in desk.client("reviewer").get(desk.url("batch_shift")).text
    assert desk.client("coder").get(desk.url("monitoring")).status_code == 403
