"""Any sequence of actions leaves figures, now and at every earlier entry, equal to a naive recount."""

from collections import Counter
from itertools import count
from operator import itemgetter

from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from annotations.actions.accounts.members import set_member
from annotations.actions.audit.erasures import erase_text
from annotations.actions.audit.redactions import redact_text
from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.coding import labels as coding
from annotations.actions.coding.majority import settle_majority, undo_majority
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.actions.corpora.settings import set_coders_per_sentence, set_self_decision
from annotations.actions.disputes import notices, objections
from annotations.actions.disputes.reviews import confirm_sentence, undo_confirmation
from annotations.actions.figures.report_answers import answer_question
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.actions.spot_checks import coding as spot_coding
from annotations.actions.spot_checks import drawing as spot_checks
from annotations.codebook.drafts import draft_of
from annotations.formats.dataset import Beside, Predictions
from annotations.models import (
    Action,
    CoderLabel,
    Entry,
    EvaluationLock,
    Objection,
    Policy,
    Prediction,
    Reference,
    Rule,
    Sentence,
)
from annotations.permissions import Actor
from annotations.problems import BadFile
from annotations.queries.corpora.filters import Filters
from annotations.queries.figures.confusion import confusion
from annotations.queries.spot_checks.frames import Design
from annotations.queries.visible import published
from annotations.refusals import Refusal
from annotations.stats.confusion import CELLS
from tests.builders.naive import checked_by, cleared_by, rows_as_of, standing_imports, withdrawn_by
from tests.desk import SMALL, Desk, record

RECORDS = [*SMALL, record("raw-1"), record("raw-2", split="")]
IDS = [each.record_id for each in RECORDS]
sentence, pick = st.sampled_from(IDS), st.integers(0, 11)
coder = st.sampled_from(["coder", "coder2"])
done = Counter()
# The beginnings of the actions for which the machine has no rule.
NOT_ATTEMPTED = (
    "corpus_",
    "name_",
    "example_",
    "round_",
    "work_",
    "training_",
    "gold_",
    "objection_assigned",
)


def naive_cells(entry, heirs, redefined):
    """Each sentence's cell, straight from the rows. The test keeps its own record of changed labels."""

    def as_of(model):
        return rows_as_of(model, entry)

    def read(key, given_under=None):
        changes = [
            *heirs,
            *(
                (since, changed, None)
                for since, changed, version in redefined
                if version > (given_under or version)
            ),
        ]
        for since, dropped, heir in sorted(changes, key=itemgetter(0)):
            key = heir if since <= entry and key == dropped else key
        return key

    target = Rule.objects.filter(entry__lte=entry).latest("version").content["questions"][0]["target"]
    policy = Policy.objects.filter(entry__lte=entry).latest("version")
    labels = {(row.sentence_id, row.coder): read(row.label, row.rule_version) for row in as_of(CoderLabel)}
    references = {row.sentence_id: read(row.label, row.rule_version) for row in as_of(Reference)}
    paths = {row.sentence_id: row.path for row in as_of(Reference)}
    cleared = cleared_by(entry)
    its_imports = Entry.objects.filter(
        action=Action.PREDICTIONS_IMPORTED, new_value=policy.model.full_name if policy.model else ""
    ).values_list("number", flat=True)
    scores = {row.sentence_id: row.score for row in as_of(Prediction) if row.batch.entry in its_imports}
    checked = checked_by(entry)
    cells = {}
    for each in as_of(Sentence):
        if policy.model:
            withheld = (
                each.split == "test"
                and not EvaluationLock.objects.filter(model=policy.model, entry__lte=entry).exists()
            )
            score = None if withheld else scores.get(each.pk)
            if paths.get(each.pk) in ("model_confirmed", "objection", "appeal") and each.pk in checked:
                score = None
        else:
            given = [key for (pk, _coder), key in labels.items() if pk == each.pk and key]
            votes = sum(key in map(read, policy.votes) for key in given)
            score = votes / len(given) if len(given) >= policy.min_coders else None
            backers = given.count(references.get(each.pk))
            if paths.get(each.pk) == "majority" and backers > 1 and 2 * backers > len(given):
                score = None
        cells[each.record_id] = None
        if score is not None and references.get(each.pk) and each.pk not in cleared:
            sent, is_target = score >= policy.threshold, references[each.pk] in target
            cells[each.record_id] = ("t" if sent == is_target else "f") + ("p" if sent else "n")
    return cells


def wrongly_corrected(head):
    """Sentences whose reference is not what the standing decisions give. It reads no stored correction."""
    gone = withdrawn_by(head)
    contested = Sentence.objects.filter(objections__isnull=False).exclude(batch__entry__in=gone)
    for each in contested.exclude(id__in=cleared_by(head)).distinct():
        cases = {case.pk: case for case in each.objections.all()}
        steps = Entry.objects.filter(objection__in=cases).order_by("number")
        corrections = [
            (step.number, cases[step.objection].label)
            for step in steps
            if step.action in (Action.OBJECTION_UPHELD, Action.UPHELD_ON_APPEAL)
            and cases[step.objection].status != "rejected_on_appeal"
            and not steps.filter(
                objection=step.objection, action=Action.OBJECTION_UPHELD, number__lt=step.number
            )
        ]
        others = each.references.exclude(entry__in=steps.values("number")).exclude(batch__entry__in=gone)
        given = sorted([*corrections, *((row.entry or row.batch.entry, row.label) for row in others)])
        question, state = each.corpus.rule.codebook.questions[0], each.summaries.get(question=0).state
        expected = question.read(given[-1][1] if given else "")
        if question.read(state.reference) != expected and not all_coders_gave(question, state):
            yield each.record_id


def all_coders_gave(question, state):
    return {question.read_given(*label) for label in state.labels} - {None} == {
        question.read(state.reference)
    }


class Project(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.desk = Desk.with_small_corpus(RECORDS)
        self.start, self.heirs, self.serial = self.desk.corpus.head, [], count()
        self.redefined = []

    def attempt(self, act, who, **arguments):
        """A refusal is fine, as long as it leaves no trace."""
        head = self.desk.corpus.head
        try:
            return act(who if isinstance(who, Actor) else self.desk.actor(who), **arguments)
        except (Refusal, BadFile):
            assert self.desk.corpus.head == head

    def label(self, position):
        labels = self.desk.reading().question.labels
        return labels[position % len(labels)].name

    def case(self, position, *statuses):
        ids = list(Objection.objects.filter(status__in=statuses).order_by("id").values_list("id", flat=True))
        return ids[position % len(ids)] if ids else 0

    @rule(
        target_id=sentence, labels=st.lists(pick, max_size=3), reference=st.none() | pick, new=st.booleans()
    )
    def import_more(self, target_id, labels, reference, new):
        text = self.desk.see(target_id).text
        name = f"new-{next(self.serial)}" if new else target_id
        named = "" if reference is None else self.label(reference)
        row = record(name, " ".join(map(self.label, labels)), named, text=text)
        self.desk.add([row], has_references=reference is not None)

    @rule(record_id=sentence, keep_labels=st.booleans())
    def erase(self, record_id, keep_labels):
        self.attempt(erase_text, "admin", record_ids=[record_id], reason="Asked.", keep_labels=keep_labels)

    @rule(position=pick)
    def withdraw(self, position):
        imports = standing_imports(self.desk.corpus)
        withdraw_import(self.desk.actor("admin"), number=imports[~position % len(imports)], reason="r")
        if not published(self.desk.corpus).filter(record_id=IDS[0]).exists():
            labels = f"{self.label(position)} {self.label(1)}"
            self.desk.add([record(name, labels, text=f"{name} {next(self.serial)}") for name in IDS])

    @rule(target_id=sentence, labels=st.lists(pick, max_size=3), reference=st.none() | pick)
    def import_and_withdraw(self, target_id, labels, reference):
        head, before = self.desk.corpus.head, self.desk.see(target_id)
        self.import_more(target_id, labels, reference, new=False)
        if self.desk.corpus.head > head:
            self.withdraw(0)
        after = self.desk.see(target_id)
        assert (after.codings, after.standing) == (before.codings, before.standing)

    @rule(record_id=sentence, label=pick, coders=st.sets(coder, min_size=1), undo=st.booleans())
    def code(self, record_id, label, coders, undo):
        pk = self.desk.id(record_id)
        for name in sorted(coders):
            self.attempt(coding.code_sentence, name, sentence_id=pk, label=self.label(label), note="n")
        if undo:
            self.attempt(coding.undo_label, min(coders), sentence_id=pk)

    @rule(record_id=st.sampled_from(["unreferenced", "raw-1", "fn"]), label=pick, undo=st.booleans())
    def reconcile(self, record_id, label, undo):
        pk = self.desk.id(record_id)
        self.attempt(reconcile_sentence, "adjudicator", sentence_id=pk, label=self.label(label), reason="r")
        if undo:
            self.attempt(undo_reconciliation, "adjudicator", sentence_id=pk)

    @rule(record_id=sentence, label=pick, undo=st.booleans())
    def settle_by_majority(self, record_id, label, undo):
        self.import_more(record_id, [label, label, label + 1], None, new=False)
        if (settled := self.attempt(settle_majority, "adjudicator", reason="r")) and undo:
            self.attempt(undo_majority, "adjudicator", number=settled.number)

    @rule(record_id=sentence, undo=st.booleans())
    def confirm(self, record_id, undo):
        for step in (confirm_sentence, undo_confirmation)[: 1 + undo]:
            self.attempt(step, "reviewer", sentence_id=self.desk.id(record_id))

    @rule(record_id=sentence, labels=st.lists(pick, min_size=2, max_size=3), backwards=st.booleans())
    def uphold_several_and_reverse_them(self, record_id, labels, backwards):
        pk, cases = self.desk.id(record_id), []
        for label in map(self.label, labels):
            if filed := self.attempt(
                objections.file_objection, "reviewer", sentence_id=pk, label=label, justification="j"
            ):
                cases.append(self.desk.decide(filed.objection).objection)
        for case in cases[:: -1 if backwards else 1]:
            objections.appeal_decision(self.desk.actor("reviewer2"), objection_id=case, justification="j")
            self.desk.decide(case, "rejected", by="adjudicator2")

    @invariant()
    def references_are_what_the_standing_steps_give(self):
        assert list(wrongly_corrected(self.desk.corpus.head)) == []

    @rule(
        record_id=sentence, label=pick, by_notice=st.booleans(), steps=st.integers(0, 3), upheld=st.booleans()
    )
    def object(self, record_id, label, by_notice, steps, upheld):
        pk, who = self.desk.id(record_id), "reviewer"
        by_notice = by_notice and not self.desk.see(record_id).standing.state.erased
        if by_notice:
            notice, _token = notices.issue_notice(self.desk.actor("admin"), sentence_id=pk, contact="c")
            who = Actor(self.desk.corpus, notice=notice)
        self.attempt(
            objections.file_objection, who, sentence_id=pk, label=self.label(label), justification="j"
        )
        if by_notice:
            self.attempt(
                notices.erase_contact if upheld else notices.revoke_notice, "admin", notice_id=notice.pk
            )
        for step in range(steps):
            self.appeal(-1) if step == 1 else self.decide(-1, upheld == (step == 0))

    @rule(position=pick, upheld=st.booleans())
    def decide(self, position, upheld):
        case, outcome = self.case(position, "open", "appealed"), "upheld" if upheld else "rejected"
        for name in ("adjudicator", "adjudicator2"):
            self.attempt(objections.decide_objection, name, objection_id=case, outcome=outcome, reason="r")

    @rule(position=pick)
    def appeal(self, position):
        case = self.case(position, "upheld", "rejected")
        self.attempt(objections.appeal_decision, "reviewer2", objection_id=case, justification="j")

    @rule(position=pick)
    def discuss_redact_and_withdraw(self, position):
        case = self.case(position, "open")
        if comment := self.attempt(objections.add_comment, "reviewer2", objection_id=case, text="t"):
            self.attempt(redact_text, "admin", number=comment.number, reason="r")
        self.attempt(objections.withdraw_objection, "reviewer", objection_id=case)

    @rule(
        change=st.sampled_from(["merge", "retire", "rename", "redefine", "add", "retarget"]),
        one=pick,
        other=pick,
    )
    def change_the_rule(self, change, one, other):
        draft = draft_of(self.desk.reading().codebook)
        labels, fresh = draft["labels"], f"L{next(self.serial)}"
        chosen, heir = labels[one % len(labels)], labels[other % len(labels)]
        if change in ("merge", "retire"):
            labels.remove(chosen)
            draft["dropped"] = {chosen["key"]: heir["name"] if change == "merge" else None}
        elif change == "add":
            labels.append({"name": fresh})
        elif change == "retarget":
            draft["target"] = [chosen["name"], heir["name"]]
        else:
            chosen.update({"name": fresh} if change == "rename" else {"meaning_changed": True})
        draft["target"] = [each["name"] for each in labels if each["name"] in draft["target"]] or [
            heir["name"]
        ]
        entry = self.attempt(publish_rule, "admin", draft=draft, reason="r")
        entry = entry or self.attempt(publish_rule, "admin", draft=draft, reason="r", votes=draft["target"])
        if entry and change == "redefine":
            self.redefined.append((entry.number, chosen["key"], entry.rule_version))
        if entry and "dropped" in draft:
            self.heirs.append((entry.number, chosen["key"], heir["key"] if change == "merge" else None))

    @rule(
        votes=st.lists(pick, min_size=1, max_size=3),
        least=st.integers(1, 3),
        threshold=st.sampled_from([0.3, 0.5, 1.0]),
        scores=st.dictionaries(sentence, st.sampled_from([0.1, 0.5, 1.0])),
        lock=st.booleans(),
    )
    def change_the_policy(self, votes, least, threshold, scores, lock):
        if scores:
            rows = [(record_id, score, 1) for record_id, score in scores.items()]
            beside = [Beside(self.label(votes[0]), 0.5)] * len(rows)
            self.attempt(
                import_predictions, "admin", predictions=Predictions("m", "score", rows, [], beside=beside)
            )
        if lock:
            self.attempt(lock_evaluation, "admin", model="m", threshold=threshold, reason="r")
        settings = {"min_coders": least, "threshold": threshold, "model": "m" if scores else None}
        self.attempt(
            publish_policy, "admin", votes=list(map(self.label, votes)), purpose="p", reason="r", **settings
        )

    @rule(record_id=sentence, label=pick, undo=st.booleans())
    def add_a_label_and_confirm_it(self, record_id, label, undo):
        beside = [Beside(self.label(label), 0.5, f"About {record_id}.")]
        added = Predictions("m", "score", [(record_id, label / 11, 1)], [], beside=beside)
        self.attempt(import_predictions, "admin", predictions=added, add=True)
        self.confirm(record_id, undo)

    @rule(first=pick, second=pick)
    def spot_check(self, first, second):
        self.attempt(spot_checks.draw_spot_check, "admin", design=Design(size=1, seed=first, split="all"))
        for pk in spot_coding.take_spot_sentences(self.desk.actor("coder"))[:1]:
            for name, label in (("coder", first), ("coder2", second)):
                self.attempt(spot_coding.code_spot_sentence, name, sentence_id=pk, label=self.label(label))
            self.attempt(
                spot_coding.reconcile_spot_sentence,
                "adjudicator",
                sentence_id=pk,
                label=self.label(0),
                reason="r",
            )

    @rule(number=st.integers(1, 2))
    def end_a_spot_check(self, number):
        for pk in spot_coding.take_spot_sentences(self.desk.actor("coder2"))[:1]:
            self.attempt(spot_coding.code_spot_sentence, "coder2", sentence_id=pk, label=self.label(0))
            self.attempt(spot_coding.undo_spot_label, "coder2", sentence_id=pk)
        self.attempt(spot_checks.close_spot_check, "admin", number=number)

    @rule(coders=st.integers(1, 3))
    def administer(self, coders):
        self.attempt(set_coders_per_sentence, "admin", coders=coders)
        self.attempt(set_self_decision, "admin", allowed=coders == 1)
        self.attempt(set_member, "admin", name="both", roles=["auditor"])
        self.attempt(answer_question, "admin", question="unit", answer=f"{coders}")

    def teardown(self):
        try:
            for entry in range(self.start, self.desk.corpus.head + 1):
                expected, reading = naive_cells(entry, self.heirs, self.redefined), self.desk.reading(entry)
                result, counts = confusion(reading, "all"), Counter(expected.values())
                assert (*result.table.cells, result.excluded) == tuple(
                    counts[cell] for cell in (*CELLS, None)
                )
                cell = CELLS[entry % 4]
                listed = [seen.record_id for seen in Filters(cell=[cell]).select(reading)[:99]]
                assert listed == [record_id for record_id, place in expected.items() if place == cell]
            assert self.desk.faults() == []
            done.update(Entry.objects.values_list("action", flat=True))
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_figures_equal_a_naive_recount_at_every_entry_and_the_trail_verifies(db):
    quick = settings(
        max_examples=12,
        phases=[Phase.generate],
        stateful_step_count=16,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Project, settings=quick)
    # Chance alone can leave out the steps that need several others first.
    tour = Project()
    tour.spot_check(first=0, second=1)
    tour.end_a_spot_check(number=1)
    tour.reconcile("unreferenced", 0, undo=True)
    tour.confirm("fn", undo=True)
    tour.object("tn", 0, by_notice=False, steps=0, upheld=False)
    tour.discuss_redact_and_withdraw(0)
    tour.object("fn", 5, by_notice=False, steps=3, upheld=False)
    tour.import_more("raw-2", [0], None, new=False)
    tour.code("raw-2", 0, {"coder"}, undo=False)
    tour.settle_by_majority("raw-1", 0, undo=True)
    tour.erase("tp-one", keep_labels=False)
    tour.withdraw(0)
    tour.erase("fn", keep_labels=True)
    tour.withdraw(0)
    tour.teardown()
    tour = Project()
    tour.change_the_policy(votes=[1], least=2, threshold=0.5, scores={"raw-1": 1.0, "fn": 0.1}, lock=False)
    tour.confirm("raw-1", undo=True)
    tour.confirm("raw-1", undo=False)
    tour.add_a_label_and_confirm_it("raw-2", 2, undo=False)
    assert Reference.objects.filter(path="model_confirmed").count() == 3
    tour.object("raw-2", 0, by_notice=False, steps=3, upheld=False)
    tour.import_and_withdraw("raw-1", [2], 3)
    tour.withdraw(0)
    tour.withdraw(0)
    tour.teardown()
    attempted = {action for action in Action if not action.startswith(NOT_ATTEMPTED)}
    assert len(attempted & done.keys()) > 0.8 * len(attempted), (
        "most attempts were refused, so little was checked"
    )
