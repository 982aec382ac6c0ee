"""A corpus in which every feature was used goes on working after it is handed over."""

import re
from datetime import date, timedelta

import pytest
from django.utils import timezone

from annotations.actions.accounts.members import set_member
from annotations.actions.audit.erasures import erase_text
from annotations.actions.coding.majority import settle_majority, undo_majority
from annotations.actions.corpora.archiving import set_archived
from annotations.actions.corpora.receiving import link_name
from annotations.actions.corpora.settings import set_decision_days
from annotations.actions.disputes.caseload import assign_objections
from annotations.actions.disputes.objections import decide_objection, file_objection
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.models import Entry, Objection
from annotations.queries.disputes.inbox import waiting_for
from tests.builders import rounds
from tests.builders.hand_over import exported, members_of, moved
from tests.builders.questions import add_answers, answer
from tests.desk import CAST, Desk, command, record


def contest(desk, record_id):
    sentence = desk.id(record_id)
    return file_objection(
        desk.actor("reviewer"), sentence_id=sentence, label="furious", justification="Loud.", question="tone"
    ).objection


def uphold(desk, case, **more):
    return decide_objection(
        desk.actor("adjudicator"), objection_id=case, outcome="upheld", reason="It is.", **more
    )


def add(desk, ids, labels=""):
    tone = [record(name, labels) for name in ids]
    return add_answers(desk, tone=tone, reply=[record(name, labels and "yes no") for name in ids]).entry


@pytest.fixture
def study(db):
    desk = Desk()
    add(desk, [f"m{n}" for n in range(6)], "calm calm cross")
    desk.seat_the_cast()
    add(desk, ["n0", "n1", "n2"])
    withdraw_import(desk.actor(), number=add(desk, ["wrong"], "calm calm").number, reason="The wrong file.")
    add(desk, ["late"], "calm calm")
    set_decision_days(desk.actor(), days=3)
    settle_majority(desk.actor("adjudicator"), reason="Two of three.", question="tone")
    uphold(desk, contest(desk, "m1"), cites=uphold(desk, contest(desk, "m0")).number)
    assign_objections(desk.actor("admin"), objection_ids=[contest(desk, "m2")], to="adjudicator2")
    rounds.make_round(desk, coders=("coder", "coder2"), only="n", due=date(2099, 1, 1))
    answer(desk, rounds.hand(desk)[0], tone="calm", reply="no")
    erase_text(desk.actor(), record_ids=["m3"], reason="Asked for.")
    return desk


def moved_with_its_people(desk, folder):
    copy = moved(desk, folder)
    for name in ("coder", "reviewer", "adjudicator", "adjudicator2", "admin"):
        set_member(copy.actor(), name=name, roles=CAST[name])
        link_name(copy.actor(), name=name, account=name, reason="The same person.")
    return copy


def number_of(desk, action):
    return Entry.objects.filter(corpus=desk.corpus, action=action).latest("number").number


def test_the_same_steps_give_the_same_labels_on_both_sides(study, tmp_path):
    command("export_audit", "desk", "-o", tmp_path / "trail.csv")
    assert b"Text of m3" not in b"".join(members_of(exported(study, tmp_path)).values())
    copy = moved_with_its_people(study, tmp_path)
    for desk in (study, copy):
        uphold(desk, contest(desk, "m4"), cites=number_of(desk, "objection_upheld"))
        undo_majority(desk.actor("adjudicator"), number=number_of(desk, "majority_settled"))
        answer(desk, rounds.hand(desk)[0], tone="calm", reply="yes")
        withdraw_import(desk.actor("admin"), number=number_of(desk, "batch_imported"), reason="Wrong too.")
        erase_text(desk.actor("admin"), record_ids=["m0", "n0"], reason="Asked for.")
        add(desk, ["m3", "wrong"], "calm calm cross")
        command("verify_audit", desk.slug, "--against", tmp_path / "trail.csv")
    assert command("export_labels", "copy") == command("export_labels", "desk")
    assert "Text of m3" not in command("export_labels", "copy")
    command("verify_audit", moved(copy, tmp_path, "third").slug, "--against", tmp_path / "trail.csv")


def test_a_case_stays_with_the_adjudicator_whose_name_is_linked(study, tmp_path):
    copy = moved_with_its_people(study, tmp_path)
    waiting = [waiting_for(copy.actor(name)).count() for name in ("adjudicator", "adjudicator2")]
    assert waiting == [0, 1]
    assert "m2" in copy.api("admin", "objections?assigned_to=adjudicator2").text


def test_nothing_is_overdue_in_an_archived_corpus(study, monkeypatch):
    Objection.objects.update(status_since=timezone.now() - timedelta(days=9))
    monkeypatch.setattr(timezone, "localdate", lambda: date(2100, 1, 1))

    def warnings():
        pages = study.url("objections"), study.url("round", 1)
        return [bool(re.search(r'warn">overdue', study.client("admin").get(url).text)) for url in pages]

    assert warnings() == [True, True]
    set_archived(study.actor(), archived=True, reason="The study is over.")
    assert warnings() == [False, False]
