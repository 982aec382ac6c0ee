"""A corpus goes into a file, and comes out whole or not at all."""

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import models
from django.test import Client

from annotations import limits
from annotations.actions.accounts.members import set_member
from annotations.actions.accounts.tokens import issue_token
from annotations.actions.audit.erasures import erase_text
from annotations.actions.corpora.receiving import link_name
from annotations.actions.corpora.sample import load_library_sample
from annotations.actions.corpora.settings import set_decision_days
from annotations.actions.disputes.notices import renew_notice
from annotations.actions.disputes.objections import appeal_decision
from annotations.actions.importing.batch_rows import BatchRows
from annotations.models import Entry, Mailbox, Notice, Objection, Token
from annotations.models.corpus_tables import PLAIN_IDS, corpus_tables
from annotations.queries.corpora.hand_over import TABLES_LEFT_OUT, carried_tables
from annotations.queries.disputes.inbox import waiting_for
from annotations.refusals import Invalid, NotAllowed
from tests.builders import rounds
from tests.builders.busy_corpus import busy_corpus
from tests.builders.eventful import live_through_everything
from tests.builders.hand_over import exported, forge, members_of, moved, repack, row_counts
from tests.desk import Desk, command, record

OF_THE_INSTALLATION = {"Account", "Job", "Mailbox", "PasswordLink", "Token"}


def test_every_table_is_carried_or_knowingly_left_out():
    every = {each.__name__ for each in apps.get_app_config("annotations").get_models(True)}
    assert every - {each.__name__ for each in carried_tables()} == OF_THE_INSTALLATION | TABLES_LEFT_OUT


def test_no_carried_table_has_a_column_for_a_mail_address():
    fields = (field for table in carried_tables() for field in table._meta.concrete_fields)
    assert [field for field in fields if isinstance(field, models.EmailField)] == []


def test_every_number_that_could_be_a_row_id_is_known():
    wide = {
        f"{table.__name__}.{field.name}"
        for table in corpus_tables()
        for field in table._meta.concrete_fields
        if isinstance(field, models.BigIntegerField) and not field.primary_key and field.name != "seed"
    }
    assert wide == set(PLAIN_IDS)


def test_a_corpus_whose_ids_are_all_taken_reads_the_same_at_every_entry_after_two_moves(desk, tmp_path):
    live_through_everything(desk)
    set_decision_days(desk.actor(), days=3)
    set_decision_days(desk.actor(), days=0)
    command("export_audit", "desk", "-o", tmp_path / "first.csv")
    copy = moved(desk, tmp_path)
    copy.seat_the_cast()
    copy.decide(copy.object("tn", "Negative"))
    command("export_audit", "copy", "-o", tmp_path / "second.csv")
    third = moved(copy, tmp_path, "third")
    command("export_audit", "third", "-o", tmp_path / "third.csv")
    for export in ("first.csv", "second.csv", "third.csv"):
        assert f"It extends {export}" in command("verify_audit", "third", "--against", tmp_path / export)
    for entry in range(2, desk.corpus.head + 1):
        here, there = (command("confusion", slug, "--json", "--as-of", entry) for slug in ("desk", "third"))
        assert there.replace("third", "desk") == here
    third.add([record("after", "Negative Negative", "Negative")])
    assert third.faults() == desk.faults() == []


def test_erasures_and_withdrawals_verify_on_both_sides_of_a_move(desk, tmp_path):
    wrong = desk.add([record("wrong", "Negative Negative", "Negative")]).entry.number
    command("withdraw_import", "desk", wrong, "--reason", "The wrong file.")
    erase_text(desk.actor(), record_ids=["fn"], reason="Asked for.")
    copy = moved(desk, tmp_path)
    assert copy.cells() == desk.cells()
    erase_text(copy.actor(), record_ids=["tn"], reason="Asked for.")
    assert copy.faults() == moved(copy, tmp_path, "third").faults() == []


def test_a_round_goes_on_under_a_linked_name(db, tmp_path):
    desk = rounds.study()
    rounds.make_round(desk)
    desk.code(rounds.hand(desk)[0], "Positive")
    copy = moved(desk, tmp_path)
    set_member(copy.actor(), name="ana", roles=["coder"])
    assert rounds.hand(copy, "ana") == []
    link_name(copy.actor(), name="coder", account="ana", reason="The same person.")
    assert sorted(rounds.work_through(copy, "ana")) == sorted(rounds.work_through(desk)) != []
    assert copy.faults() == []


def test_several_questions_move(db, tmp_path):
    load_library_sample()
    moved(Desk("sample-library"), tmp_path)
    here, there = (command("agreement", slug, "--json") for slug in ("sample-library", "copy"))
    assert there.count('"alpha"') == here.count('"alpha"') > 0
    assert Desk("copy").faults() == []


def test_the_file_holds_no_secret_contact_or_other_corpus(db, tmp_path):
    desk, _values = busy_corpus()
    Desk("other").add([record("x", text="Said in another corpus.")])
    Notice.objects.update(contact="Ilica 1, Zagreb")
    admin = User.objects.get(username="admin")
    Mailbox.objects.create(user=admin, address="admin@example.org", language="en")
    issue_token(admin, name="t")
    held = b"".join(members_of(exported(desk, tmp_path)).values()).decode()
    secrets = [admin.password, Token.objects.get().digest, Notice.objects.get().token_digest]
    assert [each for each in (*secrets, "Ilica", "example.org", "another corpus.") if each in held] == []


def test_a_notice_arrives_dead_and_can_be_renewed(db, tmp_path):
    desk, _values = busy_corpus()
    copy = moved(desk, tmp_path)
    notice = Notice.objects.get(corpus=copy.corpus)
    assert not notice.is_live
    assert renew_notice(copy.actor(), notice_id=notice.pk)[0].is_live
    assert copy.faults() == []


def test_an_import_that_is_under_way_stays_behind(desk, tmp_path, monkeypatch):
    stage = BatchRows.stage
    monkeypatch.setattr(BatchRows, "stage", lambda *args: (stage(*args), exported(desk, tmp_path)))
    desk.add([record("unpublished", "Negative Negative", "Negative")])
    assert b"unpublished" not in b"".join(members_of(tmp_path / "desk.zip").values())
    assert "verifies" in command("import_corpus", tmp_path / "desk.zip", "--corpus", "copy")


@pytest.mark.parametrize(
    ("table", "column", "change"),
    [
        ("Sentence", "text", str.upper),
        ("Sentence", "text", len),
        ("Sentence", "folded", str.upper),
        ("Sentence", "corpus_id", lambda pk: pk - 1),
        ("CoderLabel", "label", lambda label: "Positive"),
        ("CoderLabel", "sentence_id", lambda pk: pk - 100),
        ("Entry", "actor", lambda name: "eve"),
        ("Entry", "user_id", lambda pk: None),
        ("Entry", "time", lambda time: "yesterday"),
        ("Remark", "text", str.upper),
        ("StateGroup", "count", lambda count: count + 1),
        ("StateGroup", "packed", lambda packed: packed.replace("Negative", "Positive")),
        ("Summary", "coded", lambda coded: "{}"),
        ("Move", "entry", lambda entry: 2),
        ("Objection", "status", lambda status: "open"),
        ("Objection", "decided_by_id", lambda pk: None),
        ("Corpus", "title", str.upper),
        ("Corpus", "archived", lambda archived: True),
        ("Corpus", "allows_self_decision", lambda allowed: True),
        ("Corpus", "head", lambda head: head + 1),
        ("Corpus", "last_sentence", lambda pk: pk - 1),
        ("Rule", "content", lambda content: []),
    ],
)
def test_a_forged_file_is_refused_and_leaves_nothing(desk, tmp_path, table, column, change):
    desk.decide(desk.object("fp-both", "M_Negative"))
    path, before = exported(desk, tmp_path), row_counts()
    forge(path, table, column, change)
    with pytest.raises(CommandError, match=r"does not verify|was changed"):
        command("import_corpus", path, "--corpus", "copy")
    assert row_counts() == before


def test_a_cut_edited_or_wrong_file_is_refused(desk, tmp_path):
    path, before = exported(desk, tmp_path), row_counts()
    whole, members = path.read_bytes(), members_of(path)
    spoilers = [
        *(lambda size=size: path.write_bytes(whole[:size]) for size in range(0, len(whole), 499)),
        lambda: repack(path, members | {"User.jsonl": members["User.jsonl"].replace(b"coder", b"other")}),
        lambda: repack(path, members | {"Sentence.jsonl": b""}),
        lambda: repack(path, members | {"corpus.json": b"[]"}),
        lambda: repack(path, {"labels.csv": b"id,text"}),
    ]
    for spoil in spoilers:
        spoil()
        with pytest.raises(CommandError, match=r"cut short|not a corpus"):
            command("import_corpus", path, "--corpus", "copy")
    assert row_counts() == before


@pytest.mark.parametrize("limit", ["MOST_FILE_BYTES", "MOST_UNPACKED_BYTES", "MOST_ROWS"])
def test_the_file_limits_apply(desk, tmp_path, monkeypatch, limit):
    path = exported(desk, tmp_path)
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(CommandError, match=r"larger than|more than"):
        command("import_corpus", path, "--corpus", "copy")


def test_a_name_that_is_taken_is_refused(desk, tmp_path):
    with pytest.raises(CommandError, match="already a corpus"):
        command("import_corpus", exported(desk, tmp_path))


def test_an_account_of_the_same_name_is_someone_else_until_it_is_linked(desk, tmp_path):
    desk.code("in-test", "Negative")
    copy = moved(desk, tmp_path)
    assert not copy.corpus.memberships.exists()
    assert not Entry.objects.filter(corpus=copy.corpus, user__is_active=True).exists()
    with pytest.raises(Invalid, match="not a member"):
        link_name(copy.actor(), name="coder", account="coder", reason="The same person.")
    copy.seat_the_cast()
    assert copy.actor("coder").name == "coder*"
    command("change_corpus", "copy", "--link", "coder=coder2", "--reason", "The same person.")
    assert copy.code("in-test", "Positive", by="coder2").old_value == "Negative"
    assert copy.faults() == []


def test_a_linked_account_cannot_decide_its_names_cases_even_after_another_move(desk, tmp_path):
    case = desk.object("fp-both", "M_Negative")
    desk.decide(case)
    appeal_decision(desk.actor("reviewer2"), objection_id=case, justification="It only reports.")
    copy = moved(moved(desk, tmp_path), tmp_path, "third")
    appeal = Objection.objects.get(corpus=copy.corpus).pk
    for name in ("reviewer", "adjudicator", "reviewer2"):
        set_member(copy.actor(), name=f"new-{name}", roles=["adjudicator"])
        link_name(copy.actor(), name=name, account=f"new-{name}", reason="The same person.")
        with pytest.raises(NotAllowed, match="third person"):
            copy.decide(appeal, by=f"new-{name}")
        assert not waiting_for(copy.actor(f"new-{name}")).exists()
    link_name(copy.actor(), name="reviewer2", account="", reason="Not the same person after all.")
    copy.decide(appeal, by="new-reviewer2")
    assert copy.faults() == []


def test_the_api_exports_previews_and_loads_for_an_admin_who_then_runs_it(desk):
    content = desk.api("admin", "file").getvalue()
    token = issue_token(User.objects.get(username="admin"), name="t")
    client, url = Client(headers={"Authorization": f"Bearer {token}"}), "/api/v1/corpus-files?corpus=copy"
    before = row_counts()
    preview = client.post(f"{url}&dry_run=true", content, "application/zip")
    assert (preview.status_code, preview.json()["entries"], row_counts()) == (200, desk.corpus.head, before)
    assert client.post(url, content[:-9], "application/zip").status_code == 422
    assert [client.post(url, content, "application/zip").status_code for _ in range(2)] == [201, 409]
    link = {"name": "admin", "account": "admin", "reason": "That is me."}
    assert Desk("copy").api("admin", "linked-names", link).status_code == 201
    assert Desk("copy").faults() == []


def test_the_file_is_not_mistaken_for_labels(desk, tmp_path):
    with pytest.raises(CommandError, match=r"holds a whole corpus.*import_corpus"):
        command("import_labels", exported(desk, tmp_path), "--corpus", "other")
