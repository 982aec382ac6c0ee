from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.actions.accounts.members import set_member
from annotations.actions.coding.labels import QUEUE, code_sentence, take_sentences, undo_label
from annotations.actions.corpora.settings import set_coders_per_sentence, set_codes_referenced
from annotations.actions.reservations import forget_skips, skip_sentence
from annotations.models import Reservation, Sentence
from annotations.queries.coding.pool import Pool
from annotations.refusals import Conflict, Invalid, NotAllowed
from tests.desk import Desk, record


@pytest.fixture
def raw(db):
    desk = Desk.with_small_corpus([record(name) for name in "abcd"], has_references=False)
    set_member(desk.actor(), name="coder3", roles=["coder"])
    yield desk
    assert desk.faults() == []


def taken(desk, by, most=8):
    return [Sentence.objects.get(pk=pk).record_id for pk in take_sentences(desk.actor(by), most=most)]


def undo(desk, record_id, by="coder"):
    return undo_label(desk.actor(by), sentence_id=desk.id(record_id))


def reference(desk, record_id):
    state = desk.see(record_id).standing.state
    return state.reference, state.path


def test_unanimous_coders_set_the_reference_in_the_entry_of_the_last_label(raw):
    first = raw.code("a", "Negative")
    assert reference(raw, "a") == ("", "")
    second = raw.code("a", "Negative", by="coder2")
    assert reference(raw, "a") == ("Negative", "coders_agreed")
    assert raw.corpus.head == second.number == first.number + 1
    assert raw.cells() == (1, 0, 0, 0)


def test_undo_takes_back_the_label_and_the_reference_that_rested_on_it(raw):
    raw.code("a", "Negative")
    raw.code("a", "Negative", by="coder2")
    undo(raw, "a")
    assert reference(raw, "a") == ("", "")
    assert [coding.coder for coding in raw.see("a").codings] == ["coder2"]
    assert "a" in taken(raw, "coder")
    with pytest.raises(Conflict):
        undo(raw, "a")


def test_undoing_a_second_label_brings_back_the_first(raw):
    raw.code("a", "Negative")
    raw.code("a", "Positive")
    assert [coding.key for coding in raw.see("a").codings] == ["Positive"]
    undo(raw, "a")
    assert [coding.key for coding in raw.see("a").codings] == ["Negative"]


def test_a_coder_cannot_unmake_a_reference_that_outlasted_an_objection(raw):
    raw.code("a", "Negative")
    raw.code("a", "Negative", by="coder2")
    raw.decide(raw.object("a", "Positive"), "rejected")
    raw.code("a", "Positive")
    assert reference(raw, "a") == ("Negative", "coders_agreed")


def test_coding_never_replaces_a_reference_that_came_another_way(desk):
    for coder in ("coder", "coder2"):
        desk.code("in-test", "Positive", by=coder)
    assert reference(desk, "in-test") == ("Negative", "two_coders")


def test_another_coders_label_does_not_put_a_coder_out_of_date(raw):
    earlier = raw.actor("coder", seen_entry=raw.corpus.head)
    raw.code("a", "Positive", by="coder2")
    assert code_sentence(earlier, sentence_id=raw.id("a"), label="Negative").new_value == "Negative"


def test_only_a_coder_codes_and_one_who_can_see_labels_is_marked(raw):
    with pytest.raises(NotAllowed):
        raw.code("a", "Negative", by="reviewer")
    set_member(raw.actor(), name="reviewer", roles=["reviewer", "coder"])
    assert raw.code("a", "Negative", by="reviewer").facts == {"could_see_labels": True}
    assert raw.code("b", "Negative").facts == {}


def test_the_pool_never_offers_a_coder_the_same_sentence_twice_nor_one_with_enough_labels(raw):
    raw.code("a", "Negative")
    raw.code("b", "Negative", by="coder2")
    raw.code("b", "Positive", by="coder3")
    assert taken(raw, "coder") == ["c", "d"]
    assert [len(Pool(raw.corpus, name)) for name in ("coder", "coder2", "code")] == [2, 3, 3]


def test_claims_count_as_labels_until_they_expire(raw):
    raw.code("a", "Negative")
    assert taken(raw, "coder", 1) == ["b"]
    assert taken(raw, "coder2", 2) == ["a", "b"]
    assert taken(raw, "coder3", 1) == ["c"]
    Reservation.objects.filter(user__username="coder2").update(expires=timezone.now() - timedelta(seconds=1))
    assert taken(raw, "coder3") == ["c", "d", "a", "b"]


def test_a_skipped_sentence_goes_to_others_and_comes_back_when_asked_for(raw):
    set_coders_per_sentence(raw.actor("admin"), coders=1)
    taken(raw, "coder")
    for record_id in "ab":
        skip_sentence(raw.actor("coder"), QUEUE, sentence_id=raw.id(record_id))
    assert taken(raw, "coder") == ["c", "d"]
    assert taken(raw, "coder2", 1) == ["a"]
    forget_skips(raw.actor("coder"), QUEUE)
    assert taken(raw, "coder") == ["c", "d", "b"]


def test_a_sentence_that_came_with_a_reference_is_pooled_only_on_request(desk):
    assert taken(desk, "coder") == []
    set_codes_referenced(desk.actor("admin"), on=True)
    assert taken(desk, "coder") == ["in-test"]


def test_asking_for_more_coders_pools_agreed_sentences_again_and_keeps_their_reference(raw):
    raw.code("a", "Negative")
    raw.code("a", "Negative", by="coder2")
    set_coders_per_sentence(raw.actor("admin"), coders=4)
    assert taken(raw, "coder3", 1) == ["a"]
    raw.code("a", "Negative", by="coder3")
    assert reference(raw, "a") == ("Negative", "coders_agreed")
    with pytest.raises(Invalid):
        set_coders_per_sentence(raw.actor("admin"), coders=0)
