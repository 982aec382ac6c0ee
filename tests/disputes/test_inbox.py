from itertools import product

from django.contrib.auth.models import User

from annotations.actions.accounts.members import set_member
from annotations.actions.corpora.settings import set_self_decision
from annotations.models import Objection
from annotations.permissions import why_not_decide
from annotations.queries.disputes import inbox
from annotations.queries.disputes.inbox import (
    brought_by,
    deciders_of,
    inbox_count,
    next_waiting,
    undecidable,
    waiting_for,
)
from tests.builders.disputes import Outsider, appeal
from tests.desk import CAST


def ids(cases):
    return [case.pk for case in cases]


def deactivate(desk, *names):
    for name in names:
        set_member(desk.actor(), name=name, roles=CAST[name], active=False)


def test_cases_wait_oldest_first_and_an_appeal_waits_from_when_it_was_filed(desk):
    appealed, second, third = (desk.object(record, "M_Positive") for record in ("fn", "tn", "fp-one"))
    desk.decide(appealed)
    assert ids(waiting_for(desk.actor("both"))) == [second, third]
    appeal(desk, appealed)
    assert ids(waiting_for(desk.actor("both"))) == [second, third, appealed]


def test_the_inbox_and_the_flag_agree_with_who_is_allowed_to_decide(desk):
    Outsider(desk).object()
    desk.object("tn", "Negative", by="both")
    for label, (filer, appellant) in zip(
        ("Negative", "N_Neutral", "Positive", "M_Positive"),
        product(("both", "reviewer"), repeat=2),
        strict=True,
    ):
        case = desk.object("fn", label, by=filer)
        desk.decide(case, "rejected")
        appeal(desk, case, by=appellant)
    flagged, gone = [], []
    for leaving in ("adjudicator2", "adjudicator", "both"):
        deactivate(desk, leaving)
        gone.append(leaving)
        for allowed in (True, False):
            set_self_decision(desk.actor(), allowed=allowed)
            cases, actors = list(inbox.pending(desk.corpus)), [desk.actor(n) for n in CAST if n not in gone]
            for actor in actors:
                assert list(waiting_for(actor)) == [case for case in cases if not why_not_decide(actor, case)]
            stuck = [case for case in cases if all(why_not_decide(actor, case) for actor in actors)]
            assert (
                list(undecidable(desk.corpus))
                == stuck
                == [c for c in cases if not deciders_of(desk.corpus, c)]
            )
            flagged.append(len(stuck))
    assert flagged == [0, 3, 0, 4, 6, 6]


def test_a_superuser_can_decide_unless_they_cannot_sign_in(desk):
    case = desk.object("fn", "Positive", by="both")
    deactivate(desk, "adjudicator", "adjudicator2")
    User.objects.create_superuser("root")
    assert ids(undecidable(desk.corpus)) == []
    User.objects.filter(username="root").update(is_active=False)
    assert ids(undecidable(desk.corpus)) == [case]
    assert [inbox_count(desk.actor(name)) for name in ("admin", "both", "auditor")] == ["1", "", ""]


def test_my_cases_are_those_i_filed_or_appealed_with_the_latest_news_first(desk):
    first, second = desk.object("fn", "Positive"), desk.object("tn", "Negative")
    theirs = desk.object("fp-one", "Negative", by="reviewer2")
    desk.object("tp-one", "Negative", by="reviewer2")
    desk.decide(theirs)
    appeal(desk, theirs, by="reviewer")
    desk.decide(first)
    assert ids(brought_by(desk.actor("reviewer"))) == [first, theirs, second]


def test_going_to_the_next_case_visits_them_all_and_starts_over_after_a_decision(desk):
    first, second, third = (desk.object(record, "M_Positive") for record in ("fn", "tn", "fp-one"))

    def after(case):
        return next_waiting(desk.actor("adjudicator"), Objection.objects.get(pk=case)).pk

    assert [after(first), after(second), after(third)] == [second, third, first]
    desk.decide(second)
    assert after(second) == first


def test_the_count_in_the_navigation_stops_at_its_limit(desk, monkeypatch):
    monkeypatch.setattr(inbox, "MOST_COUNTED", 2)
    counts = []
    for record in ("fn", "tn", "fp-one"):
        desk.object(record, "M_Positive")
        counts.append(inbox_count(desk.actor("adjudicator")))
    assert counts == ["1", "2", "2+"]
