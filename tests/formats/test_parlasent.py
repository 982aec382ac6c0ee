import hashlib
import json
import shutil
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from annotations.formats.sources.parlasent import MANIFEST, download_parlasent, read_parlasent
from annotations.problems import BadFile

TRAIN, TEST, TEACHING = "ParlaSent_BCS.jsonl", "ParlaSent_BCS_test.jsonl", "parlament_oznake.csv"


def invented_row(**changes):
    row = {"sentence": "Izmišljena rečenica.", "country": "HR", "document_id": 1, "gender": "F"}
    return (
        row | {"annotator1": "Negative", "annotator2": "N_Neutral", "reconciliation": "M_Negative"} | changes
    )


def write_rows(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def without_lines(dataset):
    return [record._replace(line=0) for record in dataset.records]


def test_the_folder_gives_the_textbooks_split(parlasent_dir):
    dataset = read_parlasent([parlasent_dir])
    assert Counter(record.split for record in dataset.records) == {
        "train": 1090,
        "validation": 272,
        "test": 1336,
    }
    assert [file.name for file in dataset.files] == [TRAIN, TEST]
    assert dataset.passport["dropped"] == {
        "from another country": 2477,
        "from a document that is also in the test file": 25,
    }
    assert dataset.passport["checksums_match"]
    assert dataset.notes == []


def test_a_record_has_its_coders_reference_and_path_but_no_speaker(parlasent_dir):
    dataset = read_parlasent([parlasent_dir / TRAIN, parlasent_dir / TEST])
    first, last = dataset.records[0], dataset.records[-1]
    assert first.labels == (("annotator1", "N_Neutral"), ("annotator2", "Negative"))
    assert (first.record_id, first.reference, first.path) == ("train-0001", "M_Negative", "two_coders")
    assert (last.labels, last.reference, last.path) == (
        (("test coder", "M_Positive"),),
        "M_Positive",
        "one_coder",
    )
    assert not any(record.attributes for record in dataset.records)
    assert {"name", "party", "gender"} <= set(dataset.passport["fields_left_out"])


def test_the_teaching_file_and_renamed_published_files_give_the_same_records(parlasent_dir, tmp_path):
    shutil.copy(parlasent_dir / TEST, tmp_path / "upload-1")
    shutil.copy(parlasent_dir / TRAIN, tmp_path / "upload-2")
    published = read_parlasent([tmp_path / "upload-1", tmp_path / "upload-2"])
    assert without_lines(published) == without_lines(read_parlasent([parlasent_dir / TEACHING]))


def test_named_fields_are_kept_and_null_ones_are_absent(parlasent_dir):
    records = read_parlasent([parlasent_dir], keep=["gender"]).records
    genders = Counter(record.attributes for record in records if record.split == "validation")
    assert genders == {(("gender", "F"),): 49, (("gender", "M"),): 204, (): 19}


def test_another_country_takes_its_own_files_from_the_folder(parlasent_dir):
    files = read_parlasent([parlasent_dir], country="uk").files
    assert [file.name for file in files] == ["ParlaSent_EN.jsonl", "ParlaSent_EN_test.jsonl"]


def test_a_training_file_without_its_test_file_is_noted(tmp_path):
    dataset = read_parlasent([write_rows(tmp_path / "a.jsonl", invented_row())])
    assert not dataset.passport["checksums_match"]
    assert f"{TEST} was not given" in dataset.notes[-1].describe()


def test_faults_are_listed_together_even_inside_a_folder(tmp_path):
    write_rows(
        tmp_path / "a.jsonl", invented_row(), invented_row(annotator2="Bad"), invented_row(sentence=None)
    )
    with pytest.raises(BadFile) as refused:
        read_parlasent([tmp_path])
    places = [(problem.file, problem.line, problem.column) for problem in refused.value.problems]
    assert places == [("a.jsonl", 2, "annotator2"), ("a.jsonl", 3, "sentence")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"country": "XX"}, "no country"),
        ({"country": "SL"}, "ParlaSent_SL.jsonl"),
        ({"keep": ["age"]}, "no field"),
    ],
)
def test_a_choice_that_the_files_cannot_meet_is_refused(tmp_path, options, cause):
    with pytest.raises(BadFile, match=cause):
        read_parlasent([write_rows(tmp_path / "a.jsonl", invented_row())], **options)


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A loopback publisher and mirror, whose Slovenian file should hold b"whole"."""
    root = tmp_path / "site"
    for folder in ("publisher", "mirror"):
        (root / folder).mkdir(parents=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("PRIGOVOR_PARLASENT_URL", raising=False)
        monkeypatch.setitem(MANIFEST, "download_from", [f"{url}/publisher", f"{url}/mirror"])
        monkeypatch.setitem(MANIFEST["files"], "ParlaSent_SL.jsonl", hashlib.sha256(b"whole").hexdigest())
        yield root
        server.shutdown()


def test_the_mirror_is_used_when_the_publishers_file_is_wrong(site, tmp_path):
    (site / "publisher/ParlaSent_SL.jsonl").write_bytes(b"changed")
    (site / "mirror/ParlaSent_SL.jsonl").write_bytes(b"whole")
    announced = []
    paths = download_parlasent("SL", tmp_path / "saved", announced.append)
    assert [path.read_bytes() for path in paths] == [b"whole"]
    assert announced == ["ParlaSent_SL.jsonl"]


def test_a_failed_download_names_each_cause_and_keeps_nothing(site, tmp_path):
    (site / "mirror/ParlaSent_SL.jsonl").write_bytes(b"changed")
    with pytest.raises(BadFile, match=r"(?s)could not be downloaded.*published checksum"):
        download_parlasent("SL", tmp_path / "saved", print)
    assert list((tmp_path / "saved").iterdir()) == []


def test_a_chosen_address_replaces_the_publisher_and_the_mirror(site, tmp_path, monkeypatch):
    (site / "ParlaSent_SL.jsonl").write_bytes(b"whole")
    monkeypatch.setenv("PRIGOVOR_PARLASENT_URL", MANIFEST["download_from"][0].removesuffix("publisher"))
    assert download_parlasent("SL", tmp_path / "saved", print)[0].read_bytes() == b"whole"
