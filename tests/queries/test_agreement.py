import json

import pytest

from annotations.actions.coding import code_sentence
from annotations.queries.agreement import agreement_json
from tests.builders.versions import revise
from tests.desk import Desk, command, record


def test_a_correction_leaves_agreement_alone(desk):
    before = agreement_json(desk.reading())
    desk.decide(desk.object("fp-both", "M_Negative"))
    after = agreement_json(desk.reading())
    assert (after["labels"], after["groups"]) == (before["labels"], before["groups"])
    assert (after["labels"]["n"], after["labels"]["percent"]) == (7, pytest.approx(2 / 7))


def test_a_third_coder_ends_kappa_but_not_as_of_before(desk):
    before = json.loads(command("agreement", "desk", "--json"))
    code_sentence(desk.actor("coder"), sentence_id=desk.id("unreferenced"), label="Positive")

    now = agreement_json(desk.reading())["labels"]
    assert (now["kappa"], now["undefined"], now["coders"]) == (None, {"kappa": "not_two_coders"}, 3)
    assert json.loads(command("agreement", "desk", "--json", "--as-of", before["entry"])) == before


def test_labels_are_read_through_the_rule_in_force(desk):
    revise(desk, drop={"M_Positive": "Positive", "P_Neutral": None})
    answer = agreement_json(desk.reading())
    assert (answer["labels"]["n"], answer["labels"]["percent"]) == (5, pytest.approx(3 / 5))
    assert (answer["excluded"], answer["labels_awaiting_recoding"]) == (2, 2)


def test_an_undefined_figure_says_why(db):
    Desk.with_small_corpus([record("a", "Negative Negative"), record("b", "Negative", split="test")])
    assert "kappa: undefined, only one label or group was used" in command("agreement", "desk")
    assert "undefined, no sentence has labels from two" in command("agreement", "desk", "--split", "test")
