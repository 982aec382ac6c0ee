from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.actions import reservations
from annotations.actions.disputes.reviews import take_next_review
from annotations.models import Objection, Reservation, Review
from tests.builders.model_labels import bare_texts, bring, confirm
from tests.builders.predictions import predict
from tests.builders.versions import route_by


def test_two_reviewers_are_not_handed_the_same_sentence(desk):
    first, second = (take_next_review(desk.actor(name)) for name in ("reviewer", "reviewer2"))
    assert (first, second) == (desk.id("tp-both"), desk.id("tp-one"))
    assert take_next_review(desk.actor("reviewer")) == first


def test_an_abandoned_sentence_returns_to_the_queue(desk):
    abandoned = take_next_review(desk.actor("reviewer"))
    Reservation.objects.update(expires=timezone.now() - timedelta(seconds=1))
    assert take_next_review(desk.actor("reviewer2")) == abandoned


def test_a_skipped_sentence_goes_to_someone_else(desk):
    skipped = take_next_review(desk.actor("reviewer"))
    assert take_next_review(desk.actor("reviewer"), skipping=skipped) != skipped
    assert take_next_review(desk.actor("reviewer2")) == skipped


def test_confirming_walks_through_the_sent_sentences(desk):
    client = desk.client("reviewer")
    response, walked = client.post(desk.url("review_queue"), follow=True), []
    while "seen" in response.context:
        walked.append((response.context["seen"].record_id, response.context["progress"].numerator))
        response = client.post(response.request["PATH_INFO"], {"step": "confirm"}, follow=True)
    assert walked == [("tp-both", 0), ("tp-one", 1), ("fp-both", 2), ("fp-one", 3), ("in-train", 4)]
    assert "Every sent sentence has been reviewed" in response.text
    assert list(Review.objects.order_by("id").values_list("score", flat=True)) == [1, 0.5, 1, 0.5, 1]
    assert desk.faults() == []


@pytest.mark.parametrize(
    ("record_id", "reason"),
    [
        (
            "tp-one",
            "1 of 2 coders chose a label for negative tone, which scores 0.5; the policy sends at 0.5",
        ),
        ("tn", "0 of 2 coders chose a label for negative tone, which scores 0;"),
        ("in-test", "It has 1 coder label, and the policy needs 2 to score it."),
    ],
)
def test_the_page_says_why_a_sentence_was_or_was_not_sent(desk, record_id, reason):
    assert reason in desk.client("reviewer").get(desk.url("sentence", desk.id(record_id))).text


def test_an_objection_from_an_old_page_is_refused_with_what_changed_and_its_text(desk):
    form = {"label": "Negative", "text": "My <own> words", "seen_entry": desk.corpus.head}
    desk.decide(desk.object("fn", "Positive", by="reviewer2"), text="It is praise.")
    response = desk.client("reviewer").post(desk.url("sentence", desk.id("fn")), form)
    assert response.status_code == 409
    assert "It is praise." in response.text.split('class="workspace"')[0]
    assert 'id="id_text">\nMy &lt;own&gt; words</textarea>' in response.text
    assert Objection.objects.count() == 1


def test_a_double_submit_acts_once(desk):
    client, head = desk.client("reviewer"), desk.corpus.head
    form = {"label": "Negative", "text": "Twice", "seen_entry": head, "request_key": "same"}
    statuses = [client.post(desk.url("sentence", desk.id("fn")), form).status_code for _ in range(2)]
    assert (statuses, desk.corpus.head) == ([302, 302], head + 1)


def test_an_objection_needs_a_justification(desk):
    response = desk.client("reviewer").post(
        desk.url("sentence", desk.id("fn")), {"label": "Negative", "text": " "}
    )
    assert (response.status_code, Objection.objects.count()) == (422, 0)
    assert "needs a justification" in response.text


def test_under_a_model_the_queue_goes_on_from_the_confirmed_sentence_and_then_from_the_start(desk):
    predict(desk)
    route_by(desk, "tone")
    client, order = desk.client("reviewer"), ["tp-one", "fp-both", "tp-both"]
    pages = [desk.url("review", desk.id(record_id)) for record_id in order]
    following = [client.post(page, {"step": "confirm"}).url for page in pages]
    assert following == [*pages[1:], desk.url("review_queue")]


@pytest.mark.parametrize("taken", [1, 9])
def test_the_search_for_the_next_sentence_holds_no_lock_and_allows_for_that(db, taken, monkeypatch):
    ids = "abcdefghij"
    desk = bare_texts(ids)
    bring(desk, *(f"{name},bad,0.9," for name in ids))
    lock = reservations.corpus_transaction

    def lock_after_a_colleague(*args):
        for name in ids[:taken]:
            confirm(desk, name, by="reviewer2")
        return lock(*args)

    monkeypatch.setattr(reservations, "corpus_transaction", lock_after_a_colleague)
    assert take_next_review(desk.actor("reviewer"), model="llm") == desk.id(ids[taken])
