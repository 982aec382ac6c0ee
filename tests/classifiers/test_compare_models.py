import json
import re
from dataclasses import replace

import pytest
from django.core.management import CommandError

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.formats.dataset import Predictions, SourceFile
from tests.builders.model_labels import bare_texts, bring, confirm
from tests.builders.predictions import SCORES, lock, predict
from tests.builders.questions import add_answers
from tests.desk import Desk, command, record

# By group, the references of the first four are Negative, Negative, Neutral and Neutral.
ONE = {"tp-both": "Negative", "tp-one": "Negative", "fp-both": "Neutral", "fp-one": "Positive"}
OTHER = {"tp-both": "Negative", "tp-one": "Neutral", "fp-both": "Negative", "fp-one": "Neutral"}


def compared(desk, *arguments):
    return json.loads(command("compare_models", desk.slug, *arguments, "--json"))


def counts(answer):
    return answer["n"], answer["only_first_right"], answer["only_second_right"]


def listed(desk, **params):
    page = desk.client("reviewer").get(
        desk.url("compare_models"), {"first": "one", "second": "other", **params}
    )
    return re.findall(r'/sentences/\d+/[^"]*">([^<]+)</a>', page.text)


@pytest.fixture
def two(desk):
    predict(desk, ONE | {"fn": "Negative", "in-test": "Negative", "unreferenced": "Neutral"}, "one")
    predict(desk, OTHER | {"in-test": "Positive", "unreferenced": "Neutral"}, "other")
    return desk


def test_only_sentences_that_both_scored_are_paired(two):
    answer = compared(two, "one", "other")
    assert counts(answer) == (4, 2, 1)
    assert answer["excluded_by"] == {"no_answer": 2, "no_reference": 1}
    assert [answer[side]["accuracy"]["value"] for side in ("first", "second")] == [0.75, 0.5]
    assert two.api("reviewer", "comparison?first=one&second=other").json() == answer
    assert "McNemar's exact test: p = 1" in command("compare_models", two.slug, "one", "other")


def test_each_count_opens_its_sentences(two):
    assert two.url("compare_models") in two.client("reviewer").get(two.url("models")).text
    assert listed(two) == ["tp-one", "fp-both", "fp-one"]
    assert listed(two, show="only_first_right") == ["tp-one", "fp-both"]
    assert listed(two, show="only_second_right") == ["fp-one"]
    assert listed(two, show="both_wrong") == []


def test_the_test_split_stays_withheld_until_both_are_locked(two):
    for model in ("other", "one"):
        answer = compared(two, "one", "other", "--split", "test")
        assert (answer["n"], answer["p"], answer["excluded_by"]) == (0, None, {"withheld": 1})
        assert "in-test" not in listed(two, split="all")
        lock(two, model)
    assert counts(compared(two, "one", "other", "--split", "test")) == (1, 1, 0)
    assert "in-test" in listed(two, split="all")


def test_a_reference_that_confirms_either_models_label_is_kept_apart(desk):
    desk.add([record("bare")], name="bare.csv", has_references=False)
    for model, label in (("one", "M_Positive"), ("other", "P_Neutral")):
        predict(desk, {"bare": label, "tn": label}, model)
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("bare"), model="one")
    assert desk.see("bare").standing.reference.name == "M_Positive"
    for models in (("one", "other"), ("other", "one")):
        answer = compared(desk, *models)
        assert (answer["n"], answer["excluded_by"]["checked"]) == (1, 1)
    assert listed(desk) == ["tn"]


def test_models_are_compared_at_the_coarser_ones_level(two):
    predict(two, {"tp-one": "Negative", "fp-both": "P_Neutral", "fp-one": "P_Neutral"}, "fine")
    by_group = compared(two, "fine", "one")
    assert (by_group["level"], *counts(by_group)) == ("group", 3, 1, 0)
    predict(two, SCORES)
    by_target = compared(two, "one", "tone")
    assert (by_target["level"], by_target["second"]["threshold"], *counts(by_target)) == (
        "target",
        0.5,
        5,
        2,
        0,
    )
    lock(two, threshold=0.8)
    assert listed(two, second="tone") == ["tp-one", "fn"]


def test_an_answer_of_several_labels_is_right_only_in_full(db):
    desk = Desk()
    tones, topics = ([record(pk, "", each) for pk in "ab"] for each in ("cross", "delay | staff"))
    add_answers(desk, True, tone=tones, about=topics)
    files = [SourceFile("predictions.csv", "0" * 64, 1)]
    for model, answers in (("one", ["staff | delay", "delay"]), ("other", ["none of these", "delay"])):
        rows = [(pk, answer, 2) for pk, answer in zip("ab", answers, strict=True)]
        import_predictions(desk.actor(), replace(Predictions(model, "name", rows, files), question="about"))
    answer = compared(desk, "one", "other")
    assert (answer["question"], *counts(answer)) == ("about", 2, 1, 0)
    assert answer["first"]["macro_f1"]["value"] == pytest.approx((1 + 2 / 3) / 2)
    predict(desk, {"a": "cross"})
    with pytest.raises(CommandError, match="different questions"):
        compared(desk, "one", "tone")


@pytest.mark.parametrize(("second", "status"), [("one@1", 422), ("@0", 422), ("", 422), ("nobody", 404)])
def test_a_bad_choice_keeps_the_form(two, second, status):
    page = two.client("reviewer").get(two.url("compare_models"), {"first": "one", "second": second})
    assert page.status_code == status
    assert 'name="second"' in page.text


def test_gpt_4o_beats_xlm_r_on_parlasent(db, parlasent_dir):
    command("import_parlasent", parlasent_dir / "ParlaSent_BCS_test.jsonl")
    desk, models = Desk("parlasent-hr"), ("gpt-4o", "xlm-r-parlasent")
    for model in models:
        file = parlasent_dir / "predictions" / f"{model}.csv"
        command("import_predictions", file, "--corpus", desk.slug, "--model", model)
        command("lock_evaluation", desk.slug, "--model", model, "--reason", "Set.")
    answer = compared(desk, *models, "--split", "test")
    assert counts(answer) == (1336, 211, 127)
    assert answer["p"] == pytest.approx(5.715e-06, rel=1e-4)
    assert [round(answer[side]["macro_f1"]["value"], 3) for side in ("first", "second")] == [0.757, 0.698]


def test_figures_say_when_their_references_are_a_third_models_labels(db):
    desk = bare_texts()
    bring(desk)
    confirm(desk, "a")
    for name in ("one", "two"):
        bring(desk, model=name)
    warning = "another model’s labels"
    assert warning in command("compare_models", desk.slug, "one", "two")
    assert warning in command("confusion", desk.slug, "--model", "one")
    assert warning not in command("confusion", desk.slug, "--model", "llm")
    assert "A spot check of all sentences compares" in command("compare_models", desk.slug, "llm", "two")
