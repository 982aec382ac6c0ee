"""Real processes, and both databases."""

import shutil
import time

import pytest

from tests.installation import ROOT, Installation, write_labels

RELEASES = ROOT / "tests/releases"
BUILD = """
from annotations.actions.audit.erasures import erase_text
from tests.builders.busy_corpus import busy_corpus
erase_text(busy_corpus()[0].actor("admin"), record_ids=["sample-001"], reason="Asked for.")
"""


@pytest.fixture(scope="module")
def postgres(postgres_url, tmp_path_factory):
    """With a corpus of its own, so that row ids collide."""
    folder = tmp_path_factory.mktemp("postgres")
    with Installation(folder / "home", postgres_url) as made:
        made.run("import_labels", write_labels(folder / "own.csv", "own", 30), "--corpus", "own")
        yield made


def move(source, target, folder, old, new):
    source.run("export_corpus", old, "-o", folder / "corpus.zip")
    target.run("import_corpus", folder / "corpus.zip", "--corpus", new)


def test_objections_a_lock_and_an_erasure_move_to_postgresql_and_back(embedded, postgres, tmp_path):
    embedded.run("shell", "--command", BUILD)
    embedded.run("export_audit", "sample", "-o", tmp_path / "trail.csv")
    move(embedded, postgres, tmp_path, "sample", "sample")
    postgres.run("import_labels", write_labels(tmp_path / "more.csv", "more", 5), "--corpus", "sample")
    postgres.run("verify_audit", "sample", "--against", tmp_path / "trail.csv")
    move(postgres, embedded, tmp_path, "sample", "back")
    embedded.run("verify_audit", "back", "--against", tmp_path / "trail.csv")
    postgres.run("delete_corpus", "sample", "--confirm", "sample")
    postgres.run("verify_audit", "own")


@pytest.mark.parametrize("release", ["0.1.0", "0.1.0-disputes", "0.2.0"])
def test_a_releases_corpus_moves_and_verifies_against_its_export(postgres, tmp_path, release):
    shutil.copy(RELEASES / release / "prigovor.sqlite3", tmp_path)
    name = release.replace(".", "-")
    move(Installation(tmp_path), postgres, tmp_path, "sample", name)
    postgres.run("verify_audit", name, "--against", RELEASES / release / "trail.csv")


def test_a_load_that_is_killed_leaves_nothing(embedded, tmp_path):
    embedded.run("import_labels", write_labels(tmp_path / "big.csv", "big", 20_000), "--corpus", "big")
    embedded.run("export_corpus", "big", "-o", tmp_path / "big.zip")
    process = embedded.start("import_corpus", tmp_path / "big.zip", "--corpus", "copy")
    log = embedded.home / "prigovor.sqlite3-wal"
    while process.poll() is None and not (log.exists() and log.stat().st_size):
        time.sleep(0.005)
    process.kill()
    process.wait()
    assert embedded.sql("SELECT count(*) FROM annotations_sentence") in ([(20_000,)], [(40_000,)])
    embedded.run("import_corpus", tmp_path / "big.zip", "--corpus", "again")
