import json
from collections import Counter
from pathlib import Path

import pytest
import xlsxwriter

from annotations.formats.sources.labels import preview, read_labels
from annotations.formats.sources.mapping import ColumnMapping
from annotations.problems import BadFile


@pytest.fixture
def read(tmp_path):
    def read(content, named_labels=(), **mapping):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_labels(
            path, name="labels.csv", mapping=ColumnMapping(**mapping), named_labels=named_labels
        )

    return read


def test_a_real_table_gives_its_known_confusion_table(multicoder_csv):
    mapping = ColumnMapping(missing=["x"])
    dataset = read_labels(multicoder_csv, name="uk.csv", mapping=mapping)
    cells = Counter(
        (2 * sum(label == "-1" for _, label in record.labels) >= len(record.labels), record.reference == "-1")
        for record in dataset.records
        if record.reference and len(record.labels) >= 2
    )
    assert cells == {(True, True): 128, (False, True): 5, (False, False): 347}
    assert dataset.records[0].record_id == "1396726460237373441"
    assert dataset.label_names == ["-1", "0", "1"]
    assert {"mp_name", "mp_party"} <= set(dataset.passport["fields_left_out"])


def test_ids_and_labels_are_text_and_an_empty_cell_is_no_label(read):
    dataset = read(
        "id,text,coder1,coder2\n007, Keep  my spaces ,NA,\n-1,42,None,nan\n", named_labels=["NA", "nan"]
    )
    assert [record[:2] for record in dataset.records] == [("007", " Keep  my spaces "), ("-1", "42")]
    assert dataset.records[0].labels == (("coder1", "NA"),)
    assert dataset.label_names == ["NA", "nan", "None"]
    assert not dataset.has_references


def test_long_numbers_in_json_keep_their_digits(read):
    dataset = read('{"id": 123456789012345678901234, "text": "a", "coder1": NaN, "coder2": -1}\n')
    assert dataset.records[0].record_id == "123456789012345678901234"
    assert dataset.records[0].labels == (("coder2", "-1"),)


def test_spellings_of_one_label_become_the_commonest(read):
    dataset = read("text,coder1,coder2\na, BAD ,Bad\nb,Bad,1.0\nc,1,1.0\n")
    assert dataset.label_names == ["1", "Bad"]
    assert dataset.records[0].labels == (("coder1", "Bad"), ("coder2", "Bad"))


def test_a_long_table_gives_the_same_records_as_a_wide_one(read):
    wide = read("text,ana,ivo,gold\nOne,a,b,a\nTwo,,b,\n", coders=["ana", "ivo"])
    long = read("text,annotator,label,gold\nOne,ivo,b,\nTwo,Ivo,b,\nOne,ana,a,a\n")
    assert [record[:-1] for record in long.records] == [record[:-1] for record in wide.records]


def test_generated_ids_survive_a_new_save_and_differ_between_files(read):
    def ids(content):
        return [record.record_id for record in read(content).records]

    first = ids("text\nSame, really\nSame, really\n")
    assert len(set(first)) == 2
    assert ids(json.dumps(["Same, really"] * 2)) == first
    assert not set(ids("text\nSame, really\nOther\n")) & set(first)


def test_only_named_columns_are_kept(read):
    dataset = read("text,Gender,party\na,F,X\nb,,Y\n", keep=["gender"])
    assert [record.attributes for record in dataset.records] == [(("Gender", "F"),), ()]
    assert dataset.passport["fields_left_out"] == ["party"]


def test_a_made_split_keeps_each_document_whole(read):
    rows = "".join(f"Sentence {number},d{number % 100}\n" for number in range(300))
    dataset = read("text,document\n" + rows, make_split=True)
    placed = {(record.document, record.split) for record in dataset.records}
    assert len(placed) == 100
    assert 10 <= Counter(split for _, split in placed)["validation"] <= 30


def test_a_row_that_is_repeated_whole_is_dropped_and_counted(read):
    dataset = read("id,text\n1,a\n1,a\n")
    assert (len(dataset.records), dataset.passport["dropped"]) == (1, {"repeats an earlier row": 1})


def test_problems_are_listed_together_with_their_true_lines(read):
    with pytest.raises(BadFile) as refused:
        read(
            'id,text,split\n1,"two\nlines",train\n\n2,,train\n1,b,train\n3,c,holdout\n4,d,holdout\n5,e,f,g\n'
        )
    places = [(problem.line, problem.column) for problem in refused.value.problems]
    assert places == [(5, "text"), (6, "id"), (7, "split"), (8, "split"), (9, "")]


@pytest.mark.parametrize(
    ("content", "mapping", "cause"),
    [
        ("text,sentence\na,b\n", {}, "any of text, sentence"),
        ("a,b\nc,d\n", {}, "holds the text"),
        ("text,ana,ivo\na,x,x\n", {}, "may hold coders' labels: ana, ivo"),
        ("text\na\n", {"reference": "gold"}, "no column “gold”"),
        ("text,coder1,coder1\na,x,y\n", {}, "Several columns"),
        ("text,who\na,b\n", {"coder": "who"}, "--coder and --label"),
        ("text\na\n", {"make_split": True}, "needs a document column"),
        ("id,text\n1.39673E+18,a\n1.39673E+18,b\n", {}, "rounded this id and the one on line 2"),
        ("text,label\na,#REF!\n", {}, "spreadsheet's error"),
        ('[{"text": "a", "label": ["x", "x"]}]', {}, "#1, column “label”: .* several coders’ labels"),
        ("text,a,b\nOne.,1,2\n", {"label": "a,b"}, "line 2, column “b”: .* only 0 and 1"),
        ("id,text,coder,label\n1,a,ana,x\n1,b,ivo,x\n", {}, "line 3, column “text”: This differs"),
        ("text,label\n", {}, "no rows"),
    ],
)
def test_what_would_take_a_guess_is_refused_with_the_cause(read, content, mapping, cause):
    with pytest.raises(BadFile, match=cause):
        read(content, **mapping)


def test_ids_that_a_workbook_rounded_into_one_are_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        sheet.write_row(1, 0, [1396726460237373441, "a"])
        sheet.write_row(2, 0, [1396726460237373442, "b"])
    with pytest.raises(BadFile, match=r"line 3.*rounded this id"):
        read_labels(tmp_path / "a.xlsx", name="a.xlsx")


@pytest.mark.parametrize("name", ["label_studio.json", "doccano_jsonl.zip"])
def test_other_tools_exports_are_recognised_without_options(name):
    path = Path(__file__).parent / "exports" / name
    assert name.startswith(preview(path, name=name).source)
    dataset = read_labels(path, name=name)
    assert max(len(record.labels) for record in dataset.records) >= 2


def test_ids_that_all_became_floats_are_whole_again(read):
    def ids(*given):
        content = "id,text\n" + "".join(f"{each},Text {each}\n" for each in given)
        return [record.record_id for record in read(content).records]

    assert ids("10.0", "200.0") == ["10", "200"]
    assert ids("1.0", "1.1") == ["1.0", "1.1"]


def test_a_label_that_may_mean_no_label_is_pointed_out(read):
    content = "id,text,label\n1,One.,1\n2,Two.,N/A\n"
    assert "“N/A” counts as a label" in read(content).notes[0].describe()
    assert read(content, missing=["n/a"]).notes == []


def test_json_behind_a_comment_is_refused_as_json(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text('// exported today\n{"text": "One.", "label": "a"}\n')
    with pytest.raises(BadFile, match="line 1: This is not valid JSON"):
        read_labels(path, name=path.name)


def test_labels_that_all_became_floats_are_whole_again(read):
    assert read("text,label\nOne.,-1.0\nTwo.,0.0\nThree.,0.5\n").label_names == ["-1", "0", "0.5"]


def test_a_number_is_one_label_however_its_sign_and_decimal_mark_were_saved(read):
    dataset = read("text;coder1;coder2\na;1;+1\nb;0.5;0,5\nc;0;-0.0\nd;1.1;1.10\n")
    assert dataset.label_names == ["0", "0.5", "1", "1.1", "1.10"]


def test_two_labels_in_one_cell_are_a_list_but_a_comma_in_a_name_is_not(read):
    content = "text;coder1;coder2\na;anger;fear\nb;anger;%s\n"
    assert read(content % "fear, anger").label_names == ["anger", "anger | fear", "fear"]
    assert "fear, mild" in read(content % "fear, mild").label_names


def test_a_sheet_that_only_lists_ids_is_passed_over_for_the_one_with_the_texts(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "upload") as workbook:
        for name, header in ("Coders", ["ID", "Name"]), ("Data", ["ID", "Text"]):
            sheet = workbook.add_worksheet(name)
            sheet.write_row(0, 0, header)
            sheet.write_row(1, 0, ["1", "a"])
    assert read_labels(tmp_path / "upload", name="upload").options["sheet"] == "Data"
    as_the_page_reads_it = read_labels(
        tmp_path / "upload", name="upload", mapping=ColumnMapping(sheet="Data")
    )
    assert "Only the sheet “Data” was read" in as_the_page_reads_it.notes[0].describe()


def test_a_file_without_ids_is_told_how_its_sentences_are_known(read):
    assert "known by its text, context and document" in read("text\na\n").notes[-1].describe()
    assert read("id,text\n1,a\n").notes == []
