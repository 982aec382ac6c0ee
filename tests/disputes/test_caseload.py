import re
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from annotations.actions.accounts.members import set_member
from annotations.actions.audit.redactions import redact_text
from annotations.actions.corpora.settings import set_decision_days
from annotations.actions.disputes.caseload import assign_objections, decide_objections, mark_read
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.models import Entry, Objection
from annotations.queries.disputes.inbox import inbox_count, waiting_for
from annotations.queries.disputes.reasons import saved_reasons
from annotations.refusals import Conflict, Invalid, NotAllowed
from tests.builders.disputes import Outsider, appeal
from tests.pages import visit, words


def statuses():
    return list(Objection.objects.order_by("id").values_list("status", flat=True))


def found(desk, **params):
    return [
        row.record.objection.pk
        for row in visit(desk, "objections", **params).context["table"].page.object_list
    ]


def inbox(desk, name):
    return [case.pk for case in waiting_for(desk.actor(name))]


def decide_all(actor, cases, outcome="upheld"):
    return decide_objections(actor, objection_ids=cases, outcome=outcome, reason="One reason.")


def test_objections_are_found_by_text_record_id_justification_and_people(desk):
    first = desk.object("tp-both", "Positive", text="Čista IRONIJA.")
    second, third = desk.object("fp-one", "Positive", by="reviewer2"), Outsider(desk, "tn").object("Negative")
    assign_objections(desk.actor("admin"), objection_ids=[second], to="both")
    for words_sought in ("gradani clanka", "P-BO", "ironija čista"):
        assert found(desk, q=words_sought) == [first]
    assert found(desk, filed_by="reviewer2") == found(desk, assigned_to="both") == [second]
    assert (found(desk, filed_by="-"), found(desk, assigned_to="-")) == ([third], [first, third])
    assert found(desk, q="%") == found(desk, filed_by="someone else") == []
    assert "tp-both" in words(visit(desk, "objections"))
    desk.decide(first)
    assert found(desk, show="settled", status="upheld") == [first]
    assert [
        case["id"] for case in desk.api("auditor", "objections?q=P-ON&assigned_to=both").json()["items"]
    ] == [second]


def test_several_are_decided_once_each_with_an_entry_of_its_own(desk):
    cases = [
        desk.object("fn", "Positive"),
        desk.object("fn", "Positive", by="reviewer2"),
        desk.object("tn", "Negative"),
    ]
    client, head = desk.client("adjudicator"), desk.corpus.head
    form = {"shown": cases, "step": "upheld", "text": "One reason.", "seen_entry": head, "request_key": "k"}
    assert [client.post(desk.url("several_cases"), form).status_code for _click in "12"] == [302, 302]
    assert (statuses(), desk.corpus.head, desk.faults()) == (["upheld"] * 3, head + 3, [])
    assert [desk.see(name).standing.reference.name for name in ("fn", "tn")] == ["Positive", "Negative"]


def test_one_refused_case_refuses_them_all(desk):
    other, own = desk.object("tn", "Negative"), desk.object("fn", "Positive", by="both")
    with pytest.raises(NotAllowed, match=f"Objection {own}: You filed"):
        decide_all(desk.actor("both"), [other, own])
    assert [
        case.pk for case in visit(desk, "several_cases", by="both", case=[other, own]).context["decidable"]
    ] == [other]
    stale = desk.actor("adjudicator", seen_entry=desk.corpus.head)
    rival = desk.object("fn", "P_Neutral")
    with pytest.raises(Conflict):
        decide_all(stale, [other, own])
    with pytest.raises(Invalid, match="different label"):
        decide_all(desk.actor("adjudicator"), [other, own, rival])
    assert statuses() == ["open"] * 3
    body = {"objections": [other, own, rival], "outcome": "rejected", "reason": "No."}
    assert desk.api("adjudicator", "objections/decisions", body).status_code == 200
    assert statuses() == ["rejected"] * 3


def test_an_assigned_case_waits_for_its_adjudicator_for_as_long_as_they_may_decide_it(desk):
    case = desk.object("fn", "Positive", by="both")
    for party_or_stranger in ("both", "reviewer"):
        with pytest.raises(Invalid):
            assign_objections(desk.actor("admin"), objection_ids=[case], to=party_or_stranger)
    answer = desk.api("admin", "objections/assignments", {"objections": [case], "to": "adjudicator2"})
    assert answer.json()[0]["assigned_to"] == "adjudicator2"
    assert (inbox(desk, "adjudicator"), inbox(desk, "adjudicator2")) == ([], [case])
    set_member(desk.actor(), name="adjudicator2", roles=["adjudicator"], active=False)
    assert inbox(desk, "adjudicator") == [case]
    desk.decide(case)
    assert (Objection.objects.get().assigned_to, desk.faults()) == (None, [])


def test_a_saved_reason_is_used_again_until_it_is_removed_or_redacted(desk):
    client = desk.client("adjudicator")
    first, second = (desk.url("objection", desk.object(name, "M_Positive")) for name in ("fn", "tn"))
    client.post(first, {"step": "rejected", "text": "Irony counts.", "save": "on"})
    [number] = saved_reasons(desk.actor("adjudicator2"))
    assert client.post(second, {"step": "rejected", "text": ""}).status_code == 422
    client.post(second, {"step": "rejected", "saved": number, "text": "Here too."})
    client.post(desk.url("reconcile", desk.id("unreferenced")), {"label": "Positive", "saved": number})
    reasons = (
        Entry.objects.filter(number__gt=number).order_by("number").values_list("remark__text", flat=True)
    )
    assert list(reasons) == ["Irony counts. Here too.", "Irony counts."]
    client.post(desk.url("forget_reason"), {"entry": number})
    assert desk.api("adjudicator", "reasons").json() == []
    assert desk.api("adjudicator", "reasons", {"entry": number}).json() == [
        {"entry": number, "text": "Irony counts."}
    ]
    redact_text(desk.actor("admin"), number=number, reason="Asked to.")
    assert saved_reasons(desk.actor("adjudicator")) == {}


def test_an_overdue_case_comes_first_and_its_holder_sees_the_date(desk):
    holder = Outsider(desk)
    fresh, late = desk.object("fn", "Positive"), holder.object()
    Objection.objects.filter(pk=late).update(status_since=F("status_since") - timedelta(days=8))
    assert "due" not in words(holder.client().get(holder.url)) + words(visit(desk, "objections"))
    assert desk.client("admin").post(desk.url("decision_days"), {"days": -1}).status_code == 422
    desk.client("admin").post(desk.url("decision_days"), {"days": 7})
    assert (found(desk), inbox(desk, "adjudicator"), found(desk, overdue="yes")) == (
        [late, fresh],
        [late, fresh],
        [late],
    )
    due = Objection.objects.get(pk=late).status_since + timedelta(days=7)
    assert f"was due by {due:%Y-%m-%d}" in words(holder.client().get(holder.url))
    assert words(visit(desk, "objections")).count("overdue since") == 1
    set_decision_days(desk.actor("admin"), days=10)
    assert f"is due by {due + timedelta(days=3):%Y-%m-%d}" in words(holder.client().get(holder.url))


def test_an_objector_sees_a_decision_on_every_page_until_it_is_marked_as_read(desk):
    def badge():
        return re.findall(r'Waiting for you">(\d+)', visit(desk, "sentences", by="reviewer").text)

    first, second = desk.object("fn", "Positive"), desk.object("tn", "Negative")
    assert badge() == []
    desk.decide(first, "rejected")
    before_the_second = desk.actor("reviewer", seen_entry=desk.corpus.head)
    desk.decide(second)
    assert (badge(), visit(desk, "inbox", by="reviewer").context["shown"]) == (["2"], "news")
    mark_read(before_the_second)
    assert badge() == ["1"]
    desk.client("reviewer").post(desk.url("inbox"), {"objection": second})
    assert badge() == []
    appeal(desk, first, by="reviewer")
    desk.decide(first, by="adjudicator2")
    assert badge() == ["1"]


def test_the_count_is_kept_over_everyday_steps_but_not_over_a_rollback(desk):
    def count_and_queries():
        actor = desk.actor("adjudicator")
        with CaptureQueriesContext(connection) as queries:
            return inbox_count(actor), len(queries)

    desk.object("fn", "Positive")
    count_and_queries()
    assert count_and_queries() == ("1", 0)
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("tp-both"))
    assert count_and_queries() == ("1", 1)
    with transaction.atomic():
        desk.object("tn", "Negative")
        assert count_and_queries()[0] == "2"
        transaction.set_rollback(True)
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("tp-one"))
    assert count_and_queries()[0] == "1"
