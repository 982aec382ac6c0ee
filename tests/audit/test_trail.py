import csv
import io
import re
import subprocess
import sys

import pytest
from django.core.management import CommandError
from django.db import DatabaseError, connection, transaction

from annotations import trail
from annotations.actions.accounts.members import set_member
from annotations.models import (
    CoderLabel,
    Corpus,
    Entry,
    Move,
    Objection,
    Reference,
    Remark,
    Rule,
    Sentence,
    StateGroup,
    Summary,
)
from annotations.models.search_index import remove_from_index
from tests.desk import command
from tests.installation import ROOT

AWKWARD = ["=1+1", "'=1", "-1", "'-1", "a;=b\n@c", '"č, ć, đ"', "\\ \u2028 \x7f \x1f 🙂", "+x\t'-y"]


@pytest.fixture
def history(desk):
    """Entries 12 and 13 are an objection and its decision; 14 is the last."""
    desk.decide(desk.object("fp-both", "M_Negative"))
    desk.object("tn", "Negative")
    assert desk.corpus.head == 14
    return desk


@pytest.fixture
def export(history, tmp_path):
    command("export_audit", "desk", "-o", tmp_path / "trail.csv")
    return tmp_path / "trail.csv"


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def drop_the_guards():
    connection.check_constraints()
    if connection.vendor == "sqlite":
        for name in ("update", "delete", "replace"):
            sql(f"DROP TRIGGER entry_no_{name}")
    else:
        for name in ("change", "delete"):
            sql(f"DROP TRIGGER entry_no_{name} ON annotations_entry")


def first_fault(*flags):
    with pytest.raises(CommandError) as refusal:
        command("verify_audit", "desk", *flags)
    return str(refusal.value).splitlines()[1]


def entry(number):
    return Entry.objects.filter(number=number)


def swap_two_entries():
    for old, new in ((12, 99), (13, 12), (99, 13)):
        entry(old).update(number=new)


def insert_an_entry():
    for number in (14, 13, 12):
        entry(number).update(number=number + 1)
    forged = entry(11).get()
    forged.pk, forged.number = None, 12
    forged.save()


def add_a_label(**origin):
    sentence = Sentence.objects.first()
    CoderLabel.objects.create(
        corpus=sentence.corpus, sentence=sentence, coder="z", label="Positive", rule_version=1, **origin
    )


@pytest.mark.parametrize(
    "statement", ["UPDATE annotations_entry SET actor = 'x'", "DELETE FROM annotations_entry"]
)
def test_the_database_refuses_to_change_or_delete_an_entry(desk, statement):
    with pytest.raises(DatabaseError, match="cannot be changed or deleted"), transaction.atomic():
        sql(statement)


def test_an_entry_cannot_be_replaced_or_truncated_away(desk):
    replace = "INSERT OR REPLACE INTO annotations_entry SELECT * FROM annotations_entry"
    connection.check_constraints()
    with pytest.raises(DatabaseError, match="cannot be changed or deleted"), transaction.atomic():
        sql(replace if connection.vendor == "sqlite" else "TRUNCATE annotations_entry CASCADE")


TAMPERING = {
    "an entry changed": (lambda: entry(13).update(actor="x"), "Entry 13: its content does not match"),
    "an entry deleted": (lambda: entry(5).delete(), "Entry 5: it is missing"),
    "an entry inserted": (insert_an_entry, "Entry 12: it does not follow"),
    "entries reordered": (swap_two_entries, "Entry 12: it does not follow"),
    "a reason changed": (lambda: Remark.objects.filter(entry__number=13).update(text="x"), "Entry 13: its reason"),
    "a reason removed": (lambda: Remark.objects.filter(entry__number=12).delete(), "Entry 12: its reason"),
    "a redaction faked": (lambda: Remark.objects.update(text="", redacted_by=14), "Entry 12: .* no entry records"),
    "a text edited": (lambda: Sentence.objects.filter(record_id="fn").update(text="x"), "Entry 2: the stored sentences"),
    "a label edited": (lambda: CoderLabel.objects.filter(coder="a").update(label="Positive"), "Entry 2: .* coder labels"),
    "a label added to an entry": (lambda: add_a_label(entry=7), "Entry 7: the stored coder labels"),
    "a label added from nowhere": (add_a_label, "There are coder labels that no entry made"),
    "a reference edited": (lambda: Reference.objects.filter(entry=13).update(label="Positive"), "Entry 13: .* references"),
    "a reference deleted": (lambda: Reference.objects.filter(entry=None).delete(), "Entry 2: the stored references"),
    "a rule edited": (lambda: Rule.objects.update(content=Rule.objects.get().content | {"instructions": ""}), "Entry 1: .* rules"),
    "an outcome edited": (lambda: Objection.objects.filter(entry=12).update(status="rejected"), "Entry 13: objection"),
    "a count edited": (lambda: StateGroup.objects.filter(count=1).update(count=2), "The stored counts"),
    "a summary edited": (lambda: Summary.objects.filter(sentence__record_id="fn").update(coded="{}"), "Sentence fn: its summary"),
    "the past edited": (lambda: Move.objects.filter(entry=13).update(entry=12), "Sentence fp-both: its history"),
    "the past removed": (lambda: Move.objects.filter(entry=13).delete(), "Sentence fp-both: its history"),
    "the search index edited": (lambda: remove_from_index(Sentence.objects.filter(record_id="fn")), "The search index"),
    "the search index removed": (lambda: remove_from_index(Sentence.objects.all()), "The search index"),
}  # fmt: skip
if connection.vendor != "sqlite":  # no statement edits an index of PostgreSQL's
    TAMPERING = {case: steps for case, steps in TAMPERING.items() if "search index" not in case}


@pytest.mark.parametrize("case", TAMPERING)
def test_verifying_names_what_was_tampered_with(history, case):
    tamper, named = TAMPERING[case]
    assert "verifies: 14 entries" in command("verify_audit", "desk")
    drop_the_guards()
    tamper()
    assert re.match(named, first_fault())


def test_the_trail_extends_an_earlier_export(history, export):
    history.object("fn", "Positive")
    assert "It extends trail.csv" in command("verify_audit", "desk", "--against", export)


def test_only_an_earlier_export_exposes_a_trail_that_was_cut_short(history, tmp_path):
    set_member(history.actor(), name="late", roles=["coder"])
    command("export_audit", "desk", "-o", tmp_path / "trail.csv")
    drop_the_guards()
    entry(15).delete()
    assert "cut short" in first_fault()
    Corpus.objects.update(head=14, head_hash=entry(14).get().hash)
    assert history.faults() == []
    assert (
        first_fault("--against", tmp_path / "trail.csv")
        == "Entry 15: it is in trail.csv, but no longer in the trail."
    )


def test_only_an_earlier_export_exposes_a_trail_that_was_rewritten_whole(history, export):
    drop_the_guards()
    entry(13).update(actor="adjudicator2")
    previous = "0" * 64
    for each in Entry.objects.order_by("number"):
        each.previous_hash = previous
        texts = trail.as_texts([getattr(each, field) for field in trail.HASHED])
        previous = each.hash = trail.hash_of(str(history.corpus.uid), texts)
        each.save()
    Corpus.objects.update(head_hash=previous)
    assert history.faults() == []
    assert "Entry 13: it differs from trail.csv" in first_fault("--against", export)


def test_an_edited_export_is_no_evidence(export):
    export.write_bytes(export.read_bytes().replace(b"how the rule reads", b"what I was told"))
    assert first_fault("--against", export) == "Entry 13: its row in trail.csv was changed after the export."


def test_the_documented_snippet_checks_an_export(desk, tmp_path):
    for text in AWKWARD:
        desk.decide(desk.object("fn", "Positive", text=text), "rejected")
    export, script = tmp_path / "trail.csv", tmp_path / "check.py"
    command("export_audit", "desk", "-o", export)
    script.write_text(
        re.search(r"```python\n(.*?)```", (ROOT / "docs/audit-trail.md").read_text(), re.DOTALL)[1]
    )

    def check():
        return subprocess.run([sys.executable, "-I", "-S", script, export], capture_output=True, text=True)

    assert desk.corpus.head_hash in check().stdout
    assert "verifies" in command("verify_audit", "desk", "--against", export)
    export.write_bytes(export.read_bytes().replace(b"objection_rejected", b"objection_upheld", 1))
    assert check().stderr == "Entry 13 does not verify.\n"


def test_the_download_opens_in_a_spreadsheet_without_running_anything(desk):
    desk.object("fn", "Positive", text="=HYPERLINK(č, ć, đ)")
    response = desk.client("auditor").get(desk.url("export_audit"), {"action": "objection_filed"})
    content = b"".join(response.streaming_content)
    assert content.startswith(b"\xef\xbb\xbfnumber,time,actor,action,record_id,old_value,new_value,reason,")
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert (row["reason"], row["time"][-1]) == ("'=HYPERLINK(č, ć, đ)", "Z")


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ({"record_id": "fp-both"}, [13, 12]),
        ({"actor": "Reviewer"}, [14, 12]),
        ({"until": "2000-01-01"}, []),
        ({}, list(range(14, 0, -1))),
    ],
)
def test_the_page_filters_the_trail(history, query, numbers):
    page = history.client("reviewer").get(history.url("trail"), query).context["table"].page
    assert [each.record.number for each in page] == numbers
