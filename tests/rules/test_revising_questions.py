"""The next version of a rule with several questions: keys, conditions, routing and the preview."""

import orjson
import pytest

from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.queries.figures.confusion import confusion
from annotations.queries.rules.previews import preview_rule
from annotations.queries.rules.proposals import propose_rule
from annotations.refusals import Invalid
from tests.builders.questions import answer, complaints, labels, under
from tests.desk import command


@pytest.fixture
def desk(db):
    """References for tone: a cross, b furious, c calm. The coders of d differ, and e has none."""
    desk = complaints("abcde")
    for coder, tone in (("coder", "cross"), ("coder2", "furious")):
        answer(desk, "a", coder, tone="cross", about="delay | staff", reply="yes")
        answer(desk, "b", coder, tone="furious", about="price", reply="no")
        answer(desk, "c", coder, tone="calm", reply="no")
        answer(desk, "d", coder, tone=tone, about="none of these", reply="no")
    return desk


def drafted(desk, add=(), retire=(), **edits):
    draft = draft_of(desk.corpus.rule.codebook)
    asked = [each | edits.get(each["name"], {}) for each in draft["questions"] if each["name"] not in retire]
    return draft | {"questions": [*asked, *add], "retired_questions": list(retire)}


def publish(desk, draft, votes=None):
    """Returns what the preview said, having checked its table against the published one."""
    proposal = propose_rule(desk.corpus, draft, votes)
    preview = preview_rule(proposal.before, proposal.after, None)
    publish_rule(desk.actor("admin"), draft=draft, reason="Agreed.", votes=votes)
    foreseen, found = preview.after.confusion, confusion(desk.reading())
    assert (foreseen.table, foreseen.excluded_by, desk.faults()) == (found.table, found.excluded_by, [])
    return {each.name: {k: n for k, n in moved.items() if k != "any"} for each, moved in preview.moved}


def when(question, *names):
    return {"when": {"question": question, "labels": list(names)}}


WHERE = {"name": "where", "labels": labels("bus", "stop")}
MERGED = {"labels": labels("calm", "cross"), "dropped": {"furious": "cross"}, "target": ["cross"]}


@pytest.mark.parametrize(
    ("changes", "moved"),
    [
        ({"add": [WHERE]}, {"where": {"to_coding": 5}}),
        (
            {"add": [WHERE | when("tone", "furious")]},
            {"where": {"to_coding": 1, "undecided": 2, "left_out": 2}},
        ),
        (
            {"add": [WHERE | when("about", "staff")]},
            {"where": {"to_coding": 1, "undecided": 1, "left_out": 3}},
        ),
        ({"about": when("tone", "furious")}, {"about": {"left_out": 1}}),
        ({"about": when("tone", "calm", "cross", "furious")}, {"about": {"to_coding": 1}}),
        ({"about": {"when": None}}, {"about": {"to_coding": 2, "counted_again": 1}}),
        ({"retire": ["reply"]}, {"reply": {"retired": 4}}),
        ({"about": {"kind": "one"}}, {"about": {"recode": 2}}),
        ({"reply": {"kind": "several"}}, {}),
        (
            {"tone": MERGED, "about": when("tone", "cross"), "add": [WHERE | when("tone", "cross")]},
            {
                "tone": {"merged": 2, "agreed": 1},
                "about": {"counted_again": 1},
                "where": {"to_coding": 3, "undecided": 1, "left_out": 1},
            },
        ),
    ],
)
def test_the_preview_counts_the_sentences_of_each_question(desk, changes, moved):
    assert publish(desk, drafted(desk, **changes)) == moved


def test_two_questions_swap_names_by_their_keys(desk):
    draft = drafted(
        desk, tone={"name": "reply"}, reply={"name": "tone"}, about=when("reply", "cross", "furious")
    )
    assert publish(desk, draft) == {}
    assert under(desk, "reply").standing.reference.name == "cross"


def test_a_question_added_under_a_retired_name_inherits_nothing(desk):
    publish(desk, drafted(desk, retire=["reply"], add=[{"name": "reply", "labels": labels("yes", "no")}]))
    assert (desk.corpus.rule.codebook.find("reply").key, under(desk, "reply").standing.labels) == (3, ())


def test_a_question_without_answers_can_still_be_given_a_condition(desk):
    publish(desk, drafted(desk, add=[WHERE | when("tone", "cross")]))
    desk.decide(desk.object("c", "cross"))
    publish(desk, drafted(desk, where=when("reply", "yes")))
    codebook = desk.corpus.rule.codebook
    assert codebook.parent_of(codebook.find("where")).name == "reply"


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"reply": when("tone", "cross")}, "already has answers"),
        ({"retire": ["tone"]}, "not an earlier question"),
        ({"tone": MERGED}, "Say which labels"),
        ({"reply": {"key": 0}}, "No other question"),
        ({"about": {"key": True}}, "No other question"),
        ({"reply": {"key": None, "name": "answer"}}, "left out: reply"),
        ({"about": {"dropped": {"delay | staff": None}}}, "no such label"),
        (
            {"about": {"labels": labels("delay", "staff"), "dropped": {"price": "delay | staff"}}},
            "not a label",
        ),
        (
            {"about": {"labels": labels("delay", "staff"), "dropped": {"price": "none of these"}}},
            "not a label",
        ),
    ],
)
def test_an_unsound_version_is_refused(desk, changes, refusal):
    with pytest.raises(Invalid, match=refusal):
        propose_rule(desk.corpus, drafted(desk, **changes))


def test_a_kind_that_is_left_unsaid_still_limits_the_names(desk):
    draft = drafted(desk, about={"labels": labels("delay", "staff", "price", "a | b")})
    del draft["questions"][1]["kind"]
    with pytest.raises(Invalid, match="cannot name a label"):
        propose_rule(desk.corpus, draft)


def test_a_label_named_like_an_answer_with_several_is_a_new_label(desk):
    publish(
        desk,
        drafted(desk, about={"kind": "one", "labels": labels("delay", "staff", "price", "none of these")}),
    )
    assert under(desk, "about", "d").standing.labels == ()


@pytest.mark.parametrize(
    "changes",
    [
        {"retire": ["tone", "about"], "add": [WHERE]},
        {"tone": {"target": []}},
    ],
)
def test_routing_moves_to_the_question_that_still_has_a_target_and_says_so(desk, changes):
    publish(desk, drafted(desk, reply={"target": ["yes"]}))
    draft = drafted(desk, **changes)
    assert "sent to review by “reply”" in propose_rule(desk.corpus, draft).target_note
    publish(desk, draft)
    assert (desk.reading().question.name, desk.reading().vote_labels) == ("reply", "yes")
    assert desk.reading(desk.corpus.head - 1).question.name == "tone"


def test_a_retired_routed_question_leaves_a_corpus_without_routing(desk):
    publish(desk, drafted(desk, retire=["tone", "about"]))
    assert (desk.reading().question.name, desk.reading().is_routed) == ("reply", False)


def test_the_target_is_lost_and_gained(desk, tmp_path):
    path = tmp_path / "rule.json"
    draft = drafted(desk, tone={"target": []})
    assert "no sentence is sent" in propose_rule(desk.corpus, draft).target_note
    with pytest.raises(Invalid, match="has no target"):
        publish(desk, draft, ["cross"])
    publish(desk, draft)
    assert desk.see("b").standing.sent is None
    path.write_bytes(orjson.dumps(drafted(desk, tone={"target": ["furious"]})))
    assert "rule 3, policy 2" in command("publish_rule", desk.slug, path, "--reason", "Again.")
    assert [desk.see(each).standing.sent for each in "ab"] == [False, True]


def test_the_preview_follows_a_reference_that_a_merge_gives_to_the_routed_questions_parent(desk):
    publish(desk, drafted(desk, tone={"target": []}, about={"target": ["staff"]}))
    merged = {"labels": labels("calm", "cross"), "dropped": {"furious": "cross"}}
    moved = publish(desk, drafted(desk, tone=merged, about=when("tone", "calm")))
    assert moved["about"]["left_out"] == 3
