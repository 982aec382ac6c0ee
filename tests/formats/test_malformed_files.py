"""Whatever a file holds, a reader gives storable text or raises BadFile."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.formats.dataset import ExportSettings
from annotations.formats.export.labels import Answers, Columns, ExportRow, export_chunks
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.parlasent import read_parlasent
from annotations.formats.sources.predictions import read_predictions
from annotations.formats.tables.text import is_storable
from annotations.problems import BadFile

seeded = settings(derandomize=True, deadline=None, max_examples=150)


def export(format):
    rows = [
        ExportRow(
            str(n), "Čekamo.", "d", "train", (), (), [Answers((("ana", "x"),), "x", "imported", 1, 0.5)]
        )
        for n in (1, 2)
    ]
    scored_with = ExportSettings(["x"], ["x"], ["x"], 0.5, model="m")
    return b"".join(export_chunks(format, rows, Columns(["label"], ["ana"]), scored_with))


SOUND_FILES = [
    'id;text;split;coder1;coder2;score\n1;"Čekamo; još";train;a;b;0,5\n2;Da;test;a;;1\n'.encode(),
    b"text,coder,label,document\nOne,ana,x,d\nOne,ivo,y,d\n",
    b'{"sentence":"a","country":"HR","document_id":1,"annotator1":"Negative"}\n' * 2,
    export("csv"),
    export("jsonl"),
]
WORKBOOK = export("xlsx")
PIECES = [
    b"",
    b"\0",
    b"\\ud800",
    b"\xff\xfe",
    b"\xed\xa0\x80",
    b"null",
    b"99999",
    b"\r",
    *(bytes([c]) for c in b'"\n,;[{}<'),
]
damage = st.lists(
    st.tuples(st.integers(0, 9999), st.integers(0, 9), st.sampled_from(PIECES) | st.binary(max_size=3)),
    max_size=3,
)
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text("a \0\ud800", max_size=2),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "text", "label", "score", "data", "annotations", ""]), inner)
    ),
    max_leaves=8,
)


def damaged(data, edits):
    for position, length, piece in edits:
        position %= len(data) + 1
        data = data[:position] + piece + data[position + length :]
    return data


def strings_in(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (tuple, list)):
        for part in value:
            yield from strings_in(part)


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    path = tmp_path_factory.mktemp("malformed") / "upload"

    def check(data):
        path.write_bytes(data)
        for read in (
            lambda: read_labels(path, name="upload").records,
            lambda: read_parlasent([path]).records,
            lambda: read_predictions(path, name="upload", model="m").rows,
        ):
            try:
                found = read()
            except BadFile as error:
                found = [error.describe()]
            assert found
            assert all(map(is_storable, strings_in(found)))

    return check


@seeded
@given(st.sampled_from(SOUND_FILES), damage)
def test_a_damaged_text_file_never_gives_a_traceback(check, data, edits):
    check(damaged(data, edits))


@seeded
@given(st.binary(max_size=40) | json_values.map(lambda value: json.dumps(value).encode()))
def test_arbitrary_bytes_or_json_never_give_a_traceback(check, data):
    check(data)


@settings(seeded, max_examples=40)  # each starts three processes
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml", None]), damage)
def test_a_damaged_workbook_never_gives_a_traceback(check, part, edits):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as sound, zipfile.ZipFile(result, "w") as archive:
        for name in sound.namelist():
            archive.writestr(name, damaged(sound.read(name), edits if name == part else []))
    check(result.getvalue() if part else damaged(WORKBOOK, edits))
