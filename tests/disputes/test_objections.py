import pytest

from annotations.actions.corpora.settings import set_self_decision
from annotations.actions.disputes.objections import (
    add_comment,
    appeal_decision,
    decide_objection,
    file_objection,
    withdraw_objection,
)
from annotations.models import Objection
from annotations.refusals import Conflict, Invalid, NotAllowed, NotFound
from tests.builders.disputes import appeal
from tests.builders.versions import revise
from tests.desk import Desk

AT_FIRST, CORRECTED = (2, 2, 1, 1), (3, 1, 1, 1)


@pytest.fixture
def case(desk):
    """An open objection that would make a false positive a true one."""
    return desk.object("fp-both", "Negative")


def stored(case):
    return Objection.objects.get(pk=case)


def reference(desk, record_id="fp-both"):
    standing = desk.see(record_id).standing
    return standing.reference and standing.reference.name, standing.state.path


def test_filing_changes_no_figure_and_counts_as_a_review(desk, case):
    state = desk.see("fp-both").standing.state
    assert (stored(case).status, state.dispute, state.reviewed) == ("open", "open", True)
    assert desk.cells() == AT_FIRST


@pytest.mark.parametrize(
    ("label", "text", "message"),
    [
        ("", "Why.", "Choose the label"),
        ("Angry", "Why.", "not a label"),
        ("N_Neutral", "Why.", "already the reference"),
        ("Negative", " \r\n", "needs a justification"),
        ("Negative", "x" * 10_001, "longer than"),
    ],
    ids=["no label", "unknown label", "the reference", "no text", "long text"],
)
def test_an_unusable_objection_is_refused_and_leaves_nothing(desk, label, text, message):
    head = desk.corpus.head
    with pytest.raises(Invalid, match=message):
        desk.object("fp-both", label, text=text)
    assert (desk.corpus.head, Objection.objects.count()) == (head, 0)


def test_one_person_cannot_have_the_same_proposal_waiting_twice(desk, case):
    with pytest.raises(Conflict, match="already waiting"):
        desk.object("fp-both", "Negative")
    assert desk.object("fp-both", "Negative", by="reviewer2") != case


def test_each_step_needs_its_role(desk, case):
    for step in (
        lambda: desk.object("fn", "Negative", by="adjudicator"),
        lambda: desk.decide(case, by="admin"),
        lambda: appeal(desk, case, by="adjudicator"),
        lambda: add_comment(desk.actor("auditor"), objection_id=case, text="Hm."),
        lambda: add_comment(desk.actor("coder"), objection_id=case, text="Hm."),
        lambda: set_self_decision(desk.actor("both"), allowed=True),
    ):
        with pytest.raises(NotAllowed, match="needs one of these roles"):
            step()


def test_a_case_of_another_corpus_does_not_exist_here(desk, case):
    with pytest.raises(NotFound):
        Desk.with_small_corpus(slug="other").decide(case)


def test_upholding_corrects_the_reference_and_no_label_score_or_routing(desk, case):
    before, head = desk.see("fp-both"), desk.corpus.head
    entry = desk.decide(case)
    after = desk.see("fp-both")
    assert (entry.old_value, entry.new_value) == ("N_Neutral", "Negative")
    assert reference(desk) == ("Negative", "objection")
    assert (after.codings, after.standing.score, after.standing.sent) == (before.codings, 1, True)
    assert (desk.cells(), desk.cells(as_of=head)) == (CORRECTED, AT_FIRST)
    assert desk.faults() == []


def test_rejecting_closes_the_case_and_keeps_the_reference(desk, case):
    desk.decide(case, "rejected")
    assert (reference(desk), desk.see("fp-both").standing.state.dispute) == (
        ("N_Neutral", "two_coders"),
        "closed",
    )


@pytest.mark.parametrize(("outcome", "text"), [("upheld", ""), ("maybe", "Because.")])
def test_a_decision_needs_an_outcome_and_a_reason(desk, case, outcome, text):
    with pytest.raises(Invalid):
        desk.decide(case, outcome, text=text)
    assert stored(case).status == "open"


def test_a_decision_can_point_to_a_gap_in_the_rule(desk, case):
    entry = decide_objection(
        desk.actor("adjudicator"), objection_id=case, outcome="rejected", reason="Irony.", rule_gap=True
    )
    assert stored(case).rule_gap and entry.facts["rule_gap"]


def test_only_the_filer_withdraws_and_then_nobody_decides_or_appeals(desk, case):
    with pytest.raises(NotAllowed, match="Only whoever filed"):
        withdraw_objection(desk.actor("reviewer2"), objection_id=case)
    withdraw_objection(desk.actor("reviewer"), objection_id=case)
    for step in (lambda: desk.decide(case), lambda: appeal(desk, case)):
        with pytest.raises(Conflict, match="now withdrawn"):
            step()


def test_the_second_of_two_adjudicators_is_shown_the_first_decision(desk, case):
    first = desk.decide(case)
    with pytest.raises(Conflict, match="now upheld") as refused:
        desk.decide(case, "rejected", by="adjudicator2")
    assert list(refused.value.changes) == [first]


def test_whoever_filed_does_not_decide(desk):
    with pytest.raises(NotAllowed, match="You filed"):
        desk.decide(desk.object("fp-both", "Negative", by="both"), by="both")


@pytest.mark.parametrize("part", ["filed", "decided", "appealed"])
def test_an_appeal_goes_to_a_third_person(desk, part):
    who = {"filed": "reviewer", "decided": "adjudicator", "appealed": "reviewer2", part: "both"}
    case = desk.object("fp-both", "Negative", by=who["filed"])
    desk.decide(case, by=who["decided"])
    appeal(desk, case, by=who["appealed"])
    with pytest.raises(NotAllowed, match="third person"):
        desk.decide(case, by="both")
    assert "self_decided" not in desk.decide(case, by="adjudicator2").facts


def test_the_one_person_switch_and_each_self_decision_are_marked(desk):
    case = desk.object("fp-both", "Negative", by="both")
    switch = set_self_decision(desk.actor("admin"), allowed=True)
    assert (switch.action, switch.new_value) == ("setting_changed", "self-decision allowed")
    assert desk.decide(case, by="both").facts["self_decided"]
    appeal(desk, case, by="both")
    set_self_decision(desk.actor("admin"), allowed=False)
    with pytest.raises(NotAllowed):
        desk.decide(case, by="both")
    assert desk.faults() == []


def test_only_a_decision_is_appealed_and_only_once(desk, case):
    with pytest.raises(Conflict, match="now open"):
        appeal(desk, case)
    desk.decide(case)
    with pytest.raises(Invalid, match="needs a justification"):
        appeal(desk, case, text="")
    appeal(desk, case)
    assert desk.cells() == CORRECTED
    desk.decide(case, by="adjudicator2")
    with pytest.raises(Conflict, match="now upheld on appeal"):
        appeal(desk, case, by="reviewer")


@pytest.mark.parametrize(
    ("first", "second", "expected", "cells"),
    [
        ("upheld", "upheld", ("Negative", "objection"), CORRECTED),
        ("upheld", "rejected", ("N_Neutral", "appeal"), AT_FIRST),
        ("rejected", "upheld", ("Negative", "appeal"), CORRECTED),
        ("rejected", "rejected", ("N_Neutral", "two_coders"), AT_FIRST),
    ],
)
def test_an_appeals_outcome_refers_to_the_proposed_label(desk, case, first, second, expected, cells):
    desk.decide(case, first)
    appeal(desk, case)
    desk.decide(case, second, by="adjudicator2")
    assert (stored(case).status, reference(desk), desk.cells()) == (f"{second}_on_appeal", expected, cells)
    assert desk.faults() == []


def test_a_reversal_leaves_a_sentence_without_a_reference_if_it_had_none(desk):
    case = desk.object("unreferenced", "Positive")
    desk.decide(case)
    appeal(desk, case)
    desk.decide(case, "rejected", by="adjudicator2")
    assert (reference(desk, "unreferenced"), desk.cells(), desk.faults()) == ((None, ""), AT_FIRST, [])


@pytest.mark.parametrize("outcome", ["upheld", "rejected"])
def test_an_appeal_leaves_alone_a_reference_that_has_moved_since(desk, case, outcome):
    desk.decide(case)
    desk.decide(desk.object("fp-both", "Positive"))
    appeal(desk, case)
    entry = desk.decide(case, outcome, by="adjudicator2")
    assert (entry.old_value, entry.new_value, reference(desk)) == (
        "Positive",
        "Positive",
        ("Positive", "objection"),
    )


def test_a_reversal_does_not_undo_another_upheld_objection_for_the_same_label(desk, case):
    other = desk.object("fp-both", "Negative", by="reviewer2")
    desk.decide(case)
    desk.decide(other)
    appeal(desk, case)
    desk.decide(case, "rejected", by="adjudicator2")
    assert reference(desk) == ("Negative", "objection")


def test_other_objections_on_a_corrected_sentence_stay_open_and_are_overtaken(desk, case):
    other, elsewhere = desk.object("fp-both", "Positive"), desk.object("fn", "Positive")
    desk.decide(case)
    assert [stored(each).overtaken for each in (case, other, elsewhere)] == [False, True, False]
    assert (stored(other).status, desk.see("fp-both").standing.state.dispute) == ("open", "open")
    assert desk.decide(other).old_value == "Negative"


def test_a_rejection_overtakes_nothing(desk, case):
    other = desk.object("fp-both", "Positive")
    desk.decide(case, "rejected")
    assert not stored(other).overtaken


def test_a_step_from_an_out_of_date_view_is_refused_with_what_changed(desk, case):
    other, settled = desk.object("fp-both", "Positive"), desk.object("fp-both", "M_Positive")
    desk.decide(settled, "rejected")
    stale = desk.actor("both", seen_entry=desk.corpus.head)
    correction = desk.decide(other)
    for step in (
        lambda: decide_objection(stale, objection_id=case, outcome="upheld", reason="Yes."),
        lambda: appeal_decision(stale, objection_id=settled, justification="No."),
        lambda: file_objection(stale, sentence_id=desk.id("fp-both"), label="Negative", justification="So."),
    ):
        with pytest.raises(Conflict, match="changed while") as refused:
            step()
        assert refused.value.changes == [correction]
    assert desk.corpus.head == correction.number


def test_a_comment_or_another_sentences_case_puts_nobody_out_of_date(desk, case):
    adjudicator = desk.actor("adjudicator", seen_entry=desk.corpus.head)
    add_comment(desk.actor("reviewer2"), objection_id=case, text="I agree.")
    desk.decide(desk.object("fn", "Positive"))
    decide_objection(adjudicator, objection_id=case, outcome="upheld", reason="Yes.")
    assert (stored(case).status, desk.faults()) == ("upheld", [])


def test_a_double_submit_of_any_step_acts_once(desk):
    def twice(write, name, **arguments):
        head = desk.corpus.head
        first, second = (write(desk.actor(name, request_key=f"key {head}"), **arguments) for _ in range(2))
        assert (first, desk.corpus.head) == (second, head + 1)
        return first.objection

    case = twice(file_objection, "reviewer", sentence_id=desk.id("fn"), label="Positive", justification="So.")
    twice(add_comment, "reviewer", objection_id=case, text="Well?")
    twice(decide_objection, "adjudicator", objection_id=case, outcome="upheld", reason="Yes.")
    twice(appeal_decision, "reviewer2", objection_id=case, justification="No.")
    twice(decide_objection, "adjudicator2", objection_id=case, outcome="rejected", reason="No.")


def test_resending_a_form_with_the_other_outcome_is_refused(desk, case):
    adjudicator = desk.actor("adjudicator", request_key="one form")
    decide_objection(adjudicator, objection_id=case, outcome="upheld", reason="So.")
    with pytest.raises(Conflict, match="already sent once"):
        decide_objection(adjudicator, objection_id=case, outcome="rejected", reason="So.")


def test_a_proposed_label_that_was_merged_is_upheld_as_its_successor(desk):
    case = desk.object("fp-both", "M_Positive")
    revise(desk, drop={"M_Positive": "Positive"})
    assert (desk.decide(case).new_value, desk.faults()) == ("Positive", [])


def test_a_proposed_label_that_was_retired_can_only_be_rejected(desk):
    case = desk.object("fp-both", "M_Positive")
    revise(desk, drop={"M_Positive": None})
    with pytest.raises(Invalid, match="retired"):
        desk.decide(case)
    assert desk.decide(case, "rejected").new_value == "N_Neutral"


def test_a_reversal_restores_a_reference_whose_label_was_merged_meanwhile(desk, case):
    desk.decide(case)
    revise(desk, drop={"N_Neutral": "P_Neutral"})
    appeal(desk, case)
    desk.decide(case, "rejected", by="adjudicator2")
    assert (reference(desk), desk.faults()) == (("P_Neutral", "appeal"), [])
