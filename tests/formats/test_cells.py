"""What a cell means, as R, spreadsheets and other tools write it."""

import ast
import json
import re

import pytest

from annotations.formats.dataset import ExportSettings
from annotations.formats.export.labels import Answers, Columns, ExportRow, export_chunks
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.parlasent import read_parlasent
from annotations.formats.sources.predictions import read_predictions
from annotations.problems import BadFile
from tests.installation import ROOT


@pytest.fixture
def save(tmp_path):
    def save(content):
        (tmp_path / "upload").write_text(content, encoding="utf-8", newline="")
        return tmp_path / "upload"

    return save


@pytest.fixture
def read(save):
    def read(content, named_labels=(), **mapping):
        return read_labels(
            save(content), name="f", mapping=ColumnMapping(**mapping), named_labels=named_labels
        )

    return read


def said(dataset):
    return "\n".join(note.describe() for note in dataset.notes)


def exported(labels=("bad", "good")):
    rows = [
        ExportRow(str(n), f"Text {n}", answers=[Answers((("ana", label),))]) for n, label in enumerate(labels)
    ]
    settings = ExportSettings(list(labels), [labels[0]], [labels[0]], 0.5)
    return b"".join(export_chunks("csv", rows, Columns(["label"], ["ana"]), settings)).decode().splitlines()


@pytest.mark.parametrize("word", ["NA", "NaN", "nan", "null", "NULL", "#N/A"])
def test_a_word_for_an_empty_cell_is_counted_and_is_no_label_document_or_split(read, word):
    rows = "".join(f"{n},Text {n},{word},{word},bad,{word},{word}\n" for n in range(3))
    dataset = read("id,text,document,split,coder1,coder2,final\n" + rows)
    assert {record[2:7] for record in dataset.records} == {("", "", (), (("coder1", "bad"),), "")}
    assert f"Cells with “{word}”, which were read as empty: 6." in said(dataset)


def test_a_word_for_an_empty_cell_is_a_label_where_the_rule_names_it(read):
    dataset = read("id,text,coder1,coder2\n1,One.,NA,null\n", named_labels=["NA", "EU"])
    assert dataset.records[0].labels == (("coder1", "NA"),)


def test_an_export_names_its_own_labels_wherever_its_settings_were_sorted_to(read):
    header, *rows = exported(("EU", "NA"))
    assert read("\n".join([header, *reversed(rows)])).label_names == ["EU", "NA"]


def test_an_export_that_went_through_r_reads_the_same(read):
    lines = exported()
    through_r = [re.sub(r"(?<=,)(?=,|$)", "NA", line) for line in lines]
    assert [each[:7] for each in read("\n".join(through_r)).records] == [
        each[:7] for each in read("\n".join(lines)).records
    ]


def test_a_missing_prediction_is_counted_and_is_no_score_or_label(save):
    def predicted(content, **options):
        return read_predictions(save(content), name="f", model="m", **options)

    scores = predicted("id,score\na,NA\nb,0.5\nc,NaN\n")
    assert scores.rows == [("b", 0.5, 3)]
    assert "read as empty: 2." in said(scores)
    assert predicted("id,label\na,NA\nb,null\n", named_labels=["NA"]).rows == [("a", "NA", 2)]


def test_a_dataset_says_which_cells_were_left_empty(read):
    wide = read("id,text,coder1,coder2,coder3,final\n1,One.,bad,NA,,\n")
    assert (wide.coder_columns, wide.fills_references) == (["coder1", "coder2"], False)
    long = read("id,text,coder,label\n1,One.,ana,\n1,One.,ivo,NA\n1,One.,ana,bad\n")
    assert long.records[0].unlabelled == ("ivo",)


@pytest.mark.parametrize("delimiter", "\t|")
@pytest.mark.parametrize(
    "texts",
    [
        ['"Late again', "Plain.", 'So-called progress"', "Last."],
        ['"Never closed', "Plain."],
        ['"Yes," she said.', '"Wholly quoted."', 'Twice "" over'],
    ],
)
def test_quotation_marks_in_a_file_without_quoting_are_text(read, delimiter, texts):
    rows = [["id", "text", "label"], *([str(n), text, f"label {n}"] for n, text in enumerate(texts))]
    records = read("\n".join(map(delimiter.join, rows))).records
    assert [[record.record_id, record.text, record.reference] for record in records] == rows[1:]


def test_quoted_cells_between_tabs_keep_their_tabs_and_line_breaks(read):
    records = read('id\ttext\n1\t"Say ""no"""\n2\t"two\nlines"\n3\t"a\ttab"\n').records
    assert [record.text for record in records] == ['Say "no"', "two\nlines", "a\ttab"]


def test_a_quoted_cell_that_may_have_swallowed_rows_is_pointed_out(read):
    dataset = read('id,text,label\n1,"Late,bad\n2,Fine,good\n3,Progress",good\n')
    assert "line 2: A quotation mark joins the lines from here to 4" in said(dataset)


def test_parlasent_written_as_plain_tsv_gives_the_same_sentences(parlasent_dir, save):
    published = parlasent_dir / "ParlaSent_BCS.jsonl"
    rows = [json.loads(line) for line in published.read_text(encoding="utf-8").splitlines()]
    plain = save("\n".join("\t".join(map(str, row)) for row in [rows[0], *(row.values() for row in rows)]))
    assert [each[:8] for each in read_parlasent([plain]).records] == [
        each[:8] for each in read_parlasent([published]).records
    ]


@pytest.mark.parametrize("mark", ",.")
def test_thousands_are_not_taken_for_decimals(read, mark):
    labels = ["1", "10", "500", f"1{mark}000", f"10{mark}000", f"1{mark}000{mark}000"]
    assert read("text;label\n" + "".join(f"a;{label}\n" for label in labels)).label_names == labels


def test_a_rounded_id_is_kept_with_a_note_while_it_names_one_sentence(read):
    content = "id,text,coder,label\n1.36712E+18,One.,ana,bad\n1.36712E+18,One.,ivo,bad\n7,Two.,ana,good\n"
    dataset = read(content)
    assert [record.record_id for record in dataset.records] == ["1.36712E+18", "7"]
    assert "line 2: Ids that a spreadsheet has rounded" in said(dataset)
    with pytest.raises(BadFile, match=r"line 5.*rounded this id and the one on line 2"):
        read(content + "1.36712E+18,Three.,eva,bad\n")


def test_a_label_in_a_long_file_is_found_on_its_own_line(read):
    dataset = read("id,text,coder,label\n1,One.,ana,bad\n2,Two.,ana,good\n1,One.,ivo,baad\n")
    assert dataset.first_line_with("baad") == 4


def test_columns_that_were_added_to_an_export_are_read_or_named(read):
    header, *rows = exported()
    content = "\n".join([header + ",coder2,ivo,topic", *(row + ",bad,good,roads" for row in rows)])
    found = read(content)
    assert dict(found.records[0].labels) == {"ana": "bad", "coder2": "bad"}
    assert "added to the export, and were left out: ivo, topic." in said(found)
    chosen = read(content, coders=["ivo", "coder2"], keep=["topic"])
    assert dict(chosen.records[0].labels) == {"ana": "bad", "coder2": "bad", "ivo": "good"}
    assert (chosen.records[0].attributes, chosen.notes) == ((("topic", "roads"),), [])


def test_labels_of_deleted_label_studio_accounts_all_count_and_a_chosen_na_is_a_label(read):
    def annotation(author, label):
        result = {"type": "choices", "from_name": "tone", "value": {"choices": [label]}}
        return {"completed_by": author, "result": [result]}

    annotations = [annotation(2, "NA"), annotation(None, "bad"), annotation(None, "good")]
    dataset = read(json.dumps([{"id": 1, "data": {"text": "One."}, "annotations": annotations}]))
    assert dict(dataset.records[0].labels) == {
        "user 2": "NA",
        "unknown coder": "bad",
        "unknown coder 2": "good",
    }
    assert "account was deleted: 2." in said(dataset)


def test_a_command_shows_a_problems_flag_and_a_page_does_not(read):
    with pytest.raises(BadFile, match=r"Choose the coders \(--coders\)\.") as refused:
        read("text,ana,ivo\na,x,x\n")
    assert refused.value.describe().endswith("Choose the coders.")


def test_no_message_about_a_file_has_a_flag_among_its_words():
    messages = [
        ast.unparse(node.args[0])
        for path in (ROOT / "annotations" / "formats").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "gettext_noop"
    ]
    assert len(messages) > 50
    assert [message for message in messages if "--" in message] == []
