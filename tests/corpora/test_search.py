import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from annotations.formats import spool
from annotations.formats.folding import fold
from annotations.models import Sentence, Summary
from annotations.models.search_index import candidates
from annotations.queries.corpora.filters import Filters
from tests.desk import record

TEXTS = st.text(st.sampled_from("abcšđ议会 \"'%_*?[\\-:^(AND"), min_size=1, max_size=20).filter(str.strip)


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(TEXTS, min_size=1, max_size=8), st.data())
def test_the_index_never_rules_out_a_text_that_holds_the_word(desk, texts, data):
    with transaction.atomic():
        desk.add([record(f"#{n}", text=text) for n, text in enumerate(texts)])
        for text in texts:
            words = text[data.draw(st.slices(len(text))).start :]
            found = {seen.text for seen in Filters(q=words).select(desk.reading())[:99]}
            assert found & set(texts) == {t for t in texts if all(w in fold(t) for w in fold(words).split())}
        transaction.set_rollback(True)


def test_the_index_rules_out_texts_without_the_word(desk):
    desk.add([record(text, text=text) for text in ("prijedlog zakona", "proracun", "nezakonito")])
    if connection.vendor == "sqlite":
        found = Summary.objects.filter(candidates(["zakon"])).order_by("id")
        assert [each.sentence.text for each in found] == ["prijedlog zakona", "nezakonito"]
    else:
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL enable_seqscan = off")
        assert "sentences_by_trigram" in Sentence.objects.filter(folded__contains="zakon").explain()


@pytest.mark.parametrize("name", ["7", 'a "b", c', "č", "$.x", "a"])
def test_coders_and_attributes_are_found_by_their_whole_name(desk, name):
    theirs = record("theirs", attributes=((name, name),))._replace(labels=((name, "Negative"),))
    others = record("others", attributes=((f"{name}x", name),))._replace(labels=((f"x{name}", "Negative"),))
    desk.add([theirs, others])
    for filters in (Filters(coder=[name], sent="-", reference="-"), Filters(attribute=name, value=name)):
        assert [seen.record_id for seen in filters.select(desk.reading())[:]] == ["theirs"]


def test_a_search_finds_parts_of_words_and_record_ids_in_every_batch_and_turn(desk, monkeypatch):
    monkeypatch.setattr(spool, "ROWS_PER_BLOCK", 3)
    texts = ["Ništa.", "Sugrađanima hvala.", "Ništa.", "议会讨论预算", "GRAĐANI, hvala!"]
    desk.add([record(f"later-{n}", text=text) for n, text in enumerate(texts)])
    for words, expected in {
        "gradani": ["tp-both", "later-1", "later-4"],
        "hvala đan": ["later-1", "later-4"],
        "讨": ["later-3"],
        "5.": ["tp-both"],
        "later-2": ["later-2"],
        "nowhere": [],
    }.items():
        selection = Filters(q=words).select(desk.reading())
        assert [seen.record_id for seen in selection[:30]] == expected
        assert [seen.record_id for seen in selection.following(0, 2)] == expected[:2]
