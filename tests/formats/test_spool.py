from typing import NamedTuple
from unittest.mock import patch

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotations.formats import spool
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
from annotations.formats.spool import Piles, Spool, json_list
from annotations.problems import BadFile

tiny_blocks = patch.multiple(spool, ROWS_PER_BLOCK=3, CHARACTERS_PER_BLOCK=20, BYTES_IN_MEMORY=50)


class Row(NamedTuple):
    number: int
    text: str


@settings(max_examples=30)
@given(st.lists(st.text(max_size=15), min_size=1, max_size=12), st.data())
def test_a_spool_behaves_as_a_list(texts, data):
    rows, spooled = list(map(Row._make, enumerate(texts))), Spool(Row)
    with tiny_blocks:
        for row in rows:
            spooled.append(row, len(row.text))
    wanted, start = data.draw(st.slices(len(rows))), data.draw(st.integers(0, len(rows) - 1))
    assert (spooled[wanted], spooled[-1], len(spooled)) == (rows[wanted], rows[-1], len(rows))
    span = slice(start, data.draw(st.integers(start + 1, len(rows))))
    spooled[span] = rows[span] = [row._replace(number=-1) for row in rows[span]]
    spooled.replace("text", map(str.upper, spooled.column("text")))
    assert [row for span in spooled.spans() for row in spooled[span]] == [(n, t.upper()) for n, t in rows]


def test_piles_come_in_order_and_keep_that_of_their_items():
    piles = Piles()
    with tiny_blocks:
        for number in range(100):
            piles.add(-number % 3, number)
    assert [(pile, list(items)) for pile, items in piles] == [
        (pile, list(range(first, 100, 3))) for pile, first in enumerate((0, 2, 1))
    ]


@pytest.mark.parametrize("size", [0, 1, 20, 41])
def test_a_list_in_pieces_has_the_bytes_of_the_whole(size):
    items = [(number, "],[") for number in range(size)]
    assert b"".join(json_list(items)) == orjson.dumps(items)


def test_a_sentences_rows_are_joined_across_blocks(tmp_path):
    rows = [
        f"{n},{'Long ' * n}text.,{coder},{'bad' if n % 2 else 'good'},{coder}{n % 3}"
        for coder in ("ivo", "ana", "ivo")
        for n in range(11)
    ]
    (path := tmp_path / "long.csv").write_text("\n".join(["id,text,coder,label,topic", *rows]))
    mapping = ColumnMapping(coder="coder", label="label", others=[QuestionColumns("topic", label="topic")])
    with tiny_blocks:
        dataset = read_labels(path, name="long.csv", mapping=mapping)
    assert dataset.passport["dropped"] == {"repeats an earlier row": 11}
    for n, (first, other) in enumerate(zip(dataset.records, dataset.others[0].records, strict=True)):
        assert (first.record_id, other.record_id, first.line) == (str(n), str(n), n + 2)
        assert first.labels == tuple((coder, "bad" if n % 2 else "good") for coder in ("ana", "ivo"))
        assert other.labels == tuple((coder, f"{coder}{n % 3}") for coder in ("ana", "ivo"))


def test_the_encoding_is_told_by_letters_that_come_late(tmp_path):
    last = "Građani će još čekati, a župan šuti već četiri tjedna."
    (path := tmp_path / "a.txt").write_text(
        f"{'Plain ' * 1000}\n" * 100 + f"{last}\n" * 300, encoding="cp1250"
    )
    assert read_labels(path, name="a.txt").records[-1].text == last


def test_a_nul_far_down_is_named_by_its_line(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"text\r\n" + b"Some sentence.\r\n" * 20_000 + b"A\0.\r\n")
    with pytest.raises(BadFile, match="line 20002: There is a NUL"):
        read_labels(path, name="a.csv")
