import json

import pytest

from annotations.actions.audit.erasures import erase_text
from annotations.actions.coding.majority import settle_majority, undo_majority
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.actions.corpora.settings import set_self_decision
from annotations.models import Entry
from annotations.queries.coding.stages import awaiting_reconciliation
from annotations.queries.figures.cell_changes import CellChanges
from annotations.queries.figures.confusion import confusion
from annotations.queries.figures.history import history
from annotations.queries.figures.label_table import label_table
from annotations.queries.figures.sweep import sweep_of
from annotations.queries.undo import undoable_reconciliation
from annotations.refusals import Conflict, Invalid
from annotations.stats.thresholds import at_threshold
from tests.builders.disputes import appeal
from tests.builders.predictions import predict
from tests.builders.questions import add_answers, under
from tests.builders.versions import route_by
from tests.desk import Desk, command, record
from tests.figures.test_convabuse import QUESTIONS, SENTENCES
from tests.pages import visit, words

VOTES = {
    "harsh": "Negative Negative Positive",
    "kind": "Positive Positive Positive Negative",
    "tie": "Negative Negative Positive Positive",
    "plurality": "Negative Negative Positive N_Neutral P_Neutral",
    "agreed": "Negative Negative",
}


@pytest.fixture
def desk(db):
    return Desk.with_small_corpus([record(*each) for each in VOTES.items()], has_references=False)


def settle(desk, by="adjudicator", **options):
    return settle_majority(desk.actor(by), **{"reason": "By the protocol."} | options)


def by_majority(desk):
    standings = {name: desk.see(name).standing for name in VOTES}
    return {name: each.reference.name for name, each in standings.items() if each.state.path == "majority"}


def queue(desk):
    return {seen.record_id for seen in awaiting_reconciliation(desk.reading())[:]}


def previewed(desk, query=""):
    """Sends the form of the preview that is opened now."""
    client, url = desk.client("adjudicator"), desk.url("majority") + query
    form = {
        "previewed": client.get(url).context["settlement"].digest,
        "request_key": "k",
        "text": "Protocol.",
    }
    return lambda **typed: client.post(url, form | typed)


def test_one_entry_settles_the_strict_majorities_and_each_history_shows_it(desk):
    head = desk.corpus.head
    assert settle(desk).number == desk.corpus.head == head + 1
    assert by_majority(desk) == {"harsh": "Negative", "kind": "Positive"}
    assert (queue(desk), desk.faults()) == ({"tie", "plurality"}, [])
    assert desk.see("harsh", head).standing.reference is None
    steps = words(desk.client("auditor").get(desk.url("sentence", desk.id("harsh"))))
    assert all(part in steps for part in ("Settled by majority", "By the protocol.", "Negative (majority)"))
    assert "Settled by majority sentences: 2" in words(visit(desk, "trail"))


def test_it_needs_a_reason_and_something_to_settle(desk):
    with pytest.raises(Invalid):
        settle(desk, reason=" ")
    with pytest.raises(Conflict):
        settle(desk, records=["tie", "agreed"])


@pytest.mark.parametrize("query", ["?record=kind&record=tie", "?q=kind", "?reference=-&q=of+kind"])
def test_a_selection_is_settled_once_however_often_it_is_sent(desk, query):
    send, head = previewed(desk, query), desk.corpus.head
    assert [send().status_code, send().status_code] == [302, 302]
    assert (by_majority(desk), desk.corpus.head) == ({"kind": "Positive"}, head + 1)


def test_settling_with_a_few_ticked_leads_to_their_preview_with_the_reason(desk):
    answer = previewed(desk)(record="kind")
    page = answer.client.get(answer.url)
    assert by_majority(desk) == {} and "Protocol." in page.text and "Settle 1 sentence" in words(page)


def test_nothing_is_settled_that_the_preview_did_not_show(desk):
    send = previewed(desk)
    desk.code("tie", "Positive")
    refused = send()
    assert (refused.status_code, by_majority(desk)) == (409, {})
    assert "Protocol." in refused.text and "Settle 3 sentences" in words(refused)


def test_an_open_objection_comes_first_and_its_author_does_not_settle_afterwards(desk):
    case = desk.object("harsh", "Positive", by="both")
    undo_majority(desk.actor("adjudicator"), number=settle(desk).number)
    assert Entry.objects.get(action="majority_settled").facts["sentences"] == 1
    desk.decide(case, "rejected")
    assert "left for someone else: 1" in words(visit(desk, "majority", by="both"))
    settle(desk, by="both")
    assert by_majority(desk) == {"kind": "Positive"}
    set_self_decision(desk.actor("admin"), allowed=True)
    assert settle(desk, by="both").facts == {"sentences": 1, "self_decided": True}


def test_undoing_spares_what_was_contested_and_is_for_whoever_settled(desk):
    number = settle(desk).number
    desk.object("harsh", "Positive")
    with pytest.raises(Conflict):
        undo_majority(desk.actor("adjudicator2"), number=number)
    desk.client("adjudicator").post(desk.url("majority"), {"step": "undo", "entry": number})
    assert (by_majority(desk), "kind" in queue(desk), desk.faults()) == ({"harsh": "Negative"}, True, [])
    with pytest.raises(Conflict):
        undo_majority(desk.actor("adjudicator"), number=number)


def test_neither_a_later_label_nor_an_import_nor_a_reversed_correction_changes_it(desk):
    settle(desk)
    desk.code("kind", "Negative")
    desk.add([record("kind", VOTES["kind"], "Negative")])
    desk.decide(case := desk.object("harsh", "Positive"))
    appeal(desk, case)
    desk.decide(case, "rejected", by="adjudicator2")
    assert (by_majority(desk), desk.faults()) == ({"harsh": "Negative", "kind": "Positive"}, [])


def test_votes_are_not_scored_against_their_own_majority(desk):
    settle(desk)
    table = confusion(desk.reading()).table
    assert table.total == 1 and all(rate.value is None for rate in table.rates.values())
    desk.decide(desk.object("harsh", "Positive"))
    compared = label_table(desk.reading(), "majority")
    assert (compared.total, compared.accuracy.value, compared.excluded_by["set_by_majority"]) == (2, 0.5, 1)


def test_a_majority_moves_no_rate_of_the_votes_once_a_person_has_decided_one(desk):
    reconcile_sentence(
        desk.actor("adjudicator"), sentence_id=desk.id("tie"), label="Positive", reason="Praise."
    )
    before = confusion(desk.reading()).table
    settle(desk)
    after = confusion(desk.reading())
    assert (before.rates["accuracy"].value, after.excluded_by["set_by_majority"]) == (1 / 2, 2)
    for table in (
        after.table,
        history(desk.corpus, "all")[-1].table,
        at_threshold(sweep_of(desk.reading(), "all")[0], desk.reading().threshold).table,
    ):
        assert table.rates == before.rates
    assert "only repeats the majority" in words(visit(desk, "confusion"))


def test_a_model_is_scored_against_a_majority_and_undoing_it_is_a_correction(desk):
    predict(desk, {"harsh": 0.9})
    route_by(desk, "tone")
    number = settle(desk).number
    undo_majority(desk.actor("adjudicator"), number=number)
    [change] = CellChanges(desk.reading(number), desk.reading(), "all")[:10]
    assert (change.was, [step.mover for step in change.steps]) == ("tp", ["correction"])


def test_undoing_spares_the_reference_of_an_erased_sentence(desk, settings, tmp_path):
    settings.HOME, adjudicator, tie = tmp_path, desk.actor("adjudicator"), desk.id("tie")
    reconcile_sentence(adjudicator, sentence_id=tie, label="Positive", reason="Praise.")
    number = settle(desk).number
    erase_text(desk.actor("admin"), record_ids=["harsh", "tie"], reason="Asked for.", keep_labels=True)
    assert undo_majority(desk.actor("adjudicator"), number=number).facts["sentences"] == 1
    assert undoable_reconciliation(desk.actor("adjudicator"), desk.see("tie")) is None
    with pytest.raises(Conflict, match="erased"):
        undo_reconciliation(desk.actor("adjudicator"), sentence_id=tie)
    assert desk.see("tie").standing.reference.name == "Positive"
    assert (by_majority(desk), desk.faults()) == ({"harsh": "Negative"}, [])


def test_a_dependent_question_is_settled_only_where_its_condition_holds(db):
    desk = Desk()
    add_answers(
        desk,
        tone=[record("a", "cross cross furious"), record("b", "calm calm calm cross cross")],
        about=[record("a", "delay|staff delay|staff price"), record("b", "delay delay delay delay delay")],
    )
    with pytest.raises(Conflict):
        settle(desk, by=None, question="about")
    settle(desk, by=None, question="tone")
    assert settle(desk, by=None, question="about").facts["sentences"] == 1
    assert under(desk, "about").standing.reference.name == "delay | staff"
    assert (under(desk, "about", "b").standing.cause, desk.faults()) == ("not_asked", [])


def test_the_api_previews_settles_and_undoes(desk):
    preview = desk.api("adjudicator", "majority?record=harsh&record=tie").json()
    assert (preview["references"], preview["ties"]) == ({"harsh": "Negative"}, 1)
    body = {"reason": "Protocol.", "previewed": preview["digest"]}
    assert desk.api("adjudicator", "majority", body).status_code == 409
    settled = desk.api("adjudicator", "majority?record=harsh&record=tie", body).json()
    assert (settled["sentences"], by_majority(desk)) == (1, {"harsh": "Negative"})
    assert desk.api("adjudicator", "undo-majority", {"entry": settled["entry"]}).status_code == 201
    assert by_majority(desk) == {}


def test_convabuses_majority_settles_766_in_one_step(db, multicoder_csv):
    for flags in QUESTIONS:
        file = multicoder_csv.with_name("convabuse.csv")
        command("import_labels", file, "--corpus", "conv", *SENTENCES.split(), *flags.split())
    conv, flags = Desk("conv"), ("--question", "abuse", "--reason", "By the protocol.")
    head = conv.corpus.head
    assert "majority: 766. Nothing" in command("settle_majority", "conv", *flags, "--dry-run")
    assert f"majority: 766 (entry {head + 1})" in command("settle_majority", "conv", *flags)
    assert (len(awaiting_reconciliation(conv.reading())), conv.faults()) == (1161 - 766, [])
    rates = json.loads(command("confusion", "conv", "--json"))["rates"]
    assert [each["value"] for each in rates.values()] == [None] * len(rates)
