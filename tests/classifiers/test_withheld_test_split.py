"""Two corpora differ only in a model's test predictions. Until the lock, they must look the same."""

import re

import pytest
from django.utils import timezone

from annotations.web.navigation import FIGURES
from tests.builders.predictions import lock, predict
from tests.builders.versions import route_by
from tests.desk import Desk, command, record

RECORDS = [
    record("v1", "Negative Negative", "Negative"),
    record("v2", "Positive Positive", "Positive"),
    *(
        record(f"t{n}", "Negative Negative", label, split="test", attributes=(("side", "ab"[n % 2]),))
        for n, label in enumerate(["Negative", "Negative", "Positive"])
    ),
]
LISTS = [
    "sort=score",
    "sort=-score",
    "sent=yes",
    "cell=tp&threshold=0.85",
    "score_from=0.5",
    "predicted=Negative",
    "as_of=3",
]
PAGES = [
    "overview",
    "review_queue",
    "batch_shift",
    "new_policy",
    "cell_changes",
    *(tab.page for tab in FIGURES),
]
SHEETS = ["", "model", "curves", "calibration", "classes", "locked"]


def everything_shown(desk, model):
    """What pages, the API and commands say, without the names, ids, times and hashes that differ anyway."""
    addresses = [
        *(f"{desk.url(name)}?model=tone&split=all" for name in PAGES),
        *(f"{desk.url('sentences')}?model=tone&split=test&{query}" for query in LISTS),
        *(f"{desk.url('model', model.pk)}?split=all&csv={sheet}" for sheet in SHEETS),
        f"{desk.url('model', model.pk)}?split=test",
        f"{desk.url('export_labels', 'csv')}?model=tone",
        f"{desk.url('sentence', desk.id('t0'))}?model=tone",
    ]
    client = desk.client("admin")
    answers = {
        address.replace(desk.slug, ""): client.get(address).getvalue().decode() for address in addresses
    }
    for route in ("confusion?model=tone&split=test", "sentences?model=tone&split=all", "sentences/t0"):
        answers[route] = desk.api("admin", route).text
    for by in ("side", "batch"):
        answers[by] = command(
            "confusion", desk.slug, "--model", "tone", "--split", "all", "--by", by, "--json"
        )
    ids, times = r"(?<=/)\d+(?=/)|(batch|sentence)=\d+|chart-[\w-]+", r"<time.*?</time>|[\d-]{10}T[\d:.]+"
    own = rf'{desk.slug}|{ids}|{times}|(type="hidden"|name="seed")[^>]*|[0-9a-f]{{64}}'
    return [re.sub(own, "", answer) for answer in answers.values()]


@pytest.mark.parametrize(
    ("high", "low", "drives_routing"), [(0.9, 0.1, True), ("Negative", "Positive", False)]
)
def test_before_the_lock_nothing_tells_a_right_model_from_a_wrong_one(
    db, monkeypatch, high, low, drives_routing
):
    moment = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: moment)  # History is plotted against time
    shown, desks = [], []
    for slug, (t0, t1, t2) in (("corpus-one", (high, high, low)), ("corpus-two", (low, low, high))):
        desk = Desk(slug)
        desk.add(RECORDS)
        model = predict(desk, {"v1": high, "v2": low, "t0": t0, "t1": t1, "t2": t2}).model
        desk.seat_the_cast()
        if drives_routing:
            route_by(desk, "tone")
        shown.append(everything_shown(desk, model))
        desks.append(desk)
    for one, other in zip(*shown, strict=True):
        assert one.splitlines() == other.splitlines()
    for desk in desks:
        lock(desk)
    assert [desk.cells("test", model="tone") for desk in desks] == [(2, 0, 0, 1), (0, 1, 2, 0)]
