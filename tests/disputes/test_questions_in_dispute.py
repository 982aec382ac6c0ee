"""Review, reconciliation, cases and notices where the rule has several questions."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from annotations.actions.coding.reconciliation import reconcile_sentence
from annotations.actions.disputes.mail import set_mail_address
from annotations.actions.disputes.notices import issue_notice
from annotations.actions.disputes.objections import file_objection
from annotations.actions.outbox.letters import send_due_letters
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.models import Objection
from annotations.queries.coding.pool import questions_for
from tests.builders.questions import add_answers, answer, complaints, under
from tests.desk import Desk, record
from tests.pages import words

pytestmark = pytest.mark.django_db

LEFT_OUT = "“about” is not asked, and its answers are left out of the figures."
TO_CODING = "“about” is asked, and goes to coding."


@pytest.fixture
def desk():
    """The coders agree that a is cross about a delay, and that b is calm."""
    desk = complaints(("a", "b", "c", "d"))
    for coder in ("coder", "coder2"):
        answer(desk, "a", coder, tone="cross", about="delay", reply="yes")
        answer(desk, "b", coder, tone="calm", reply="no")
    return desk


def object_to(desk, record_id, question, label):
    its = {"sentence_id": desk.id(record_id), "question": question}
    return file_objection(desk.actor("reviewer"), **its, label=label, justification="Look again.").objection


def sentence_page(desk, record_id, by="reviewer", **params):
    return desk.client(by).get(desk.url("sentence", desk.id(record_id)), params)


def case_page(desk, case):
    return words(desk.client("adjudicator").get(desk.url("objection", case)))


def disagree(desk, record_id):
    answer(desk, record_id, "coder", tone="cross", about="delay", reply="yes")
    answer(desk, record_id, "coder2", tone="furious", about="delay | staff", reply="no")


def test_a_reviewer_sees_every_answer_and_turns_to_another_question(desk):
    page = sentence_page(desk, "a")
    assert "about coder delay coder2 delay delay reply coder yes coder2 yes yes" in words(page).replace(
        "\xa0", " "
    )
    assert 'href="?on=about"' in page.text
    assert "Sent to review" in words(page)
    assert "ent to review" not in words(sentence_page(desk, "a", on="about"))


@pytest.mark.parametrize("ticked", [["delay", "staff"], ["none of these"]])
def test_an_upheld_proposal_of_several_labels_changes_that_question_only(desk, ticked):
    form = {"question": "about", "label": ticked, "text": "Read the end."}
    assert desk.client("reviewer").post(desk.url("sentence", desk.id("a")), form).status_code == 302
    listed = words(desk.client("adjudicator").get(desk.url("inbox")))
    assert f"about : {' '.join(ticked)} reviewer" in listed
    desk.decide(Objection.objects.get().pk)
    references = [under(desk, name).standing.reference.name for name in ("tone", "about", "reply")]
    assert references == ["cross", " | ".join(ticked), "yes"]
    assert f"Objection upheld ( about ): delay → {' | '.join(ticked)}" in words(sentence_page(desk, "a"))


def test_a_contradictory_proposal_comes_back_with_its_error_its_ticks_and_its_text(desk):
    form = {"question": "about", "label": ["staff", "none of these"], "text": "My words."}
    page = desk.client("reviewer").post(desk.url("sentence", desk.id("a")), form)
    assert (page.status_code, list(page.context["form"].errors)) == (422, ["label"])
    assert re.search(r'value="staff"[^>]*checked', page.text)
    assert "My words.</textarea>" in page.text


def test_objector_and_adjudicator_are_told_that_a_correction_leaves_a_question_out(desk):
    said = words(sentence_page(desk, "a"))
    assert f"If the reference becomes anything other than cross, furious: {LEFT_OUT}" in said
    assert "becomes one of" not in said
    assert LEFT_OUT not in case_page(desk, object_to(desk, "a", "tone", "furious"))
    case = object_to(desk, "a", "tone", "calm")
    assert f"Uphold: calm . {LEFT_OUT}" in case_page(desk, case)
    desk.decide(case)
    assert under(desk, "about").standing.cause == "not_asked"


def test_they_are_told_that_a_correction_sends_a_question_to_coding(desk):
    assert f"If the reference becomes one of cross, furious: {TO_CODING}" in words(sentence_page(desk, "b"))
    case = object_to(desk, "b", "tone", "cross")
    assert TO_CODING in case_page(desk, case)
    desk.decide(case)
    [asked] = questions_for(desk.corpus, "coder", [desk.id("b")]).values()
    assert [question.name for question in asked] == ["about"]


def test_a_waiting_objection_on_a_question_that_is_ruled_out_says_so_everywhere(desk):
    case = object_to(desk, "a", "about", "staff")
    assert "rules it out" not in case_page(desk, case)
    desk.decide(object_to(desk, "a", "tone", "calm"))
    assert "counts only if the question is asked again" in case_page(desk, case)
    for url in (desk.url("inbox"), desk.url("objections"), desk.url("sentence", desk.id("a"))):
        assert "about : staff question not asked" in words(desk.client("adjudicator").get(url))
    [listed] = desk.api("auditor", "objections?question=about").json()["items"]
    assert (listed["id"], listed["question"], listed["asked"]) == (case, "about", False)


def test_a_question_that_is_not_asked_takes_no_confirmation_objection_or_notice(desk):
    assert 'id="object"' not in sentence_page(desk, "b", on="about").text
    head, on = desk.corpus.head, {"question": "about", "text": "Words.", "days": 5}
    for by, page, form in (
        ("reviewer", "sentence", {"step": "confirm"}),
        ("reviewer", "sentence", {"label": "delay"}),
        ("admin", "new_notice", {}),
    ):
        assert desk.client(by).post(desk.url(page, desk.id("b")), on | form).status_code == 422
    assert desk.corpus.head == head


def test_the_api_objects_to_a_named_question(desk):
    body = {"question": "about", "label": "price | delay", "justification": "Both."}
    filed = desk.api("reviewer", "sentences/a/objections", body).json()
    assert (filed["question"], filed["label"], filed["asked"]) == ("about", "delay | price", True)


def test_reconciliation_takes_a_sentence_through_its_questions_with_the_parent_first(desk):
    disagree(desk, "c")
    disagree(desk, "d")
    client = desk.client("adjudicator")
    rows = client.get(desk.url("reconciliation")).context["table"].page.object_list
    waiting = [(row.record.record_id, row.record.reading.question.name) for row in rows]
    assert waiting == [("c", "tone"), ("d", "tone"), ("c", "reply"), ("d", "reply")]
    url = client.post(desk.url("reconciliation")).url
    said = words(client.get(url))
    assert LEFT_OUT in said
    assert "“about” is asked, and goes to reconciliation." in said
    for question, label in (("tone", "cross"), ("about", ["staff", "price"]), ("reply", "no")):
        shown = client.get(url).context
        assert (shown["seen"].record_id, shown["reading"].question.name) == ("c", question)
        url = client.post(url, {"question": question, "label": label, "text": "By the rule."}).url
    assert url == desk.url("reconcile", desk.id("d"))
    assert under(desk, "about", "c").standing.reference.name == "staff | price"


def test_undoing_a_reconciliation_returns_to_its_question_with_its_reason(desk):
    disagree(desk, "c")
    its = {"sentence_id": desk.id("c"), "question": "reply"}
    reconcile_sentence(desk.actor("adjudicator"), **its, label="no", reason="It asks for nothing.")
    client = desk.client("adjudicator")
    undo = client.get(desk.url("reconciliation")).context["undo"]["url"]
    page = client.post(undo, {"step": "undo"}, follow=True)
    assert page.context["reading"].question.name == "reply"
    assert "It asks for nothing.</textarea>" in page.text


def test_the_history_shows_what_an_import_brought_for_each_question():
    desk = Desk()
    rows = {"tone": "cross", "about": "none of these", "reply": "no"}
    add_answers(desk, True, **{name: [record("a")._replace(reference=label)] for name, label in rows.items()})
    desk.seat_the_cast()
    said = words(sentence_page(desk, "a"))
    assert all(f"{name} · Reference: {label}" in said for name, label in rows.items())


def test_a_notices_holder_sees_and_contests_their_question_only(desk):
    notice, token = issue_notice(desk.actor("admin"), sentence_id=desk.id("a"), contact="X", question="about")
    holder, url = Client(), reverse("notice", args=[notice.pk])
    holder.post(url, {"link": f"#{token}"})
    said = words(holder.get(url))
    assert "Recorded label delay" in said
    assert not re.search(r"\b(tone|cross|furious|reply|review)\b", said)
    holder.post(url, {"step": "object", "question": "tone", "label": ["staff", "price"], "text": "No delay."})
    assert "You proposed staff price" in words(holder.get(url))
    desk.decide(object_to(desk, "a", "tone", "calm"))
    page = holder.get(url)
    assert "no longer asked" in words(page)
    assert 'id="object"' not in page.text


def test_a_case_and_a_notice_outlive_their_retired_question(desk):
    case = object_to(desk, "a", "reply", "no")
    notice, token = issue_notice(desk.actor("admin"), sentence_id=desk.id("a"), contact="X", question="reply")
    draft = draft_of(desk.corpus.rule.codebook)
    draft.update(questions=draft["questions"][:2], retired_questions=["reply"])
    publish_rule(desk.actor("admin"), draft=draft, reason="Nobody uses it.")
    assert "has been retired from the coding rule" in case_page(desk, case)
    assert "reply : no question not asked" in words(desk.client("adjudicator").get(desk.url("inbox")))
    opened = Client().post(reverse("notice", args=[notice.pk]), {"link": f"#{token}"}, follow=True)
    assert "no longer asked" in words(opened)
    decision = {"step": "rejected", "text": "It is not asked any more."}
    assert desk.client("adjudicator").post(desk.url("objection", case), decision).status_code == 302
    assert desk.faults() == []


def test_a_letter_names_the_question(desk, settings, mailoutbox):
    settings.EMAIL_HOST = "127.0.0.1"
    set_mail_address(desk.actor("adjudicator").user, "a@example.org")
    object_to(desk, "a", "about", "staff")
    send_due_letters()
    assert "the question “about” of sentence a" in mailoutbox[0].body
