from collections import Counter
from dataclasses import replace

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError

from annotations.actions.audit.erasures import erase_text
from annotations.actions.coding.labels import code_offered_sentence, undo_label
from annotations.actions.corpora.settings import set_coders_per_sentence
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.rounds.rounds import close_round, hand_over_work
from annotations.models import Assignment, Round
from annotations.queries.coding.stages import awaiting_reconciliation
from annotations.queries.figures.confusion import confusion
from annotations.queries.rounds.soundness import unsound_rounds
from annotations.queries.rounds.work import Status, assignments_of, rounds_of
from annotations.refusals import Conflict, Invalid, NotAllowed
from tests.builders.questions import answer, complaints, under
from tests.builders.rounds import TEAM, dealt, hand, make_round, study, work_through
from tests.desk import Desk, command, record

pytestmark = pytest.mark.django_db


def waiting_by_coder(corpus):
    waiting = assignments_of(corpus).filter(round__in=rounds_of(corpus), status=Status.WAITING)
    return Counter(waiting.values_list("coder", flat=True))


def reference(desk, record_id):
    standing = desk.see(record_id).standing
    return standing.reference and standing.reference.name, standing.state.shown_path


def test_each_coder_gets_an_equal_shuffled_share_of_the_sample_and_nothing_else():
    desk = study(new=40, referenced=0)
    make_round(desk, size=30, overlap=0.2)
    assert waiting_by_coder(desk.corpus) == dict.fromkeys(TEAM, 12)
    work = {coder: work_through(desk, coder) for coder in TEAM}
    assert work == {coder: dealt(coder=coder) for coder in TEAM}
    assert work["coder"] != sorted(work["coder"], key=desk.id)
    assert [len({*work[a]} & {*work[b]}) for a, b in zip(TEAM, TEAM[1:] + TEAM[:1], strict=True)] == [2, 2, 2]
    assert Counter(reference(desk, f"n{n}")[1] for n in range(40)) == {
        "one_coder": 24,
        "coders_agreed": 6,
        "": 10,
    }
    assert desk.faults() == []


def test_a_seed_gives_the_same_round_whatever_the_order_of_import():
    rounds = []
    for slug, step, seed in (("one", 1, 5), ("two", -1, 5), ("three", 1, 6)):
        desk = Desk.with_small_corpus([record(f"n{n}") for n in range(30)][::step], slug)
        make_round(desk, coders=TEAM[:2][::step], size=10, overlap=0.5, seed=seed)
        rounds.append(dealt(corpus=desk.corpus, coder="coder"))
    assert rounds[0] == rounds[1] != rounds[2]


def test_one_coders_reference_follows_the_labels():
    desk = study(new=1, referenced=0)
    make_round(desk, coders=["coder"])

    def undo(coder):
        undo_label(desk.actor(coder), sentence_id=desk.id("n0"))

    desk.code("n0", "Positive")
    desk.code("n0", "Negative")
    assert reference(desk, "n0") == ("Negative", "one_coder")
    desk.code("n0", "Negative", by="coder2")
    assert reference(desk, "n0") == ("Negative", "coders_agreed")
    undo("coder2")
    assert reference(desk, "n0") == ("Negative", "one_coder")
    desk.code("n0", "Positive", by="coder2")
    assert len(awaiting_reconciliation(desk.reading())) == 1
    undo("coder2")
    desk.add([record("n0", reference="M_Positive")])
    assert reference(desk, "n0") == ("Negative", "one_coder")
    assert desk.faults() == []


def test_undoing_the_only_label_takes_the_reference_back_and_the_sentence_waits_again():
    desk = study(new=1, referenced=0)
    make_round(desk, coders=["coder"])
    work_through(desk)
    undo_label(desk.actor("coder"), sentence_id=desk.id("n0"))
    assert (reference(desk, "n0"), waiting_by_coder(desk.corpus)) == ((None, ""), {"coder": 1})


def test_an_imported_reference_by_one_coder_stays():
    desk = Desk.with_small_corpus([record("n0", "Negative", "Negative")._replace(path="one_coder")])
    make_round(desk, coders=["coder"])
    assert work_through(desk) == ["n0"]
    assert reference(desk, "n0") == ("Negative", "one_coder")


def test_with_one_coder_to_a_sentence_the_path_says_so_and_asking_for_two_still_works():
    desk = study(new=1, referenced=0)
    set_coders_per_sentence(desk.actor(), coders=1)
    desk.code("n0", "Positive")
    assert desk.api("auditor", "sentences/n0").json()["path"] == "one_coder"
    assert ",one_coder," in desk.client("auditor").get(desk.url("export_labels", "csv")).getvalue().decode()
    assert len(desk.api("auditor", "sentences?path=one_coder").json()["items"]) == 1
    set_coders_per_sentence(desk.actor(), coders=2)
    assert work_through(desk, "coder2") == ["n0"]
    assert reference(desk, "n0") == ("Positive", "coders_agreed")


def test_a_single_label_is_not_scored_against_itself():
    desk = study(new=3, referenced=0)
    make_round(desk, coders=["coder"])
    work_through(desk, label="Negative")
    table = confusion(replace(desk.reading(), min_coders=1)).table
    assert table.total == 3 and table.by_construction


def test_handing_over_keeps_an_overlap_between_two_people():
    desk = study(new=12, referenced=0)
    make_round(desk, overlap=0.5)
    desk.code(hand(desk)[0], "Positive")
    waiting, shared = set(dealt(coder="coder", status="waiting")), set(dealt(coder="coder2"))
    hand_over_work(desk.actor("admin"), number=1, giver="coder", taker="coder2")
    assert set(work_through(desk)) == waiting & shared != set()
    assert sorted(work_through(desk, "coder2")) == sorted(waiting | shared)
    with pytest.raises(Conflict, match="Nothing waits"):
        hand_over_work(desk.actor("admin"), number=1, giver="coder", taker="coder2")
    assert desk.faults() == []


def test_a_later_round_leaves_out_what_is_known_or_waiting_and_closing_frees_it():
    desk = study(new=6, referenced=0)
    make_round(desk, "Pilot", ["coder"], size=3)
    first, *unfinished = hand(desk)
    desk.code(first, "Positive")
    assert hand(desk, "coder2") == []
    make_round(desk, coders=["coder"])
    assert not {first, *unfinished} & set(dealt(round__number=2))
    for number in (1, 2):
        close_round(desk.actor("admin"), number=number)
    assert len(hand(desk, "coder2")) == 5
    assert desk.faults() == []


def test_a_blind_coder_cannot_label_another_coders_sentence():
    desk = study()
    make_round(desk, only="n")
    with pytest.raises(NotAllowed):
        code_offered_sentence(
            desk.actor("coder"), sentence_id=desk.id(dealt(coder="coder2")[0]), label="Positive"
        )


def test_a_round_asks_every_question_and_each_answer_becomes_a_reference():
    desk = complaints(["a"])
    make_round(desk, coders=["coder"])
    with pytest.raises(Invalid, match="every question"):
        answer(desk, "a", tone="cross", reply="no")
    answer(desk, "a", tone="cross", about="delay | price", reply="no")
    assert [under(desk, name).standing.state.path for name in ("tone", "about", "reply")] == ["one_coder"] * 3
    assert (hand(desk), desk.faults()) == ([], [])


@pytest.mark.parametrize(
    ("plan", "why"),
    [
        ({"coders": ["reviewer"]}, "not a coder"),
        ({"coders": ["coder"], "overlap": 0.2}, "at least 2 coders"),
        ({"overlap": 20}, "between 0 and 100"),
        ({"size": 15}, "the 14 free"),
        ({"gold": 5}, "There are 4"),
        ({"training": True, "only": "n"}, "have a reference"),
        ({"gate": 1}, "pass mark"),
        ({"name": " "}, "needs a name"),
    ],
)
def test_a_round_that_cannot_be_made_as_asked_is_refused(plan, why):
    with pytest.raises(Invalid, match=why):
        make_round(study(), **plan)
    assert not Round.objects.exists()


def test_the_command_makes_a_round_once():
    desk = study(referenced=0)
    arguments = ("add_round", "desk", "Main", "--coders", "coder,coder2", "--size", 5, "--overlap", 0.2)
    assert command(*arguments, "--seed", 7, "--due", "2030-01-31") == (
        "Round 1: 5 of 10 sentences, 1 coded more than once, seed 7.\n"
    )
    with pytest.raises(CommandError, match="already a round"):
        command(*arguments)
    assert desk.faults() == []
    Assignment.objects.filter(coder="coder").update(coder="coder3")
    assert desk.faults() != []


def test_the_page_makes_one_round_of_a_filtered_list_also_when_sent_twice():
    desk = study()
    admin, url = desk.client("admin"), desk.url("new_round") + "?reference=Negative"
    form = {"name": "Check", "coders": ["coder"], "overlap": 0, "seed": 3, "request_key": "once"}
    assert "errorlist" in admin.post(url, form | {"size": "few"}).text
    assert [admin.post(url, form).url for _ in range(2)] == [desk.url("round", 1)] * 2
    assert sorted(dealt()) == ["r0", "r1", "r2", "r3"]
    admin.post(desk.url("round", 1), {"giver": "coder", "taker": "coder2"})
    assert waiting_by_coder(desk.corpus) == {"coder2": 4}
    assert "closed" in admin.post(desk.url("round", 1), {"close": "yes"}, follow=True).text


def test_a_share_typed_for_a_percentage_makes_no_round():
    desk = study()
    form = {"name": "Main", "coders": ["coder", "coder2"], "overlap": 0.2, "seed": 3}
    assert desk.client("admin").post(desk.url("new_round"), form).context["form"].errors.keys() == {"overlap"}


def test_a_superuser_can_code_the_examples_and_is_not_then_offered_for_training():
    desk = study(referenced=0)
    User.objects.filter(username="admin").update(is_superuser=True)
    admin_client = desk.client("admin")
    training = desk.url("new_round") + "?training=1"
    assert "has a reference to train on" in admin_client.get(training).text
    make_round(desk, "Examples", ["admin"], size=2)
    work_through(desk, "admin")
    shown = admin_client.get(training).context
    assert (shown["listed"], sorted(shown["form"].initial["coders"])) == (2, ["coder", "coder2", "coder3"])


def test_work_that_is_marked_done_without_a_label_is_a_fault():
    desk = study()
    make_round(desk)
    Assignment.objects.filter(coder="coder").update(status="done")
    assert [each.name for each in unsound_rounds(desk.corpus)] == ["Main"]


def test_withdrawn_and_erased_sentences_leave_a_round():
    desk = study(new=2, referenced=0)
    batch = desk.add([record("late")])
    make_round(desk, coders=["coder"])
    assert len(hand(desk)) == 3
    desk.code("late", "Positive")
    withdraw_import(desk.actor(), number=batch.entry.number, reason="The wrong file.")
    erase_text(desk.actor(), record_ids=["n0"], reason="Asked for.")
    assert desk.client("coder").get(desk.url("own_labels")).context["rows"] == []
    assert (work_through(desk), desk.faults()) == (["n1"], [])


def test_the_overview_asks_for_more_coders_only_while_the_pool_needs_them():
    desk = study()
    set_coders_per_sentence(desk.actor("admin"), coders=5)

    def asks():
        return "too few coders" in desk.client("admin").get(desk.url("overview")).text

    assert asks()
    make_round(desk, coders=["coder"], only="n")
    assert not asks()
    close_round(desk.actor("admin"), number=1)
    assert asks()
