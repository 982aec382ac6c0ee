import pytest

from annotations.actions.coding.labels import undo_label
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from tests.builders.questions import answer, complaints, under
from tests.builders.rounds import study
from tests.desk import record

pytestmark = pytest.mark.django_db


def test_a_coder_lists_and_corrects_their_own_labels_only():
    desk = study()
    desk.code("n0", "Positive", note="Mine.")
    desk.code("n0", "Negative", by="coder2", note="Theirs.")
    desk.code("n1", "Negative", by="coder2")
    desk.code("n2", "Negative")
    undo_label(desk.actor("coder"), sentence_id=desk.id("n2"))
    coder, url = desk.client("coder"), desk.url("correct_label", desk.id("n0"))
    listed = coder.get(desk.url("own_labels"))
    assert [row["sentence"].record_id for row in listed.context["rows"]] == ["n0"]
    assert "Positive" in listed.text and "Negative" not in listed.text
    assert "Mine." in coder.get(url).text and "Theirs." not in coder.get(url).text
    assert coder.post(desk.url("correct_label", desk.id("n1")), {"label": "Positive"}).status_code == 404
    coder.post(url, {"label": "Negative"})
    assert desk.see("n0").standing.reference.name == "Negative"


def test_a_corrected_answer_can_call_for_a_further_question():
    desk = complaints()
    answer(desk, "a", tone="calm", reply="no")
    coder, url = desk.client("coder"), desk.url("correct_label", desk.id("a"))
    assert coder.post(url, {"answer-0": "cross", "answer-2": "no"}).context["form"].errors
    coder.post(url, {"answer-0": "cross", "answer-1": ["delay", "price"], "answer-2": "no"})
    assert [label.name for label in under(desk, "about").standing.labels] == ["delay | price"]


def test_a_coder_is_shown_what_changed_in_the_rule_until_they_code_again():
    desk = study()
    desk.code("n0", "Positive")
    draft = draft_of(desk.corpus.rule.codebook) | {"instructions": "Sarcasm"}
    publish_rule(desk.actor(), draft=draft, reason="Because of n0.")

    def shown(name):
        return desk.client(name).get(desk.url("coding")).text

    assert "from version 1 to 2" in shown("coder") and "<ins>Sarcasm</ins>" in shown("coder")
    assert "Because of n0." not in shown("coder") and "has changed since" not in shown("coder2")
    desk.code("n1", "Positive")
    assert "has changed since" not in shown("coder")


def test_undoing_a_correction_does_not_bring_back_a_label_whose_import_was_withdrawn():
    desk = study(new=1, referenced=0)
    imported = desk.add([record("n0")._replace(labels=(("coder", "Negative"),))], has_references=False)
    desk.code("n0", "Positive")
    withdraw_import(desk.actor(), number=imported.entry.number, reason="The wrong file.")
    undo_label(desk.actor("coder"), sentence_id=desk.id("n0"))
    assert (desk.see("n0").codings, desk.faults()) == ((), [])
