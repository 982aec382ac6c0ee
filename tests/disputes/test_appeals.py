"""What appeals leave standing, and who has a say in a case that came by notice."""

from itertools import permutations

import pytest

from annotations.actions.accounts.members import set_member
from annotations.actions.corpora.settings import set_self_decision
from annotations.actions.disputes.notices import renew_notice
from annotations.actions.disputes.objections import appeal_decision
from annotations.queries.disputes.inbox import undecidable, waiting_for
from annotations.queries.figures.confusion import confusion
from annotations.refusals import NotAllowed
from tests.builders.disputes import Outsider, appeal
from tests.desk import Desk, record


def reference(desk, record_id="fp-both"):
    return desk.see(record_id).standing.state.reference


def reverse(desk, case):
    appeal(desk, case)
    desk.decide(case, "rejected", by="adjudicator2")


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_reference_is_what_the_standing_steps_give_in_any_order(desk, order):
    labels, cases = ["Negative", "Positive", "M_Negative"], []
    for label in labels:
        cases.append(desk.object("fp-both", label))
        desk.decide(cases[-1])
    standing = dict(enumerate(labels))
    for position in order:
        reverse(desk, cases[position])
        del standing[position]
        assert reference(desk) == [*["N_Neutral"], *standing.values()][-1]
    assert desk.faults() == []


def test_coders_who_agreed_meanwhile_set_the_reference_when_a_correction_is_reversed(db):
    desk = Desk.with_small_corpus([record("a"), record("b", "Negative")], has_references=False)
    case = desk.object("a", "Negative")
    desk.decide(case)
    for coder in ("coder", "coder2"):
        desk.code("a", "Positive", by=coder)
    reverse(desk, case)
    assert reference(desk, "a") == "Positive"


@pytest.mark.parametrize(
    ("first", "keep", "change"),
    [("upheld", "Keep Negative", "Restore N_Neutral"), ("rejected", "Keep N_Neutral", "Change to Negative")],
)
def test_an_appeal_s_buttons_are_named_by_their_result(desk, first, keep, change):
    case = desk.object("fp-both", "Negative")
    desk.decide(case, first)
    appeal(desk, case)
    page = desk.client("adjudicator2").get(desk.url("objection", case))
    buttons = {outcome.button: outcome.value for outcome in page.context["case"].outcomes}
    assert list(buttons) == [keep, change]
    assert keep in page.text and "Uphold" not in page.text
    desk.decide(case, buttons[change], by="adjudicator2")
    assert reference(desk) == change.split()[-1]


def test_whoever_issued_a_link_is_a_party_to_its_cases(desk):
    set_member(desk.actor(), name="admin", roles=["admin", "adjudicator"])
    case = Outsider(desk).object()
    assert not waiting_for(desk.actor("admin")).exists()
    with pytest.raises(NotAllowed):
        desk.decide(case, by="admin")
    set_self_decision(desk.actor("admin"), allowed=True)
    assert desk.decide(case, by="admin").facts["self_decided"]


def test_renewing_a_link_makes_one_a_party_and_may_leave_nobody_to_decide(desk):
    outsider = Outsider(desk)
    case = outsider.object()
    for name in ("adjudicator", "adjudicator2", "both", "reviewer"):
        set_member(desk.actor(), name=name, roles=["admin", "adjudicator"])
    for name in ("adjudicator", "adjudicator2", "both", "reviewer"):
        assert not undecidable(desk.corpus).exists()
        renew_notice(desk.actor(name), notice_id=outsider.notice.pk)
    assert [each.pk for each in undecidable(desk.corpus)] == [case]


def test_only_the_holder_appeals_their_rejected_objection(desk):
    outsider = Outsider(desk)
    case = outsider.object()
    desk.decide(case, "rejected")
    assert 'value="appeal"' not in desk.client("reviewer").get(desk.url("objection", case)).text
    with pytest.raises(NotAllowed, match="only its author"):
        appeal(desk, case)
    assert appeal_decision(outsider.actor(), objection_id=case, justification="Read it again.")


def test_the_holder_is_told_of_a_reviewer_s_appeal_but_not_its_words(desk):
    outsider = Outsider(desk)
    case = outsider.object()
    desk.decide(case, text="You did praise them.")
    with pytest.raises(NotAllowed, match="nothing to appeal"):
        appeal_decision(outsider.actor(), objection_id=case, justification="Yes.")
    appeal(desk, case, text="This speaker always lies.")
    page = outsider.client().get(outsider.url).text
    assert "Appeal filed" in page and "You did praise them." in page
    assert "always lies" not in page


def test_a_reversed_correction_leaves_no_mark_on_the_reference(db):
    desk = Desk.with_small_corpus([record("a", "Negative Negative")], has_references=False)
    before, case = desk.see("a").standing.state, desk.object("a", "Positive")
    desk.decide(case)
    reverse(desk, case)
    assert desk.see("a").standing.state == before._replace(reviewed=True, dispute="closed")
    assert confusion(desk.reading()).table.by_construction
