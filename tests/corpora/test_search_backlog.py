import pytest
from django.db import connection

from annotations.actions.audit.erasures import erase_sentences
from annotations.actions.importing import batch_rows
from annotations.actions.importing.imports import import_batch
from annotations.formats import spool
from annotations.models import Sentence
from annotations.models.search_index import has_unindexed, index_next_span
from annotations.queries.audit.verification import faults_in
from annotations.queries.corpora.filters import Filters
from tests.desk import dataset, record

__test__ = connection.vendor == "sqlite"  # PostgreSQL indexes at once

TEXTS = ["Ništa.", "Sugrađanima hvala.", "Sto 100%_ hvala.", "议会讨论预算", "GRAĐANI, hvala!", "Zyxwvut."]
LATER = [record(f"Šifra-{n}", text=text) for n, text in enumerate(TEXTS)]


@pytest.fixture(autouse=True)
def _every_import_is_large(desk, monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 2)
    monkeypatch.setattr(batch_rows, "CHARACTERS_INDEXED_AT_ONCE", 1)


def found(desk, words):
    return [seen.record_id for seen in Filters(q=words).select(desk.reading())[:30]]


def indexed_words():
    """Also checks the index against the sentences."""
    while has_unindexed():
        index_next_span()
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO annotations_search (annotations_search, rank) VALUES ('integrity-check', 1)"
        )
        cursor.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, annotations_search, row)")
        return {term for (term,) in cursor.execute("SELECT term FROM temp.words").fetchall()}


def test_a_search_finds_the_same_before_during_and_after_indexing(desk):
    desk.add(LATER)
    for spans_left in (2, 1, 0):
        assert has_unindexed() == bool(spans_left)
        assert found(desk, "gradani") == ["tp-both", "Šifra-1", "Šifra-4"]
        assert found(desk, "0%_ HVALA") == ["Šifra-2"]
        assert found(desk, "讨论预") == found(desk, "šifra-3") == ["Šifra-3"]
        assert list(faults_in(desk.reading().corpus)) == []
        index_next_span()


def test_a_text_that_is_erased_while_it_waits_never_enters_the_index(desk):
    desk.add(LATER)
    erase_sentences(desk.actor(), sentence_ids=[Sentence.objects.get(text="Zyxwvut.").pk], reason="Asked.")
    words = indexed_words()
    assert ("讨论预" in words, "zyx" in words) == (True, False)


def test_an_import_that_fails_leaves_the_index_sound(desk):
    def fail_at_the_end(_message, done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        import_batch(None, desk.slug, dataset(LATER), progress=fail_at_the_end)
    assert {"nis", "zyx"}.isdisjoint(indexed_words())
