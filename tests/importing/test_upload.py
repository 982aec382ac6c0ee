import pytest
from django.urls import reverse
from django.utils import timezone

from annotations.actions.importing import jobs
from annotations.models import Corpus, Job
from tests.desk import Desk
from tests.importing.uploads import TABLE, Upload, jobs_run_in_this_process  # noqa: F401
from tests.installation import ROOT

team = Desk("team")


def uploaded(tmp_path):
    return list(tmp_path.glob("uploads/*"))


def test_the_preview_shows_the_file_and_stores_nothing_of_it(desk):
    page = Upload(desk, TABLE.encode("cp1250")).page
    assert "Šteta je već učinjena." in page.text
    assert "These columns may hold coders&#x27; labels: Ana, Ivo. Choose the coders.<" in page.text
    assert "New sentences: 3. Coder labels: 6. References: 3." in page.text
    assert not Corpus.objects.filter(slug="team").exists()
    assert "Secret" not in str(Job.objects.values())


def test_corrections_are_previewed_before_they_are_imported(desk, tmp_path):
    upload = Upload(desk)
    again = upload.send("import", {"missing": "x", "target-0": True, "place-0": 9, "group-1": "fine"})
    assert "Nothing is stored yet" in again.text
    assert "Coder labels: 5." in again.text
    assert "Import finished" in upload.send("import").text
    question = team.reading().question
    assert [(label.name, label.group) for label in question.labels] == [("good", "fine"), ("bad", "bad")]
    assert team.cells() == (1, 1, 0, 0)
    assert team.see("1").attributes == {}
    assert uploaded(tmp_path) == []


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"target-0": True, "corpus": "Desk"}, "already named"),
        ({"target-0": True, "corpus": "my team"}, "unaccented letters"),
        ({"column-5": "text"}, "but these are: text, speaker."),
        ({"place-0": "first"}, "whole number"),
    ],
)
def test_a_refusal_keeps_the_choices_and_the_file(desk, changes, cause):
    response = Upload(desk).send("import", {"group-1": "typed by hand", **changes})
    assert response.status_code == 422
    assert cause in response.text
    assert "typed by hand" in response.text


def test_choices_made_on_an_earlier_preview_are_refused(desk):
    upload = Upload(desk)
    upload.send("update", {"place-0": 9})
    assert upload.send("import", {"round": 1, "target-0": True}).status_code == 409
    assert not Corpus.objects.filter(slug="team").exists()


@pytest.mark.parametrize("typed", ["calm\r\nangry\r\n", "calm, angry"])
def test_bare_text_gets_its_labels_on_the_page(desk, typed):
    upload = Upload(desk, "text\nOne.\nTwo.\n")
    upload.send("update", {"more": typed})
    upload.send("import", {"target-1": True})
    assert (list(team.reading().question.by_key), team.reading().target) == (["calm", "angry"], {"angry"})


def test_a_wrong_encoding_can_be_corrected(desk):
    upload = Upload(desk, TABLE.encode("cp1250"))
    assert "cannot be imported yet" in upload.send("update", {"encoding": "utf-8"}).text
    assert "Èestitam" in upload.send("update", {"encoding": "windows-1252"}).text
    assert "Čestitam" in upload.send("update", {"encoding": "windows-1250"}).text


def test_a_file_adds_to_the_corpus_whose_page_it_came_from(desk):
    upload = Upload(desk, "id,text,coder3\nfn,Text of fn.,negative\n", desk.url("add_data"))
    assert "New sentences: 0. Coder labels: 1." in upload.page.text
    upload.send("import")
    assert len(desk.see("fn").codings) == 3


def test_problems_are_listed_with_their_lines_and_nothing_can_be_imported(desk):
    upload = Upload(desk, "id,text,coder3\nfn,Other.,Negative\ntn,Else.,Negative\n", desk.url("add_data"))
    head = desk.corpus.head
    page = upload.send("import").text
    assert "line 2: The corpus already has the id “fn”" in page
    assert "line 3: The corpus already has the id “tn”" in page
    assert desk.corpus.head == head


@pytest.mark.parametrize("file", ["label_studio_snapshot.json", "doccano_csv.zip"])
def test_another_tools_export_is_previewed_and_imported(desk, file):
    upload = Upload(desk, (ROOT / "tests" / "formats" / "exports" / file).read_bytes())
    assert "The new carriages are very handsome" in upload.page.text
    assert "Import finished" in upload.send("import").text
    assert len(team.see("sample-001").codings) == 2


def test_our_own_export_keeps_its_rule_and_table(desk):
    export = desk.client("admin").get(desk.url("export_labels", "xlsx"))
    Upload(desk, b"".join(export.streaming_content)).send("import")
    assert (team.cells(), team.reading().question) == (desk.cells(), desk.reading().question)


def test_an_upload_is_its_uploaders_alone(desk, django_user_model):
    url = Upload(desk).url
    other = desk.client(django_user_model.objects.create_superuser("root").username)
    assert other.get(url).status_code == other.post(url, {"discard": ""}).status_code == 404
    for page in (reverse("upload"), desk.url("add_data")):
        assert desk.client("auditor").get(page).status_code == 403


def test_a_discarded_or_abandoned_file_is_deleted_and_a_fresh_one_kept(desk, tmp_path):
    abandoned = Upload(desk)
    Job.objects.update(heartbeat=timezone.now() - jobs.ABANDONED_AFTER)
    Upload(desk).send("discard")
    fresh = Upload(desk)
    assert len(uploaded(tmp_path)) == 2
    jobs.clear_uploads()
    assert len(uploaded(tmp_path)) == 1
    assert "no longer here" in abandoned.page.text
    assert "What will be added" in fresh.page.text


ODD = "key,utterance,Ana,Ivo,label,desk\n1,Loše je.,bad,bad,x,a\n2,Dobro je.,good,?,x,b\n"
ODD_ROLES = {"column-0": "id", "column-1": "text", "column-2": "coders", "column-3": "coders"}


def with_odd_columns(desk):
    upload = Upload(desk, ODD.encode("cp1250"))
    upload.send("update", ODD_ROLES | {"column-4": "", "column-5": "keep", "missing": "?"})
    return upload


def roles(upload):
    return list(upload.holds().values())


def test_choosing_an_encoding_keeps_the_columns(desk):
    upload = with_odd_columns(desk)
    upload.send("update", {"encoding": "windows-1250"})
    assert roles(upload) == ["id", "text", "coders", "coders", "", "keep"]


def test_add_data_starts_from_the_corpuss_columns_and_proposes_new_ones(desk):
    with_odd_columns(desk).send("import", {"target-0": True, "kind": "scale"})
    assert team.reading().question.is_scale
    more = "utterance,key,Ivo,coder3,label,desk\nTreća.,3,?,bad,x,a\n"
    upload = Upload(desk, more, team.url("add_data"))
    assert roles(upload) == ["text", "id", "coders", "coders", "", "keep"]
    assert "New sentences: 1. Coder labels: 1." in upload.page.text


def test_add_data_still_points_out_a_new_column_that_looks_like_labels(desk):
    Upload(desk, "id,text,coder1\n1,One.,bad\n2,Two.,good\n").send("import", {"target-0": True})
    page = Upload(desk, "id,text,coder1,Eva\n1,One.,bad,bad\n", team.url("add_data")).page
    assert "These columns also seem to hold labels: Eva." in page.text


def test_each_result_page_shows_its_own_import(desk):
    pages = [
        Upload(desk, f"id,text,split\n{split},New.,{split}\n", desk.url("add_data")).send("import")
        for split in ("train", "test", "test")
    ]
    shown = [desk.client("admin").get(page.request["PATH_INFO"]).context["passports"] for page in pages]
    assert [[each.splits[0].split for _reading, each in own] for own in shown] == [["train"], ["test"], []]


def test_the_preview_says_how_the_table_moves(desk):
    page = Upload(desk, "id,text,final\nfn,Text of fn.,Positive\n", desk.url("add_data")).page.text
    assert "References: 0 added, 1 replaced, 0 removed." in page
    assert "missed 1 → 0, rightly not sent 1 → 2." in page


def test_a_refusal_offers_another_upload_and_no_page_shows_a_flag(desk):
    again = f'href="{desk.url("add_data")}">Upload the file again'
    assert again in Upload(desk, "id,words\n1,One.\n", desk.url("add_data")).page.text
    overtaken = Upload(desk, "id,text\nnew,One.\n", desk.url("add_data"))
    pages = [Upload(desk, "text,document\nOne.,d\n", desk.url("add_data")).send("import")]
    Upload(desk, "id,text\nnew,Another.\n", desk.url("add_data")).send("import")
    assert again in overtaken.send("import").text
    pages.append(desk.client("admin").get(desk.url("passport")))
    assert [("Without an id column" in page.text, "(--" in page.text) for page in pages] == [
        (True, False)
    ] * 2


@pytest.mark.parametrize(("answer", "name"), [("same", "coder2"), ("other", "coder2 (imported)")])
def test_a_coder_named_like_a_member_is_asked_about(desk, answer, name):
    upload = Upload(desk, "id,text,coder2\nnew,New.,Negative\n", desk.url("add_data"))
    assert upload.send("import").status_code == 422
    upload.send("update", {"person-0": answer})
    upload.send("import")
    assert [coding.coder for coding in desk.see("new").codings] == [name]


def test_parlasent_goes_into_an_existing_corpus_only_once_that_is_confirmed(desk, monkeypatch):
    monkeypatch.setattr(jobs, "launch", lambda job: None)
    client, form = desk.client("admin"), {"country": "HR", "corpus": "Desk"}
    for unconfirmed in ({}, {"add_to": "another"}):
        assert (
            "Add to the existing corpus desk"
            in client.post(reverse("import_parlasent"), form | unconfirmed).text
        )
    assert not Job.objects.exists()
    client.post(reverse("import_parlasent"), form | {"add_to": "desk"})
    assert Job.objects.get().corpus_slug == "desk"


def test_a_killed_job_is_not_waited_for_after_the_clock_goes_back(desk, tmp_path):
    upload = Upload(desk)
    Job.objects.update(status=Job.Status.RUNNING, heartbeat=timezone.now() + 2 * jobs.ABANDONED_AFTER)
    assert "no longer here" in upload.page.text
    jobs.clear_uploads()
    assert uploaded(tmp_path) == []


def test_an_import_that_overwrites_says_so_and_asks_first(desk):
    harmless = Upload(desk, "id,text,final\nnew,New.,Positive\n", desk.url("add_data")).page
    assert ("overwrites" in harmless.text, "ask-first" in harmless.text) == (False, False)
    page = Upload(
        desk, "id,text,final\nfn,Text of fn.,Positive\ntn,Text of tn.,\n", desk.url("add_data")
    ).page
    assert page.context["shown"].losses == ["References replaced: 1", "References removed: 1"]
    assert ("overwrites" in page.text, "ask-first" in page.text) == (True, True)
    assert '<button class="primary" name="import">' not in page.text


def test_a_preview_is_renewed_and_not_imported_once_the_file_would_do_something_else(desk):
    stale = Upload(desk, "id,text,final\nnew,New.,Positive\n", desk.url("add_data"))
    Upload(desk, "id,text,final\nnew,New.,Negative\n", desk.url("add_data")).send("import")
    head, page = desk.corpus.head, stale.send("import")
    assert "the corpus has changed since the preview" in page.text
    assert "References replaced: 1" in page.text
    assert desk.corpus.head == head
    assert "Import finished" in stale.send("import").text
    assert desk.see("new").standing.reference.name == "Positive"


def test_other_work_in_the_corpus_does_not_hold_up_an_import(desk):
    upload = Upload(desk, "id,text,final\nnew,New.,Positive\n", desk.url("add_data"))
    Upload(desk, "id,text,final\nother,Other.,Negative\n", desk.url("add_data")).send("import")
    assert "Import finished" in upload.send("import").text


def test_a_column_of_labels_under_a_new_name_is_not_taken_for_the_references(desk):
    Upload(desk, "id,text,final\n1,One.,bad\n2,Two.,good\n").send("import")
    upload = Upload(desk, "id,text,label\n1,One.,good\n", team.url("add_data"))
    assert upload.holds()["label"] == ""
    assert "references came from the column “final”" in upload.page.context["shown"].doubts[0]
