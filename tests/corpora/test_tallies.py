from collections import Counter

import pytest
from django.db import transaction
from django.db.models import F

from annotations.models.summary import unpack_coded
from annotations.queries import tallies as module
from annotations.queries.corpora.sentences import Selection
from annotations.queries.tallies import tallies
from tests.builders.predictions import predict
from tests.desk import record


def place(standing):
    return standing.state, standing.sent, standing.cell


def assert_counts_match_the_sentences(reading):
    one_by_one = [seen for rows in Selection(reading).stream() for seen in rows]
    plain, by_codings = Counter(), Counter()
    for tally in tallies(reading):
        plain[place(tally.standing)] += tally.sentences
    for tally in tallies(reading, by=F("coded")):
        by_codings[place(tally.standing), unpack_coded(tally.by)] += tally.sentences
    assert plain == Counter(place(seen.standing) for seen in one_by_one)
    assert by_codings == Counter((place(seen.standing), seen.codings) for seen in one_by_one)


@pytest.mark.parametrize("model", ["", "tone"])
def test_kept_counts_follow_the_trail_forwards_and_backwards(desk, monkeypatch, model):
    monkeypatch.setattr(module, "RENEWED_AFTER_ENTRIES", 2)
    predict(desk)
    entries = []
    for step in (
        lambda: desk.code("unreferenced", "Negative"),
        lambda: desk.decide(desk.object("tn", "Negative")),
        lambda: desk.code("unreferenced", "Positive"),
        lambda: desk.add([record("later", "Negative Negative"), record("in-test", "Negative Positive")]),
        lambda: desk.decide(desk.object("later", "Negative")),
    ):
        step()
        entries.append(desk.corpus.head)
        for entry in reversed(entries):
            assert_counts_match_the_sentences(desk.reading(entry, model=model))


def test_a_count_made_in_a_transaction_that_was_rolled_back_is_not_used(desk):
    with transaction.atomic():
        desk.decide(desk.object("tn", "Negative"))
        assert desk.cells() == (2, 2, 2, 0)
        transaction.set_rollback(True)
    desk.decide(desk.object("fp-both", "Negative"))
    assert desk.cells() == (3, 1, 1, 1)
