import re

import pytest
from django.test import Client

from annotations.actions.accounts.members import set_member
from annotations.actions.audit.redactions import redact_text
from annotations.actions.disputes.objections import add_comment
from annotations.models import Objection
from tests.builders.disputes import CONTACT, Outsider, appeal
from tests.desk import Desk, record

SAID = "The budget is a fine one."
TEAM = {"zz-reviewer": "reviewer", "zz-judge": "adjudicator", "zz-appeals": "adjudicator"}


@pytest.fixture
def desk(db):
    """Every name that the holder must not see starts with zz."""
    coded = record("fp-both", "Negative Negative", "N_Neutral", text=SAID)
    coded = coded._replace(labels=(("zz-first", "Negative"), ("zz-second", "Negative")))
    desk = Desk.with_small_corpus([coded, record("other", "Negative Negative", "Negative")])
    for name, role in TEAM.items():
        set_member(desk.actor(), name=name, roles=[role])
    return desk


def test_the_admin_issues_a_link_whose_token_is_in_no_address_that_a_server_sees(desk):
    admin, new = desk.client("admin"), desk.url("new_notice", desk.id("fp-both"))
    sentence = desk.url("sentence", desk.id("fp-both"))
    assert new in admin.get(sentence).text and new not in desk.client("both").get(sentence).text
    issued = admin.post(new, {"text": CONTACT, "days": "30"}).text
    link, path, token = re.search(r'value="(http://testserver(/notice/\d+/)#([\w-]{43}))"', issued).groups()
    holder = Client()
    assert SAID not in holder.get(path).text
    page = holder.post(path, {"link": link}, follow=True)
    assert page.redirect_chain == [(path, 302)] and SAID in page.text and token not in page.text
    assert (holder.cookies["prigovor_notice"]["path"], holder.cookies["prigovor_notice"]["httponly"]) == (
        path,
        True,
    )
    assert token not in admin.get(desk.url("notices")).text


def test_a_token_opens_its_own_notice_and_nothing_else(desk):
    outsider, other = Outsider(desk), Outsider(desk, "other")
    holder = outsider.client()
    assert holder.get(other.url).status_code == 404
    assert holder.get(desk.url("sentence", desk.id("fp-both"))).status_code == 302
    for link in (other.token, outsider.token[:-1], "", "č"):
        page = Client().post(outsider.url, {"link": link})
        assert page.status_code == 404 and "not complete" in page.text and SAID not in page.text


def test_the_holder_sees_reasons_and_outcomes_but_no_name_discussion_or_other_objection(desk):
    outsider = Outsider(desk)
    desk.object("fp-both", "Negative", by="zz-reviewer", text="zz: the team's objection")
    Outsider(desk).object(text="zz: another outsider's objection")
    case = outsider.object()
    add_comment(desk.actor("zz-reviewer"), objection_id=case, text="zz: the discussion")
    desk.decide(case, by="zz-judge", text="It is praise, whatever ZZ-First and zz-reviewer say.")
    appeal(desk, case, by="zz-reviewer", text="I think zz-judge missed the irony.")
    desk.decide(case, "rejected", by="zz-appeals", text="It is ironic.")
    page = outsider.client().get(outsider.url).text
    for shown in ("2 of 2 coders", "Coding rule", "praise, whatever […] and […] say.", "rejected on appeal"):
        assert shown in page
    assert not re.search("zz[-:][a-z ]{5}", page, re.IGNORECASE)
    assert "/corpora/" not in page and CONTACT not in page


def test_a_refusal_keeps_the_holder_s_text_and_names_nobody(desk):
    outsider = Outsider(desk)
    case, holder, seen = outsider.object(), outsider.client(), desk.corpus.head
    desk.decide(case, "rejected", by="zz-judge")
    desk.decide(desk.object("fp-both", "Negative", by="zz-reviewer", text="zz: their words"), by="zz-judge")
    for step in ("object", "withdraw", "appeal"):
        form = {"step": step, "objection": case, "label": "Positive", "text": "My words.", "seen_entry": seen}
        page = holder.post(outsider.url, form)
        assert page.status_code == 409 and "My words." in page.text
        assert not re.search("zz[-:][a-z ]{5}", page.text)


def test_the_holder_no_longer_sees_redacted_text(desk):
    outsider = Outsider(desk)
    outsider.object(text="Too personal.")
    redact_text(desk.actor("admin"), number=desk.corpus.head, reason="On request.")
    page = outsider.client().get(outsider.url).text
    assert "This text was removed." in page and "Too personal." not in page


def test_revoking_from_the_list_shuts_an_open_page_and_erasing_clears_the_contact(desk):
    outsider, admin = Outsider(desk), desk.client("admin")
    holder, form = outsider.client(), {"notice": outsider.notice.pk}
    assert CONTACT in admin.post(desk.url("notices"), {**form, "step": "revoke"}, follow=True).text
    page = holder.post(outsider.url, {"step": "object", "label": "Positive", "text": "My words."})
    assert page.status_code == 404 and "My words." in page.text and SAID not in page.text
    assert not Objection.objects.exists()
    assert CONTACT not in admin.post(desk.url("notices"), {**form, "step": "erase"}, follow=True).text
    assert desk.client("auditor").get(desk.url("notices")).status_code == 403


def test_a_new_link_replaces_a_revoked_one_and_opens_the_same_case(desk):
    outsider, admin = Outsider(desk), desk.client("admin")
    outsider.object(text="My first words.")
    old, form = outsider.client(), {"notice": outsider.notice.pk}
    admin.post(desk.url("notices"), {**form, "step": "revoke"})
    renewed = admin.post(desk.url("notices"), {**form, "step": "renew"}).text
    outsider.token = re.search(r'#([\w-]{43})"', renewed)[1]
    assert "My first words." in outsider.client().get(outsider.url).text
    assert (old.get(outsider.url).status_code, desk.faults()) == (404, [])
