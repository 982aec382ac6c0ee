"""A corpus's title changes, and an archived corpus only lets things be taken away."""

import re

import pytest

from annotations.actions.accounts.members import invite_member, set_member
from annotations.actions.audit.erasures import erase_text
from annotations.actions.audit.redactions import redact_text
from annotations.actions.coding.labels import take_sentences
from annotations.actions.corpora.archiving import rename_corpus, set_archived
from annotations.actions.disputes.notices import erase_contact, revoke_notice
from annotations.actions.importing.jobs import start_job
from annotations.models import Corpus
from annotations.refusals import Conflict, Invalid
from tests.builders.busy_corpus import addresses, busy_corpus
from tests.builders.hand_over import moved, row_counts
from tests.desk import command, record


def archive(desk):
    set_archived(desk.actor(), archived=True, reason="The study is over.")


def test_a_new_title_needs_a_reason_and_is_in_the_trail(desk):
    with pytest.raises(Invalid):
        rename_corpus(desk.actor(), title="Debates", reason=" ")
    assert "desk → Debates" in command(
        "change_corpus", "desk", "--title", "Debates", "--reason", "x", "--dry-run"
    )
    assert desk.corpus.title == "desk"
    assert desk.api("admin", "title", {"title": "Debates", "reason": "Clearer."}).status_code == 201
    assert (desk.corpus.title, desk.faults()) == ("Debates", [])


@pytest.mark.parametrize(
    "edit", [{"title": "Other"}, {"archived": True}, {"coders_per_sentence": 1}, {"decision_days": 3}]
)
def test_verification_finds_a_change_that_no_entry_made(desk, edit):
    Corpus.objects.update(**edit)
    assert desk.faults() == [f"The corpus’s “{min(edit)}” is not what the trail says."]


def test_an_archived_corpus_refuses_work_until_it_is_reopened(desk):
    archive(desk)
    before = row_counts()
    for write in (
        lambda: desk.object("fn", "Positive"),
        lambda: desk.code("in-test", "Negative"),
        lambda: desk.add([record("late")]),
        lambda: take_sentences(desk.actor("coder")),
        lambda: start_job(desk.actor("admin").user, kind="labels", slug="desk", options={}),
        lambda: invite_member(desk.actor(), name="new", roles=["coder"]),
        lambda: set_member(desk.actor(), name="coder", roles=["coder", "admin"]),
        lambda: rename_corpus(desk.actor(), title="Other", reason="x"),
    ):
        with pytest.raises(Conflict, match="archived"):
            write()
    assert row_counts() == before
    assert desk.api("admin", "archived", {"archived": False, "reason": "A new round."}).status_code == 201
    desk.object("fn", "Positive")
    assert desk.faults() == []


def test_text_and_access_can_still_be_taken_away(db):
    desk, values = busy_corpus()
    archive(desk)
    admin = desk.actor("admin")
    redact_text(admin, number=values["redact"]["number"], reason="Personal.")
    erase_text(admin, record_ids=["sample-002"], reason="Asked for.")
    erase_contact(admin, notice_id=values["notice_id"])
    revoke_notice(admin, notice_id=values["notice_id"])
    set_member(admin, name="coder", roles=["coder"], active=False)
    assert desk.faults() == []


def test_it_arrives_archived(desk, tmp_path):
    archive(desk)
    assert moved(desk, tmp_path).corpus.archived


def test_every_page_says_so_and_only_forms_that_work_stay(db):
    desk, values = busy_corpus()
    archive(desk)
    client, with_forms = desk.client("admin"), set()
    desk.actor("admin").user.memberships.update(roles=["coder", "reviewer", "adjudicator", "admin"])
    for name, address in addresses(values | {"entry": 2}).items():
        page = client.get(address) if address.startswith("/corpora/") else None
        if page and not page.streaming and '<main id="main"' in page.text and page.status_code in (200, 409):
            assert "is archived" in page.text, name
            if re.search(r'name="seen_entry" value="\d+">', page.text):
                with_forms.add(name)
    assert {"corpus_settings", "members", "notices", "redact"} <= with_forms
    assert {name for name in with_forms if not re.search("redact|erase", name)} == {
        "corpus_settings",
        "members",
        "notices",
    }
    assert client.get(desk.url("add_data")).status_code == 409
    assert desk.url("add_data") not in client.get(desk.url("members")).text
    home = client.get("/").context
    assert (home["table"].paginator.count, home["archived"]) == (0, [desk.corpus])
