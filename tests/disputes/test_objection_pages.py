import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.actions.accounts.members import set_member
from tests.builders.disputes import Outsider, appeal
from tests.builders.versions import revise
from tests.pages import unformatted


def text_areas(response):
    return re.findall(r'<textarea name="(?:text|comment)"[^>]*>\n?(.*?)</textarea>', response.text, re.DOTALL)


def test_after_a_decision_the_case_shows_it_and_leads_to_the_next_one(desk):
    first, second = desk.object("fp-both", "Negative"), desk.object("fn", "Positive")
    client = desk.client("adjudicator")
    page = client.post(desk.url("objection", first), {"step": "upheld", "text": "Plainly so."}, follow=True)
    assert (
        "Plainly so." in page.text
        and f'href="{desk.url("objection", second)}" data-key="n"' in unformatted(page.text)
    )
    page = client.post(desk.url("objection", second), {"step": "rejected", "text": "No."}, follow=True)
    assert "Next waiting case" not in page.text


def test_comments_stay_text_and_an_auditor_reads_but_does_not_join(desk):
    url = desk.url("objection", desk.object("fn", "Positive"))
    desk.client("reviewer2").post(url, {"step": "comment", "comment": "<b>Irony?</b>"})
    page = desk.client("auditor").get(url)
    assert "&lt;b&gt;Irony?&lt;/b&gt;" in page.text and text_areas(page) == []


def test_a_refused_decision_keeps_its_text_in_its_own_form_and_shows_what_changed(desk):
    case, other = desk.object("fn", "Positive"), desk.object("fn", "Negative")
    form = {"step": "upheld", "text": "My reasons.", "seen_entry": desk.corpus.head}
    desk.decide(other, by="adjudicator2", text="Their reasons.")
    page = desk.client("adjudicator").post(desk.url("objection", case), form)
    assert (page.status_code, text_areas(page)) == (409, ["My reasons.", ""])
    assert "Their reasons." in page.text and "Overtaken" in page.text


def test_an_appeal_says_when_it_can_no_longer_change_the_reference(desk):
    case, client = desk.object("fp-both", "Negative"), desk.client("adjudicator2")
    desk.decide(case)
    appeal(desk, case)
    assert "from TP (rightly sent) to FP (wrongly sent)" in client.get(desk.url("objection", case)).text
    desk.decide(desk.object("fp-both", "Positive"))
    assert "neither outcome changes it" in client.get(desk.url("objection", case)).text


def test_the_admin_finds_a_stuck_case_in_the_inbox_and_frees_it_with_the_switch(desk):
    for name in ("adjudicator", "adjudicator2"):
        set_member(desk.actor(), name=name, roles=["auditor"])
    url = desk.url("objection", desk.object("fn", "Positive", by="both"))
    admin, both = desk.client("admin"), desk.client("both")
    inbox = admin.get(desk.url("inbox")).text
    assert "Nobody may decide (1)" in inbox and url in inbox
    assert "The admin sees this" in both.get(url).text
    admin.post(desk.url("self_decision"), {"step": "allow"})
    assert "Nobody may decide" not in admin.get(desk.url("inbox")).text
    assert "decided by a party" in both.post(url, {"step": "upheld", "text": "Mine."}, follow=True).text


def test_every_page_counts_what_waits(desk):
    desk.object("fn", "Positive")
    desk.object("tn", "Negative", by="both")
    pages = (desk.client(name).get(desk.url("trail")).text for name in ("adjudicator", "both", "reviewer"))
    assert [re.findall(r'Waiting for you">(\d+)', page) for page in pages] == [["2"], ["1"], []]


def test_the_inbox_makes_no_more_queries_for_more_cases(desk):
    client, counts = desk.client("adjudicator"), []
    client.get(desk.url("inbox"))  # the first request has no kept count to check
    for records in (["fn"], ["tn", "fp-one", "tp-one"]):
        for record in records:
            desk.object(record, "M_Positive")
            Outsider(desk, record).object("M_Positive")
        with CaptureQueriesContext(connection) as queries:
            client.get(desk.url("inbox"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_case_shows_the_rule_under_which_it_was_filed_beside_the_current_one(desk):
    revise(desk, edit={"Positive": {"definition": "Praise of any kind."}})
    url, client = desk.url("objection", desk.object("fn", "Positive")), desk.client("adjudicator")
    assert "The rule has changed" not in client.get(url).text
    revise(desk, edit={"Positive": {"definition": "Sincere praise only."}})
    at_filing, current = client.get(url).text.split('id="rule-at-filing"')[1].split("</details>")
    assert "Praise of any kind." in at_filing and "Sincere praise only." in current


def test_adding_a_comment_keeps_the_reason_that_is_being_written(desk):
    url = desk.url("objection", desk.object("fp-both", "Negative"))
    form = {"step": "comment", "comment": "Any views?", "text": "Half a reason", "rule_gap": "on"}
    page = desk.client("adjudicator").post(url, form, follow=True).text
    assert ">\nHalf a reason</textarea>" in page and 'id="id_rule_gap" checked' in page
    assert "Any views?</blockquote>" in page and "Any views?</textarea>" not in page
