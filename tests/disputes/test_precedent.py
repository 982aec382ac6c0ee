import pytest

from annotations.actions.audit.erasures import erase_sentences
from annotations.actions.audit.redactions import redact_text
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.actions.disputes.objections import appeal_decision, decide_objection
from annotations.actions.rules.examples import propose_example, withdraw_example
from annotations.models import Entry
from annotations.queries.disputes.precedent import precedent_for
from annotations.refusals import Conflict
from tests.builders import spot_checks
from tests.builders.disputes import Outsider
from tests.builders.forms import Form
from tests.builders.questions import add_answers, under
from tests.desk import Desk, command, record
from tests.pages import visit, words

TEXTS = {
    "new": "The minister’s budget is a disgrace to the citizens.",
    "near": "This minister and his budgets disgrace our citizens!",
    "further": "The minister explained the budget to parliament at great length.",
    "unlike": "The weather is fine today.",
    "undecided": "The minister’s budget is a disgrace to all citizens.",
}


def reconcile(desk, record_id, label="Negative", **more):
    actor, reason = desk.actor("adjudicator"), f"Reason for {record_id}."
    return reconcile_sentence(actor, sentence_id=desk.id(record_id), label=label, reason=reason, **more)


@pytest.fixture
def desk(db):
    desk = Desk.with_small_corpus([record(name, "N_Neutral Positive", text=x) for name, x in TEXTS.items()])
    desk.case = desk.object("near", "Negative")
    desk.near = desk.decide(desk.case, text="Disgrace is an attack.")
    desk.further = reconcile(desk, "further", "N_Neutral")
    reconcile(desk, "unlike", "Positive")
    return desk


def similar(desk):
    return [(each.sentence.record_id, each.reference.name) for each in precedent_for(desk.see("new")).similar]


def reconciliation_page(desk):
    return desk.client("adjudicator").get(desk.url("reconcile", desk.id("new")))


def test_decided_sentences_come_by_likeness_with_outcome_and_reason(desk):
    assert similar(desk) == [("near", "Negative"), ("further", "N_Neutral")]
    case = desk.client("reviewer").get(desk.url("objection", desk.object("new", "Negative")))
    for page in (reconciliation_page(desk), case):
        assert "Disgrace is an attack." in page.text and "Reason for unlike" not in page.text
    assert 'name="cites"' not in case.text


def test_a_decision_is_no_precedent_while_appealed_or_once_undone(desk):
    appeal_decision(desk.actor("reviewer"), objection_id=desk.case, justification="Look again.")
    undo_reconciliation(desk.actor("adjudicator"), sentence_id=desk.id("further"))
    assert similar(desk) == []
    with pytest.raises(Conflict, match="cannot be cited"):
        reconcile(desk, "new", cites=desk.further.number)
    last = desk.decide(desk.case, by="adjudicator2")
    assert [each.entry for each in precedent_for(desk.see("new")).similar] == [last]


def test_a_redacted_reason_and_an_erased_sentence_stay_out(desk):
    redact_text(desk.actor("admin"), number=desk.near.number, reason="It names someone.")
    erase_sentences(desk.actor("admin"), sentence_ids=[desk.id("further")], reason="Asked for.")
    assert similar(desk) == [("near", "Negative")]
    assert "Disgrace is an attack." not in reconciliation_page(desk).text


def test_the_same_text_under_another_reference_is_a_warning(desk):
    desk.add(
        [record(name, "", "Positive", text=TEXTS["new"].upper()) for name in ("twin", "twin2")], name="2.csv"
    )
    assert "elsewhere in this corpus: Positive 2 sentences" in words(reconciliation_page(desk))
    assert precedent_for(desk.see("twin")).same_text == []
    case = desk.client("adjudicator").get(desk.url("objection", desk.object("twin", "Negative")))
    assert "elsewhere in this corpus: Positive 1 sentence" in words(case)


def test_precedent_keeps_to_its_question(db):
    desk = Desk()
    answers = {"tone": "calm cross", "reply": "yes no"}
    add_answers(
        desk, **{q: [record(n, x, text=TEXTS[n]) for n in ("new", "near")] for q, x in answers.items()}
    )
    desk.seat_the_cast()
    cited = reconcile(desk, "near", "yes", question="reply")
    assert [len(precedent_for(under(desk, name, "new")).similar) for name in answers] == [0, 1]
    with pytest.raises(Conflict):
        reconcile(desk, "new", "calm", question="tone", cites=cited.number)


def test_a_reconciliation_and_a_decision_cite_precedent_in_the_trail(desk):
    sent = {"label": "Negative", "text": "As before.", "cites": desk.near.number}
    desk.client("adjudicator").post(desk.url("reconcile", desk.id("new")), sent)
    assert Entry.objects.latest("number").facts == {"cites": desk.near.number}
    case = desk.object("undecided", "Negative")
    desk.client("adjudicator").post(desk.url("objection", case), sent | {"step": "upheld"})
    shown = words(desk.client("auditor").get(desk.url("objection", case)))
    assert f"As before. Cites the decision in entry {desk.near.number}" in shown
    assert desk.faults() == []


def test_only_a_decision_can_be_cited(desk):
    case = desk.object("new", "Negative")
    for number in (1, desk.near.number - 1, 10**6):
        with pytest.raises(Conflict):
            decide_objection(
                desk.actor("adjudicator"), objection_id=case, outcome="upheld", reason="So.", cites=number
            )


def test_a_spot_checks_reconciliation_shows_none(desk):
    spot_checks.draw(desk, size=5, coders=2)
    spot_checks.code(desk, "new", "Positive", "Negative")
    page = desk.client("adjudicator").get(desk.url("spot_reconcile", desk.id("new")))
    assert page.status_code == 200 and "Disgrace is an attack." not in page.text


def examples(form):
    return next(
        card.examples for card in form.response.context["draft"].sheet.cards if card.key == "Negative"
    )


def test_a_decided_case_becomes_an_example_in_the_next_version(desk):
    client = desk.client("adjudicator")
    back = client.post(desk.url("example", desk.case), {"comment": "Half a thought"}, follow=True)
    assert "Take the example back" in back.text and "Half a thought" in back.text
    with pytest.raises(Conflict):
        propose_example(desk.actor("adjudicator"), objection_id=desk.case)
    Form(visit(desk, "new_rule", "admin")).press("preview").press("publish", text="An example.")
    assert desk.reading().question.by_key["Negative"].examples[-1] == TEXTS["near"]
    assert 'id="example"' not in client.get(desk.url("objection", desk.case)).text
    assert desk.faults() == []


def test_an_open_draft_follows_the_proposals_and_keeps_the_admins_deletion(desk):
    form = Form(visit(desk, "new_rule", "admin")).press("edit")
    propose_example(desk.actor("adjudicator"), objection_id=desk.case)
    form = form.press("edit")
    assert examples(form).count(TEXTS["near"]) == 1
    withdraw_example(desk.actor("adjudicator"), objection_id=desk.case)
    form = form.press("edit")
    assert TEXTS["near"] not in examples(form)
    propose_example(desk.actor("adjudicator"), objection_id=desk.case)
    form = form.press("edit").press("edit", examples__1="Another.").press("edit")
    assert examples(form) == "Another."


def test_a_waiting_case_cannot_become_an_example(desk):
    with pytest.raises(Conflict):
        propose_example(desk.actor("adjudicator"), objection_id=desk.object("new", "Negative"))


def test_a_withdrawn_sentence_is_neither_precedent_nor_the_same_text(desk):
    desk.add([record("late", "N_Neutral Positive", text=TEXTS["new"])], name="2.csv")
    imported = desk.corpus.head
    reconcile(desk, "late")
    assert similar(desk)[0] == ("late", "Negative") and precedent_for(desk.see("new")).same_text
    command("withdraw_import", "desk", imported, "--reason", "The wrong file.")
    assert similar(desk)[0] == ("near", "Negative") and not precedent_for(desk.see("new")).same_text


def test_a_notices_holder_sees_no_precedent_and_no_citation(desk):
    holder = Outsider(desk, "new")
    case, actor = holder.object(), desk.actor("adjudicator")
    decide_objection(
        actor, objection_id=case, outcome="rejected", reason="As before.", cites=desk.near.number
    )
    shown = holder.client().get(holder.url).text
    assert "As before." in shown and "Cites" not in shown and "Disgrace is an attack." not in shown
