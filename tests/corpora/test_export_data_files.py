"""Parquet and Stata exports, as pandas reads them and as they import again."""

import io
import subprocess
import sys

import pandas as pd
import pytest
from django.core.management import CommandError

from annotations.formats.dataset import Record
from annotations.formats.export import stata
from annotations.formats.export.stata import Coded, write_stata
from tests.builders.questions import add_answers
from tests.corpora import test_export_labels as one_question
from tests.corpora import test_export_questions as questions
from tests.desk import SMALL, Desk, command, record
from tests.installation import ROOT

FORMATS = ["parquet", "dta"]
READERS = {"parquet": pd.read_parquet, "dta": pd.read_stata}
LONG_NAME = "Đurđica Šimić-Kovačević from the night desk"
CODERS = ("Ana K.", "Ana-K.", f"{LONG_NAME} 1", f"{LONG_NAME} 2", "李😀")
LONG = Record("č-1", " Građani 😀 " * 4000, labels=tuple((coder, "Negative") for coder in sorted(CODERS)))


def download(desk, format, **query):
    return io.BytesIO(desk.client("auditor").get(desk.url("export_labels", format), query).getvalue())


def assert_round_trip(desk, path, content, *flags):
    command("export_labels", "desk", "-o", path, *flags)
    command("import_labels", path, "--corpus", "copy")
    assert content(Desk("copy")) == content(desk)
    assert "Nothing to add" in command("import_labels", path, "--corpus", "desk")


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_rebuilds_its_corpus_with_long_texts_and_any_names(db, tmp_path, format):
    desk = Desk.with_small_corpus([*SMALL, one_question.AWKWARD, LONG])
    one_question.route_by_model(desk)
    assert_round_trip(desk, tmp_path / f"labels.{format}", one_question.content)


@pytest.mark.parametrize(("format", "form"), [("parquet", "--long"), ("dta", "--long"), ("dta", "--no-long")])
def test_an_export_rebuilds_every_question(db, tmp_path, format, form):
    desk, said = Desk(), questions.said
    tones, topics = (
        said(a=("cross", "calm"), b=("furious",)),
        said(a=("none of these",), b=("delay | staff",)),
    )
    add_answers(desk, tone=tones, about=topics, reply=said({"c": "no"}, a=("yes",)))
    assert_round_trip(desk, tmp_path / f"labels.{format}", questions.content, form)


def test_parquet_has_numbers_as_numbers_and_nothing_as_missing(desk):
    frame = pd.read_parquet(download(desk, "parquet")).set_index("record_id")
    assert frame.loc["tp-one", ["coder:a", "score", "rule_version"]].tolist() == ["N_Neutral", 0.5, 1]
    assert frame.loc["in-test", ["coder:b", "score"]].isna().all()


def test_stata_codes_labels_in_the_rules_order_alike_for_every_coder(desk):
    desk.add([LONG, record("plain")])
    with pd.read_stata(download(desk, "dta"), iterator=True, convert_categoricals=False) as file:
        frame, codes, names = file.read().set_index("record_id"), file.value_labels(), file.variable_labels()
    in_order = dict(enumerate((label.name for label in desk.reading().question.labels), 1))
    assert codes["coder_a"] == codes["coder_b"] == codes["reference"] == in_order
    assert in_order[frame.loc["tn", "reference"]] == "Positive" and pd.isna(frame.loc["plain", "reference"])
    assert frame.loc["č-1", "text"] == LONG.text
    assert (names["coder_Ana_K_"], names["coder_Ana_K__2"]) == ("coder:Ana K.", "coder:Ana-K.")
    assert all(name.isidentifier() and len(name) <= 32 for name in names)


def test_labels_that_are_numbers_are_their_own_codes():
    file, coded = io.BytesIO(), [Coded(["reference"], ["-1", "0", "1"])]
    write_stata(file, ["reference"], [["0"], ["-1"], ["not asked"]], numbers=[], coded=coded)
    assert pd.read_stata(io.BytesIO(file.getvalue()), convert_categoricals=False)["reference"].tolist() == [
        0,
        -1,
        2,
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_a_list_that_nothing_matches_downloads_its_columns(desk, format):
    frame = READERS[format](download(desk, format, q="no such words"))
    assert frame.empty and "record_id" in frame


def test_more_rows_than_fit_in_memory_are_refused_and_not_cut_off(desk, monkeypatch):
    monkeypatch.setattr(stata, "MOST_ROWS", len(SMALL) - 1)
    refused = desk.client("auditor").get(desk.url("export_labels", "dta"))
    assert refused.status_code == 422 and "at most 8 rows" in refused.text


def test_a_name_that_stata_cannot_hold_is_refused(desk, tmp_path):
    desk.add([Record("x", "Text.", labels=(("a" * 90, "Negative"),))])
    with pytest.raises(CommandError, match="up to 80 characters"):
        command("export_labels", "desk", "-o", tmp_path / "labels.dta")


def test_neither_the_server_nor_an_import_loads_pandas_or_its_engines(tmp_path):
    path = tmp_path / "texts.parquet"
    pd.DataFrame({"text": ["One."]}).to_parquet(path)
    script = """
import pathlib, sys
import reviewsite.wsgi, reviewsite.urls, annotations.management.commands.serve
from annotations.formats.sources.labels import preview
rows = preview(pathlib.Path(sys.argv[1]), name="texts").rows
print(rows, {"pandas", "pyarrow", "pyreadstat"} & set(sys.modules))
"""
    said = subprocess.check_output([sys.executable, "-c", script, path], cwd=ROOT, text=True)
    assert said.strip() == "[['One.']] set()"
