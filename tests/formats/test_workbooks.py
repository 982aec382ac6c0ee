import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from annotations import limits
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.mapping import ColumnMapping
from annotations.problems import BadFile
from tests.installation import ROOT

PEAK_MEGABYTES = """
import resource, sys
from pathlib import Path
from annotations.formats.sources.labels import read_labels
from annotations.problems import BadFile
try:
    read_labels(Path(sys.argv[1]), name="book")
except BadFile as error:
    print(error)
# Not RUSAGE_SELF, which starts from the size of the process that runs the tests.
own = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
print(max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) // 1000)
"""


@pytest.fixture
def book(tmp_path):
    def book(rows, merged=(), corner=(0, 0)):
        with xlsxwriter.Workbook(tmp_path / "book") as workbook:
            sheet = workbook.add_worksheet()
            for cells in merged:
                sheet.merge_range(cells, "")
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
        return tmp_path / "book"

    return book


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, change(xml))
    return path


def as_a_spreadsheet_saves_it(xml):
    return xml.replace(' fullCalcOnLoad="1"', "")


def read(path, **mapping):
    return read_labels(path, name="book", mapping=ColumnMapping(**mapping)).records


def test_each_row_has_its_merged_cells_value(book):
    rows = [
        ["Second round"],
        ["text", "document", "coder1", "coder2"],
        ["One.", "monday", "bad", ""],
        ["Two.", "", "good", ""],
        ["Three.", "tuesday", "bad", "good"],
    ]
    records = read(book(rows, merged=["B2:E2", "C4:C5", "D4:E4", "C6:C9"], corner=(1, 1)))
    assert [(record.document, dict(record.labels)) for record in records] == [
        ("monday", {"coder1": "bad", "coder2": "bad"}),
        ("monday", {"coder1": "good"}),
        ("tuesday", {"coder1": "bad", "coder2": "good"}),
    ]


def test_a_text_that_is_merged_over_its_coders_rows_is_one_sentence(book):
    rows = [["id", "text", "coder", "label"], ["a", "One.", "ana", "bad"], ["", "", "ivo", "good"]]
    (record,) = read(book(rows, merged=["A2:A3", "B2:B3"]))
    assert record.labels == (("ana", "bad"), ("ivo", "good"))


def test_the_lower_of_two_header_rows_names_the_columns(book):
    rows = [["id", "text", "Coders"], ["", "", "coder1", "coder2"], ["a", "One.", "bad", "good"]]
    (record,) = read(book(rows, merged=["A1:A2", "B1:B2", "C1:D1"]))
    assert record.labels == (("coder1", "bad"), ("coder2", "good"))


FORMULAS = [["text", "coder1", "final"], ["One.", 1, "=C3"], ["Two.", 0, "=C4"]]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml,
        lambda xml: xml.replace("</f><v>0</v>", "</f><v></v>"),
        lambda xml: as_a_spreadsheet_saves_it(xml).replace("</f><v>0</v>", "</f>"),
    ],
    ids=["zero", "empty", "absent"],
)
def test_a_formula_without_a_result_is_refused_where_its_column_is_read(book, change):
    path = rewrite(book(FORMULAS, corner=(1, 1)), change)
    with pytest.raises(BadFile, match=r"line 3, column “final”: .*never been calculated. Open .* save it"):
        read(path)
    assert [record.text for record in read(path, reference="")] == ["One.", "Two."]


def test_a_calculated_formula_is_its_result_even_if_that_is_zero(book):
    def calculated(xml):
        return as_a_spreadsheet_saves_it(xml).replace("C3</f><v>0", "C3</f><v>1")

    records = read(rewrite(book(FORMULAS, corner=(1, 1)), calculated))
    assert [record.reference for record in records] == ["1", "0"]


def test_a_header_of_uncalculated_formulas_is_refused_as_that(book):
    with pytest.raises(BadFile, match="line 1: This formula has never been calculated"):
        read(book([["=Z1", "=Z2"], ["One.", "bad"]]))


@pytest.mark.skipif(sys.platform != "linux", reason="The unit of peak memory is Linux's")
def test_a_tiny_workbook_without_cell_addresses_is_refused_within_bounded_memory(book):
    cell = "<c><v>1</v></c>"
    far_off = f'<row>{"<c/>" * 1900}{cell}</row><row r="30000">{cell}</row></sheetData>'
    path = rewrite(book([["text"]]), lambda xml: xml.replace("</sheetData>", far_off))
    command = [sys.executable, "-c", PEAK_MEGABYTES, path]
    *said, peak = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    assert "100 times its size" in said[0]
    assert int(peak) < 600


def test_a_reader_that_outlasts_its_time_is_stopped(book, monkeypatch):
    monkeypatch.setattr(limits, "MOST_READING_SECONDS", 0)
    with pytest.raises(BadFile, match="more than 0 seconds"):
        read(book([["text"], ["One."]]))
