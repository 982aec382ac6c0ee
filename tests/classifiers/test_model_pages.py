import csv
import html
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.actions.importing import jobs
from annotations.models import EvaluationLock, Job
from tests.builders.predictions import SCORES, lock, predict
from tests.builders.versions import revise, route_by
from tests.pages import unformatted

GROUPS = {
    "tp-both": "Negative",
    "tp-one": "Neutral",
    "fp-both": "Negative",
    "tn": "Positive",
    "in-test": "Neutral",
}


def body(response):
    text = response.getvalue().decode("utf-8-sig")
    return unformatted(text) if "html" in response["Content-Type"] else text


@pytest.mark.parametrize(
    "values", [SCORES, GROUPS, GROUPS | {"tp-one": "N_Neutral", "in-test": "M_Positive"}]
)
def test_every_count_opens_that_many_sentences(desk, values):
    model, client = predict(desk, values).model, desk.client("auditor")
    page = body(client.get(desk.url("model", model.pk)))
    links = re.findall(r'href="([^"]*/sentences/\?[^"]*)">(?:<b>)?(\d+)', page)
    assert "a model’s output" in page
    assert len(links) > 12
    for url, count in links:
        assert f'id="shown">{count} of 9' in body(client.get(html.unescape(url))), url


def test_the_class_table_downloads_with_the_models_name(desk):
    model = predict(desk, GROUPS).model
    sheet = body(desk.client("auditor").get(desk.url("model", model.pk), {"csv": "classes"}))
    first = next(csv.DictReader(io.StringIO(sheet)))
    assert (first["model"], first["reference"], first["predicted Neutral"]) == ("tone@1", "Negative", "1")
    assert float(first["f1"]) == 0.5


def test_an_admin_locks_from_the_page_and_a_refusal_keeps_what_was_typed(desk):
    url, admin = desk.url("model", predict(desk).model.pk), desk.client("admin")
    assert desk.client("auditor").post(url, {"threshold": "0.6", "text": "Mine."}).status_code == 403
    refused = admin.post(url, {"threshold": "6", "text": "Best on validation."})
    assert (refused.status_code, EvaluationLock.objects.count()) == (422, 0)
    assert "Best on validation." in body(refused)
    page = body(admin.post(url, {"threshold": "0.6", "text": "Best on validation."}, follow=True))
    assert "The locked test result" in page
    assert "Threshold 0.6 · rule 1" in page


def test_a_later_correction_stands_beside_the_locked_table(desk):
    url = desk.url("model", predict(desk).model.pk)
    lock(desk)
    desk.decide(desk.object("in-test", "Positive"))
    page = body(desk.client("reviewer").get(url, {"split": "test"}))
    cells = dict(re.findall(r'id="(\w+-\w+)" href="[^"]*"><b>(\d+)', page))
    assert [cells[key] for key in ("tp-locked", "fp-locked", "tp-now", "fp-now")] == ["1", "0", "0", "1"]


def test_a_later_rule_that_dissolves_a_predicted_group_leaves_the_locked_result_standing(desk):
    url = desk.url("model", predict(desk, GROUPS).model.pk)
    lock(desk)
    revise(desk, edit={"P_Neutral": {"group": "Positive"}})
    client = desk.client("reviewer")
    # Of the four predictions on validation, Neutral names labels of two groups.
    classes = client.get(url).context["evaluation"].classes
    assert (classes.total, classes.excluded_by["no_answer"]) == (3, 4)
    sheet = body(client.get(url, {"split": "test", "csv": "locked"}))
    results = [
        (row["rule_version"], row["fn"], row["macro_f1"]) for row in csv.DictReader(io.StringIO(sheet))
    ]
    assert results == [("1", "1", "0.0"), ("2", "1", "")]


def test_reviewers_see_the_models_name_and_score_as_the_reason(desk):
    predict(desk)
    route_by(desk, "tone", 0.6)
    page = body(desk.client("reviewer").get(desk.url("sentence", desk.id("fp-both"))))
    assert "The model tone scored it 0.7; the policy sends at 0.6 or more." in page


def test_a_new_version_does_not_change_the_routing(desk):
    predict(desk)
    route_by(desk, "tone")
    predict(desk, SCORES | {"fn": 0.99})
    assert desk.see("fn").standing.sent is False


def test_an_upload_runs_as_a_job_and_lists_its_faulty_lines(desk, monkeypatch, settings, tmp_path):
    settings.HOME = tmp_path
    monkeypatch.setattr(jobs, "launch", jobs.run_job)
    admin = desk.client("admin")

    def upload(content):
        form = {"model": "tone", "file": SimpleUploadedFile("scores.csv", content)}
        return body(admin.post(desk.url("import_predictions"), form, follow=True))

    assert "line 3, column “score”: “1.2” is not a score" in upload(b"record_id,score\ntn,0.1\nfn,1.2\n")
    assert "Model tone, version 1. Scores: 2." in upload(b"record_id;score\ntn;0,1\nfn;0,7\n")
    assert desk.cells(model="tone") == (1, 0, 0, 1)
    assert desk.client("auditor").get(desk.url("import_predictions")).status_code == 403
    assert Job.objects.count() == 2
