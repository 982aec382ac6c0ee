"""A list of cases that is read later, as of an entry, is the list that was read then."""

from datetime import timedelta

from django.utils import timezone

from annotations.actions.corpora.settings import set_decision_days
from annotations.actions.disputes.caseload import assign_objections
from annotations.actions.disputes.objections import appeal_decision, withdraw_objection
from tests.builders.questions import answer, complaints
from tests.builders.versions import revise
from tests.desk import record

FILTERS = ("", "status=open", "assigned_to=adjudicator", "assigned_to=-", "overdue=true", "q=reads")


class Witness:
    def __init__(self, desk):
        self.desk, self.seen = desk, {}

    def read(self, query):
        return self.desk.api("auditor", f"objections?{query}").json()["items"]

    def after(self, result):
        entry = self.desk.corpus.head
        self.seen |= {f"as_of={entry}&{each}": self.read(each) for each in FILTERS}
        for listed in self.read(""):
            own = self.desk.api("auditor", f"objections/{listed['id']}").json()
            for name in ("status", "label", "asked", "overtaken", "assigned_to"):
                assert listed[name] == own[name], name
            assert bool(listed["due"]) == bool(own["due"])
        return result

    def check(self):
        assert {query: self.read(query) for query in self.seen} == self.seen


def test_every_field_and_filter_is_turned_back(desk, monkeypatch):
    witness, reviewer = Witness(desk), desk.actor("reviewer")
    after = witness.after
    desk.add([record("late", reference="Positive")])
    imported = desk.corpus.head
    with monkeypatch.context() as patch:
        long_ago = timezone.now() - timedelta(days=9)
        patch.setattr(timezone, "now", lambda: long_ago)
        first, second = desk.object("fn", "Positive"), desk.object("fn", "P_Neutral", by="reviewer2")
    after(desk.object("late", "Negative"))
    after(set_decision_days(desk.actor(), days=3))
    after(assign_objections(desk.actor(), objection_ids=[first, second], to="adjudicator"))
    after(desk.decide(first))
    assert [case["overtaken"] for case in witness.read("")] == [False, True, False]
    after(withdraw_objection(desk.actor("reviewer2"), objection_id=second))
    after(appeal_decision(reviewer, objection_id=first, justification="Look again."))
    after(revise(desk, edit={"Positive": {"name": "Glad"}}))
    for route, body in [
        ("objections/deadline", {"days": 0}),
        (f"imports/{imported}/withdrawal", {"reason": "The wrong file."}),
        ("objections/deadline", {"days": 12}),
        ("archived", {"archived": True, "reason": "Done."}),
    ]:
        assert after(desk.api("admin", route, body)).status_code == 201
    witness.check()
    assert any(cases for query, cases in witness.seen.items() if "overdue" in query)


def test_a_case_was_asked_until_its_question_was_retired(db):
    desk = complaints()
    witness = Witness(desk)
    answer(desk, "a", tone="cross", about="delay", reply="yes")
    body = {"question": "reply", "label": "no", "justification": "It asks nothing."}
    assert witness.after(desk.api("reviewer", "sentences/a/objections", body)).json()["asked"]
    rule = desk.api("admin", "rules").json()[-1]["rule"]
    rule["questions"] = [each for each in rule["questions"] if each["name"] != "reply"]
    rule["retired_questions"] = ["reply"]
    witness.after(desk.api("admin", "rules", {"rule": rule, "reason": "Not needed."}))
    assert [case["asked"] for case in witness.read("")] == [False]
    witness.check()
