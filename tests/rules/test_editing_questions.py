"""The rule editor and the policy pages, with several questions."""

import pytest

from annotations.actions.rules.rules import publish_rule
from annotations.codebook.diff import rule_diff
from annotations.codebook.drafts import draft_of
from annotations.limits import MOST_LABELS, MOST_QUESTIONS
from annotations.queries.rules.proposals import propose_rule
from tests.builders.forms import Form
from tests.builders.questions import answer, complaints, labels


@pytest.fixture
def desk(db):
    return complaints()


def opened(desk, page="new_rule", **params):
    return Form(desk.client("admin").get(desk.url(page), params))


def published(desk, editor, **typed):
    preview = editor.press("preview", **typed)
    preview.press("publish", text="Agreed at the meeting.")
    assert desk.faults() == []
    return preview.html, desk.corpus.rule.codebook


def with_targets(desk, **targets):
    draft = draft_of(desk.corpus.rule.codebook)
    for question in draft["questions"]:
        question["target"] = targets.get(question["name"], [])
    publish_rule(desk.actor("admin"), draft=draft, reason="Another purpose.")


def test_a_question_is_added_with_pasted_labels_and_a_condition(desk):
    answer(desk, "a", tone="calm", reply="no")
    editor = opened(desk).press("ask")
    typed = {"name": "where", "prompt": "Where?", "kind": "several", "parent": editor.number("about")}
    editor = editor.press("preview", pasted="bus\tOn board.\r\n\r\nstop\r\nBUS", **typed)
    assert editor.response.context["editor"].question.errors == {"when": ["Tick at least one."]}
    html, codebook = published(desk, editor, when=[editor.number("about", "staff")])
    where = codebook.find("where")
    assert [(label.name, label.definition) for label in where.labels] == [("bus", "On board."), ("stop", "")]
    assert (where.prompt, where.kind, where.parent, where.when) == ("Where?", "several", 1, ("staff",))
    assert "new question" in html and "Waiting for the earlier question’s reference: 2" in html
    assert "Where?" in desk.client("coder").get(desk.url("rule", 2)).text


def test_questions_are_renamed_moved_and_retired_in_one_version_once(desk):
    editor = opened(desk).on_question("open", "reply", name="mood").on_question("open", "about", position=1)
    preview = editor.on_question("retire", "about").press("preview")
    for _twice in range(2):
        assert preview.press("publish", text="Shorter.").response.redirect_chain == [
            (desk.url("rule", 2), 302)
        ]
    assert [(each.key, each.name) for each in desk.corpus.rule.codebook.questions] == [
        (2, "reply"),
        (0, "mood"),
    ]
    html = desk.client("coder").get(desk.url("compare_rules")).text
    assert "Order of the questions" in html and "The question “about”" in html and "<ins>mood</ins>" in html


def test_a_condition_follows_its_labels_through_a_rename_and_a_merge(desk):
    editor = opened(desk).on_label("merge", "furious", name__2="annoyed", name="mood")
    _html, codebook = published(desk, editor, heir__3=editor.number("mood", "annoyed"))
    assert draft_of(codebook)["questions"][1]["when"] == {"question": "mood", "labels": ["annoyed"]}


def test_a_question_cannot_be_retired_from_under_its_dependant(desk):
    assert "not an earlier question" in opened(desk).on_question("retire", "tone").press("preview").html


def test_a_mistake_is_shown_beside_its_field_and_nothing_typed_is_lost(desk):
    editor = opened(desk).press("add", position__1="x", definition__2="Raises the voice.")
    assert list(editor.response.context["editor"].labels[0].errors) == ["position"]
    editor = editor.press("preview", position__1="1", name__3="Calm")
    assert list(editor.response.context["editor"].labels[2].errors) == ["name"]
    _html, codebook = published(desk, editor, name__3="livid")
    assert codebook.questions[0].labels[1].definition == "Raises the voice."


def test_a_draft_that_was_tampered_with_is_refused_and_not_kept(desk):
    editor = opened(desk)
    assert editor.press("preview", cards="x").response.status_code == 422
    assert editor.response.client.get(desk.url("new_rule")).status_code == 200


def test_the_most_labels_are_pasted_and_then_edited_page_by_page(desk):
    editor = opened(desk).on_question("open", "reply")
    topics = [f"Topic {number}" for number in range(MOST_LABELS - 1)]
    assert "at most 500 labels" in editor.press("edit", pasted="\n".join(topics)).html
    editor = editor.press("edit", pasted="\n".join(topics[:-1])).on_label("open", "Topic 478")
    assert len(editor.names) < 500
    _html, codebook = published(desk, editor, name__1="Last page", position__1=1)
    assert [label.name for label in codebook.find("reply").labels[:2]] == ["Last page", "yes"]
    assert len(codebook.find("reply").labels) == MOST_LABELS


def test_the_most_questions_fit_the_form(desk):
    draft = draft_of(desk.corpus.rule.codebook)
    many = labels(*(f"label {number}" for number in range(30)))
    draft["questions"] += [{"name": f"q{number}", "labels": many} for number in range(MOST_QUESTIONS - 3)]
    publish_rule(desk.actor("admin"), draft=draft, reason="The whole codebook.")
    _html, codebook = published(desk, opened(desk).on_question("open", "q46"), prompt="The last?")
    assert codebook.questions[-1].prompt == "The last?"


def test_a_policy_moves_to_another_question_with_a_target(desk):
    with_targets(desk, tone=["furious"], about=["staff"])
    for coder in ("coder", "coder2"):
        answer(desk, "a", coder, tone="cross", about="delay | staff", reply="no")
    form = opened(desk, "new_policy", question="about")
    assert "?question=about" in form.html and "?question=reply" not in form.html
    assert form["votes"] == ["staff"]
    form.press("publish", purpose="Staff matters.", text="They go to the depot.")
    assert desk.reading().question.name == "about" and desk.see("a").standing.sent
    assert [each["question"] for each in desk.api("auditor", "policies").json()] == ["tone", "about"]
    assert "<dd>about</dd>" in desk.client("auditor").get(desk.url("policies")).text


def test_the_api_routes_only_on_a_question_with_a_target(desk):
    policy = {
        "question": "reply",
        "votes": ["yes"],
        "threshold": 1,
        "purpose": "Replies.",
        "reason": "Asked.",
    }
    assert desk.api("admin", "policies", policy).status_code == 422
    rule = desk.api("admin", "rules").json()[-1]["rule"]
    rule["questions"][2]["target"] = ["yes"]
    assert desk.api("admin", "rules", {"rule": rule, "reason": "Replies matter."}).status_code == 201
    assert desk.api("admin", "policies", policy).status_code == 201
    assert desk.reading().question.name == "reply"


def test_without_a_target_there_is_no_table_and_no_policy_to_write(desk):
    answer(desk, "a", tone="calm", reply="no")
    with_targets(desk)
    preview = opened(desk).press("preview", prompt="How does it sound?").html
    assert "Before and after" not in preview and 'id="votes"' not in preview
    for page in ("policies", "new_policy"):
        html = opened(desk, page).html
        assert "The coding rule has no target" in html and 'name="threshold"' not in html


def test_the_preview_of_a_corpus_that_nobody_has_coded_shows_only_the_changes(desk):
    html = opened(desk).on_label("retire", "calm").press("preview").html
    assert "Changes to the rule" in html and "Before and after" not in html and "cannot undo" not in html


def test_a_bad_threshold_keeps_the_policy_form(desk):
    form = opened(desk, "new_policy").press("publish", threshold="2", purpose="Triage.", text="Fewer.")
    assert list(form.response.context["form"].errors) == ["threshold"]
    assert (form["purpose"], form["text"], desk.corpus.policy.version) == (["Triage."], ["Fewer."], 1)


def test_renaming_a_parent_changes_no_other_question(desk):
    draft = draft_of(older := desk.corpus.rule.codebook)
    draft["questions"][0]["name"] = draft["questions"][1]["when"]["question"] = "mood"
    newer = propose_rule(desk.corpus, draft).after.codebook
    assert [each.name for each in rule_diff(older, newer, older_version=1).questions] == ["mood"]


@pytest.mark.parametrize(("question", "position"), [("about", 1), ("tone", 3)])
def test_a_move_past_a_condition_is_refused_beside_its_field(desk, question, position):
    moved = opened(desk).on_question("open", question).press("add", position=position)
    assert list(moved.response.context["editor"].question.errors) == ["position"]
