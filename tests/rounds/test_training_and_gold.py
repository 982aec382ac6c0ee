from datetime import date

import pytest

from annotations.actions.audit.erasures import erase_text
from annotations.actions.coding.labels import undo_label
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.rounds.rounds import close_round, hand_over_work
from annotations.models import CoderLabel, Move, Reference
from annotations.queries.rounds.scores import scored_answers
from annotations.queries.rounds.training import may_begin, score_in
from annotations.queries.rounds.work import round_in
from annotations.refusals import Conflict, NotAllowed
from tests.builders.questions import answer, complaints
from tests.builders.rounds import dealt, make_round, study, work_through
from tests.desk import command, record

pytestmark = pytest.mark.django_db


def all_that_figures_read():
    return [model.objects.count() for model in (CoderLabel, Reference, Move)]


def test_training_counts_nowhere_else_and_only_the_first_answer_counts():
    desk = study(new=0)
    make_round(desk, training=True)
    before = all_that_figures_read()
    assert sorted(work_through(desk)) == ["r0", "r1", "r2", "r3"]
    with pytest.raises(Conflict, match="first answer"):
        desk.code("r0", "Negative")
    with pytest.raises(Conflict, match="first answer"):
        undo_label(desk.actor("coder"), sentence_id=desk.id("r0"))
    assert (all_that_figures_read(), desk.faults()) == (before, [])


def test_a_gated_round_opens_to_whoever_passes_also_at_a_later_attempt():
    desk = study()
    gate = make_round(desk, "Training", training=True, size=2, pass_mark=100)
    make_round(desk, only="n", gate=gate)
    assert len(work_through(desk, "coder2", "Negative")) == 2 + len(dealt(coder="coder2", kind="alone"))
    assert len(work_through(desk)) == 2
    for page in ("coding", "overview"):
        assert "once you have passed" in desk.client("coder").get(desk.url(page)).text
        assert "once you have passed" not in desk.client("coder2").get(desk.url(page)).text
    with pytest.raises(NotAllowed, match="passed"):
        desk.code(dealt(coder="coder", kind="alone")[0], "Negative")
    make_round(desk, "Again", ["coder"], training=True, only="r", pass_mark=100)
    assert work_through(desk, label="Negative")[2:] == dealt(coder="coder", kind="alone")


@pytest.mark.parametrize("removal", ["withdrawn", "erased"])
def test_removing_a_training_sentence_leaves_scores_and_passes_as_they_were(removal, settings, tmp_path):
    settings.HOME = tmp_path
    desk = study(referenced=1)
    imported = desk.add([record("r1", "Positive Positive", "Positive")])
    gate = make_round(desk, "Training", training=True, pass_mark=50)
    main = make_round(desk, "Main", only="n", gate=gate)
    for coder, label in (("coder", "Positive"), ("coder2", "Negative")):
        for record_id in ("r0", "r1"):
            desk.code(record_id, label, by=coder)
    if removal == "withdrawn":
        withdraw_import(desk.actor("admin"), number=imported.entry.number, reason="The wrong file.")
    else:
        erase_text(desk.actor("admin"), record_ids=["r1"], reason="Asked for.", keep_labels=False)
    scores = [score_in(desk.corpus, round_in(desk.corpus, gate), each) for each in ("coder", "coder2")]
    assert [(each.right, each.answered, each.passed) for each in scores] == [(1, 2, True)] * 2
    assert (may_begin(desk.corpus, round_in(desk.corpus, main), "coder"), desk.faults()) == (True, [])


def test_the_reference_and_its_reason_come_after_the_answer_and_not_before():
    desk = study(new=0, referenced=1)
    desk.decide(desk.object("r0", "Positive"), text="It is praise.")
    make_round(desk, training=True)
    lesson = f"{desk.url('coding')}?answered={desk.id('r0')}"
    assert "It is praise." not in desk.client("coder").get(lesson).text
    assert [each["record_id"] for each in desk.api("coder", "coding/hand", {}).json()] == ["r0"]
    reply = desk.api("coder", "sentences/r0/labels", {"label": "Positive"}).json()
    assert (reply["training"][0]["reference"], reply["training"][0]["reason"]) == (
        "Positive",
        "It is praise.",
    )
    assert reply["score"] == 100
    assert "It is praise." in desk.client("coder").get(lesson).text
    assert "It is praise." not in desk.client("coder2").get(lesson).text


def test_training_scores_each_question_and_shows_no_coders_note():
    desk = complaints(["a"])
    make_round(desk, "Key", ["coder2"])
    desk.api("coder2", "coding/hand", {})
    key = {"tone": "cross", "about": ["delay"], "reply": "no"}
    desk.api("coder2", "sentences/a/labels", {"answers": key, "note": "A private doubt."})
    make_round(desk, coders=["coder"], training=True, pass_mark=67)
    answer(desk, "a", tone="furious", about="delay", reply="no")
    score = score_in(desk.corpus, round_in(desk.corpus, 2), "coder")
    assert (score.right, score.answered, score.percent, score.passed) == (2, 3, 66, False)
    shown = desk.client("coder").get(f"{desk.url('coding')}?answered={desk.id('a')}").text
    assert "not passed" in shown and "A private doubt." not in shown


def test_a_gold_sentence_is_coded_corrected_and_undone_like_any_and_moves_nothing():
    desk = study(new=1, referenced=1)
    make_round(desk, coders=["coder"], gold=1)
    before, coder = all_that_figures_read(), desk.client("coder")

    def story(record_id):
        desk.api("coder", "coding/hand", {})
        steps = [("undo", {}), ("labels", {"label": "Positive"}), ("undo", {}), ("undo", {})]
        steps += [("labels", {"label": "Positive"}), ("labels", {"label": "Negative"}), ("undo", {})]
        replies = [desk.api("coder", f"sentences/{record_id}/{route}", body) for route, body in steps]
        form = coder.get(desk.url("correct_label", desk.id(record_id))).context["form"]
        return [(each.status_code, {**each.json(), "entry": 0}) for each in replies], form.initial

    gold = story("r0")
    assert all_that_figures_read() == before
    assert gold == story("n0")
    assert len(coder.get(desk.url("own_labels")).context["rows"]) == 2
    [scored] = scored_answers(desk.corpus, kind="gold")
    assert (scored.label.name, scored.reference.name) == ("Positive", "Negative")
    assert desk.faults() == []


@pytest.mark.parametrize(
    ("reference", "own", "status"),
    [("cross", "calm", 422), ("calm", "cross", 201)],
)
def test_correcting_one_answer_tells_neither_gold_nor_its_reference(reference, own, status):
    def answers(tone):
        return {"tone": tone, "reply": "no"} | ({"about": "delay"} if tone == "cross" else {})

    desk = complaints(["gold", "plain"])
    make_round(desk, "Key", ["coder2"], only="gold")
    answer(desk, "gold", by="coder2", **answers(reference))
    make_round(desk, coders=["coder"], gold=1)
    for record_id in ("gold", "plain"):
        answer(desk, record_id, **answers(own))
        reply = desk.api("coder", f"sentences/{record_id}/labels", {"answers": {"about": ["staff"]}})
        assert reply.status_code == status


def test_a_late_answer_to_gold_that_was_handed_over_or_closed_is_no_vote():
    desk = study(new=2, referenced=1)
    make_round(desk, coders=["coder", "coder2"], gold=1)
    hand_over_work(desk.actor("admin"), number=1, giver="coder", taker="coder3")
    close_round(desk.actor("admin"), number=1)
    before = all_that_figures_read()
    for coder in ("coder", "coder2"):
        desk.code("r0", "Positive", by=coder)
    assert all_that_figures_read() == before


def test_rounds_and_their_answers_verify_after_a_hand_over(tmp_path):
    desk = study()
    gate = make_round(desk, "Training", training=True, size=2, pass_mark=50)
    make_round(desk, only="n", gate=gate, gold=1, overlap=0.3, due=date(2030, 1, 31))
    work_through(desk, label="Negative")
    command("export_corpus", "desk", "-o", tmp_path / "corpus")
    command("delete_corpus", "desk", "--confirm", "desk")
    command("import_corpus", tmp_path / "corpus")
    assert (len(scored_answers(desk.corpus, kind="gold")), desk.faults()) == (1, [])


def test_the_overview_tells_the_admin_what_holds_a_round_up():
    def tasks():
        shown = desk.client("admin").get(desk.url("overview")).context["tasks"]
        return [task.says for task in shown if "/rounds/" in task.url]

    desk = study()
    gate = make_round(desk, "Training", ["coder"], training=True, size=1, pass_mark=100)
    main = make_round(desk, coders=["coder"], only="n", size=2, gate=gate)
    assert tasks() == []
    work_through(desk)
    assert tasks() == ["Work in “Main” waits for coders who have not passed the training: coder"]
    make_round(desk, "Again", ["coder"], training=True, size=1, pass_mark=100)
    assert tasks() == []
    work_through(desk, label="Negative")
    assert tasks() == ["The round “Main” is finished, and still open"]
    close_round(desk.actor("admin"), number=main)
    assert tasks() == []
