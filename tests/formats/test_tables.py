import codecs
import json

import pytest
import xlsxwriter

from annotations.formats.tables.table import open_table
from annotations.problems import BadFile

HEADER = ["id", "text", "label"]
ROWS = [
    ["007", "Građani će, čini se, još čekati; žao mi je.", "NA"],
    ["2", 'Rekao je "možda"\ni otišao.', ""],
]
CLEAN = f'id,text,label\n007,"{ROWS[0][1]}",NA\n2,"Rekao je ""možda""\ni otišao.",\n'
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def separated_by(separator):
    quoted = (['"' + cell.replace('"', '""') + '"' for cell in row] for row in ROWS)
    return "\r\n".join(map(separator.join, [HEADER, *quoted]))


SAVED_FORMS = {
    "clean": CLEAN.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows-1250": separated_by(";").encode("cp1250"),
    "UTF-16 with tabs": separated_by("\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Excel's separator hint": ("sep=|\n" + separated_by("|")).encode(),
    "spaces after commas": separated_by(", ").encode(),
    "title": ("Labels, second round\n\n" + separated_by(";")).encode(),
    "padded title": ("Labels,,\nSaved,today,\n,,\n" + CLEAN).encode(),
    "blank rows": CLEAN.replace("NA\n", "NA\n\n,,\n  \n").encode(),
    "repeated header": CLEAN.replace("NA\n", "NA\nid,text,label\n").encode(),
    "padded header": CLEAN.replace("id,text", " id ,text ").encode(),
    "JSON": json.dumps(OBJECTS, indent=2).encode(),
    "wrapped JSON": json.dumps({"count": 2, "data": OBJECTS}).encode(),
    "pandas' JSON": json.dumps(
        {name: dict(enumerate(row[name] for row in OBJECTS)) for name in HEADER}
    ).encode(),
    "JSON Lines": codecs.BOM_UTF8 + "\r\n\r\n".join(map(json.dumps, OBJECTS)).encode(),
}


def read(path, content=None, **options):
    if content is not None:
        path = path / "upload"
        path.write_bytes(content)
    with open_table(path, name="upload", **options) as table:
        return [table.header, *(cells for _, cells in table.rows)]


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, form):
    assert read(tmp_path, SAVED_FORMS[form]) == [HEADER, *ROWS]


def test_windows_1252_is_recognised(tmp_path):
    text = "Le député a répondu à côté, ça coûte très cher – 5 €."
    assert read(tmp_path, f"id;text\n1;{text}\n".encode("cp1252"))[1] == ["1", text]


@pytest.mark.parametrize(("encoding", "text"), [("utf-8", ROWS[0][1]), ("cp1252", "They don’t answer.")])
@pytest.mark.parametrize("rows_before", [60, 30_000])
def test_accents_that_first_appear_deep_in_the_file_are_decoded(tmp_path, encoding, text, rows_before):
    content = "id;text\n" + "1;The bridge is late again.\n" * rows_before + f'2;"{text}"\n'
    assert read(tmp_path, content.encode(encoding))[-1] == ["2", text]


def test_a_guessed_code_page_is_named_and_can_be_corrected(tmp_path):
    content = ("id;text\n" + "1;plain words\n" * 30_000 + f'2;"{ROWS[0][1]}"\n').encode("cp1250")
    assert read(tmp_path, content, encoding="windows-1250")[-1] == ["2", ROWS[0][1]]
    with open_table(tmp_path / "upload", name="upload") as table:
        assert "If accented letters look wrong, choose its encoding" in table.notes[0].describe()


def test_a_json_key_that_first_appears_late_is_a_column(tmp_path):
    content = b'{"text": "a"}\n' * 500 + b'{"text": "b", "labels": {"ana": ["x"]}}\n'
    rows = read(tmp_path, content)
    assert (rows[0], rows[1], rows[-1]) == (["text", "labels.ana"], ["a", ""], ["b", "x"])


def test_a_workbooks_table_is_found_behind_a_cover_sheet_and_a_title(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book") as workbook:
        workbook.add_worksheet("Cover").write_column(0, 0, ["Read me"] * 9)
        sheet = workbook.add_worksheet("Data")
        sheet.write(2, 0, "Second round")
        for number, row in enumerate([HEADER, ROWS[0], [2, ROWS[1][1]]], 4):
            sheet.write_row(number, 0, row)
    with open_table(tmp_path / "book", name="book") as table:
        assert (table.sheet, table.header, list(table.rows)) == ("Data", HEADER, [(6, ROWS[0]), (7, ROWS[1])])
    assert read(tmp_path / "book", sheet="Cover")[0] == ["Read me"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (b"", {}, "no rows"),
        (b"```csv\nid,text\n1,a\n```\n", {}, "inside a Markdown code block"),
        (b'id,text\n1,a\n2,"never closed\n3,b\n', {}, "line 3: A quotation mark"),
        (b"id,text\n1,a\n2,one, two\n", {}, "line 3: The header has 2 cells and this row has 3"),
        (b"id,text,label\n1,broken\nline,x\n", {}, "line 2: The header has 3 cells and this row has 2"),
        (b'{"text": "a"}\n{"text": \n', {}, "line 2: This is not valid JSON"),
        (b"text\na\n\xe8\n", {"encoding": "utf-8"}, "line 3: .*choose the file's encoding"),
        (b"text\na\n", {"encoding": "croatian"}, "not an encoding"),
        (b"text\na\n", {"encoding": "base64"}, "not an encoding"),
        (b"\xd0\xcf\x11\xe0", {}, "damaged or has a password"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
    ],
)
def test_a_broken_file_is_refused_with_its_line_and_cause(tmp_path, content, options, cause):
    with pytest.raises(BadFile, match=cause):
        read(tmp_path, content, **options)
