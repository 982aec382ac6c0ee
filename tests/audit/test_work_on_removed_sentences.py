"""Cases, notices, rounds and spot checks whose sentence is erased or withdrawn."""

import re

import pytest

from annotations.actions.audit.erasures import erase_text
from annotations.actions.corpora.archiving import set_archived
from annotations.actions.disputes.objections import withdraw_objection
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.models import Action
from annotations.queries.corpora.timeline import timeline
from annotations.queries.disputes.precedent import decided_among
from annotations.queries.figures.cell_changes import CellChanges
from annotations.queries.importing.withdrawal_effect import WithdrawalEffect
from annotations.queries.rounds.work import Progress, coded_in, progress_in, round_in
from annotations.refusals import Conflict, NotAllowed
from tests.builders import rounds, spot_checks
from tests.builders.disputes import Outsider, appeal
from tests.desk import Desk, record
from tests.pages import unformatted

EXPLAINED = "text was erased, so it cannot be judged"
LATE = [record("late", "Negative Negative", "Negative")]


@pytest.fixture(autouse=True)
def _own_home(settings, tmp_path):
    settings.HOME = tmp_path


def erase(desk, *record_ids, **choices):
    erase_text(desk.actor("admin"), record_ids=record_ids, reason="Asked for.", **choices)


def withdraw(desk, imported):
    return withdraw_import(desk.actor("admin"), number=imported.entry.number, reason="The wrong file.")


def steps_on(page):
    return set(re.findall(r'name="step" value="(\w+)"', page)) - {"comment"}


@pytest.mark.parametrize("keep_labels", [True, False])
@pytest.mark.parametrize(
    ("first", "offered", "refused"),
    [(None, "rejected", "upheld"), ("rejected", "rejected", "upheld"), ("upheld", "upheld", "rejected")],
)
def test_a_waiting_case_closes_without_changing_the_reference(desk, first, offered, refused, keep_labels):
    case = desk.object("fp-both", "Positive")
    if first:
        desk.decide(case, first)
        appeal(desk, case)
    erase(desk, "fp-both", keep_labels=keep_labels)
    reference, adjudicator = desk.see("fp-both").standing.reference, desk.client("adjudicator2")
    page = adjudicator.get(desk.url("objection", case)).text
    assert (steps_on(unformatted(page)), EXPLAINED in page, "rules it out" in page) == (
        {offered},
        True,
        False,
    )
    assert steps_on(adjudicator.get(desk.url("several_cases"), {"case": case}).text) == {"assign"}
    assert "text erased" in adjudicator.get(desk.url("objections")).text
    with pytest.raises(Conflict, match="erased"):
        desk.decide(case, refused, by="adjudicator2")
    desk.decide(case, offered, by="adjudicator2")
    assert (desk.see("fp-both").standing.reference, desk.faults()) == (reference, [])


def test_a_notices_holder_is_told_and_nobody_is_offered_an_appeal(desk):
    outsider, inside = Outsider(desk), desk.object("fp-both", "Negative")
    for case in (outsider.object(), inside):
        desk.decide(case, "rejected")
    holder, reviewer = outsider.client(), desk.client("reviewer")
    assert steps_on(holder.get(outsider.url).text) == {"object", "appeal"}
    erase(desk, "fp-both")
    page = holder.get(outsider.url).text
    assert (steps_on(unformatted(page)), EXPLAINED in page) == (set(), True)
    assert not [untrue for untrue in ("not asked", "is not used", "you can object") if untrue in page]
    assert steps_on(reviewer.get(desk.url("objection", inside)).text) == set()
    with pytest.raises(NotAllowed, match="erased"):
        appeal(desk, inside)


def test_the_trails_link_to_a_case_names_the_withdrawal_that_it_left_with(desk):
    imported = desk.add(LATE)
    case = desk.object("late", "Positive")
    number = withdraw(desk, imported).number
    answer = desk.client("auditor").get(desk.url("objection", case))
    assert (answer.status_code, f"entry {number} withdrew" in answer.text) == (404, True)


@pytest.mark.parametrize(("keep_labels", "done"), [(True, 4), (False, 0)])
def test_a_round_counts_an_erased_sentence_while_its_labels_stay(db, keep_labels, done):
    desk = rounds.study(new=4)
    number = rounds.make_round(desk, coders=("coder", "coder2"), only="n", overlap=1)
    erase(desk, *rounds.work_through(desk), keep_labels=keep_labels)
    round_ = round_in(desk.corpus, number)
    assert progress_in(desk.corpus, round_) == {"coder": Progress(done), "coder2": Progress()}
    assert (coded_in(desk.corpus, round_).count(), rounds.hand(desk, "coder2")) == (done, [])


def test_a_withdrawals_preview_lists_a_round_that_nobody_has_begun(db):
    desk = rounds.study()
    imported = desk.add([record("late")])
    rounds.make_round(desk, only="late")
    assert WithdrawalEffect(desk.corpus, imported.entry.number).work_by_action == {Action.ROUND_ADDED: 1}


def test_a_spot_check_asks_nothing_for_an_erased_sentence(db):
    desk = Desk.with_small_corpus(spot_checks.REGIONS)
    spot_checks.draw(desk, size=4)
    missed, disputed, uncoded, _other = spot_checks.drawn(desk)
    spot_checks.code(desk, missed, "Negative", "Negative")
    spot_checks.code(desk, disputed, "Negative", "Positive")
    erase(desk, missed, disputed, uncoded)
    page = desk.client("reviewer").get(desk.url("spot_check", 1)).text
    assert "Waiting for coders: 1. Waiting for an adjudicator: 0." in page
    assert "Open it to object" not in page
    assert (spot_checks.result(desk).total.found, spot_checks.result(desk).total.unsettled) == (1, 3)


def test_a_corrected_sentence_has_neither_the_decision_nor_the_erasure_of_the_withdrawn_one(desk):
    imported = desk.add(LATE)
    desk.decide(desk.object("late", "Positive"))
    withdraw(desk, imported)
    desk.add([LATE[0]._replace(text="Corrected.")])
    erase(desk, "late", withdrawn_only=True)
    assert [event.entry.action for event in timeline(desk.see("late"))] == [Action.BATCH_IMPORTED]
    withdraw_objection(desk.actor("reviewer"), objection_id=desk.object("late", "Positive"))
    assert decided_among(desk.reading(), ["late"]) == []


@pytest.mark.parametrize(
    ("labels", "imported", "left"),
    [
        ("Negative Positive", "Negative", ("", "")),
        ("Negative Positive Positive", "Negative Negative", ("", "")),
        ("Negative Negative Positive", "Negative", ("Negative", "majority")),
    ],
)
def test_a_majority_stands_only_if_the_votes_that_remain_give_it(db, labels, imported, left):
    desk = Desk.with_small_corpus([record("split", labels)])
    votes = tuple(zip("xy", imported.split(), strict=False))
    wrong = desk.add([record("split")._replace(labels=votes)], has_references=False)
    assert desk.api("adjudicator", "majority", {"reason": "Most say so."}).json()["sentences"] == 1
    preview = WithdrawalEffect(desk.corpus, wrong.entry.number).describe()
    withdraw(desk, wrong)
    state = desk.see("split").standing.state
    assert ((state.reference, state.path), desk.faults()) == (left, [])
    assert f"References that change: {0 if state.reference else 1}." in preview[0]


def test_a_coder_is_not_offered_to_correct_an_erased_sentence(db):
    desk = rounds.study()
    desk.code("n0", "Negative")
    desk.code("n1", "Negative")
    erase(desk, "n0")
    page = desk.client("coder").get(desk.url("own_labels")).text
    assert ("[erased]" in page, page.count("Correct it")) == (True, 1)


def test_an_erasure_is_not_among_the_work_that_a_withdrawal_takes(desk):
    imported = desk.add(LATE)
    erase(desk, "late")
    assert WithdrawalEffect(desk.corpus, imported.entry.number).work_by_action == {}
    withdraw(desk, imported)
    assert desk.add(LATE).counts["erased"] == 1


def test_an_archived_corpus_offers_an_erasure_and_no_withdrawal(desk):
    imported, admin = desk.add(LATE), desk.client("admin")
    set_archived(desk.actor(), archived=True, reason="The study is over.")
    assert desk.url("withdraw_import", imported.entry.number) not in admin.get(desk.url("passport")).text
    with pytest.raises(Conflict, match="archived"):
        withdraw(desk, imported)
    assert "Erase this text" in admin.get(desk.url("sentence", desk.id("late"))).text
    admin.post(f"{desk.url('erase')}?sentence={desk.id('late')}", {"text": "Asked for."})
    assert (desk.see("late").text, desk.faults()) == ("[erased]", [])


def test_history_names_the_erasure_that_took_a_sentence_out_of_its_cell(desk):
    before = desk.corpus.head
    erase(desk, "fp-both", keep_labels=False)
    [change] = CellChanges(desk.reading(before), desk.reading(), "validation")[:10]
    assert [step.mover.label for step in change.steps] == ["Text erased"]
