import pytest

from annotations.actions.coding.labels import take_sentences, undo_label
from annotations.actions.coding.reconciliation import reconcile_sentence
from annotations.actions.disputes.objections import file_objection
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.codebook.question import NONE_OF_THESE, NOT_ASKED
from annotations.queries.coding.pool import Pool, questions_for
from annotations.queries.coding.stages import awaiting_reconciliation
from annotations.refusals import Invalid
from tests.builders.questions import add_answers, answer, complaints, labels, under
from tests.desk import record


@pytest.fixture
def desk(db):
    desk = complaints()
    yield desk
    assert desk.faults() == []


def reference(desk, question, record_id="a"):
    found = under(desk, question, record_id).standing.reference
    return found and found.name


def asked(desk, coder, record_id="a"):
    pk = desk.id(record_id)
    return [question.name for question in questions_for(desk.corpus, coder, [pk])[pk]]


def correct(desk, question, label):
    filed = file_objection(
        desk.actor("reviewer"), sentence_id=desk.id("a"), question=question, label=label, justification="So."
    )
    desk.decide(filed.objection)


def revise(desk, change):
    draft = draft_of(desk.corpus.rule.codebook)
    change(draft)
    return publish_rule(desk.actor("admin"), draft=draft, reason="Needed.")


def test_all_answers_are_one_step_and_are_undone_as_one(desk):
    head = desk.corpus.head
    answer(desk, "a", tone="cross", about="staff|delay", reply="no")
    entry = answer(desk, "a", by="coder2", tone="cross", about="delay | Staff", reply="yes")
    assert (entry.number, entry.new_value) == (head + 2, "tone: cross; about: delay | staff; reply: yes")
    assert [reference(desk, name) for name in ("tone", "about", "reply")] == ["cross", "delay | staff", None]
    undo_label(desk.actor("coder2"), sentence_id=desk.id("a"))
    assert [len(under(desk, name).codings) for name in ("tone", "about", "reply")] == [1, 1, 1]
    assert reference(desk, "about") is None


def test_not_asked_unanswered_and_none_of_these_are_stored_apart(desk):
    answer(desk, "a", tone="calm")
    answer(desk, "a", by="coder2", tone="cross", about="none of these")
    answer(desk, "b", tone="cross")
    assert [coding.key for coding in under(desk, "about").codings] == [NOT_ASKED, NONE_OF_THESE]
    assert under(desk, "about", "b").codings == ()
    assert [label.name for label in under(desk, "about").standing.labels] == ["none of these"]
    with pytest.raises(Invalid, match="asked only after"):
        answer(desk, "b", by="coder2", tone="calm", about="delay")


def test_settling_the_condition_sends_the_dependent_question_to_coding_or_leaves_it_out(desk):
    answer(desk, "a", tone="calm", reply="no")
    answer(desk, "a", by="coder2", tone="cross", about="delay", reply="no")
    assert len(Pool(desk.corpus, "coder")) == 1
    assert len(awaiting_reconciliation(desk.reading().on("about"))) == 0
    reconcile_sentence(desk.actor("adjudicator"), sentence_id=desk.id("a"), label="cross", reason="It is.")
    assert take_sentences(desk.actor("coder")) == [desk.id("a"), desk.id("b")]
    assert (asked(desk, "coder"), asked(desk, "coder", "b")) == (["about"], ["tone", "about", "reply"])
    agreed = answer(desk, "a", about="delay")
    assert reference(desk, "about") == "delay"
    correct(desk, "tone", "calm")
    assert (reference(desk, "about"), under(desk, "about").standing.cause) == (None, "not_asked")
    assert under(desk, "about", as_of=agreed.number).standing.reference.name == "delay"


def test_an_objection_corrects_its_own_question_only(desk):
    for coder in ("coder", "coder2"):
        answer(desk, "a", by=coder, tone="cross", about="delay", reply="no")
    correct(desk, "about", "price | delay")
    assert [reference(desk, name) for name in ("tone", "about", "reply")] == ["cross", "delay | price", "no"]
    assert [under(desk, name).standing.state.dispute for name in ("tone", "about")] == ["", "closed"]


def test_a_new_question_on_a_coded_corpus_asks_only_for_what_is_missing(desk):
    for coder in ("coder", "coder2"):
        answer(desk, "a", by=coder, tone="furious", about="staff", reply="no")
        answer(desk, "b", by=coder, tone="calm", reply="no")
    new = {"name": "rude", "labels": labels("yes", "no"), "when": {"question": "about", "labels": ["staff"]}}
    revise(desk, lambda draft: draft["questions"].append(new))
    assert (take_sentences(desk.actor("coder")), asked(desk, "coder")) == ([desk.id("a")], ["rude"])
    correct(desk, "tone", "calm")
    assert len(Pool(desk.corpus, "coder")) == 0


def test_a_retired_question_is_not_asked_and_a_used_one_keeps_its_parent(desk):
    answer(desk, "a", tone="calm", reply="no")
    when = {"question": "tone", "labels": ["calm"]}
    with pytest.raises(Invalid, match="already has answers"):
        revise(desk, lambda draft: draft["questions"][2].update(when=when))
    revise(desk, lambda draft: draft.update(questions=draft["questions"][:2], retired_questions=["reply"]))
    assert asked(desk, "coder2") == ["tone", "about"]


def test_an_import_passes_over_answers_that_were_not_asked(desk):
    imported = add_answers(
        desk,
        tone=[record("a", "cross calm"), record("c", "cross cross")],
        about=[record("a", "delay staff"), record("c", "staff|delay delay|staff")],
    )
    assert (imported.counts["coder_labels"], imported.counts["not_asked"]) == (7, 1)
    assert [coding.key for coding in under(desk, "about").codings] == ["delay", NOT_ASKED]
    assert reference(desk, "about", "c") == "delay | staff"
    add_answers(desk, tone=[record("c", reference="calm")], has_references=True)
    assert under(desk, "about", "c").standing.cause == "not_asked"
