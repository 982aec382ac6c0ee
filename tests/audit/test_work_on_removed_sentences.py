"""Cases, notices, rounds and spot checks whose sentence is erased or withdrawn."""

import re

import pytest

from annotations.actions.audit.erasures import erase_text
from annotations.actions.disputes.objections import withdraw_objection
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.models import Action
from annotations.queries.corpora.timeline import timeline
from annotations.queries.disputes.precedent import decided_among
from annotations.queries.importing.withdrawal_effect import WithdrawalEffect
from annotations.queries.rounds.work import Progress, coded_in, progress_in, round_in
from annotations.refusals import Conflict, NotAllowed
from tests.builders import rounds, spot_checks
from tests.builders.disputes import Outsider, appeal
from tests.desk import Desk, record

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
    assert (steps_on(page), EXPLAINED in page, "rules it out" in page) == ({offered}, True, False)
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
    assert (steps_on(page), EXPLAINED in page) == (set(), True)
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
