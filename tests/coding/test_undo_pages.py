"""Undo and kept notes, as they work without a script."""

import pytest
from django.utils import timezone

from annotations.actions.spot_checks.coding import undo_spot_reconciliation
from annotations.actions.spot_checks.drawing import close_spot_check
from annotations.models import Reservation
from annotations.queries.spot_checks.items import Stage
from annotations.refusals import Conflict
from tests.builders.spot_checks import code, draw, drawn, reconcile, result
from tests.desk import Desk, record


@pytest.fixture
def settled(desk):
    """The record id of a spot check's only sentence, which the adjudicator has reconciled."""
    draw(desk, size=1)
    [record_id] = drawn(desk)
    code(desk, record_id, "Negative", "Positive")
    reconcile(desk, record_id, "M_Negative")
    return record_id


def test_a_spot_check_reconciliation_is_undone_from_the_finished_page(desk, settled):
    client = desk.client("adjudicator")
    offer = client.get(desk.url("spot_checks")).context["undo"]
    page = client.post(offer["url"], {"step": "undo"}, follow=True)
    assert (page.context["seen"]["record_id"], page.context["why_not"], page.context["undo"]) == (
        settled,
        False,
        None,
    )
    assert [(item.stage, item.missed) for item in result(desk).items] == [(Stage.DISPUTED, False)]
    assert desk.faults() == []


def test_only_its_author_undoes_it_and_only_while_the_check_is_open(desk, settled):
    with pytest.raises(Conflict):
        undo_spot_reconciliation(desk.actor("adjudicator2"), sentence_id=desk.id(settled))
    close_spot_check(desk.actor("admin"), number=1, reason="")
    assert desk.client("adjudicator").get(desk.url("spot_checks")).context["undo"] is None
    with pytest.raises(Conflict):
        undo_spot_reconciliation(desk.actor("adjudicator"), sentence_id=desk.id(settled))


@pytest.mark.parametrize("saved_meanwhile", [False, True])
def test_a_note_from_an_ended_session_comes_back_only_with_its_unlabelled_sentence(db, saved_meanwhile):
    desk = Desk.with_small_corpus([record(name) for name in "abc"], has_references=False)
    client, url, coder = desk.client("coder"), desk.url("coding"), desk.actor("coder").user
    client.post(url, {"step": "start"})
    client.logout()
    client.post(url, {"sentence": desk.id("b"), "label": "Negative", "text": "Ironic.", "author": coder.pk})
    Reservation.objects.update(expires=timezone.now())
    if saved_meanwhile:
        desk.code("b", "Negative")
    client.force_login(coder, "django.contrib.auth.backends.ModelBackend")
    page = client.get(url)
    assert [card["text"] for card in page.context["cards"]] == ([] if saved_meanwhile else ["Text of b."])
    assert ("Ironic." in page.text, "send it again" in page.text) == (not saved_meanwhile,) * 2
