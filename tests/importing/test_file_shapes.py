"""Files as teams keep them."""

import json

import pytest
import xlsxwriter
from django.core.management import CommandError

from annotations.models import Batch, Corpus
from annotations.queries.corpora.sentences import Selection
from tests.desk import Desk, command
from tests.importing.uploads import Upload, jobs_run_in_this_process  # noqa: F401
from tests.installation import ROOT

pytestmark = pytest.mark.django_db

ANA = "id,text,label\ns1,Late again.,bad\ns2,A joy.,good\n"
IVO = "Label;Text;ID\ngood;A joy.;s2\ngood;Late again.;s1\n"
BOTH = {"s1": {"ana": "bad", "ivo": "good"}, "s2": {"ana": "good", "ivo": "good"}}
mine = Desk("mine")


@pytest.fixture
def run(tmp_path):
    def run(files, *flags):
        for name, content in files.items():
            (tmp_path / name).write_text(
                content if isinstance(content, str) else json.dumps(content), "utf-8"
            )
        return command("import_labels", *(tmp_path / name for name in files), "--corpus", "mine", *flags)

    return run


def sentences(desk=mine):
    return [seen for part in Selection(desk.reading()).stream() for seen in part]


def labels(desk=mine):
    return {seen.record_id: {each.coder: each.key for each in seen.codings} for seen in sentences(desk)}


def rows(first, second):
    return [{"id": "s1", "text": "Late again.", **first}, {"id": "s2", "text": "A joy.", **second}]


def nested(*given):
    return {"votes": [{"annotator_id": who, "label": label} for who, label in given]}


PARALLEL = rows(
    {"annotators": "ana, ivo", "annotations": "bad, good"},
    {"annotators": "ivo,ana", "annotations": "good,good"},
)
NESTED = rows(nested(("ana", "bad"), ("ivo", "good")), nested(("ivo", "good"), ("ana", "good")))
SHAPES = {
    "keyed.json": {row["id"]: {key: row[key] for key in row if key != "id"} for row in PARALLEL},
    "nested.json": NESTED,
    "nested.jsonl": "\n".join(map(json.dumps, NESTED)),
    "lists.json": rows(
        {"coders": ["ana", "ivo"], "labels": ["bad", "good"]},
        {"coders": ["ana", "ivo", "eva"], "labels": ["good", "good", None]},
    ),
    "lists.tsv": "id\ttext\traters\tlabels\ns1\tLate.\t['ana', 'ivo']\t['bad', 'good']\n"
    "s2\tA joy.\t['ana', 'ivo']\t['good', 'good']\n",
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_row_may_list_its_coders(run, name):
    run({name: SHAPES[name]})
    assert labels() == BOTH
    assert Batch.objects.get().passport["rows_read"] == 2


@pytest.mark.parametrize("name", SHAPES)
def test_the_page_finds_the_listed_coders(desk, name):
    content = SHAPES[name] if isinstance(SHAPES[name], str) else json.dumps(SHAPES[name])
    Upload(desk, {name: content}).send("import", {"corpus": "mine"})
    assert labels() == BOTH


def test_flags_name_the_fields_of_a_list_and_a_coder_s_later_answer_counts(run):
    first = {
        "by": [{"who": "ana", "said": "good"}, {"who": "ivo", "said": "good"}, {"who": "ana", "said": "bad"}]
    }
    run(
        {"a.json": rows(first, {"by": [{"who": "ana", "said": "good"}]})}, "--coder", "who", "--label", "said"
    )
    assert labels() == {"s1": BOTH["s1"], "s2": {"ana": "good"}}
    assert [note["values"] for note in Batch.objects.get().passport["notes"]] == [{"count": 1, "changed": 1}]


def test_lists_of_different_lengths_are_refused(run):
    uneven = [PARALLEL[0], PARALLEL[1] | {"annotations": "good"}]
    with pytest.raises(CommandError, match="#2, column “annotations”: The row lists 2 coders"):
        run({"a.json": uneven})


def test_a_comma_in_a_name_and_a_count_of_coders_are_no_lists(run):
    run({"a.csv": 'id,text,coder,label\ns1,Late.,"Kos, Ana",bad\ns1,Late.,"Kos, Ivo",good\n'})
    run({"b.csv": "id,text,annotators,label\ns2,A joy.,3,good\n"})
    assert labels() == {"s1": {"Kos, Ana": "bad", "Kos, Ivo": "good"}, "s2": {}}


def test_files_about_the_same_sentences_are_each_one_coder_s(run):
    run({"ana.csv": ANA, "ivo.csv": IVO})
    assert labels() == BOTH
    assert Batch.objects.get().file_names == "ana.csv, ivo.csv"
    assert mine.faults() == []


def test_files_about_other_sentences_are_parts_of_one_table(run):
    run({"train.csv": ANA, "test.csv": "id,text,label\ns3,No answer.,bad\n"})
    assert labels() == {"s1": {}, "s2": {}, "s3": {}}
    assert [seen.standing.state.reference for seen in sentences()] == ["bad", "good", "bad"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        (IVO.replace("Label", "Mine"), "ivo.csv: There is no column “label”"),
        (IVO.replace("Late", "Early"), r"ivo.csv, line 3, column “text”: .* on line 2 \(ana.csv\)"),
        (IVO.replace("Late", "Early"), "import a sound file first"),
        ("id,text,label\n", "ivo.csv: The file has no rows"),
        ("id,text,label\ns1,Late again.,good\ns3,Other.,bad\n", "Say whether each file is one coder’s"),
    ],
)
def test_a_fault_among_several_files_is_named(run, second, message):
    with pytest.raises(CommandError, match=message):
        run({"ana.csv": ANA, "ivo.csv": second})
    assert not Corpus.objects.filter(head__gt=0).exists()


@pytest.mark.parametrize("first", [[], ["--coder-per-file"]])
@pytest.mark.parametrize("second", [[], ["--label", "label"]])
def test_a_second_file_does_not_overrule_the_first_unasked(run, first, second):
    run({"ana.csv": ANA}, *first)
    head = mine.corpus.head
    with pytest.raises(CommandError, match="corrects the references, or holds another coder’s labels"):
        run({"ivo.csv": IVO}, *second)
    assert mine.corpus.head == head


def test_coders_files_can_come_one_at_a_time_and_without_the_text(run):
    run({"ana.csv": ANA}, "--coder-per-file")
    run({"ivo.csv": "id,label\ns2,good\ns1,good\n"}, "--coder-per-file")
    assert labels() == BOTH
    run({"ivo.csv": "id,text,label\ns1,#NAME?,bad\n"}, "--coder-per-file", "--text=")
    assert (mine.see("s1").text, labels()["s1"]) == ("Late again.", {"ana": "bad", "ivo": "bad"})


def test_labels_without_text_need_sentences_that_the_corpus_has(run):
    bare = {"more.csv": "id,coder1\ns1,good\ns9,bad\n"}
    with pytest.raises(CommandError, match="Choose the column that holds the text"):
        run(bare)
    run({"ana.csv": ANA})
    with pytest.raises(CommandError, match="line 3: The corpus has no sentence with the id “s9”"):
        run(bare)
    with pytest.raises(CommandError, match=r"none to go by the ids alone\. It could be: phrase"):
        run({"other.csv": "id,phrase,coder1\ns1,Another sentence.,good\n"})
    assert labels() == {"s1": {}, "s2": {}}


def test_the_page_takes_a_file_per_coder_and_remembers_that(desk):
    Upload(desk, {"ana.csv": ANA, "ivo.csv": IVO}).send("import", {"corpus": "mine"})
    assert labels() == BOTH
    Upload(desk, {"eva.csv": "id,label\ns1,bad\n"}, mine.url("add_data")).send("import")
    assert labels()["s1"] == {"ana": "bad", "eva": "bad", "ivo": "good"}


def test_a_sheet_per_coder_passes_over_other_sheets(desk, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "team.xlsx") as workbook:
        for name, text in {
            "How to": "Read twice",
            "ana": ANA,
            "ivo": IVO.replace(";", ","),
            "Empty": "",
        }.items():
            sheet = workbook.add_worksheet(name)
            for number, line in enumerate(text.splitlines()):
                sheet.write_row(number, 0, line.split(","))
    upload = Upload(desk, {"team.xlsx": (tmp_path / "team.xlsx").read_bytes()})
    assert "These sheets were not read: How to, Empty" in upload.send("update", {"coder_per_file": "on"}).text
    upload.send("import", {"corpus": "mine"})
    assert labels() == BOTH


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_other_workbooks_are_read_alike(ending):
    path = ROOT / "tests" / "formats" / "exports" / f"two_sheets.{ending}"
    command("import_labels", path, "--corpus", "mine", "--coder-per-file")
    assert labels() == {"1": {"Ana": "bad", "Ivo": "good"}, "2": {"Ana": "good", "Ivo": "good"}}
    assert (mine.see("2").text, mine.see("2").document) == ("Knjižnica je divna.", "d1")


@pytest.mark.parametrize(
    "lines",
    [
        ['"Late again," she said.', "A joy; truly, a joy.", 'He said "no'],
        ["Well, it is late.", "Yes, it is."],
        ["Only one."],
    ],
)
def test_plain_text_has_a_sentence_to_a_line(run, lines):
    run({"texts.txt": "\r\n\r\n".join(lines)}, "--labels", "bad,good")
    assert [seen.text for seen in sentences()] == lines


def test_a_table_may_be_saved_as_txt(run):
    run({"table.txt": "Phrase\tcoder1\nLate, again.\tbad\nA joy.\tgood\n"}, "--text", "Phrase")
    assert [seen.text for seen in sentences()] == ["Late, again.", "A joy."]


def test_a_name_with_a_comma_may_give_two_labels(run):
    run({"a.csv": 'id,text,coder,label\ns1,Late.,"Kos, Ana","delay,staff"\n'}, "--kind", "several")
    assert list(labels()["s1"]) == ["Kos, Ana"]


def test_a_fault_in_one_of_several_json_files_names_that_file(run):
    first, second = (rows({"label": "bad"}, {"label": label}) for label in ("good", "#REF!"))
    with pytest.raises(CommandError, match=r"^ana\.json #2, column “label”"):
        run({"ana.json": second, "ivo.json": first})


def test_a_coder_s_file_that_came_as_references_is_put_right_by_withdrawing_it(run):
    run({"ana.csv": ANA})
    command("withdraw_import", "mine", mine.corpus.head, "--reason", "It was one coder's.")
    run({"ana.csv": ANA, "ivo.csv": IVO})
    assert labels() == BOTH
    assert [seen.standing.state.reference for seen in sentences()] == ["", "good"]


@pytest.mark.parametrize(("ending", "header"), [("txt", ""), ("csv", "text\n")])
def test_files_without_ids_keep_every_row(run, ending, header):
    files = {f"may.{ending}": f"{header}Late again.\nYes.\n", f"june.{ending}": f"{header}A joy.\nYes.\n"}
    run(files, "--labels", "bad,good")
    assert sorted(seen.text for seen in sentences()) == ["A joy.", "Late again.", "Yes.", "Yes."]
