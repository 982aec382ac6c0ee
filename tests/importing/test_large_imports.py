"""What an import costs must follow from the step that it is at, not from the file or the corpus."""

import json
import random
import tempfile
import tracemalloc
from hashlib import sha256

import orjson
import pytest
from django.db import connection

from annotations.actions.audit.erasures import erase_sentences
from annotations.actions.importing import staging
from annotations.actions.importing.imports import import_batch
from annotations.formats import spool
from annotations.formats.sources import proposal
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.splits import Placements
from annotations.formats.tables import text
from annotations.models import Sentence
from annotations.queries.importing import file_labels
from annotations.queries.importing.leakage import leakage_of
from annotations.queries.visible import published
from tests.desk import Desk, command, dataset, record

team = Desk("team")


@pytest.fixture
def small_steps(monkeypatch):
    monkeypatch.setattr(spool, "CHARACTERS_PER_BLOCK", 50_000)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 1000)
    monkeypatch.setattr(proposal, "SAMPLE_ROWS", 5)
    monkeypatch.setattr(text, "SAMPLE_BYTES", 1000)


def documents(path, count):
    rows = [{"id": f"d{n}", "text": f"{n} " + "word " * 4000, "coder1": "ab"[n % 2]} for n in range(count)]
    as_csv = ["id,text,coder1", *(",".join(row.values()) for row in rows)]
    path.write_text("\n".join(map(json.dumps, rows) if path.suffix == ".jsonl" else as_csv))
    return path


@pytest.mark.parametrize(
    ("name", "flags"), [("a.csv", []), ("a.jsonl", []), ("a.csv", ["--id=", "--dry-run"])]
)
def test_memory_does_not_grow_with_the_texts(db, tmp_path, small_steps, name, flags):
    command("import_labels", documents(tmp_path / name, 4), "--corpus", "team")
    path = documents(tmp_path / name, 300)
    tracemalloc.start()
    try:
        assert "New sentences: 296." in command("import_labels", path, "--corpus", "team", *flags)
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 2
    finally:
        tracemalloc.stop()


def test_waiting_rows_are_in_no_file_that_a_kill_could_leave(tmp_path, small_steps, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    waiting = read_labels(documents(tmp_path / "a.csv", 20), name="a.csv")
    assert (len(waiting.records), list(folder.iterdir())) == (20, [])


def test_the_digest_of_a_file_does_not_depend_on_its_blocks(monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 7)
    monkeypatch.setattr(file_labels, "RECORDS_PER_DIGEST", 150)
    records = [record(str(n), "Negative Positive") for n in range(200)]
    whole = b"".join(orjson.dumps([each[:8] for each in part]) for part in (records[:150], records[150:]))
    assert file_labels.content_digest(dataset(records)) == sha256(whole).hexdigest()


def test_leakage_that_is_counted_import_by_import_is_that_of_the_whole_corpus(db, monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 3)
    draw = random.Random(4)

    def counted_afresh():
        sentences = published(team.corpus).filter(erasure=None)
        return Placements(sentences.values_list("split", "document", "text")).leakage

    for day in range(8):
        records = [
            record(
                f"{day}-{n}",
                split=split,
                text=f"Text {draw.randrange(15)}.",
                document=str(draw.randrange(15)),
            )
            for n, split in enumerate(["train", "test", *draw.choices(["", "train", "validation"], k=4)])
        ]
        assert team.add(records).leakage == counted_afresh() == leakage_of(team.reading())
        if day == 4:
            before = counted_afresh()
            in_test = list(Sentence.objects.filter(split="test").values_list("id", flat=True))
            erase_sentences(team.actor(), sentence_ids=in_test, reason="Asked.")
            assert leakage_of(team.reading()) == counted_afresh() != before


def test_a_surer_match_in_a_later_block_wins(db, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 1)
    path = tmp_path / "a.csv"
    path.write_text("text,document,coder1\nSame.,d,a\nOther.,,b\n")
    command("import_labels", path, "--corpus", "team")
    path.write_text("text,document,coder2\nSame.,,b\nSame.,d,a\n")
    assert "New sentences: 1." in command("import_labels", path, "--corpus", "team")
    seen = team.see(Sentence.objects.get(document="d").record_id)
    assert [coding[:2] for coding in seen.codings] == [("coder1", "a"), ("coder2", "a")]


@pytest.mark.parametrize("has_ids", [True, False])
def test_a_small_import_does_not_read_the_corpus(db, monkeypatch, has_ids):
    def day(first, size):
        numbers = range(first, first + size)
        return [record(str(n), split=("train", "test")[n % 2], document=str(n // 9)) for n in numbers]

    def steps_to_import(first):
        daily, steps = dataset(day(first, 10)), []
        daily.has_generated_ids = not has_ids
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        assert import_batch(None, "team", daily).leakage.documents
        if connection.vendor == "sqlite":
            connection.connection.set_progress_handler(None, 0)
        return len(steps)

    for first in (0, 200):
        team.add(day(first, 200))
    early = steps_to_import(10_000)
    team.add(day(400, 3000))
    monkeypatch.setattr(staging, "refresh_statistics", pytest.fail)
    assert steps_to_import(20_000) <= early + 30
