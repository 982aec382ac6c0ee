import csv
import io
import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.formats.export.safe_csv import csv_chunks, escape, unescape

awkward_text = st.text("'\"=+-@\t\r\n;,1.č ", max_size=8)


def written(header, rows):
    return b"".join(csv_chunks(header, rows))


def read_back(data, delimiter=","):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_the_file_is_utf8_with_a_byte_order_mark_and_none_is_empty():
    assert written(["a", "b", "c"], [["čćđ", None, -0.5]]) == "\ufeffa,b,c\r\nčćđ,,-0.5\r\n".encode()


@pytest.mark.parametrize("text", ["=1+1", "+1", "- Da", "@user", "\tx", "\rx", "'=1", "''-1", "-1+1", "-1\n"])
def test_what_starts_like_a_formula_gets_one_apostrophe(text):
    assert escape(text) == "'" + text


@pytest.mark.parametrize("text", ["-1", "-0.5", "007", "'tis", "a=b", "one; two", ""])
def test_numbers_and_ordinary_text_are_left_alone(text):
    assert escape(text) == text


@settings(derandomize=True, max_examples=300)
@given(st.lists(awkward_text, min_size=1, max_size=3))
def test_any_row_reads_back_exactly(row):
    assert [unescape(cell) for cell in read_back(written(row, [row]))[1]] == row


@settings(derandomize=True, max_examples=300)
@given(awkward_text, st.sampled_from(",;\t"))
def test_no_cell_is_a_formula_whichever_separator_the_spreadsheet_expects(text, delimiter):
    rows = read_back(written(["id", "text", "end"], [["a", text + "=A1", "z"]]), delimiter)
    assert [cell for row in rows for cell in row if re.match(r"[=+\-@]", cell)] == []


def test_equal_numbers_in_one_column_keep_their_own_spelling():
    assert read_back(written(["n"], [[1], [1.0], [None], [1]])) == [["n"], ["1"], ["1.0"], [""], ["1"]]


def test_short_rows_are_filled_and_one_odd_cell_of_a_column_is_guarded():
    assert written(["a", "b", "c"], [["x", "y"], ["=z"]]).decode("utf-8-sig") == "a,b,c\r\nx,y,\r\n'=z,,\r\n"


def test_rows_are_streamed():
    chunks = csv_chunks(["number"], ([number] for number in itertools.count()))
    assert b"".join(itertools.islice(chunks, 2)).decode("utf-8-sig").startswith("number\r\n0\r\n1\r\n")
