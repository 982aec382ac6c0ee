import json
from dataclasses import replace

import pytest

from annotations.formats.dataset import ExportSettings
from annotations.formats.export.labels import CONTENT_TYPES, Answers, Columns, ExportRow, export_chunks
from annotations.formats.export.writers import xlsx_chunks
from annotations.formats.sources.labels import read_labels
from annotations.formats.tables.table import open_table
from annotations.problems import BadFile

LABELS = ["NA", "-1", "=bad", "unused"]
RULE = {"instructions": "Read it;\n- then choose.", "labels": [{"name": name} for name in LABELS]}
SETTINGS = ExportSettings(
    labels=LABELS,
    target=["-1", "unused"],
    votes=["=bad"],
    threshold=2 / 3,
    least_coders=3,
    licence="CC BY-SA 4.0",
    credit="Ljubešić;=and others",
    rule=RULE,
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
        (("before", f"={text}" * 30), ("link", "NA"))[: number % 3],
        [
            Answers(
                (("=ivo", "=bad"), ("ana", "-1"))[: number % 3],
                *(("NA", "corrected_on_appeal") if number % 4 else ("", "")),
                rule_version=2,
                score=number / 19 if number % 5 else None,
                dispute="open",
            )
        ],
    )
    for number, text in enumerate(TEXTS)
]
every_format = pytest.mark.parametrize("format", CONTENT_TYPES)
both_forms = pytest.mark.parametrize("long", [False, True])


def exported(folder, format, rows=ROWS, settings=SETTINGS, long=False):
    columns = Columns(["label"], ["=ivo", "ana"], ["gender"], ["before", "link"])
    chunks = export_chunks(format, iter(rows), columns, settings, long=long)
    path = folder / "export"
    path.write_bytes(b"".join(chunks))
    return path


@every_format
@both_forms
def test_an_export_reads_back_whole_without_options(tmp_path, format, long):
    dataset = read_labels(exported(tmp_path, format, long=long), name="export")
    assert [record[:8] for record in dataset.records] == [(*row[:5], *row.answers[0][:3]) for row in ROWS]
    assert [record.context for record in dataset.records] == [row.context for row in ROWS]
    assert dataset.settings == SETTINGS
    assert dataset.label_names == ["NA", "-1", "=bad"]
    assert dataset.passport["licence"] == "CC BY-SA 4.0"
    assert dataset.predictions == []


@every_format
@both_forms
def test_a_models_scores_come_back_exactly_as_its_predictions(tmp_path, format, long):
    path = exported(tmp_path, format, settings=replace(SETTINGS, model="bert"), long=long)
    [predictions] = read_labels(path, name="export").predictions
    assert predictions.model == "bert"
    assert [row[:2] for row in predictions.rows] == [
        (row.record_id, score) for row in ROWS if (score := row.answers[0].score)
    ]


@every_format
def test_a_rule_too_long_for_a_cell_comes_back_whole(tmp_path, format):
    settings = replace(SETTINGS, rule=RULE | {"instructions": "x;=😀 '" * 20_000})
    assert read_labels(exported(tmp_path, format, settings=settings), name="export").settings == settings


@both_forms
def test_a_csv_export_that_was_sorted_and_saved_as_a_workbook_still_reads_back(tmp_path, long):
    with open_table(exported(tmp_path, "csv", long=long), name="export") as table:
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
