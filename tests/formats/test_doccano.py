import csv
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations import limits
from annotations.formats.shipped import DATA_DIR
from annotations.formats.sources.doccano import is_doccano, read_doccano
from annotations.problems import BadFile

EXPORTS = Path(__file__).parent / "exports"
JSONL = EXPORTS / "doccano_jsonl.zip"
SAMPLE = list(csv.DictReader((DATA_DIR / "sample.csv").read_text("utf-8").splitlines()))[:20]
A, B = "model_coder_a@example.org", "model_coder_b@example.org"


def read(path):
    return read_doccano(path, name="export.zip")


def lines(*rows):
    return "\n".join(
        json.dumps({"id": number, "text": text, "label": [label], "Comments": []})
        for number, text, label in rows
    )


@pytest.fixture
def pack(tmp_path):
    def pack(members):
        path = tmp_path / "upload"
        with zipfile.ZipFile(path, "w") as archive:
            for member, content in members.items():
                archive.writestr(member, content)
        return path

    return pack


@pytest.mark.parametrize("format", ["jsonl", "json", "csv"])
def test_a_real_export_gives_the_sample_back(format):
    path = EXPORTS / f"doccano_{format}.zip"
    assert is_doccano(path)
    dataset = read(path)
    expected = {row["record_id"]: {A: row["model_coder_a"], B: row["model_coder_b"]} for row in SAMPLE}
    del expected["sample-002"][B]
    expected["sample-020"] = {}
    assert {record.record_id: dict(record.labels) for record in dataset.records} == expected
    assert [(record.text, record.document, record.split, record.reference) for record in dataset.records] == [
        (row["text"], row["document"], row["split"], row["reference"]) for row in SAMPLE
    ]
    assert not any(record.attributes for record in dataset.records)
    assert "bench" in dataset.passport["fields_left_out"]


def test_a_project_of_spans_is_refused_with_the_cause():
    with pytest.raises(BadFile, match=f"export.zip/{A}.*: This is span data"):
        read(EXPORTS / "doccano_spans.zip")


def test_a_multi_label_project_reads_alike_from_json_lines_and_csv():
    listed, joined = (read(EXPORTS / f"doccano_multi_label{ending}.zip") for ending in ("", "_csv"))
    assert listed.kind == joined.kind == "several"
    assert [record.labels for record in listed.records] == [record.labels for record in joined.records]
    assert not any("#" in answer for answer in joined.label_names)


def test_shared_labels_are_said_to_count_as_one_coder():
    dataset = read(EXPORTS / "doccano_shared.zip")
    assert dataset.records[0].labels == (("all", "M_Negative"),)
    assert any("share their labels" in note.describe() for note in dataset.notes)


def test_generated_ids_survive_a_later_export_and_differ_between_projects(pack):
    def ids(*rows):
        return [record.record_id for record in read(pack({"a.jsonl": lines(*rows)})).records]

    first, repeated = ids((1, "Hear, hear.", "x"), (2, "Hear, hear.", "x"))
    assert ids((1, "Hear, hear.", "y")) == [first]
    assert len({first, repeated, *ids((1, "Shame!", "x"))}) == 3


def test_an_uploaded_id_that_is_no_number_is_kept(pack):
    assert read(pack({"a.jsonl": lines(("s-1", "Shame!", "x"))})).records[0].record_id == "s-1"


def test_members_may_have_approved_different_texts_or_none(pack):
    members = {"a.jsonl": lines((1, "One.", "x"), (2, "Two.", "x")), "b.jsonl": lines((2, "Two.", "y"))}
    dataset = read(pack(members | {"c.jsonl": "\n", "d.json": "[]"}))
    assert [record.labels for record in dataset.records] == [(("a", "x"),), (("a", "x"), ("b", "y"))]


def test_an_export_packed_again_on_a_mac_reads_the_same(pack):
    with zipfile.ZipFile(JSONL) as archive:
        members = {f"export/{member}": archive.read(member) for member in archive.namelist()}
    path = pack(members | {"export/": "", "export/.DS_Store": "\0", "__MACOSX/export/._admin.jsonl": "\0"})
    assert is_doccano(path)
    assert read(path).records == read(JSONL).records


def test_zipped_tables_are_not_taken_for_coders(pack):
    with pytest.raises(BadFile, match="not doccano's export"):
        read(pack({"train.csv": "id,text,label\n1,One.,x\n", "test.csv": "id,text,label\n2,Two.,y\n"}))


def test_other_files_are_not_taken_for_an_export(pack, tmp_path):
    workbook = pack({"xl/workbook.xml": "<workbook/>"})
    assert not any(map(is_doccano, [workbook, DATA_DIR / "sample.csv", tmp_path / "absent"]))


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(BadFile, match="unpacks to more than"):
        read(JSONL)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.integers(0, JSONL.stat().st_size - 1), st.integers(1, 255))
def test_a_damaged_archive_is_refused_or_gives_the_same_texts(tmp_path_factory, offset, flip):
    content = bytearray(JSONL.read_bytes())
    content[-offset] ^= flip
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(content)
    with suppress(BadFile):
        assert [record.text for record in read(path).records] == [row["text"] for row in SAMPLE]
