import json
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from annotations import limits
from annotations.formats.sources.labels import read_labels
from annotations.problems import BadFile

CAPPED_IMPORT = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (400_000_000, 400_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from annotations.formats.sources.labels import read_labels
from annotations.problems import BadFile
try:
    read_labels(Path(sys.argv[1]), name="upload")
except BadFile as error:
    print(error)
"""


def holding(make_text):
    return lambda path: path.write_text(make_text())


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(limits.MOST_FILE_BYTES + 1)


def workbook_with(cells):
    def write(path):
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            for row, column, text in [(0, 0, "text"), *cells]:
                sheet.write_string(row, column, text)

    return write


def archive_that_declares_a_huge_member(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "x")
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, limits.MOST_UNPACKED_BYTES + 1)
    path.write_bytes(data)


PAST_A_LIMIT = {
    "file size": (huge_file, "larger than 1000 MB"),
    "unpacked size": (archive_that_declares_a_huge_member, "unpacks to more than 2000 MB"),
    "rows": (holding(lambda: "text\n" + "\n" * (limits.MOST_ROWS + 1)), "more than 5000000 rows"),
    "columns": (holding(lambda: "text" + ",a" * 1_000_000), "more than 2000 columns"),
    "JSON keys": (
        holding(lambda: "".join(f'{{"k{n}": 1}}\n' for n in range(9000))),
        "more than 2000 columns",
    ),
    "cell": (holding(lambda: "text\n" + "a" * 100_001), "line 2: A cell is longer than 100000"),
    "open cell": (holding(lambda: 'text\n"' + "a\n" * 1_000_000), "line 2: A cell is longer than 100000"),
    "line": (holding(lambda: "text\n" + "a" * 6_000_000), "line 2: The line is longer than"),
    "id": (holding(lambda: f"id,text\n{'1' * 201},a"), "longer than 200 characters"),
    "labels": (holding(lambda: "text,label\n" + "".join(f"a,{n}\n" for n in range(501))), "500 different"),
    "nesting": (holding(lambda: "[" * 33 + "]" * 33), "more than 32 levels"),
    "endless nesting": (holding(lambda: "[" * 1_000_000), "more than 32 levels"),
    "JSON values": (holding(lambda: "[" + "[]," * 11_000_000), "more than 50000000 cells"),
    "far-off cell": (workbook_with([(1_000_000, 1900, "a")]), "more than 50000000 cells"),
    "stray cell": (workbook_with([(1_000_000, 45, "a")]), "100 times its size"),
    "long key of many": (
        holding(lambda: json.dumps([{"k" * 200_000: dict.fromkeys(range(8000))}])),
        "longer than 200 characters",
    ),
    "one text many times": (
        workbook_with((n, 0, text) for text in ["a" * 32_000] for n in range(1, 20_000)),
        "100 times its size",
    ),
}


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's")


def capped_import(path):
    command = [sys.executable, "-X", "utf8", "-c", CAPPED_IMPORT, path]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=Path(__file__).parents[2])
    assert result.returncode == 0, result.stderr[-500:]
    return result.stdout


@linux_only
@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit_comes_a_refusal_within_capped_memory_and_time(tmp_path, limit):
    write, cause = PAST_A_LIMIT[limit]
    write(tmp_path / "upload")
    assert cause in capped_import(tmp_path / "upload")


@linux_only
def test_a_survey_with_a_thousand_coders_for_each_sentence_is_read_within_capped_memory(tmp_path):
    rows = (f"{n},a,coder {coder},{coder % (n + 2)}\n" for coder in range(1000) for n in range(14))
    (tmp_path / "upload").write_text("id,text,coder,label\n" + "".join(rows))
    assert capped_import(tmp_path / "upload") == ""


def test_a_file_at_the_limits_is_read(tmp_path):
    rows = "".join(f"{number:0200},a,{number}\n" for number in range(1, 500))
    (tmp_path / "upload").write_text(f"id,text,label\n0,{'a' * 100_000},0\n{rows}")
    assert len(read_labels(tmp_path / "upload", name="upload").label_names) == 500


@pytest.mark.parametrize(
    "write",
    [
        holding(lambda: "id,text\n1,long enough to be text\n2,a\0b\n"),
        holding(lambda: r'[{"text": "a\u0000"}]'),
        holding(lambda: '{"text": "a"}\n' + r'{"text": "b", "coder\ud800": "x"}'),
        workbook_with([(1, 0, "a\0b")]),
    ],
    ids=["csv", "json", "jsonl", "xlsx"],
)
def test_a_nul_or_half_a_character_never_gets_through(tmp_path, write):
    write(tmp_path / "upload")
    with pytest.raises(BadFile, match="NUL or a broken character"):
        read_labels(tmp_path / "upload", name="upload")
