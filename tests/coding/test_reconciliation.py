import pytest

from annotations.actions.accounts.members import set_member
from annotations.actions.coding.reconciliation import reconcile_sentence, take_next_reconciliation
from annotations.queries.coding.stages import awaiting_reconciliation
from annotations.refusals import Conflict, Invalid, NotAllowed
from tests.desk import Desk, record

CODED = [
    record("within-a-group", "Negative M_Negative"),
    record("across-groups", "M_Negative N_Neutral"),
    record("wide", "Negative Positive"),
    record("agreed", "Negative Negative"),
    record("half", "Negative"),
]


@pytest.fixture
def coded(db):
    desk = Desk.with_small_corpus(CODED, has_references=False)
    yield desk
    assert desk.faults() == []


def reconcile(desk, record_id, label="P_Neutral", by="adjudicator", reason="It only reports."):
    return reconcile_sentence(desk.actor(by), sentence_id=desk.id(record_id), label=label, reason=reason)


def queue(desk):
    return [seen.record_id for seen in awaiting_reconciliation(desk.reading())[:]]


def test_the_widest_gap_comes_first_and_two_adjudicators_get_different_sentences(coded):
    assert queue(coded) == ["wide", "across-groups", "within-a-group"]
    assert take_next_reconciliation(coded.actor("adjudicator")) == coded.id("wide")
    assert take_next_reconciliation(coded.actor("adjudicator2")) == coded.id("across-groups")


def test_the_reference_may_be_neither_coders_label_and_needs_a_reason(coded):
    with pytest.raises(Invalid):
        reconcile(coded, "wide", reason=" ")
    before = coded.see("wide")
    reconcile(coded, "wide")
    after = coded.see("wide")
    assert (after.standing.state.reference, after.standing.state.path) == ("P_Neutral", "reconciled")
    assert (after.codings, after.standing.score) == (before.codings, before.standing.score)
    assert "wide" not in queue(coded)


@pytest.mark.parametrize(
    ("record_id", "why"), [("agreed", "file an objection"), ("half", "waiting for coders")]
)
def test_only_a_fully_coded_sentence_without_a_reference_is_reconciled(coded, record_id, why):
    with pytest.raises(Conflict, match=why):
        reconcile(coded, record_id)


def test_an_objection_is_decided_first_and_its_author_does_not_reconcile_afterwards(coded):
    objection = coded.object("wide", "P_Neutral", by="both")
    assert "wide" not in queue(coded)
    with pytest.raises(Conflict, match="waits for a decision"):
        reconcile(coded, "wide")
    coded.decide(objection, "rejected")
    with pytest.raises(NotAllowed):
        reconcile(coded, "wide", by="both")
    assert reconcile(coded, "wide", "Negative").new_value == "Negative"


def test_reconciling_ones_own_disagreement_is_marked(coded):
    set_member(coded.actor(), name="coder", roles=["coder", "adjudicator"])
    coded.code("half", "Positive")
    assert reconcile(coded, "half", by="coder").facts == {"coded_it_too": True}
