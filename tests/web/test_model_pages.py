import csv
import html
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.actions import jobs
from annotations.actions.policies import publish_policy
from annotations.models import EvaluationLock, Job
from tests.desk import Desk, command, record
from tests.predictions import SCORES, lock, predict

GROUPS = {
    "tp-both": "Negative",
    "tp-one": "Neutral",
    "fp-both": "Negative",
    "tn": "Positive",
    "in-test": "Neutral",
}


def route_by(desk, model, threshold=0.5):
    publish_policy(
        desk.actor("admin"),
        votes=["Negative", "M_Negative"],
        min_coders=2,
        threshold=threshold,
        model=model,
        purpose="Review what the model flags.",
        reason="Better on validation.",
    )


def body(response):
    return response.getvalue().decode("utf-8-sig")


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


TESTED = [
    record("v1", "Negative Negative", "Negative"),
    record("v2", "Positive Positive", "Positive"),
    *(
        record(f"t{n}", "Negative Negative", label, split="test", attributes=(("side", "ab"[n % 2]),))
        for n, label in enumerate(["Negative", "Negative", "Positive"])
    ),
]
QUERIES = [
    "split=test",
    "split=all",
    "split=all&threshold=0.85",
    "split=test&sort=score",
    "split=all&sort=-score",
    "split=test&sent=yes",
    "split=test&cell=tp",
    "split=test&score_from=0.5",
    "split=test&predicted=Negative",
    "split=test&target=Positive&votes=Positive",
    "split=test&as_of=3",
    *(f"split=all&csv={name}" for name in ("model", "curves", "calibration", "classes", "locked", "batches")),
]


def everything_shown(desk, model):
    """What the pages and commands say, without what tells one corpus from another."""
    client, answers = desk.client("admin"), []
    urls = [desk.url(name) for name in ("confusion", "sentences", "batch_shift")] + [
        desk.url("model", model.pk)
    ]
    for query in QUERIES:
        answers += [body(client.get(f"{url}?model=tone&{query}")) for url in urls]
    for name in ("overview", "models", "monitoring", "review_queue", "passport"):
        answers.append(body(client.get(desk.url(name))))
    answers.append(body(client.get(desk.url("sentence", desk.id("t0")))))
    for options in (
        ["--split", "test"],
        ["--split", "all", "--by", "side"],
        ["--split", "all", "--by", "batch"],
    ):
        answers += [
            command("confusion", desk.slug, "--model", "tone", *options, *more) for more in ([], ["--json"])
        ]
    own = rf'{desk.slug}|<time.*?</time>|type="hidden"[^>]*|(?<=/)\d+(?=/)|batch=\d+|chart-[\w-]+'
    return [re.sub(own, "", answer) for answer in answers]


@pytest.mark.parametrize(
    ("high", "low", "drives_routing"), [(0.9, 0.1, True), ("Negative", "Positive", False)]
)
def test_before_the_lock_nothing_tells_a_right_model_from_a_wrong_one(db, high, low, drives_routing):
    shown, desks = [], []
    for slug, on_test in (("corpus-one", (high, high, low)), ("corpus-two", (low, low, high))):
        desk = Desk(slug)
        desk.add(TESTED)
        model = predict(
            desk, {"v1": high, "v2": low, **dict(zip(("t0", "t1", "t2"), on_test, strict=True))}
        ).model
        desk.seat_the_cast()
        if drives_routing:
            route_by(desk, "tone")
        shown.append(everything_shown(desk, model))
        desks.append(desk)
    for one, other in zip(*shown, strict=True):
        assert one == other
    for desk in desks:
        lock(desk)
    assert [desk.cells("test", model="tone") for desk in desks] == [(2, 0, 0, 1), (0, 1, 2, 0)]
