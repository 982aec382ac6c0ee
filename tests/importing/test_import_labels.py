import csv
import json

import pytest
import xlsxwriter
from django.core.management import CommandError

from annotations.actions.importing.parlasent import RULE_FILE
from annotations.formats.shipped import DATA_DIR
from annotations.models import Corpus, ModelVersion, Prediction, Sentence
from annotations.queries.corpora.sentences import Selection
from tests.desk import Desk, command
from tests.installation import ROOT

pytestmark = pytest.mark.django_db

EXPORTS = ROOT / "tests" / "formats" / "exports"
TABLE = """id,text,coder1,coder2,final
1,"Građani su ogorčeni, kaže članica.",neg,neg,neg
2,Šteta je već učinjena i nitko neće odgovarati.,neg,pos,pos
3,Čestitam svima na uloženom trudu.,pos,pos,pos
4,Žalosno je što to još čekamo.,pos,pos,neg
"""
mine = Desk("mine")


@pytest.fixture
def run(tmp_path):
    def run(content, *flags, corpus="mine"):
        path = tmp_path / "labels.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return command("import_labels", path, "--corpus", corpus, *flags)

    return run


def stored(desk=mine):
    return {
        seen.record_id: (seen.text, {each.coder: each.key for each in seen.codings})
        for part in Selection(desk.reading()).stream()
        for seen in part
    }


def test_a_real_table_gives_its_known_figures(multicoder_csv):
    columns = "--id tweet_id --text full_text --coders label_1,label_2,label_3 --reference final_label"
    command(
        "import_labels", multicoder_csv, "--corpus", "uk", *columns.split(), "--target=-1", "--missing", "x"
    )
    table = json.loads(command("confusion", "uk", "--json"))
    assert [table[part] for part in ("tp", "fp", "fn", "tn", "excluded")] == [128, 0, 5, 347, 20]
    assert json.loads(command("agreement", "uk", "--json"))["labels"]["alpha"] == pytest.approx(
        0.6454, abs=5e-5
    )
    with multicoder_csv.open(encoding="utf-8", newline="") as file:
        texts = {row["tweet_id"]: row["full_text"] for row in csv.DictReader(file)}
    assert dict(Sentence.objects.values_list("record_id", "text")) == texts
    assert Desk("uk").faults() == []


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(TABLE.encode("utf-16"), id="utf-16"),
        pytest.param(TABLE.encode("utf-8-sig"), id="byte-order mark"),
        pytest.param(TABLE.encode("cp1250"), id="windows-1250"),
        pytest.param(TABLE.replace("\n", "\n\n"), id="blank lines"),
        pytest.param(TABLE.replace(",", ";").replace("; ", ", "), id="semicolons"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_files_corpus(run, saved):
    run(TABLE, corpus="clean")
    run(saved)
    assert stored() == stored(Desk("clean"))
    assert mine.cells() == (1, 1, 1, 1)


def test_long_ids_and_numbers_as_labels_and_text_stay_as_written(run):
    run("id,text,coder1,coder2\n1234567890123456789,12,-1,NA\n007,3.50,None,1\n", "--target=-1")
    assert stored() == {
        "1234567890123456789": ("12", {"coder1": "-1"}),
        "007": ("3.50", {"coder1": "None", "coder2": "1"}),
    }


def test_a_dry_run_says_what_would_be_added_and_stores_nothing(run):
    said = run(TABLE, "--dry-run")
    assert "Građani su ogorčeni, kaže članica. | coder1: neg | coder2: neg | reference: neg" in said
    assert "Columns: --id id --text text --reference final --coders coder1,coder2" in said
    assert "Labels: neg, pos\nTarget: neg\nmine: New sentences: 4. Coder labels: 8. References: 4." in said
    assert not Corpus.objects.exists()


@pytest.mark.parametrize(
    ("content", "flags", "advice"),
    [
        ("text\nOne.\nTwo.\n", [], "--labels Negative,Neutral,Positive"),
        (TABLE, ["--target", "bad"], "“bad” is not one of the labels, which are: neg, pos. .*--target"),
        (TABLE, ["--labels", "neg,other"], "line 3: “pos” is not a label"),
        (TABLE, ["--split-by-document"], "needs a document column"),
    ],
)
def test_what_is_missing_is_named(run, content, flags, advice):
    with pytest.raises(CommandError, match=advice):
        run(content, *flags)
    assert not Corpus.objects.exists()


def test_bare_text_takes_its_labels_from_a_flag_or_a_rule_file(run):
    run("text\nOne.\nTwo.\n", "--labels", "calm,angry", "--target", "Angry")
    assert (list(mine.reading().question.by_key), mine.reading().target) == (["calm", "angry"], {"angry"})
    run("text\nOne.\nTwo.\n", "--rule", RULE_FILE, corpus="ruled")
    codebook = Desk("ruled").reading().question
    assert codebook.target_name == "negative tone"
    assert codebook.find("M_Negative").group == "Negative"
    assert codebook.find("M_Negative").definition


def test_a_second_file_adds_a_coder_in_its_own_spelling(run):
    run("id,text,coder1\na,One.,1\nb,Two.,0\n")
    run("id,text,coder2\na,One.,1.0\nb,Two.,\n")
    assert stored() == {"a": ("One.", {"coder1": "1", "coder2": "1"}), "b": ("Two.", {"coder1": "0"})}


def test_the_same_file_again_changes_nothing(run):
    run(TABLE)
    head = mine.corpus.head
    assert "Nothing to add" in run(TABLE.encode("utf-16"), "--target", "neg")
    assert mine.corpus.head == head


def test_a_header_in_another_case_is_the_same_coder_and_attribute(run):
    run("id,text,coder1,coder2,bench\na,One.,1,0,left\n", "--keep", "bench")
    run("ID,Text,Coder1,CODER2,Bench\na,One.,1,0,left\nb,Two.,0,0,right\n", "--keep", "bench")
    assert stored()["a"] == ("One.", {"coder1": "1", "coder2": "0"})
    assert stored()["b"] == ("Two.", {"coder1": "0", "coder2": "0"})
    assert mine.see("b").attributes == {"bench": "right"}


def test_documents_are_split_whole_when_asked(run):
    rows = "".join(f"Sentence {number}.,speech {number // 2},{number % 2}\n" for number in range(60))
    run("text,document,label\n" + rows, "--split-by-document")
    placed = set(Sentence.objects.values_list("document", "split"))
    assert len(placed) == 30
    assert {split for _document, split in placed} == {"train", "validation"}


@pytest.mark.parametrize("file", ["label_studio.json", "label_studio_snapshot.json", "doccano_jsonl.zip"])
def test_another_tools_export_needs_no_flags_and_keeps_both_coders(file):
    command("import_labels", EXPORTS / file, "--corpus", "mine")
    first = next(csv.DictReader((DATA_DIR / "sample.csv").read_text("utf-8").splitlines()))
    text, labels = stored()["sample-001"]
    assert (text, list(labels.values())) == (first["text"], [first["model_coder_a"], first["model_coder_b"]])
    assert "Nothing to add" in command("import_labels", EXPORTS / file, "--corpus", "mine")


@pytest.mark.parametrize("file", ["label_studio.json", "doccano_csv.zip"])
def test_flags_choose_among_the_fields_of_another_tools_export(file):
    command(
        "import_labels",
        EXPORTS / file,
        "--corpus",
        "mine",
        "--split",
        "",
        "--document",
        "",
        "--keep",
        "split",
    )
    seen = mine.see("sample-001")
    assert (seen.standing.state.split, seen.attributes) == ("", {"split": "validation"})


def test_label_studios_predictions_become_one_model_and_no_coder():
    for _again in range(2):
        command("import_labels", EXPORTS / "label_studio_snapshot.json", "--corpus", "mine")
    assert [model.name for model in ModelVersion.objects.all()] == ["example-model"]
    assert Prediction.objects.count() == 20
    assert len(mine.see("sample-001").codings) == 2
    assert mine.reading().model is None


def test_a_workbooks_other_sheet_can_be_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "rounds.xlsx") as workbook:
        for name in "first", "second":
            sheet = workbook.add_worksheet(name)
            sheet.write_row(0, 0, ["id", "text", "coder1", "coder2"])
            sheet.write_row(1, 0, [name, "a", "neg", "pos"])
    command("import_labels", tmp_path / "rounds.xlsx", "--corpus", "mine", "--sheet", "second")
    assert list(stored()) == ["second"]


@pytest.mark.parametrize("order", [1, -1])
def test_both_kinds_of_label_studio_export_count_each_coder_once(order):
    for file in ["label_studio.json", "label_studio_snapshot.json"][::order]:
        command("import_labels", EXPORTS / file, "--corpus", "mine")
    assert len({coder for _text, labels in stored().values() for coder in labels}) == 2


def test_a_topic_codebook_needs_no_target(run):
    run("text,label\nOne.,cat\nTwo.,dog\n", corpus="topics")
    reading = Desk("topics").reading()
    assert (list(reading.question.by_key), reading.target, reading.is_routed) == (
        ["cat", "dog"],
        set(),
        False,
    )
