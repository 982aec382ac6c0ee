import pytest
from django.contrib.auth.models import User

from annotations.actions.coding.labels import undo_label
from annotations.actions.corpora.sample import load_sample
from annotations.actions.corpora.settings import set_coders_per_sentence
from annotations.models import Membership
from annotations.queries.corpora.progress import Stage
from tests.builders.predictions import predict
from tests.desk import Desk, record


@pytest.fixture
def under_way(db):
    desk = Desk.with_small_corpus([record(name) for name in "abcd"], has_references=False)
    for record_id, label in {"a": "Negative", "b": "Positive", "c": "Positive"}.items():
        desk.code(record_id, "Negative")
        desk.code(record_id, label, by="coder2")
    undo_label(desk.actor("coder2"), sentence_id=desk.id("c"))
    return desk


def overview(desk, name):
    return desk.client(name).get(desk.url("overview"))


def first_task(desk, name):
    return overview(desk, name).context["tasks"][0]


def test_each_role_lands_on_its_own_next_task(under_way):
    assert {
        name: first_task(under_way, name).says
        for name in ("coder", "coder2", "adjudicator", "reviewer", "auditor")
    } == {
        "coder": "1 sentence waits for your label",
        "coder2": "2 sentences wait for your label",
        "adjudicator": "1 coded sentence needs a reference",
        "reviewer": "2 sent sentences wait for review",
        "auditor": "Check how well the routing works",
    }


def test_an_objection_comes_first_but_not_for_its_author(under_way):
    objection = under_way.object("a", "Positive", by="both")
    assert first_task(under_way, "adjudicator").url == under_way.url("objection", objection)
    assert first_task(under_way, "both").button == "Start reconciling"


def test_the_admin_is_told_when_coders_are_too_few(under_way):
    set_coders_per_sentence(under_way.actor("admin"), coders=3)
    assert first_task(under_way, "admin").button == "Invite coders"


def test_a_desk_that_a_model_routes_is_led_to_review_and_not_to_coders(db):
    desk = Desk.with_small_corpus([record("a")], has_references=False)
    for coder in Membership.objects.filter(user__username__startswith="coder"):
        desk.api("admin", f"members/{coder.user.username}", {"roles": ["coder"], "active": False})
    User.objects.create_superuser("first")
    assert first_task(desk, "first").button == "Invite coders"
    predict(desk, {"a": 0.9})
    policy = {
        "model": "tone",
        "votes": ["Negative"],
        "threshold": 0.5,
        "purpose": "Tone.",
        "reason": "A model.",
    }
    desk.api("admin", "policies", policy)
    assert first_task(desk, "first").button == "Start reviewing"


def test_the_first_admin_is_led_to_decide_one_of_the_samples_objections(db):
    load_sample()
    User.objects.create_superuser("first")
    assert first_task(Desk("sample"), "first").button == "Decide an objection"


def test_progress_is_counted_by_stage_and_by_coder(under_way):
    context = overview(under_way, "auditor").context
    stages = context["stages"]
    assert (stages.coding, stages.reconciliation, stages.references) == (
        Stage(2, 4),
        Stage(0, 1),
        Stage(1, 4),
    )
    assert [(each.name, each.labels) for each in context["table"].data] == [("coder", 3), ("coder2", 2)]


def test_a_coder_sees_only_their_own_progress(under_way):
    page = overview(under_way, "coder")
    assert [(each.name, each.labels) for each in page.context["table"].data] == [("coder", 3)]
    assert "coder2" not in page.text
    assert "by stage" not in page.text
