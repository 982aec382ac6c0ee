"""The sentence list, its API and the overview, for several questions and without a target."""

import re
from html import unescape

import pytest

from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.codebook.drafts import codebook_from_draft
from annotations.formats.dataset import Record
from annotations.queries.corpora.progress import Stage, stages_of
from tests.builders.questions import add_answers, labels
from tests.desk import Desk, dataset


def said(**answers):
    return [
        Record(
            name,
            f"Text {name}",
            labels=tuple(zip(("ana", "ivo"), answers.get(name, ()), strict=False)),
            context=(("before", "<b>Why?"),),
        )
        for name in "abcde"
    ]


@pytest.fixture
def desk(db):
    desk, cross = Desk(), ("cross", "cross")
    add_answers(
        desk,
        tone=said(a=("calm", "calm"), b=cross, c=cross, d=cross),
        about=said(b=("staff | price",) * 2, c=("delay", "delay | staff"), d=("none of these",) * 2),
        reply=said(a=("no", "no"), b=("yes", "yes"), c=("yes", "no")),
    )
    desk.seat_the_cast()
    return desk


@pytest.fixture
def topics(db):
    desk, rule = Desk(), codebook_from_draft({"labels": labels(*(f"topic {n}" for n in range(500)))})
    rows = [
        Record(f"s{n}", "Text", labels=(("ana", f"topic {n}"), ("ivo", f"topic {n}"))) for n in range(500)
    ]
    import_batch(None, desk.slug, dataset(rows, has_references=False), NewCorpus(rule))
    desk.seat_the_cast()
    return desk


def listed(desk, **query):
    table = desk.client("reviewer").get(desk.url("sentences"), query).context["table"]
    return [row.record.record_id for row in table.page]


def words_on(desk, page, **query):
    html = desk.client("reviewer").get(desk.url(page), query).text
    return set(
        re.findall(r"\w+", re.sub(r"<[^>]*>", " ", html[html.index("<main") : html.index("</main")]).lower())
    )


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"reference": "staff"}, "b"),
        ({"reference": "price | staff"}, "b"),
        ({"reference": "none of these"}, "d"),
        ({"group": "price"}, "b"),
        ({"coder_label": "staff"}, "bc"),
        ({"unanimous_label": "delay"}, "c"),
        ({"unanimous_label": "staff"}, "b"),
        ({"asked": "no"}, "a"),
        ({"sort": "reference"}, "dbace"),
    ],
)
def test_filters_read_the_chosen_question(desk, query, found):
    assert listed(desk, question="about", **query) == list(found)


def test_a_row_keeps_its_question_and_shows_its_context_as_text(desk):
    html = desk.client("reviewer").get(desk.url("sentences"), {"question": "about"}).text
    assert f'{desk.url("sentence", desk.id("a"))}?question=about"' in html
    assert "&lt;b&gt;Why?" in html


def test_without_a_target_there_is_no_talk_of_routing(topics):
    for page in ("sentences", "overview"):
        assert not words_on(topics, page) & {"sent", "score", "scored", "cell", "tp", "routing", "confusion"}


def test_one_of_many_labels_is_typed_and_a_slip_keeps_the_form(topics):
    assert listed(topics, reference="Topic 317") == ["s317"]
    assert len(listed(topics, coder=["ana", "ivo"], agreeing="labels")) == 30
    html = topics.client("reviewer").get(topics.url("sentences"), {"reference": "topc 3"}).text
    assert 'value="topc 3"' in html
    assert "No label has that name" in html


def test_a_sentence_is_done_when_every_question_asked_of_it_is(desk):
    stages = stages_of(desk.reading())
    assert (stages.coding, stages.references, stages.reconciliation) == (
        Stage(3, 5),
        Stage(2, 5),
        Stage(0, 1),
    )


def test_the_api_gives_a_sentence_with_its_context_and_every_answer(desk):
    found = desk.api("auditor", "sentences/a?question=about").json()
    assert (found["question"], found["asked"], found["context"]) == ("about", False, {"before": "<b>Why?"})
    references = {name: each["reference"] for name, each in found["answers"].items()}
    assert references == {"tone": "calm", "about": None, "reply": "no"}
    assert found["answers"]["reply"]["score"] is None


def test_the_api_confirms_and_undoes_one_question(desk):
    def reviewed():
        answers = desk.api("auditor", "sentences/b").json()["answers"]
        return [name for name, each in answers.items() if each["reviewed"]]

    assert desk.api("reviewer", "sentences/b/reviews", {"question": "about"}).status_code == 201
    assert reviewed() == ["about"]
    assert desk.api("reviewer", "sentences/b/undo-review", {"question": "reply"}).status_code == 409
    assert desk.api("reviewer", "sentences/b/undo-review", {"question": "about"}).status_code == 201
    assert reviewed() == []


def test_a_reviewer_works_the_filtered_list_as_a_queue(desk):
    client = desk.client("reviewer")
    html = client.get(desk.url("sentences"), {"question": "about", "reference": "staff"}).text
    [action] = re.findall(r'action="([^"]*reference=staff[^"]*)"', html)
    seen = client.post(unescape(action), follow=True).context["seen"]
    assert (seen.record_id, seen.reading.question.name) == ("b", "about")


def test_the_api_lists_and_filters_by_the_named_question(desk):
    page = desk.api("auditor", "sentences?question=about&coder_label=staff").json()
    assert [(each["record_id"], each["reference"]) for each in page["items"]] == [
        ("b", "staff | price"),
        ("c", None),
    ]
