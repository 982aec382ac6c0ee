import pytest

from annotations.actions.spot_checks.coding import code_spot_sentence, take_spot_sentences, undo_spot_label
from annotations.actions.spot_checks.drawing import close_spot_check
from annotations.models import SpotLabel
from annotations.refusals import Conflict, Invalid, NotAllowed
from tests.builders.spot_checks import code, draw, drawn, reconcile, result
from tests.builders.versions import revise


def outcome(desk, record_id, number=1):
    item = result(desk, number).items[drawn(desk, number).index(record_id)]
    return item.stage, item.settled_as and item.settled_as.name, item.missed


def undo(desk, record_id):
    return undo_spot_label(desk.actor("coder"), sentence_id=desk.id(record_id))


def test_unanimous_coders_settle_a_sentence_and_change_no_vote_or_reference(desk):
    draw(desk)
    cells, before = desk.cells(), desk.see("tn")
    code(desk, "tn", "Negative")
    assert outcome(desk, "tn") == ("uncoded", None, False)
    code(desk, "tn", "Negative", "Negative")
    assert outcome(desk, "tn") == ("agreed", "Negative", True)
    after = desk.see("tn")
    assert (desk.cells(), after.codings, after.standing) == (cells, before.codings, before.standing)
    assert desk.faults() == []


def test_an_adjudicator_settles_a_disagreement_once_and_with_a_reason(desk):
    draw(desk)
    with pytest.raises(Conflict):
        reconcile(desk, "tn", "M_Negative")
    code(desk, "tn", "Negative", "Positive")
    with pytest.raises(Invalid, match="needs a reason"):
        reconcile(desk, "tn", "M_Negative", reason=" ")
    reconcile(desk, "tn", "M_Negative")
    assert outcome(desk, "tn") == ("reconciled", "M_Negative", True)
    for again in (lambda: reconcile(desk, "tn", "Positive"), lambda: undo(desk, "tn")):
        with pytest.raises(Conflict):
            again()


def test_a_reconciliation_of_labels_that_have_changed_since_is_refused(desk):
    draw(desk)
    code(desk, "tn", "Negative", "Positive")
    seen = desk.corpus.head
    code(desk, "tn", "N_Neutral")
    with pytest.raises(Conflict, match="changed while"):
        reconcile(desk, "tn", "Negative", seen_entry=seen)


def test_an_undone_label_puts_the_sentence_back_in_the_coders_hand(desk):
    draw(desk)
    code(desk, "tn", "Negative", "Negative")
    undo(desk, "tn")
    assert outcome(desk, "tn") == ("uncoded", None, False)
    assert desk.id("tn") in take_spot_sentences(desk.actor("coder"))


def test_a_sentence_goes_to_no_more_coders_than_it_needs(desk):
    draw(desk, coders=1)
    assert take_spot_sentences(desk.actor("coder")) == [desk.id(each) for each in drawn(desk)]
    assert take_spot_sentences(desk.actor("coder2")) == []
    with pytest.raises(NotAllowed):
        code_spot_sentence(desk.actor("coder2"), sentence_id=desk.id("tn"), label="Negative")


def test_closing_empties_the_coders_hands(desk):
    draw(desk)
    assert take_spot_sentences(desk.actor("coder"))
    close_spot_check(desk.actor("admin"), number=1, reason="No time.")
    assert take_spot_sentences(desk.actor("coder")) == []


def test_a_sentence_in_two_open_spot_checks_is_coded_once_for_both(desk):
    draw(desk), draw(desk)
    assert len(take_spot_sentences(desk.actor("coder"))) == 3
    code(desk, "tn", "Negative", "Negative")
    assert outcome(desk, "tn", 1) == outcome(desk, "tn", 2) == ("agreed", "Negative", True)


def test_labels_follow_a_rename_and_a_merge_and_a_retired_one_is_coded_again(desk):
    draw(desk)
    code(desk, "tn", "Negative", "M_Negative")
    code(desk, "fn", "N_Neutral", "N_Neutral")
    revise(desk, edit={"Negative": {"name": "Hostile"}}, drop={"M_Negative": "Hostile", "N_Neutral": None})
    assert outcome(desk, "tn") == ("agreed", "Hostile", True)
    assert outcome(desk, "fn") == ("uncoded", None, False)
    assert desk.id("fn") in take_spot_sentences(desk.actor("coder"))
    assert desk.faults() == []


def test_verifying_finds_a_changed_label(desk):
    draw(desk)
    code(desk, "tn", "Negative")
    SpotLabel.objects.update(label="Positive")
    assert [fault for fault in desk.faults() if "are not the ones that it recorded" in fault]
