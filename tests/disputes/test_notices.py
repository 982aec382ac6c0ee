from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.actions.disputes.notices import erase_contact, issue_notice, renew_notice, revoke_notice
from annotations.actions.disputes.objections import (
    add_comment,
    appeal_decision,
    file_objection,
    withdraw_objection,
)
from annotations.models import Notice
from annotations.queries.audit.entries import trail_csv
from annotations.refusals import Invalid, NotAllowed, NotFound, TooOften
from tests.builders.disputes import CONTACT, Outsider
from tests.desk import Desk


def let_pass(monkeypatch, **span):
    later = timezone.now() + timedelta(**span)
    monkeypatch.setattr(timezone, "now", lambda: later)


def test_the_trail_holds_neither_contact_nor_token_and_the_notice_no_token(desk):
    outsider = Outsider(desk)
    outsider.object()
    export = b"".join(trail_csv(desk.corpus)).decode()
    assert "notice_issued" in export and f"notice {outsider.notice.pk}" in export
    assert "speaker" not in export.lower()
    assert outsider.token not in export + str(Notice.objects.values().get())
    assert desk.faults() == []


def test_only_this_corpus_s_admin_issues_revokes_and_erases(desk):
    notice, other = Outsider(desk).notice, Desk.with_small_corpus(slug="other")
    with pytest.raises(NotAllowed):
        issue_notice(desk.actor("both"), sentence_id=desk.id("fn"), contact=CONTACT)
    for write in (renew_notice, revoke_notice, erase_contact):
        with pytest.raises(NotAllowed):
            write(desk.actor("both"), notice_id=notice.pk)
        with pytest.raises(NotFound):
            write(other.actor("admin"), notice_id=notice.pk)


@pytest.mark.parametrize(("contact", "days"), [(" ", 30), (CONTACT, 0), (CONTACT, 366)])
def test_a_notice_needs_a_contact_and_an_end(desk, contact, days):
    with pytest.raises(Invalid):
        issue_notice(desk.actor("admin"), sentence_id=desk.id("fn"), contact=contact, days=days)


def test_a_double_submit_shows_the_same_link_and_another_request_a_new_one(desk):
    first, again, other, *keyless = (
        issue_notice(desk.actor("admin", request_key=key), sentence_id=desk.id("fn"), contact=CONTACT)
        for key in ("one", "one", "two", "", "")
    )
    assert first == again
    assert len({token for _notice, token in (first, other, *keyless)}) == Notice.objects.count() == 4


def test_a_holder_reaches_no_other_sentence_and_nobody_else_s_case(desk):
    holder = Outsider(desk).actor()
    with pytest.raises(NotFound):
        file_objection(holder, sentence_id=desk.id("fn"), label="Positive", justification="So.")
    for case in (desk.object("fp-both", "Negative"), Outsider(desk).object()):
        with pytest.raises(NotFound):
            withdraw_objection(holder, objection_id=case)
        desk.decide(case, "rejected")
        with pytest.raises(NotFound):
            appeal_decision(holder, objection_id=case, justification="No.")
        with pytest.raises(NotAllowed):
            add_comment(holder, objection_id=case, text="Hello.")


def test_a_revoked_link_stops_at_once_and_its_objection_is_still_decided(desk):
    outsider = Outsider(desk)
    case, holder = outsider.object(), outsider.actor()
    revoke_notice(desk.actor("admin"), notice_id=outsider.notice.pk)
    with pytest.raises(NotFound, match="withdrawn"):
        withdraw_objection(holder, objection_id=case)
    assert (desk.decide(case).new_value, desk.faults()) == ("Positive", [])


def test_a_link_expires(desk, monkeypatch):
    outsider = Outsider(desk)
    let_pass(monkeypatch, days=89)
    assert outsider.object()
    let_pass(monkeypatch, days=1)
    with pytest.raises(NotFound, match="expired"):
        outsider.actor()


def test_erasing_a_contact_leaves_the_link_working(desk):
    outsider = Outsider(desk)
    erase_contact(desk.actor("admin"), notice_id=outsider.notice.pk)
    assert outsider.object()
    assert (Notice.objects.get().contact, desk.faults()) == ("", [])


def test_each_link_takes_ten_steps_in_a_day(desk, monkeypatch):
    outsider = Outsider(desk)
    for _ in range(5):
        withdraw_objection(outsider.actor(), objection_id=outsider.object())
    with pytest.raises(TooOften):
        outsider.object()
    assert Outsider(desk).object()
    let_pass(monkeypatch, hours=24)
    assert outsider.object()
