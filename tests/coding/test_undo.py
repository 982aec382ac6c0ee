import pytest

from annotations.actions.coding.labels import undo_label
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.actions.disputes.objections import withdraw_objection
from annotations.actions.disputes.reviews import confirm_sentence, undo_confirmation
from annotations.models import Action
from annotations.queries.coding.stages import awaiting_reconciliation
from annotations.queries.undo import last_own_step
from annotations.refusals import Conflict
from tests.desk import record


@pytest.fixture(autouse=True)
def _the_trail_verifies(desk):
    yield
    assert desk.faults() == []


def do(desk, step, who, record_id, **more):
    return step(desk.actor(who), sentence_id=desk.id(record_id), **more)


def reviewed(desk, as_of=None):
    return desk.see("fp-one", as_of).standing.state.reviewed


def reconcile(desk, label="Negative"):
    return do(desk, reconcile_sentence, "adjudicator", "unreferenced", label=label, reason="Slipped.")


def test_an_undone_confirmation_puts_the_sentence_back_in_the_queue(desk):
    do(desk, confirm_sentence, "reviewer", "fp-one")
    confirmed = do(desk, confirm_sentence, "reviewer", "fp-one")
    with pytest.raises(Conflict):
        do(desk, undo_confirmation, "reviewer2", "fp-one")
    assert desk.api("reviewer", "sentences/fp-one/undo-review", {}).status_code == 201
    assert (reviewed(desk), reviewed(desk, confirmed.number)) == (False, True)
    with pytest.raises(Conflict):
        do(desk, undo_confirmation, "reviewer", "fp-one")


def test_another_person_s_review_outlasts_an_undo(desk):
    for who in ("reviewer", "reviewer2"):
        do(desk, confirm_sentence, who, "fp-one")
    do(desk, undo_confirmation, "reviewer", "fp-one")
    assert reviewed(desk)


@pytest.mark.parametrize("confirmed", [False, True])
def test_a_withdrawn_objection_is_no_review(desk, confirmed):
    if confirmed:
        do(desk, confirm_sentence, "reviewer2", "fp-one")
    withdraw_objection(desk.actor("reviewer"), objection_id=desk.object("fp-one", "Negative"))
    assert reviewed(desk) == confirmed


def test_an_undone_reconciliation_leaves_the_table_and_the_queue_as_they_were(desk):
    before = desk.cells()
    reconcile(desk)
    assert desk.cells() != before
    with pytest.raises(Conflict):
        do(desk, undo_reconciliation, "adjudicator2", "unreferenced")
    assert desk.api("adjudicator", "sentences/unreferenced/undo-reconciliation", {}).status_code == 201
    assert desk.cells() == before
    assert [seen.record_id for seen in awaiting_reconciliation(desk.reading())[:]] == ["unreferenced"]


def test_an_undone_reconciliation_does_not_return_or_keep_an_import_out(desk):
    for label in ("Negative", "M_Negative"):
        reconcile(desk, label)
        do(desk, undo_reconciliation, "adjudicator", "unreferenced")
        assert desk.see("unreferenced").standing.reference is None
    desk.add([record("unreferenced", "Positive P_Neutral", "Positive")])
    assert desk.see("unreferenced").standing.reference.name == "Positive"


def test_a_contested_reconciliation_cannot_be_undone(desk):
    reconcile(desk)
    desk.object("unreferenced", "Positive")
    with pytest.raises(Conflict, match="contested"):
        do(desk, undo_reconciliation, "adjudicator", "unreferenced")


def test_undoing_goes_back_through_one_s_own_steps(desk):
    for name in ("tn", "fn"):
        desk.code(name, "Negative")
    desk.code("tp-one", "Negative", by="coder2")
    for name in ("fn", "tn"):
        assert last_own_step(desk.actor("coder"), Action.SENTENCE_CODED).record_id == name
        do(desk, undo_label, "coder", name)
    assert last_own_step(desk.actor("coder"), Action.SENTENCE_CODED) is None


def test_undoing_a_label_that_was_given_twice_leaves_the_first(desk):
    for _time in range(2):
        desk.code("tn", "Negative")
    do(desk, undo_label, "coder", "tn")
    assert ("coder", "Negative", 1) in desk.see("tn").codings
