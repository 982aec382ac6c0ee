import json
from random import Random

import pytest
from django.core.management import CommandError

from annotations.actions.audit.erasures import erase_text
from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.corpora.settings import set_coders_per_sentence
from annotations.actions.disputes.reviews import confirm_sentence, undo_confirmation
from annotations.actions.importing import jobs
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.formats.dataset import Predictions
from annotations.models import Doubt, Job, Prediction, Ranking
from tests.builders.model_labels import bare_texts, bring, confirm, reference
from tests.builders.questions import add_answers
from tests.desk import Desk, command, record

WORDS = {"Negative": "糟糕 失败 可耻", "Positive": "отлично спасибо успех", "N_Neutral": "جلسة بند تقرير"}


def toned(size=60, **more):
    random, labels = Random(0), list(WORDS) * size
    texts = ["".join(random.choices(WORDS[label].split(), k=3)) + str(n) for n, label in enumerate(labels)]
    return [record(f"s{n}", reference=labels[n], text=texts[n], **more) for n in range(size)]


def ranked(*options, slug="desk"):
    return {row["record_id"]: row for row in json.loads(command("second_look", slug, "--json", *options))}


def listed(desk, query=""):
    table = desk.client("auditor").get(desk.url("second_look") + query).context["table"]
    return [row.record.seen.record_id for row in table.page]


def predict(desk, kind="name", **values):
    rows = [(name, value, 0) for name, value in values.items()]
    return import_predictions(desk.actor(), Predictions("tone", kind, rows, []))


def test_references_that_their_coders_contradict_come_first_and_nothing_changes(desk):
    head, rows = desk.corpus.head, ranked()
    assert (set(list(rows)[:2]), len(rows)) == ({"fp-both", "fn"}, 8)
    assert rows["fp-both"] == {
        "record_id": "fp-both",
        "reference": "N_Neutral",
        "suggested": "Negative",
        "reasons": ["2 of 2 coders chose “Negative”: a, b."],
    }
    assert list(ranked().items()) == list(rows.items())
    assert (desk.corpus.head, desk.faults()) == (head, [])
    assert (Ranking.objects.count(), Doubt.objects.count()) == (1, 8)


def test_the_text_alone_finds_a_wrong_reference_in_any_script(db):
    Desk().add([*toned(), record("wrong", "Positive", "Positive", text="可耻失败糟糕")])
    assert next(iter(ranked().values())) == {
        "record_id": "wrong",
        "reference": "Positive",
        "suggested": "Negative",
        "reasons": ["To the built-in text model, it reads like “Negative”."],
    }


@pytest.mark.parametrize("references", [[""], ["Negative"], ["Negative"] * 3, ["Negative", "", "Positive"]])
def test_a_tiny_corpus_is_ranked(db, references):
    Desk().add([record(f"s{n}", reference=each, text="!" * (n + 1)) for n, each in enumerate(references)])
    assert len(ranked()) == len(list(filter(None, references)))


def test_a_question_that_takes_several_is_doubted_label_by_label(db):
    answers = ["delay", "staff | price", "none of these"] * 15
    texts = [f"{n} about {answer.replace('|', 'and')}" for n, answer in enumerate(answers)]
    answers[1] = "staff"
    add_answers(
        Desk(),
        has_references=True,
        tone=[record(f"s{n}", reference="cross", text=text) for n, text in enumerate(texts)],
        about=[record(f"s{n}", reference=answers[n], text=text) for n, text in enumerate(texts)],
    )
    first = next(iter(ranked("--question", "about").values()))
    assert (first["record_id"], first["suggested"]) == ("s1", "staff | price")
    assert "Labels: 45" in command("store_text_model", "desk", "--question", "about")


@pytest.mark.parametrize(
    ("kind", "against", "backing"), [("name", "Positive", "Negative"), ("score", 0.1, 0.9)]
)
def test_a_withheld_prediction_counts_only_once_its_test_is_locked(desk, kind, against, backing):
    predict(desk, kind, fn=against, **{"in-test": backing})
    before = list(ranked().items())
    predict(desk, kind, fn=against, **{"in-test": against})
    assert str(list(ranked().items())) == str(before).replace("tone@1", "tone@2")
    assert "tone@2" in ranked()["fn"]["reasons"][1]
    lock_evaluation(desk.actor(), model="tone", threshold=0.5, reason="Final.")
    assert "tone@2" in ranked()["in-test"]["reasons"][0]


def test_a_model_is_no_witness_for_the_references_that_came_from_it(db):
    desk = Desk.with_small_corpus([*toned(), record("flattered", text="可耻失败糟糕")])
    predict(
        desk,
        flattered="Positive",
        **{each.record_id: each.reference for each in toned()} | {"s0": "Positive"},
    )
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("flattered"), model="tone")
    assert next(iter(ranked())) == "flattered"


def test_a_confirmed_model_label_waits_for_its_second_look_which_is_undone_alone(db):
    desk = bare_texts()
    bring(desk)
    for name in "ab":
        confirm(desk, name)
    bring(desk, "a,fine,0.9,", model="later")
    ranked()
    assert sorted(listed(desk)) == ["a", "b"]
    assert desk.client("reviewer").get(desk.url("review_doubt", desk.id("a"))).context["output"].name == "bad"
    confirm(desk, "a")
    desk.object("b", "fine")
    assert (listed(desk), sorted(listed(desk, "?reviewed=too"))) == ([], ["a", "b"])
    undo_confirmation(desk.actor("reviewer"), sentence_id=desk.id("a"))
    assert (listed(desk), reference(desk, "a")[0]) == (["a"], "bad")
    undo_confirmation(desk.actor("reviewer"), sentence_id=desk.id("a"))
    assert (listed(desk), reference(desk, "a"), desk.faults()) == ([], None, [])


def test_a_reviewer_ranks_once_and_works_down_the_list(desk, monkeypatch):
    monkeypatch.setattr(jobs, "launch", lambda job: None)
    client = desk.client("reviewer")
    client.post(desk.url("rank_references"))
    assert "<progress" in client.post(desk.url("rank_references"), follow=True).text
    jobs.run_job(Job.objects.get())
    first, second, third, *rest = listed(desk)
    page = client.post(desk.url("second_look"), follow=True)
    assert (page.context["seen"].record_id, "2 of 2 coders chose" in page.text) == (first, True)
    assert desk.client("reviewer2").post(desk.url("second_look")).url == desk.url(
        "review_doubt", desk.id(second)
    )
    assert client.post(page.request["PATH_INFO"], {"step": "confirm"}).url == desk.url(
        "review_doubt", desk.id(third)
    )
    desk.object(second, "Positive")
    assert listed(desk) == [third, *rest]


def test_what_rests_on_a_changed_or_erased_sentence_is_not_shown(db):
    pairs = [(f"{text}{n}", text, each) for text in "abc" for n, each in enumerate(["Negative", "Positive"])]
    desk = Desk.with_small_corpus([record(name, reference=each, text=text) for name, text, each in pairs])
    assert ranked()["a0"]["reasons"] == ["a1 has the same text, and the reference “Positive”."]
    desk.decide(desk.object("a1", "Negative"))
    erase_text(desk.actor(), record_ids=["b0", "b1"], reason="Asked for.")
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("c1"))
    assert listed(desk) == ["c0"]
    desk.add([record("c0", "Negative", "Negative", text="c")])
    assert listed(desk, "?reviewed=too") == []
    assert set(ranked()) == {"a0", "a1", "c0", "c1"}


def test_a_withdrawal_voids_the_ranking(desk):
    entry = desk.add([record("late", "Negative Negative", "Positive")]).entry
    assert "late" in ranked()
    withdraw_import(desk.actor(), number=entry.number, reason="The wrong file.")
    assert (listed(desk), desk.api("auditor", "second-look").status_code) == ([], 409)
    assert "late" not in ranked()


def test_the_api_ranks_and_pages(desk, monkeypatch):
    monkeypatch.setattr(jobs, "launch", jobs.run_job)
    assert desk.api("reviewer", "second-look/rank", {}).json()["ranking"]["status"] == "done"
    first = desk.api("auditor", "second-look?limit=5").json()
    rest = desk.api("auditor", f"second-look?after={first['next']}").json()
    expected = [{"rank": rank, **row} for rank, row in enumerate(ranked().values(), 1)]
    assert (first["items"] + rest["items"], rest["next"]) == (expected, None)


def test_the_stored_model_scores_every_sentence_and_learns_from_no_test_reference(db):
    def scores(slug, reference):
        tested = [record(f"t{n}", reference=reference, split="test", text=f"успех {n}") for n in range(9)]
        Desk(slug).add([*toned(), *tested, record("new", text="失败可耻糟糕")])
        command("store_text_model", slug)
        return dict(Prediction.objects.filter(corpus__slug=slug).values_list("sentence__record_id", "score"))

    stored = scores("desk", "Negative")
    assert (len(stored), stored["new"] > 0.5) == (70, True)
    assert stored == scores("other", "Positive")
    desk = Desk()
    assert (desk.cells(model="built-in"), desk.faults()) == ((20, 0, 0, 40), [])
    desk.seat_the_cast()
    for page in ("passport", "models", "trail"):
        assert desk.client("admin").get(desk.url(page)).status_code == 200
    assert "built-in@1" not in str(ranked())


def test_too_few_references_make_no_model(desk):
    with pytest.raises(CommandError, match="at least 20 different texts"):
        command("store_text_model", "desk")


def test_a_lone_coders_corpus_is_told_how_its_labels_become_references(db):
    desk = Desk()
    desk.add([record("a", "Negative"), record("b", "Positive")], has_references=False)
    desk.seat_the_cast()
    assert "because each needs 2 coders" in desk.client("admin").get(desk.url("second_look")).text
    set_coders_per_sentence(desk.actor("admin"), coders=1)
    assert set(ranked()) == {"a", "b"}
