import io
import itertools
import zipfile

import pytest

from annotations.formats.export import writers
from annotations.problems import BadFile


def test_a_workbook_holds_no_formula_and_no_link():
    data = b"".join(writers.xlsx_chunks(["=A1"], [["=1+1"], ["{=A1}"], ["http://example.org"], ["007"]]))
    sheet = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert sheet.count(b't="inlineStr"') == 5
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 16_384], ids=["letters", "emoji"])
def test_a_cell_too_long_for_excel_is_refused_before_the_first_byte(text):
    with pytest.raises(BadFile, match=r"line 2, column “text”: .*32767 characters"):
        writers.xlsx_chunks(["text"], [[text]])


def test_more_rows_than_a_workbook_holds_are_refused(monkeypatch):
    monkeypatch.setattr(writers, "EXCEL_ROWS", 3)
    assert b"".join(writers.xlsx_chunks(["text"], [["a"]] * 2)).startswith(b"PK")
    with pytest.raises(BadFile, match="at most 2 rows"):
        writers.xlsx_chunks(["text"], [["a"]] * 3)


def test_json_lines_are_streamed():
    chunks = writers.json_lines_chunks(["n", "text"], ([number, "=č"] for number in itertools.count()))
    assert next(chunks).decode().startswith('{"n":0,"text":"=č"}\n{"n":1')
