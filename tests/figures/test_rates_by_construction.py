"""Where references come only from unanimous coders, no page, file or command gives a rate."""

import json
import re
from dataclasses import replace

import pytest

from annotations.actions.coding.reconciliation import reconcile_sentence
from annotations.queries.figures.confusion import confusion
from annotations.queries.figures.history import history
from annotations.queries.figures.sensitivity import variants
from annotations.queries.figures.sweep import sweep_of
from annotations.stats.thresholds import at_threshold
from tests.builders.predictions import predict
from tests.builders.versions import route_by
from tests.desk import Desk, command, record
from tests.figures.test_report import report_of, support_in
from tests.pages import downloaded, visit, words

VOTES = 3 * ["Negative Negative"] + 4 * ["Positive Positive"] + 2 * ["Negative Positive"]
VOTES += ["Positive M_Positive"]
RANGES = {
    "sensitivity": [3 / 4, 1],
    "specificity": [4 / 6, 1],
    "fpr": [0, 2 / 6],
    "fnr": [0, 1 / 4],
    "ppv": [3 / 5, 1],
    "accuracy": [7 / 10, 1],
}


def coded_only(votes):
    records = [record(f"s{n}", each, attributes=(("side", "ab"[n % 2]),)) for n, each in enumerate(votes)]
    return Desk.with_small_corpus(records, has_references=False)


@pytest.fixture
def unanimous(db):
    return coded_only(VOTES)


def test_the_command_and_the_api_give_a_range_and_no_value(unanimous):
    answer = json.loads(command("confusion", "desk", "--json", "--by", "side"))
    assert answer == unanimous.api("auditor", "confusion?by=side").json()
    assert [answer[cell] for cell in ("tp", "fp", "fn", "tn", "excluded")] == [3, 0, 0, 4, 3]
    assert {name: rate["range"] for name, rate in answer["rates"].items()} == RANGES
    for part in (answer, *answer["groups"].values()):
        assert {rate[key] for rate in part["rates"].values() for key in ("value", "low", "high")} == {None}
    assert "Accuracy: not given; range 70.0% to 100.0%" in command("confusion", "desk")


@pytest.mark.parametrize("page", ["confusion", "thresholds", "sensitivity", "subgroups", "history"])
def test_pages_and_their_files_give_no_rate_and_say_what_would(unanimous, page):
    shown = words(visit(unanimous, page))
    assert "not given range 0.0% – " in shown
    assert "No rate is given" in shown
    rows = downloaded(unanimous, page, page)
    assert {row[name] for row in rows for name in RANGES} == {""}
    assert all(row["accuracy_least"] < row["accuracy_most"] for row in rows)


def test_nothing_is_perfect_when_no_sentence_waits(db):
    desk = coded_only(VOTES[:7])
    pages = [
        words(visit(desk, page, by="admin")) for page in ("confusion", "history", "new_policy", "report")
    ]
    not_of_errors = r"(?s)<style>.*</style>|<dt>Reference labels.*?</dd>|Errors by side.*"
    for shown in (*pages, re.sub(not_of_errors, "", report_of(desk))):
        assert not re.search(r"\d%", shown.replace("95%", ""))
    assert {rate.range for rate in confusion(desk.reading()).table.rates.values()} == {None}


def test_no_threshold_is_recommended_for_costing_nothing(unanimous):
    answers = visit(unanimous, "thresholds", fp_cost=1, fn_cost=1, capacity=5)
    assert [answer.get("capacity") for answer in answers.context["answers"]] == [5]
    assert "<dt>Missed</dt>" not in answers.text


def test_the_report_claims_nothing_about_errors(unanimous):
    html = report_of(unanimous)
    assert [support_in(html)[kind] for kind in ("association", "decision")] == ["no", "no"]
    assert "sends 3 of 3" not in html
    assert "Missed sentences in the table" not in html
    assert "false negative rate anywhere from 0.0% to 25.0%" in html


def test_one_coder_is_not_scored_against_their_own_label(db):
    records = [record(name, name, name)._replace(path="one_coder") for name in ("Negative", "Positive")]
    reading = replace(Desk.with_small_corpus(records).reading(), min_coders=1)
    table = confusion(reading).table
    assert (table.cells, table.rates["accuracy"].value) == ((1, 0, 0, 1), None)


def test_a_reconciled_reference_makes_it_a_figure_everywhere(unanimous):
    reconcile_sentence(
        unanimous.actor("adjudicator"), sentence_id=unanimous.id("s7"), label="Positive", reason="Praise."
    )
    reading = unanimous.reading()
    *earlier, latest = history(unanimous.corpus, "all")
    assert earlier[-1].table.rates["ppv"].value is None
    for table in (
        confusion(reading).table,
        latest.table,
        variants(reading, "all", "votes")[0].table,
        at_threshold(sweep_of(reading, "all")[0], 0.5).table,
    ):
        assert (table.rates["ppv"].value, table.rates["ppv"].range) == (3 / 4, (3 / 5, 4 / 5))


def test_a_model_is_scored_against_agreed_references(unanimous):
    predict(unanimous, {"s0": 0.9, "s1": 0.2, "s3": 0.1, "s7": 0.8})
    route_by(unanimous, "tone")
    sweep, result = sweep_of(unanimous.reading(), "all")
    for table in (result.table, at_threshold(sweep, 0.5).table):
        assert (table.rates["fnr"].value, table.rates["fnr"].range) == (1 / 2, (1 / 3, 1 / 2))
