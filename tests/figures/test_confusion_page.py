import re

import pytest

from annotations.actions.audit.redactions import redact_text
from tests.builders.predictions import predict
from tests.builders.versions import route_by
from tests.pages import unformatted, visit


def poll(desk, shown, **params):
    return desk.client("auditor").get(
        desk.url("confusion"), {"shown": shown, **params}, headers={"HX-Request": "true"}
    )


def test_thresholds_half_and_one_stand_side_by_side(desk):
    results = desk.client("auditor").get(desk.url("confusion")).context["results"]
    assert [(each.reading.threshold, each.table.tp, each.table.fn) for each in results] == [
        (0.5, 2, 1),
        (1, 1, 2),
    ]


def test_the_test_split_gets_an_explanation_and_no_table(desk):
    page = desk.client("auditor").get(desk.url("confusion"), {"split": "test"}).text
    assert "One coder gives no two-vote score" in page
    assert 'class="confusion' not in page


def test_an_open_page_hears_nothing_until_a_reference_changes(desk):
    shown = desk.corpus.head
    objection = desk.object("fp-one", "M_Negative")
    assert poll(desk, shown).status_code == 204
    desk.decide(objection, text="Mixed, leaning negative.")
    news = poll(desk, shown).text.split('id="news"')[1]
    assert "At 0.5 it moved from FP (wrongly sent) to TP (rightly sent)." in news
    assert "At 1 it moved from TN (rightly not sent) to FN (missed)." in news
    assert "fp-one" in news
    assert "Mixed, leaning negative." in news


def test_an_open_page_drops_a_redacted_reason(desk):
    before = desk.corpus.head
    decision = desk.decide(desk.object("fp-one", "M_Negative"), text="Ana Anić said so.").number
    assert "Ana Anić" in poll(desk, before).text
    assert f"shown={decision}" in visit(desk, "confusion", as_of=decision).text
    redact_text(desk.actor("admin"), number=decision, reason="A name.")
    for update in (poll(desk, before), poll(desk, decision), poll(desk, decision, as_of=decision)):
        assert "Ana Anić" not in update.text
        assert '<div id="news" hx-swap-oob' in update.text


def test_the_form_asks_for_an_earlier_entry_under_that_entrys_threshold(desk):
    then = desk.corpus.head
    route_by(desk, threshold=0.8)
    fields = re.findall(r'type="number" name="threshold"[^>]* value="([^"]*)"', visit(desk, "confusion").text)

    def shown(**params):
        return [each.reading.threshold for each in visit(desk, "confusion", **params).context["results"]]

    assert shown(as_of=then, threshold=fields) == [0.5, 1]
    assert shown(as_of=then, threshold=["", "0.3"]) == [0.5, 0.3]
    assert shown(as_of=then, threshold="0.8") == [0.8]


def test_a_correction_is_told_under_the_policy_of_its_time(desk):
    predict(desk)
    desk.decide(desk.object("fp-one", "M_Negative"))
    route_by(desk, "tone", 0.65)
    desk.decide(desk.object("tp-one", "Positive"))
    route_by(desk, threshold=1)
    report = visit(desk, "report_file").getvalue().decode()
    for page in (visit(desk, "confusion").text, report):
        assert re.findall(r"At ([\d.]+) it moved from (\w+) .*? to (\w+)", page) == [
            ("0.65", "FN", "TN"),
            ("0.5", "FP", "TP"),
        ]


def test_subgroups_have_a_threshold_field(parties):
    page = unformatted(visit(parties, "subgroups", threshold=1).text)
    assert re.findall(r'type="(\w+)" name="threshold"[^>]* value="([^"]*)"', page) == [("number", "1.0")]


@pytest.mark.parametrize("page", ["confusion", "label_table"])
def test_a_table_opens_with_the_correction_that_was_just_made(desk, page):
    def above_the_table():
        return desk.client("admin").get(desk.url(page)).text.split('id="figures"')[0]

    desk.decide(desk.object("fp-one", "M_Negative"))
    assert "moved from FP (wrongly sent) to TP (rightly sent)" in above_the_table()
    desk.object("tn", "Negative")
    assert "moved from" not in above_the_table()
