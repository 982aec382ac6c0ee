import pytest

from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.actions.spot_checks.coding import (
    code_spot_sentence,
    reconcile_spot_sentence,
    take_spot_sentences,
    undo_spot_reconciliation,
)
from annotations.codebook.drafts import draft_of
from annotations.queries.spot_checks.estimates import spot_results
from annotations.queries.spot_checks.items import spot_questions
from annotations.refusals import Conflict, Invalid
from tests.builders.questions import add_answers
from tests.builders.spot_checks import code, draw, result
from tests.desk import Desk, record
from tests.pages import visit, words


def set_targets(desk, **targets):
    draft = draft_of(desk.corpus.rule.codebook)
    for question in draft["questions"]:
        question["target"] = targets.get(question["name"], [])
    publish_rule(desk.actor(), draft=draft, reason="Other targets.")


def route_on(desk, question, vote):
    publish_policy(
        desk.actor(),
        question=question,
        votes=[vote],
        threshold=0.5,
        min_coders=2,
        model="",
        purpose="Triage.",
        reason="Needed.",
    )


@pytest.fixture
def desk(db):
    """Its one sentence is sent neither as furious nor as about staff. The policy routes on the second."""
    desk, context = Desk(), (("before", "The bus was due at nine."),)
    add_answers(
        desk,
        tone=[record("a", "cross cross", context=context)],
        about=[record("a", "delay delay", context=context)],
    )
    desk.seat_the_cast()
    set_targets(desk, tone=["furious"], about=["staff"])
    route_on(desk, "about", "staff")
    return desk


def test_a_check_keeps_its_multi_select_question_when_the_policy_turns_to_another(desk):
    draw(desk)
    route_on(desk, "tone", "furious")
    take_spot_sentences(desk.actor("coder"))
    assert "The bus was due at nine." in words(visit(desk, "code_sample", by="coder"))
    assert spot_questions(desk.actor("coder"), [desk.id("a")]) == {
        desk.id("a"): [result(desk).reading.question]
    }
    for name, ticked in (("coder", ["delay", "staff"]), ("coder2", ["none of these"])):
        take_spot_sentences(desk.actor(name))
        desk.client(name).post(
            desk.url("code_sample"), {"sentence": desk.id("a"), "asked": 1, "answer-1": ticked}
        )
    assert [label.name for label in result(desk).items[0].labels.values()] == [
        "delay | staff",
        "none of these",
    ]

    client, url = desk.client("adjudicator"), desk.url("spot_reconcile", desk.id("a"))
    assert "The bus was due at nine." in client.get(url).text
    client.post(url, {"question": "about", "label": ["staff", "delay"], "text": "Both."})
    assert (result(desk).items[0].settled_as.name, result(desk).total.found) == ("delay | staff", 1)
    assert "Spot check 1 · about" in words(visit(desk, "spot_checks"))
    assert "?question=about" in client.get(desk.url("spot_check", 1)).text
    assert desk.faults() == []


def test_two_checks_ask_their_questions_of_one_sentence_in_turn(desk):
    draw(desk)
    route_on(desk, "tone", "furious")
    draw(desk)
    pk = take_spot_sentences(desk.actor("coder"))[0]
    with pytest.raises(Conflict, match="“about”"):
        code_spot_sentence(desk.actor("coder"), sentence_id=pk, answers={"tone": "calm"})
    code(desk, "a", "staff", "price")
    code(desk, "a", "calm", "furious")
    for label in ("staff", "calm"):
        reconcile_spot_sentence(desk.actor("adjudicator"), sentence_id=pk, label=label, reason="Clear.")
    undo_spot_reconciliation(desk.actor("adjudicator"), sentence_id=pk)
    assert [result(desk, number).items[0].stage for number in (1, 2)] == ["reconciled", "disputed"]


def test_without_a_target_no_misses_are_drawn_coded_or_estimated(desk):
    draw(desk)
    assert take_spot_sentences(desk.actor("coder"))
    set_targets(desk)
    with pytest.raises(Invalid, match="no target"):
        draw(desk)
    assert (take_spot_sentences(desk.actor("coder")), spot_results(desk.corpus)) == ([], [])
    assert "Not sent" not in words(visit(desk, "spot_checks", by="admin"))
    assert desk.client("admin").get(desk.url("spot_check", 1)).status_code == 404
    assert desk.faults() == []


def test_a_bad_size_keeps_the_form_with_its_error(desk):
    page = desk.client("admin").post(
        desk.url("spot_checks"), {"size": 0, "coders": 2, "seed": 7, "text": "Weekly"}
    )
    assert (page.status_code, list(page.context["form"].errors)) == (422, ["size"])
    assert "Weekly" in page.text
