import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

from annotations import limits
from annotations.formats.sources.first_rule import proposed_rule
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.predictions import read_predictions
from annotations.formats.tables import data_reader
from annotations.formats.tables.table import open_table
from annotations.problems import BadFile

TEXTS = ["Građani su ogorčeni.", "=1+1", "Duga rečenica. " * 300 + "Kraj."]
TONES = {1: "loše", 2: "dobro"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "upload"


def columns_of(path, **options):
    with open_table(path, name="upload", **options) as table:
        return dict(zip(table.header, zip(*(cells for _line, cells in table.rows), strict=True), strict=True))


def write_spss(path, **options):
    frame = pd.DataFrame(
        {"id": [1.0, 2.0, 9e15], "text": TEXTS, "coder1": [1, 99, 2], "coder2": [-8, 2, None]}
    )
    frame["coder3"] = ["X", "l", ""]
    labels = dict.fromkeys(["coder1", "coder2"], TONES | {99: "Refused", -8: "Skipped"})
    missing = {"coder1": [99], "coder2": [{"lo": -9, "hi": -1}], "coder3": ["X"]}
    labels["coder3"] = {"l": "loše", "X": "Refused"}
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges=missing, **options)


def write_stata(path):
    frame = pd.DataFrame(
        {"id": [1.0, 2.0, 9e15], "text": TEXTS, "coder1": [1, "a", 2], "coder2": ["z", 2, None]}
    )
    frame["coder3"] = [None, 1, None]
    labels = dict.fromkeys(["coder1", "coder2", "coder3"], TONES) | {"coder1": TONES | {"a": "Refused"}}
    missing = {"coder1": ["a"], "coder2": ["z"]}
    pyreadstat.write_dta(frame, path, variable_value_labels=labels, missing_user_values=missing)


def write_parquet(path):
    coders = {
        "coder1": ["loše", None, "dobro"],
        "coder2": [None, "dobro", None],
        "coder3": [None, "loše", None],
    }
    frame = pd.DataFrame({"id": [1.0, 2.0, 9e15], "text": TEXTS} | coders)
    frame.astype({"coder1": "category"}).set_index("id").to_parquet(path)


def write_old_stata(path):
    text = "Građani".encode("windows-1250").decode("latin-1")
    frame = pd.DataFrame({"text": [text], "tone": pd.Categorical(["bad"])})
    frame.to_stata(path, write_index=False, version=114)


@pytest.mark.parametrize(
    "write", [write_spss, write_stata, write_parquet, lambda path: write_spss(path, compress=True)]
)
def test_value_labels_are_labels_and_every_kind_of_missing_is_missing(path, write):
    write(path)
    assert [
        (each.record_id, each.text, dict(each.labels)) for each in read_labels(path, name="f").records
    ] == [
        ("1", TEXTS[0], {"coder1": "loše"}),
        ("2", TEXTS[1], {"coder2": "dobro", "coder3": "loše"}),
        ("9000000000000000", TEXTS[2], {"coder1": "dobro"}),
    ]


@pytest.mark.parametrize("write", [write_spss, write_stata])
def test_a_new_rule_has_the_labels_in_the_order_of_their_codes(path, write):
    write(path)
    (question,) = proposed_rule(read_labels(path, name="f")).questions
    assert [label.name for label in question.labels] == ["loše", "dobro"]


def test_parquets_values_are_written_as_people_write_them(path):
    values = {
        "whole": ([2**63 - 1, None], ("9223372036854775807", "")),
        "rounded": ([1.367e18, float("nan")], ("1.3670000000000000E+18", "")),
        "single": (pa.array([0.7, 3], pa.float32()), ("0.7", "3")),
        "decimal": ([Decimal("12.00"), Decimal("0.25")], ("12", "0.25")),
        "day": ([datetime.date(2027, 1, 31), None], ("2027-01-31", "")),
        "time": (pa.array([0, None], pa.timestamp("ns", "UTC")), ("1970-01-01T00:00:00+00:00", "")),
        "tick": ([True, False], ("true", "false")),
        "bytes": (["č".encode(), b"\xff\x00"], ("č", "")),
    }
    nested = {"meta": [{"page": 7}, None], "votes": [[{"by": "ana"}, {"by": "bo"}], []]}
    pq.write_table(pa.table({name: given for name, (given, _read) in values.items()} | nested), path)
    assert columns_of(path) == {name: read for name, (_given, read) in values.items()} | {
        "meta.page": ("7", ""),
        "votes.by": ('["ana", "bo"]', ""),
    }


def test_a_list_is_an_answer_with_several_labels(path):
    answers = [["delay", "staff"], ["price, fees"], [], None]
    pd.DataFrame({"text": list("abcd"), "coder1": answers}).to_parquet(path)
    dataset = read_labels(path, name="f")
    assert dataset.kind == "several"
    given = [dict(each.labels).get("coder1") for each in dataset.records]
    assert given == ["delay | staff", "price, fees", "none of these", None]


def test_a_score_in_single_precision_still_meets_its_threshold(path):
    pd.DataFrame({"id": [1, 2], "score": np.float32([0.7, "nan"])}).to_stata(path, write_index=False)
    assert read_predictions(path, name="f", model="m").rows == [("1", 0.7, 1)]


def test_codes_without_a_label_of_their_own_stay_apart(path):
    labels = {"tone": {1: "bad", 3: "other", 4: "other"}}
    pd.DataFrame({"tone": [1, 2, 3, 4]}).to_stata(path, write_index=False, value_labels=labels)
    assert columns_of(path) == {"tone": ("bad", "2", "other (3)", "other (4)")}


def test_an_old_stata_file_takes_an_encoding(path):
    write_old_stata(path)
    assert columns_of(path, encoding="windows-1250") == {"text": ("Građani",), "tone": ("bad",)}


@pytest.mark.parametrize(
    ("write", "format"),
    [(write_spss, "SPSS"), (write_stata, "Stata"), (write_old_stata, "Stata"), (write_parquet, "Parquet")],
)
def test_a_file_that_is_cut_short_anywhere_is_refused(path, write, format, capsysbinary):
    write(path)
    whole = path.read_bytes()
    for size in [*range(16, len(whole), len(whole) // 40), *range(len(whole) - 200, len(whole), 7)]:
        path.write_bytes(whole[:size])
        with pytest.raises(BadFile, match=f"This {format} file is damaged"):
            data_reader.read(path, "f", format, None)
    with pytest.raises(BadFile, match=f"upload: This {format} file is damaged"):
        columns_of(path)


@pytest.mark.parametrize("write", [write_spss, write_stata])
@pytest.mark.parametrize("cells", [5, 10, 15])
def test_each_row_is_read_once_however_the_file_is_parted(path, write, cells, monkeypatch, capsysbinary):
    write(path)
    monkeypatch.setattr(data_reader, "CELLS_PER_PART", cells)
    data_reader.read(path, "f", "SPSS" if write is write_spss else "Stata", None)
    ids = [line.split(b'"')[1] for line in capsysbinary.readouterr().out.splitlines()]
    assert ids == [b"1", b"2", b"9000000000000000"]


def test_too_many_rows_are_refused_before_any_is_read(path):
    pq.write_table(pa.table({"text": pa.nulls(limits.MOST_ROWS + 1, pa.string())}), path)
    with pytest.raises(BadFile, match="more than 5000000 rows"):
        columns_of(path)


def test_a_tiny_file_that_unpacks_to_a_huge_one_is_refused(path):
    texts = pa.DictionaryArray.from_arrays([0] * 20_000, ["x" * 90_000])
    pq.write_table(pa.table({"text": texts}), path)
    with pytest.raises(BadFile, match="100 times its size"):
        columns_of(path)


def test_a_fault_names_its_row(path):
    pd.DataFrame({"id": ["a", None], "text": ["One.", "Two."]}).to_parquet(path)
    with pytest.raises(BadFile, match="f #2, column “id”: The value is missing"):
        read_labels(path, name="f")


@pytest.mark.parametrize("gaps", [0, 3])
def test_an_ordered_categorical_in_parquet_gives_the_labels_their_order(path, gaps):
    answers = pd.Categorical([None] * gaps + ["mid", "high", "low"], ["low", "mid", "high"], ordered=True)
    pd.DataFrame({"text": (TEXTS * 2)[: len(answers)], "label": answers}).to_parquet(path)
    assert read_labels(path, name="upload").questions[0].listed_labels == ["low", "mid", "high"]
