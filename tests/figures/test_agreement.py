import json

import pytest

from annotations.actions.coding.labels import code_sentence
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.queries.figures.agreement import agreement_json, codings_in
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


def test_labels_whose_meaning_changed_are_left_out(desk):
    revise(desk, edit={"P_Neutral": {"meaning_changed": True}})
    answer = agreement_json(desk.reading())
    assert (answer["labels"]["n"], answer["labels_awaiting_recoding"]) == (5, 2)
    warning = "left out (2), which can overstate agreement"
    assert warning in command("agreement", "desk", "--table", "text")
    assert desk.client("admin").get(desk.url("report_file")).getvalue().decode().count(warning) == 2


def test_ordinal_alpha_needs_a_scale(desk):
    before = agreement_json(desk.reading())
    publish_rule(desk.actor(), draft=draft_of(desk.corpus.rule.codebook) | {"kind": "one"}, reason="Topics.")
    for level in ("labels", "groups"):
        now = agreement_json(desk.reading())[level]
        assert before[level]["ordinal_alpha"] > 0
        assert (now["ordinal_alpha"], now["intervals"]["ordinal_alpha"]) == (None, None)
        assert now["undefined"] == {"ordinal_alpha": "not_a_scale"}


def test_groups_that_cut_across_the_scale_have_no_order(desk):
    revise(desk, edit={"Positive": {"group": "Negative"}})
    answer = agreement_json(desk.reading())
    assert (answer["labels"]["undefined"], answer["groups"]["ordinal_alpha"]) == ({}, None)


def test_each_label_has_its_alpha_under_its_name(desk):
    revise(desk, edit={"Negative": {"name": "Hostile"}}, add=["Ironic"])
    by_label = json.loads(command("agreement", "desk", "--json"))["labels"]["by_label"]
    # 4 of the 14 labels are Hostile, and 2 sentences are split over it.
    assert by_label["Hostile"]["alpha"] == pytest.approx(1 - 13 * 2 / (4 * 10))
    assert (by_label["Hostile"]["n"], by_label["Hostile"]["unanimous"]) == (3, 1)
    assert (by_label["Ironic"]["alpha"], len(by_label)) == (None, 7)


@pytest.mark.parametrize(
    ("path", "last_reference", "agreeing"),
    [
        ("imported", "Positive", {"a": 2, "b": 1}),
        ("imported", "Negative", {}),
        ("two_coders", "Positive", {}),
        ("one_coder", "Positive", {}),
    ],
)
def test_coders_are_compared_only_with_references_that_are_not_their_vote(db, path, last_reference, agreeing):
    rows = [("Positive Positive", "Positive"), ("Negative Positive", "Negative")]
    rows.append(("Negative Negative", last_reference))
    desk = Desk.with_small_corpus([record(str(n), *row)._replace(path=path) for n, row in enumerate(rows)])
    compared = codings_in(desk.reading()).against_reference("labels")
    assert {coder: pair.percent.numerator for coder, pair in compared.items()} == agreeing
