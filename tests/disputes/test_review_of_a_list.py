"""Any filtered list of sentences is a queue for reviewers."""

import re

import pytest

from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.codebook.drafts import codebook_from_draft
from tests.builders.questions import answer, complaints, labels
from tests.desk import Desk, dataset, record
from tests.pages import words

pytestmark = pytest.mark.django_db


@pytest.fixture
def desk():
    """Topics, with no target."""
    desk, rule = Desk(), codebook_from_draft({"labels": labels("farms", "roads")})
    topics = {"a": "farms", "b": "roads", "c": "farms", "d": "farms"}
    import_batch(
        None,
        desk.slug,
        dataset([record(*each[:1], reference=each[1]) for each in topics.items()]),
        NewCorpus(rule),
    )
    desk.seat_the_cast()
    return desk


def start(desk, query, by="reviewer"):
    return desk.client(by).post(f"{desk.url('review_list')}?{query}", follow=True)


def send(desk, page, **form):
    return desk.client("reviewer").post(page.wsgi_request.get_full_path(), form, follow=True)


def shown(page):
    return page.context["seen"].record_id


@pytest.mark.parametrize("more", ["", "&reviewed=no", "&as_of={head}"])
def test_it_goes_through_the_list_in_its_order_and_counts_what_is_done(desk, more):
    page = start(desk, "reference=farms&sort=-record_id" + more.format(head=desk.corpus.head))
    for done, record_id in enumerate("dca"):
        assert shown(page) == record_id
        assert f"{done} of 3 listed sentences reviewed" in words(page)
        page = send(desk, page, step="confirm")
    assert "No sentence of this list waits" in words(page)
    assert not desk.see("b").standing.state.reviewed


def test_two_reviewers_get_different_sentences_and_a_skipped_one_is_passed_over(desk):
    assert shown(start(desk, "reference=farms")) == "a"
    assert shown(start(desk, "", "reviewer2")) == "b"
    skipped = desk.client("reviewer").post(desk.url("review_list"), {"skip": desk.id("a")}, follow=True)
    assert shown(skipped) == "c"


def test_undo_comes_back_within_the_list_and_is_not_offered_after_an_objection(desk):
    page = send(desk, start(desk, "reference=farms"), step="confirm")
    page = desk.client("reviewer").post(page.context["undo"]["url"], {"step": "undo"}, follow=True)
    assert shown(page) == "a"
    assert "0 of 3 listed" in words(page)
    page = send(desk, send(desk, page, step="confirm"), label="roads", text="It is about a road.")
    assert (shown(page), page.context["undo"]) == ("d", None)


def test_it_reviews_the_lists_question_where_that_is_asked():
    desk = complaints()
    for coder in ("coder", "coder2"):
        answer(desk, "a", coder, tone="calm", reply="no")
        answer(desk, "b", coder, tone="cross", about="delay", reply="no")
    page = start(desk, "question=about")
    assert (shown(page), page.context["reading"].question.name) == ("b", "about")
    page = send(desk, page, step="confirm", question="reply")
    assert (shown(page), page.context["reading"].question.name) == ("b", "about")
    assert "1 of 1 listed" in words(send(desk, page, step="confirm", question="about"))


def test_without_a_target_no_page_talks_of_routing(desk):
    waiting, settled = desk.object("a", "roads"), desk.object("b", "farms")
    desk.decide(settled)
    for by, *page in (
        ("reviewer", "review_queue"),
        ("reviewer", "sentence", desk.id("a")),
        ("adjudicator", "objection", waiting),
        ("adjudicator", "objection", settled),
        ("admin", "new_notice", desk.id("a")),
    ):
        main = desk.client(by).get(desk.url(*page)).text.partition("<main")[2]
        assert not re.search(r"(?i)\b(sent|scored|policy|routing|target|confusion)\b|outside the table", main)
