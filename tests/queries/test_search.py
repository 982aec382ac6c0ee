from hypothesis import given
from hypothesis import strategies as st

from annotations.formats import trigrams
from annotations.queries import additions, sentences
from annotations.queries.filters import Filters
from tests.desk import record


@given(st.lists(st.text(max_size=40), min_size=1, max_size=20), st.integers(1, 9), st.data())
def test_the_index_never_rules_out_a_text_that_holds_the_word(texts, step, data):
    positions = range(0, len(texts) * step, step)
    shelves = dict(enumerate(trigrams.shelves_of(texts, positions)))
    for position, text in zip(positions, texts, strict=True):
        if buckets := trigrams.buckets_of(text[data.draw(st.slices(len(text))).start :]):
            assert position in trigrams.set_bits(trigrams.in_every_bucket(shelves, buckets), 0)


def test_the_index_rules_out_texts_without_the_word():
    shelves = dict(enumerate(trigrams.shelves_of(["prijedlog zakona", "proracun", "nezakonito"], [0, 1, 2])))
    assert trigrams.set_bits(trigrams.in_every_bucket(shelves, trigrams.buckets_of("zakon")), 10) == [10, 12]


def test_a_search_finds_parts_of_words_and_record_ids_in_every_batch_and_turn(desk, monkeypatch):
    monkeypatch.setattr(additions, "RECORDS_PER_STEP", 3)
    monkeypatch.setattr(sentences, "NEARBY", 2)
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
