import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from sklearn.metrics import accuracy_score, f1_score

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.formats.dataset import Predictions
from annotations.models import EvaluationLock, Job, ModelVersion
from tests.builders.questions import add_answers, complaints, under
from tests.desk import Desk, command, record
from tests.pages import assert_counts_open_as_many_sentences, words

ABOUT = ["delay", "delay | staff", "none of these", "price", "staff"]
PREDICTED_ABOUT = ["delay", "Staff|delay", "price", "none of these", "delay | staff"]
REPLY, PREDICTED_REPLY = ["yes", "yes", "no", "no", "no"], ["yes", "no", "no", "no", "yes"]


@pytest.fixture
def desk(db):
    def rows(references):
        return [record(str(n), "", each, split="test") for n, each in enumerate(references)]

    desk = Desk()
    add_answers(desk, has_references=True, tone=rows(["cross"] * 5), about=rows(ABOUT), reply=rows(REPLY))
    desk.seat_the_cast()
    return desk


@pytest.fixture
def predict(desk, tmp_path):
    def run(question, values, column="label"):
        file = tmp_path / "predictions.csv"
        file.write_text(f"record_id,{column}\n" + "".join(f"{n},{each}\n" for n, each in enumerate(values)))
        return command(
            "import_predictions", file, "--corpus", "desk", "--model", "llm", "--question", question
        )

    return run


def lock(question):
    return command(
        "lock_evaluation", "desk", "--model", "llm", "--question", question, "--reason", "The only one."
    )


def test_one_name_has_versions_for_each_question(desk, predict):
    predict("about", PREDICTED_ABOUT)
    assert "Question: reply." in predict("reply", PREDICTED_REPLY)
    assert "Nothing changed" in predict("about", PREDICTED_ABOUT)
    listed = desk.api("auditor", "models").json()
    assert [(each["version"], each["question"]) for each in listed] == [(1, "about"), (2, "reply")]
    assert "llm about 1" in words(desk.client("auditor").get(desk.url("models"), {"sort": "question"}))
    assert "llm@1" in lock("about") and "llm@2" in lock("reply")
    with pytest.raises(CommandError, match="predicts another question"):
        lock("tone")
    assert "2 locks" not in words(desk.client("auditor").get(desk.url("models")))
    assert desk.faults() == []


def test_multi_select_predictions_are_scored_label_by_label(desk, predict):
    predict("about", PREDICTED_ABOUT)
    lock("about")
    true, predicted = (
        [[name in each.lower() for name in ("delay", "staff", "price")] for each in side]
        for side in (ABOUT, PREDICTED_ABOUT)
    )
    assert EvaluationLock.objects.get().result["measures"] == pytest.approx(
        {
            "macro_f1": f1_score(true, predicted, average="macro"),
            "class_accuracy": accuracy_score(true, predicted),
        }
    )
    url = desk.url("model", ModelVersion.objects.get().pk)
    desk.url = lambda page: url
    assert_counts_open_as_many_sentences(desk, "model")


def test_a_question_without_a_target_is_locked_without_talk_of_thresholds(desk, predict):
    predict("reply", PREDICTED_REPLY)
    client, url = desk.client("admin"), desk.url("model", ModelVersion.objects.get().pk)
    before = words(client.get(url))
    assert "withheld" in before and "Macro-F1" not in before
    after = words(client.post(url, {"text": "The only one."}, follow=True))
    assert f"{f1_score(REPLY, PREDICTED_REPLY, average='macro'):.3f}" in after and "60.0%" in after
    sheets = [client.get(url, {"csv": name}).getvalue().decode() for name in ("model", "locked")]
    for shown in (before, after, *sheets):
        assert not any(
            word in shown.lower().replace("thresholds", "") for word in ("threshold", "rout", "target")
        )
    assert EvaluationLock.objects.get().result["excluded"] == 0


@pytest.mark.parametrize(
    ("question", "values", "column", "message"),
    [
        ("reply", [0.3], "score", "this question has none"),
        ("about", ["delay | weather"], "label", "“weather” is not one of the labels"),
        ("about", ["delay | none of these"], "label", "is not one of the labels"),
        ("tone", ["yes"], "label", "read as answers to the question “tone”"),
        ("mood", ["calm"], "label", "no question “mood”"),
    ],
)
def test_what_does_not_fit_the_question_is_refused(predict, question, values, column, message):
    with pytest.raises(CommandError, match=message):
        predict(question, values, column)
    assert not ModelVersion.objects.exists()


def test_scores_are_not_locked_without_a_threshold(predict):
    predict("tone", [0.3], "score")
    with pytest.raises(CommandError, match="needs a threshold"):
        lock("tone")


def test_the_api_and_the_page_take_the_question(desk, monkeypatch):
    body = json.dumps([{"record_id": "0", "label": "delay | price"}])
    assert desk.api("admin", "models/llm/predictions?question=about", body).json()["question"] == "about"

    started = []
    monkeypatch.setattr(
        "annotations.web.classifiers.import_predictions.start_job",
        lambda user, options, **rest: started.append(options) or Job(pk=1),
    )
    file = SimpleUploadedFile("p.csv", b"record_id,label\n0,yes\n")
    desk.client("admin").post(
        desk.url("import_predictions"), {"file": file, "model": "llm", "question": "reply"}
    )
    assert started == [{"model": "llm", "question": "reply"}]


def test_scores_have_no_figures_once_their_question_loses_its_target(desk, predict):
    predict("tone", [0.9, 0.2], "score")
    draft = draft_of(desk.corpus.rule.codebook)
    draft["questions"][0]["target"] = []
    publish_rule(desk.actor(), draft=draft, reason="Nothing is reviewed.")
    page = desk.client("admin").get(desk.url("model", ModelVersion.objects.get().pk))
    assert "this question has none" in page.text and "Threshold to lock" not in page.text


def test_a_model_of_another_question_is_checked_under_its_own(db):
    desk = complaints()
    for question, label in (("tone", "calm"), ("reply", "yes")):
        import_predictions(
            desk.actor(), Predictions(question, "name", [("a", label, 2)], [], question=question)
        )
    assert desk.client("reviewer").get(desk.url("overview")).text.count("waits to be checked") == 2
    sent = {"record_ids": ["a"], "model": "reply"}
    assert desk.api("reviewer", "reviews", sent | {"question": "tone"}).status_code == 422
    assert desk.api("reviewer", "reviews", sent).status_code == 201
    assert [under(desk, each).standing.state.reference for each in ("tone", "reply")] == ["", "yes"]
    page = f"{desk.url('review', desk.id('a'))}?model=reply&on=tone"
    desk.client("reviewer").post(page, {"step": "confirm", "question": "tone"})
    assert under(desk, "tone").standing.state.reference == "calm"
