"""The coding page without its script, and the API, where a rule has several questions."""

import pytest

from annotations.actions.corpora.settings import set_neighbours
from annotations.queries.coding.neighbours import neighbours_of
from tests.builders.questions import answer, complaints, under
from tests.desk import Desk, record

ASKED = {"asked": ["0", "1", "2"]}


@pytest.fixture
def desk(db):
    return complaints()


@pytest.fixture
def send(desk):
    client = desk.client("coder")
    client.post(desk.url("coding"), {"step": "start"})
    return lambda form: client.post(desk.url("coding"), {"sentence": desk.id("a"), **form}, follow=True)


def given(desk):
    seen = [under(desk, name) for name in ("tone", "about", "reply")]
    return [each.reading.question.name_of(coding.key) for each in seen for coding in each.codings]


def test_all_answers_are_one_step_and_one_undo(desk, send):
    head = desk.corpus.head
    page = send({**ASKED, "answer-0": "cross", "answer-1": ["delay", "price"], "answer-2": "no"})
    assert (given(desk), desk.corpus.head) == (["cross", "delay | price", "no"], head + 1)
    assert [name for _, name in page.context["previous"]["answers"]] == ["cross", "delay", "price", "no"]
    send({"step": "undo"})
    assert given(desk) == []


def test_a_missing_answer_keeps_the_others_and_saves_nothing(desk, send):
    page = send({**ASKED, "answer-0": "cross", "answer-2": "no", "text": "Unsure."})
    form = page.context["form"]
    assert (page.status_code, list(form.errors), given(desk)) == (422, ["answer-1"], [])
    assert "checked" in str(form["answer-2"])
    assert "Unsure." in page.text


def test_an_answer_that_is_not_called_for_is_dropped(desk, send):
    send({**ASKED, "answer-0": "calm", "answer-1": "delay", "answer-2": "no"})
    assert given(desk) == ["calm", "not asked", "no"]


def test_only_what_is_missing_is_asked(desk, send):
    answer(desk, "a", tone="calm")
    page = send({"step": "start"})
    assert {card["id"]: card["questions"] for card in page.context["cards"]} == {
        desk.id("a"): [2],
        desk.id("b"): [0, 1, 2],
    }
    send({"asked": "2", "answer-2": "yes"})
    assert given(desk) == ["calm", "not asked", "yes"]


def test_neighbours_are_of_the_same_document_and_only_where_an_admin_shows_them(db):
    documents = dict(zip("abcdefg", ["x", "y", "x", "x", "x", "", ""], strict=True))
    rows = [record(name, document=document) for name, document in documents.items()]
    desk = Desk.with_small_corpus(rows, has_references=False)
    assert neighbours_of(desk.corpus, desk.id("d")) == ((), ())
    desk.client("admin").post(desk.url("coding_setup"), {"neighbours": "2"})
    assert neighbours_of(desk.corpus, desk.id("d")) == (("Text of a.", "Text of c."), ("Text of e.",))
    assert neighbours_of(desk.corpus, desk.id("f")) == ((), ())
    set_neighbours(desk.actor("admin"), neighbours=1)
    page = desk.client("coder").post(desk.url("coding"), {"step": "start"}, follow=True)
    assert page.context["cards"][0] == {"id": desk.id("a"), "text": "Text of a.", "after": ("Text of c.",)}


def test_the_api_says_what_to_answer_and_takes_answers_and_a_question(desk):
    for coder, about in (("coder", ["delay", "staff"]), ("coder2", [])):
        first = desk.api(coder, "coding/hand", {}).json()[0]
        assert (first["questions"], first["context"]) == (["tone", "about", "reply"], {})
        answers = {"tone": "cross", "about": about, "reply": "no"}
        assert desk.api(coder, "sentences/a/labels", {"label": "calm", "answers": answers}).status_code == 422
        assert desk.api(coder, "sentences/a/labels", {"answers": answers}).status_code == 201
    verdict = {"question": "about", "label": ["staff"], "reason": "Only the guard is blamed."}
    desk.api("adjudicator", "sentences/a/reconciliation", verdict)
    assert under(desk, "about").standing.reference.name == "staff"
    desk.api("adjudicator", "sentences/a/undo-reconciliation", {"question": "about"})
    assert under(desk, "about").standing.reference is None
