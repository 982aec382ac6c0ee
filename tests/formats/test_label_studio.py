import csv
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.formats.shipped import DATA_DIR
from annotations.formats.sources.label_studio import is_label_studio, read_label_studio
from annotations.formats.sources.mapping import ColumnMapping
from annotations.problems import BadFile

EXPORTS = Path(__file__).parent / "exports"
SNAPSHOT = EXPORTS / "label_studio_snapshot.json"
SAMPLE = list(csv.DictReader((DATA_DIR / "sample.csv").read_text("utf-8").splitlines()))[:20]
A, B = "model_coder_a@example.org", "model_coder_b@example.org"


def read(path, **choices):
    return read_label_studio(path, name="export.json", mapping=ColumnMapping(**choices))


def notes(dataset):
    return "\n".join(note.describe() for note in dataset.notes)


@pytest.fixture
def tasks():
    return json.loads(SNAPSHOT.read_bytes())


@pytest.fixture
def save(tmp_path):
    def save(tasks, encoding="utf-8"):
        path = tmp_path / "upload"
        path.write_text(json.dumps(tasks, ensure_ascii=False, indent=1), encoding)
        return path

    return save


@pytest.mark.parametrize(
    ("file", "a", "b"), [("label_studio.json", "user 2", "user 3"), (SNAPSHOT.name, A, B)]
)
def test_a_real_export_gives_the_sample_back(file, a, b):
    dataset = read(EXPORTS / file)
    expected = {row["record_id"]: {a: row["model_coder_a"], b: row["model_coder_b"]} for row in SAMPLE}
    del expected["sample-002"][b]
    expected["sample-020"] = {}
    assert {record.record_id: dict(record.labels) for record in dataset.records} == expected
    assert [(record.text, record.document, record.split, record.reference) for record in dataset.records] == [
        (row["text"], row["document"], row["split"], row["reference"]) for row in SAMPLE
    ]
    assert "which were skipped: 1." in notes(dataset)
    assert "later one: 1." in notes(dataset)


def test_predictions_become_a_model_and_not_a_coder():
    [model] = read(SNAPSHOT).predictions
    assert (model.model, model.kind) == ("example-model", "name")
    assert [row[:2] for row in model.rows] == [(row["record_id"], row["model_coder_b"]) for row in SAMPLE]


def test_the_plain_export_is_said_to_lack_its_predictions():
    dataset = read(EXPORTS / "label_studio.json")
    assert dataset.predictions == []
    assert "without their labels: 20." in notes(dataset)


def test_other_fields_are_dropped_unless_kept():
    dataset = read(SNAPSHOT)
    assert (dataset.passport["fields_left_out"], dataset.records[0].attributes) == (["bench"], ())
    assert read(SNAPSHOT, keep=["bench"]).records[0].attributes == (("bench", "opposition"),)


def test_the_label_changed_last_counts_wherever_it_is_listed(tasks, save):
    tasks[2]["annotations"][0]["updated_at"] = "2099-01-01T00:00:00Z"
    assert dict(read(save(tasks)).records[2].labels)[A] == "Positive"


def test_a_label_edited_by_another_account_is_reported(tasks, save):
    assert "last edited" not in notes(read(SNAPSHOT))
    tasks[0]["annotations"][0]["updated_by"] = 1
    assert "credited to: 1." in notes(read(save(tasks)))


def test_generated_ids_survive_a_later_export_and_differ_between_projects(tasks, save):
    def ids(tasks):
        return [record.record_id for record in read(save(tasks)).records]

    for task in tasks:
        del task["data"]["record_id"]
    assert ids(tasks[5:10]) == ids(tasks)[5:10]
    elsewhere = [task | {"created_at": "2020-01-01T00:00:00Z"} for task in tasks]
    assert len({*ids(tasks), *ids(elsewhere)}) == 40


def test_a_long_numeric_id_keeps_its_digits(tasks, save):
    tasks[0]["data"]["record_id"] = 1234567890123456789
    assert read(save(tasks)).records[0].record_id == "1234567890123456789"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_export_saved_again_reads_the_same(tasks, save, encoding):
    path = save(tasks, encoding)
    assert is_label_studio(path)
    assert read(path).records == read(SNAPSHOT).records


def test_a_project_of_spans_is_recognised_and_refused_with_the_cause():
    path = EXPORTS / "label_studio_spans.json"
    assert is_label_studio(path)
    with pytest.raises(BadFile, match=r"export.json #1: This is span data"):
        read(path)


def test_multiple_choice_is_one_answer_with_several_labels():
    path = EXPORTS / "label_studio_multi_label.json"
    chosen = json.loads(path.read_text("utf-8"))[0]["annotations"][0]["result"][0]["value"]["choices"]
    dataset = read(path)
    assert dataset.kind == "several"
    assert " | ".join(sorted(chosen)) in dict(dataset.records[0].labels).values()


def test_every_question_is_read_unless_one_is_picked(tasks, save):
    topic = {"from_name": "topic", "type": "choices", "value": {"choices": ["Transport", "Health"]}}
    tasks[0]["annotations"][0]["result"].append(topic)
    whole = read(save(tasks))
    assert [each.question for each in whole.questions] == ["label", "topic"]
    assert whole.records == read(SNAPSHOT).records
    assert [label for record in whole.others[0].records for _, label in record.labels] == [
        "Health | Transport"
    ]
    assert {model.question for model in whole.predictions} == {"label"}
    assert read(save(tasks), question="topic").question == "topic"
    picked = read(save(tasks), label="label")
    assert (picked.records, picked.others) == (whole.records, [])
    with pytest.raises(BadFile, match=r"questions: label, topic \(--label\)"):
        read(save(tasks), label="tone")


def test_a_text_field_with_an_unusual_name_must_be_chosen(tasks, save):
    for task in tasks:
        task["data"]["speech"] = task["data"].pop("text")
    with pytest.raises(BadFile, match="Choose the column that holds the text"):
        read(save(tasks))
    assert read(save(tasks), text="speech").records == read(SNAPSHOT).records


def test_other_files_are_not_taken_for_an_export(save, tmp_path):
    table = save([{"text": 'About "annotations": [] and "data": {}', "label": "Negative"}])
    others = [table, DATA_DIR / "sample.csv", EXPORTS / "doccano_json.zip", tmp_path / "absent"]
    assert not any(map(is_label_studio, others))


def slots(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.data(), st.sampled_from([None, True, 7, "", "x" * 300, "\0", "\ud800", [], [[]], {}, [{}], {"": 1}])
)
def test_a_malformed_export_raises_nothing_but_bad_file(tmp_path_factory, data, junk):
    tasks = json.loads(SNAPSHOT.read_bytes())[:1]
    places = list(slots(tasks))
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = junk
    path = tmp_path_factory.getbasetemp() / "malformed.json"
    path.write_text(json.dumps(tasks))
    with suppress(BadFile):
        [record] = read(path).records
        assert record.record_id and record.text
