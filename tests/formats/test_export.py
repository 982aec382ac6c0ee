import json
from dataclasses import replace

import pytest

from annotations.formats.dataset import ExportSettings
from annotations.formats.export.labels import CONTENT_TYPES, ExportRow, export_chunks
from annotations.formats.export.writers import xlsx_chunks
from annotations.formats.sources.labels import read_labels
from annotations.formats.tables.table import open_table
from annotations.problems import BadFile

SETTINGS = ExportSettings(
    labels=["NA", "-1", "=bad", "unused"],
    target=["-1", "unused"],
    votes=["=bad"],
    threshold=2 / 3,
    least_coders=3,
    licence="CC BY-SA 4.0",
    credit="Ljubešić;=and others",
    rule={"instructions": "Read it;\n- then choose."},
    policy={"purpose": "Review"},
)
TEXTS = [
    *("- Hvala, čćđšž.", "=1+1", "'=1+1", "'tis", "007", "1e5", " padded ", "\ttab", "a;=b", "😀\u2028\x85"),
    *(
        'say "no"',
        "two\nlines",
        "two\r\n- lines\r",
        "_x000D_",
        "<r>x & y</r>",
        "\x01\x1f\ufffe",
        "{=A1}",
        "http://a.b",
    ),
]
ROWS = [
    ExportRow(
        f"-{number}x" if number % 2 else f"00{number}",
        text,
        *(("@doc", "validation", (("gender", "F"),)) if number % 2 else ("", "", ())),
        (("ana", "-1"), ("=ivo", "=bad"))[: number % 3],
        *(("NA", "corrected_on_appeal") if number % 4 else ("", "")),
        rule_version=2,
        score=number / 19 if number % 5 else None,
        dispute="open",
    )
    for number, text in enumerate(TEXTS)
]
every_format = pytest.mark.parametrize("format", CONTENT_TYPES)


def exported(folder, format, rows=ROWS, settings=SETTINGS):
    chunks = export_chunks(
        format, iter(rows), coders=["ana", "=ivo"], attribute_names=["gender"], settings=settings
    )
    path = folder / "export"
    path.write_bytes(b"".join(chunks))
    return path


@every_format
def test_an_export_reads_back_whole_without_options(tmp_path, format):
    dataset = read_labels(exported(tmp_path, format), name="export")
    assert [record[:8] for record in dataset.records] == [row[:8] for row in ROWS]
    assert dataset.settings == SETTINGS
    assert dataset.label_names == ["NA", "-1", "=bad"]
    assert dataset.passport["licence"] == "CC BY-SA 4.0"
    assert dataset.predictions == []


@every_format
def test_a_models_scores_come_back_exactly_as_its_predictions(tmp_path, format):
    path = exported(tmp_path, format, settings=replace(SETTINGS, model="bert"))
    [predictions] = read_labels(path, name="export").predictions
    assert predictions.model == "bert"
    assert [row[:2] for row in predictions.rows] == [(row.record_id, row.score) for row in ROWS if row.score]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_rule_too_long_for_a_cell_is_left_out_but_the_target_is_not(tmp_path, format):
    path = exported(tmp_path, format, settings=replace(SETTINGS, rule={"instructions": "x" * 40_000}))
    assert read_labels(path, name="export").settings == replace(SETTINGS, rule=None, policy=None)


def test_a_csv_export_that_was_sorted_and_saved_as_a_workbook_still_reads_back(tmp_path):
    with open_table(exported(tmp_path, "csv"), name="export") as table:
        chunks = xlsx_chunks(table.header, reversed([cells for _, cells in table.rows]))
    (tmp_path / "saved").write_bytes(b"".join(chunks))
    dataset = read_labels(tmp_path / "saved", name="saved")
    assert [record.text for record in dataset.records] == TEXTS[::-1]
    assert dataset.settings == SETTINGS


def test_a_missing_label_is_null_in_json_lines(tmp_path):
    first = json.loads(exported(tmp_path, "jsonl").read_bytes().splitlines()[0])
    assert (first["coder:ana"], first["reference"], first["score"], first["rule_version"]) == (
        None,
        None,
        None,
        2,
    )


def test_settings_that_were_edited_into_nonsense_are_refused(tmp_path):
    with pytest.raises(BadFile, match="settings in the last column"):
        read_labels(exported(tmp_path, "csv", settings=replace(SETTINGS, threshold=7)), name="export")
