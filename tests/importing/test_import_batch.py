from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from annotations.actions.corpora.sample import load_sample
from annotations.actions.importing import staging
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.actions.importing.parlasent import import_parlasent
from annotations.formats import spool
from annotations.models import Batch, CoderLabel, Objection, Sentence
from annotations.permissions import corpora_of
from annotations.problems import BadFile
from annotations.queries.corpora.sentences import Selection
from annotations.refusals import NotAllowed, NotFound
from tests.desk import SMALL, Desk, command, dataset, record

NEW = [record(f"new-{n}", "Negative Negative", "Negative") for n in range(5)]


@pytest.fixture(autouse=True)
def _short_turns(monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 2)


def between_turns(desk, records, meanwhile):
    return import_batch(None, desk.slug, dataset(records), progress=lambda *_: meanwhile())


def test_a_batch_is_invisible_until_it_is_published(desk):
    seen = []

    def look():
        seen.append((desk.cells(), len(Selection(desk.reading())[:50]), len(desk.see("fn").codings)))
        with pytest.raises(NotFound):
            desk.see("new-0")

    between_turns(desk, [*NEW, record("fn", "N_Neutral N_Neutral Negative Negative")], look)
    assert seen == [((2, 2, 1, 1), 9, 2)] * 3
    assert (desk.cells(), desk.faults()) == ((8, 2, 0, 1), [])


def test_a_correction_made_during_an_import_survives_it(desk):
    objections = [desk.object("fn", "Positive")]
    changed = record("fn", "N_Neutral N_Neutral P_Neutral", "Negative")
    between_turns(desk, [changed, *NEW], lambda: objections and desk.decide(objections.pop()))
    assert (desk.see("fn").standing.reference.name, len(desk.see("fn").codings)) == ("Positive", 3)
    assert desk.faults() == []


def test_a_label_repeated_here_during_an_import_outranks_the_imported_one(desk):
    def by_coder(label):
        return record("fn")._replace(labels=(("coder", label),))

    desk.add([by_coder("Positive")])
    repeats = ["Positive"]
    between_turns(desk, [by_coder("Negative"), *NEW], lambda: repeats and desk.code("fn", repeats.pop()))
    assert ("coder", "Positive", 1) in desk.see("fn").codings
    assert desk.faults() == []


def test_an_import_pauses_between_turns_only_while_people_are_at_work(desk, monkeypatch):
    pauses = []
    monkeypatch.setattr(staging.time, "sleep", pauses.append)
    desk.add(NEW[:2])
    assert not pauses
    between_turns(desk, NEW[2:], lambda: desk.code("tn", "Positive"))
    assert pauses


def test_the_same_file_again_changes_nothing_and_undoes_no_correction(desk):
    desk.decide(desk.object("fp-both", "Negative"))
    head = desk.corpus.head
    assert desk.add(SMALL).entry is None
    assert desk.add(SMALL[:4]).counts["references_kept"] == 1
    assert (desk.corpus.head, desk.cells(), Batch.objects.count()) == (head, (3, 1, 1, 1), 1)


def test_an_older_file_again_supersedes_a_newer_one(desk):
    assert desk.add([record("tn", "Negative M_Positive", "Negative")]).counts["labels_replaced"] == 1
    desk.add(SMALL)
    assert desk.see("tn").standing.cell == "tn"


def test_a_known_id_with_another_text_refuses_the_whole_import(desk):
    labels = CoderLabel.objects.count()
    with pytest.raises(BadFile, match=r"labels.csv, line 7: .*“fn”, with a different text"):
        desk.add([*NEW, record("fn", text="Something else.", line=7)])
    assert (Sentence.objects.count(), CoderLabel.objects.count(), desk.faults()) == (9, labels, [])


def test_a_label_outside_the_rule_is_refused_with_its_line(desk):
    with pytest.raises(BadFile, match="line 3: “Sarcastic” is not a label"):
        desk.add([record("x", "Sarcastic", line=3)])


def test_unanimous_coders_set_the_reference_only_where_the_file_has_no_such_column(desk):
    desk.add(
        [record("agree", "Positive Positive"), record("differ", "Positive Negative")], has_references=False
    )
    desk.add([record("left-blank", "Positive Positive")])
    paths = [desk.see(name).standing.state.path for name in ("agree", "differ", "left-blank")]
    assert paths == ["coders_agreed", "", ""]


def test_what_a_killed_import_left_is_cleared_away(desk, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(staging, "_clear_away", lambda *_: None)
        with pytest.raises(ZeroDivisionError):
            between_turns(desk, NEW, lambda: 1 / 0)
    Batch.objects.filter(entry=None).update(heartbeat=timezone.now() - timedelta(minutes=1))
    assert (Sentence.objects.count(), desk.faults()) == (11, [])
    desk.add(NEW)
    assert (Sentence.objects.count(), desk.cells(), desk.faults()) == (14, (7, 2, 1, 1), [])


def test_a_killed_import_is_not_waited_for_after_the_clock_goes_back(desk, monkeypatch):
    Batch.objects.create(corpus=desk.corpus, heartbeat=timezone.now() + timedelta(hours=1))
    monkeypatch.setattr(staging.time, "sleep", lambda seconds: pytest.fail("It waited."))
    assert desk.add(NEW).counts["sentences"] == 5
    assert not Batch.objects.filter(entry=None).exists()


def test_an_admin_runs_the_corpus_that_they_create_and_no_other(desk):
    admin, new_corpus = User.objects.get(username="admin"), NewCorpus(desk.reading().codebook)
    import_batch(admin, "mine", dataset(NEW), new_corpus)
    Desk("theirs").add(NEW)
    assert [corpus.slug for corpus in corpora_of(admin)] == ["desk", "mine"]
    for user, slug in ((admin, "theirs"), (User.objects.get(username="reviewer"), "fresh")):
        with pytest.raises(NotAllowed):
            import_batch(user, slug, dataset(SMALL), new_corpus)


def test_the_sample_has_open_objections_by_accounts_that_cannot_sign_in(db, monkeypatch):
    monkeypatch.undo()
    load_sample()
    load_sample()
    assert list(Objection.objects.values_list("status", "filed_by__is_active")) == [("open", False)] * 4
    assert (Sentence.objects.count(), Desk("sample").faults()) == (120, [])


def test_the_teaching_csv_adds_nothing_to_the_published_files(db, parlasent_dir, monkeypatch):
    monkeypatch.undo()
    assert "train 1,090, validation 272, test 1,336" in command("import_parlasent", parlasent_dir)
    assert import_parlasent(None, [parlasent_dir / "parlament_oznake.csv"]).entry is None


def test_a_bad_parlasent_file_gets_its_name_line_and_cause_and_stores_nothing(db, parlasent_dir, tmp_path):
    lines = (parlasent_dir / "ParlaSent_BCS.jsonl").read_text().splitlines()[:9]
    lines[2] = lines[2].replace("P_Neutral", "Odd")
    (tmp_path / "bad.jsonl").write_text("\n".join(lines))
    with pytest.raises(CommandError, match=r"bad.jsonl, line 3, .*“Odd” is not one of"):
        command("import_parlasent", tmp_path / "bad.jsonl")
    assert not Batch.objects.exists()
