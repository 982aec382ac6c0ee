import pytest
from django.contrib.auth.models import User

from annotations.actions.coding.labels import undo_label
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.actions.disputes.objections import appeal_decision
from annotations.actions.importing.imports import NewCorpus, import_batch
from annotations.actions.importing.parlasent import RULE_FILE
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.codebook.drafts import read_rule_file
from annotations.models import Batch
from annotations.queries.accounts.work import chosen_coders
from tests.builders import rounds, spot_checks
from tests.builders.questions import answer, complaints
from tests.desk import Desk, dataset, record
from tests.pages import visit, words

pytestmark = pytest.mark.django_db


def people(desk, **params):
    return {
        each.name: each
        for each in visit(desk, "overview", "admin", people="all", **params).context["table"].data
    }


def share(judged):
    return judged.rate.numerator, judged.rate.denominator


def test_imported_coders_are_compared_with_each_other_and_show_what_they_confuse():
    labels = ["Negative Negative Negative"] * 20 + ["Negative Negative M_Negative"] * 5
    desk = Desk.with_small_corpus([record(f"s{n}", each, "Negative") for n, each in enumerate(labels)])
    found = people(desk)
    assert (share(found["a"].others), share(found["c"].others)) == ((45, 50), (40, 50))
    assert (found["a"].confuses, found["c"].confuses) == ([], [("M_Negative", "Negative", 5)])
    assert found["c"].done == [("Imported", 25)]
    shown = words(visit(desk, "overview", "admin", people="all"))
    assert "80.0% 40 of 50" in shown and "M_Negative / Negative 5×" in shown
    assert "Same as gold" not in shown


def test_only_labels_of_standing_imports_count_as_imported(desk):
    before = people(desk)["a"].imported
    desk.add([record("tn", text=desk.see("tn").text)._replace(labels=(("late", "Negative"),))])
    desk.code("tn", "Negative")
    assert {name: people(desk)[name].imported for name in ("a", "late", "coder")} == {
        "a": before,
        "late": 1,
        "coder": 0,
    }
    withdraw_import(desk.actor(), number=Batch.objects.latest("id").entry, reason="Wrong file.")
    assert ("late" in people(desk), people(desk)["a"].imported) == (False, before)


def test_nobody_gets_a_rate_from_a_handful_of_sentences_or_is_sorted_by_one(desk):
    desk.object("tn", "Negative")
    assert (people(desk)["a"].others.n, people(desk)["a"].others.rate) == (8, None)
    page = visit(desk, "overview", "admin", people="all", sort="-others")
    assert "too few (8)" in words(page) and not page.context["table"].order_by
    for column in ("name", "total_done", "last_active"):
        assert visit(desk, "overview", "admin", people="all", sort=column).context["table"].order_by == (
            column,
        )


def test_spot_check_labels_count_as_work_and_in_agreement():
    desk = Desk.with_small_corpus(spot_checks.REGIONS)
    spot_checks.draw(desk, size=22, coders=2)
    for position, record_id in enumerate(spot_checks.drawn(desk)[:20]):
        spot_checks.code(desk, record_id, "Positive", "Negative" if position < 4 else "Positive")
    coder = people(desk)["coder"]
    assert (coder.done, coder.waiting) == ([("Coded in spot checks", 20)], [("To code", 2)])
    assert share(coder.others) == (16, 20) and coder.last_active
    assert [each.labels for each in visit(desk, "overview", "coder").context["table"].data] == [20]


def test_gold_is_scored_but_a_reference_made_by_ones_own_label_is_not():
    desk = rounds.study(new=6, referenced=20)
    rounds.make_round(desk, coders=("coder", "coder2"), only="n", gold=20)
    rounds.work_through(desk, label="M_Negative")
    found = people(desk)
    assert (share(found["coder"].gold), found["coder"].others) == ((0, 20), None)
    assert (found["coder"].done, found["coder"].confuses) == (
        [("Coded", 23)],
        [("M_Negative", "Negative", 20)],
    )
    assert (found["coder2"].waiting, found["coder3"].waiting) == ([("To code", 23)], [])


def test_a_label_counts_once_however_often_it_was_taken_back():
    desk = Desk.with_small_corpus([record("a"), record("b")], has_references=False)
    for record_id in "aab":
        desk.code(record_id, "Negative")
        undo_label(desk.actor("coder"), sentence_id=desk.id(record_id))
    desk.code("a", "Positive")
    assert people(desk)["coder"].done == [("Coded", 1)]


def test_agreement_is_for_the_chosen_question():
    desk = complaints([f"s{n}" for n in range(20)])
    for n in range(20):
        answer(desk, f"s{n}", tone="cross", about="delay | staff", reply="yes")
        answer(desk, f"s{n}", "coder2", tone="cross", about="delay" if n < 5 else "delay | staff", reply="no")
    found = [share(people(desk, question=name)["coder"].others) for name in ("tone", "about", "reply")]
    assert found == [(20, 20), (15, 20), (0, 20)]
    assert "delay staff / delay 5×" in words(visit(desk, "overview", "admin", people="all", question="about"))


def test_objections_count_by_their_last_outcome_and_decisions_by_what_became_of_them():
    records = [record(f"s{n}", "Negative Positive", "Negative") for n in range(21)]
    desk = Desk.with_small_corpus(
        [*records, record("r", "Negative Positive"), record("u", "Negative Positive")]
    )
    for name in "ru":
        reconcile_sentence(
            desk.actor("adjudicator"), sentence_id=desk.id(name), label="Negative", reason="So."
        )
    undo_reconciliation(desk.actor("adjudicator"), sentence_id=desk.id("u"))
    desk.decide(desk.object("r", "Positive", by="reviewer2"), by="both")
    cases = [desk.object(f"s{n}", "Positive") for n in range(21)]
    for position, case in enumerate(cases[:20]):
        desk.decide(case, "upheld" if position < 5 else "rejected")
    for case, outcome in ((cases[5], "upheld"), (cases[6], "rejected")):
        appeal_decision(desk.actor("reviewer"), objection_id=case, justification="Look again.")
        desk.decide(case, outcome, by="adjudicator2")
    found = people(desk)
    assert share(found["reviewer"].upheld) == (6, 20)
    assert share(found["adjudicator"].reversed) == (2, 21)
    assert found["adjudicator2"].reversed is None
    assert found["adjudicator"].waiting == [("To reconcile", 1), ("To decide", 1)]


@pytest.mark.parametrize("name", ["coder", "reviewer", "adjudicator", "auditor"])
def test_only_an_admin_sees_everyones_figures(desk, name):
    assert "Same as the other" not in visit(desk, "overview", name, people="all").text


def test_a_founder_and_a_superuser_are_coders_only_once_they_code(desk):
    User.objects.create_superuser("root")
    founder, own = User.objects.get(username="admin"), Desk("own")
    import_batch(
        founder, "own", dataset([record("a")], has_references=False), NewCorpus(read_rule_file(RULE_FILE))
    )
    page = visit(own, "overview", "admin")
    assert chosen_coders(own.corpus) == set() and not list(page.context["table"].data)
    assert page.context["tasks"][0].button == "Invite coders" and "for your label" not in page.text
    assert "To code" not in dict(people(own)["admin"].waiting)
    own.code("a", "Negative", by="admin")
    assert chosen_coders(own.corpus) == {"admin"}
