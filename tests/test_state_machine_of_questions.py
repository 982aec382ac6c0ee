"""Any sequence of actions on several questions leaves each, at every entry, equal to a naive recount."""

from collections import Counter
from itertools import count

from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from annotations.actions.audit.erasures import erase_text
from annotations.actions.coding import labels as coding
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.actions.disputes import objections
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import draft_of
from annotations.codebook.question import KEY_SEPARATOR, NOT_ASKED
from annotations.models import CoderLabel, Entry, Reference, Rule, Sentence
from annotations.queries.coding.pool import Pool, questions_for
from annotations.queries.corpora.sentences import Selection
from annotations.queries.tallies import tallies
from annotations.refusals import Refusal
from tests.builders.naive import cleared_by, rows_as_of, standing_imports
from tests.builders.questions import add_answers, complaints, labels
from tests.desk import record

IDS = ["a", "b", "c"]
sentence, pick, coder = st.sampled_from(IDS), st.integers(0, 7), st.sampled_from(["coder", "coder2"])
picks = st.lists(pick, min_size=5, max_size=5)
done = Counter()


def latest(model, entry, *by):
    """Each one's last row as of the entry. What was given here outranks an import."""
    rows = rows_as_of(model, entry)
    if model is CoderLabel:
        rows.sort(key=lambda row: bool(row.entry))
    return {tuple(getattr(row, name) for name in by): row.label for row in rows}


def naive_answers(entry):
    """By question and sentence, the answers and the reference as sets of keys, from the rows alone."""
    content = Rule.objects.filter(entry__lte=entry).latest("version").content
    given = latest(CoderLabel, entry, "question", "sentence_id", "coder")
    references = latest(Reference, entry, "question", "sentence_id")
    cleared = cleared_by(entry)
    given, references = (
        {at: label for at, label in rows.items() if at[1] not in cleared} for rows in (given, references)
    )
    found = {}
    for question in content["questions"]:
        heirs = {key: each["read_as"] for key, each in question["retired"].items()}

        def read(stored, heirs=heirs):
            keys = {heirs.get(key, key) for key in stored.split(KEY_SEPARATOR) if key}
            return frozenset(keys) if stored and stored != NOT_ASKED and None not in keys else None

        for each in rows_as_of(Sentence, entry):
            key = question["key"], each.pk
            if question["when"]:
                above = found[question["parent"], each.pk]
                if above is None or (above[1] is not None and above[1].isdisjoint(question["when"])):
                    found[key] = None
                    continue
            answers = Counter(read(label) for at, label in given.items() if at[:2] == key)
            del answers[None]
            found[key] = answers, read(references.get(key, ""))
    return found


def as_read(question, standing):
    def keys(label):
        return label and frozenset(part.key for part in question.parts_of(label))

    if standing.cause == "not_asked":
        return None
    return Counter(map(keys, standing.labels)), keys(standing.reference)


class Study(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        self.desk = complaints(IDS)
        self.start, self.serial = self.desk.corpus.head, count()

    def attempt(self, act, who, **arguments):
        head = self.desk.corpus.head
        try:
            return act(self.desk.actor(who), **arguments)
        except Refusal:
            assert self.desk.corpus.head == head

    @property
    def codebook(self):
        return self.desk.corpus.rule.codebook

    def question(self, position):
        return self.codebook.questions[position % len(self.codebook.questions)]

    def answer(self, question, number):
        names = [label.name for label in question.labels]
        if question.takes_several:
            return "|".join(name for bit, name in enumerate(names) if number >> bit & 1) or "none of these"
        return names[number % len(names)]

    @rule(record_id=sentence, numbers=picks, coders=st.sets(coder, min_size=1), undo=st.booleans())
    def code(self, record_id, numbers, coders, undo):
        pk = self.desk.id(record_id)
        for name in sorted(coders):
            answers = {}
            for question in questions_for(self.desk.corpus, name, [pk])[pk]:
                parent = self.codebook.parent_of(question)
                own = parent and answers.get(parent.name, "unasked")
                if own == "unasked" or not own or parent.find(own).is_among(question.when):
                    answers[question.name] = self.answer(question, numbers[question.key % 5])
            self.attempt(coding.code_sentence, name, sentence_id=pk, answers=answers)
        if undo:
            self.attempt(coding.undo_label, min(coders), sentence_id=pk)

    @rule(record_id=sentence, new=st.booleans(), first=picks, second=picks, upto=st.integers(1, 3))
    def import_more(self, record_id, new, first, second, upto):
        name = f"new-{next(self.serial)}" if new else record_id
        text = None if new else self.desk.see(record_id).text
        rows = {
            question.name: [
                record(name, text=text)._replace(
                    labels=(("x", self.answer(question, first[at])), ("y", self.answer(question, second[at])))
                )
            ]
            for at, question in enumerate(self.codebook.questions[:upto])
        }
        add_answers(self.desk, **rows)

    @rule(record_id=sentence, keep_labels=st.booleans())
    def erase(self, record_id, keep_labels):
        self.attempt(erase_text, "admin", record_ids=[record_id], reason="Asked.", keep_labels=keep_labels)

    @rule(position=pick)
    def withdraw(self, position):
        imports = standing_imports(self.desk.corpus)
        withdraw_import(self.desk.actor("admin"), number=imports[~position % len(imports)], reason="r")
        if ~position % len(imports) == 0:
            self.desk.add([record(name, text=f"{name} {next(self.serial)}") for name in IDS])

    @rule(record_id=sentence, number=pick, undo=st.booleans())
    def reconcile_and_confirm(self, record_id, number, undo):
        pk = self.desk.id(record_id)
        for shift, name in enumerate(("coder", "coder2")):
            self.code(record_id, [number + shift] * 5, {name}, undo=False)
        for question in self.codebook.questions:
            its = {"sentence_id": pk, "question": question.name}
            self.attempt(
                reconcile_sentence, "adjudicator", **its, label=self.answer(question, number), reason="r"
            )
        self.attempt(confirm_sentence, "reviewer", sentence_id=pk, question=self.question(number).name)
        if undo:
            self.attempt(undo_reconciliation, "adjudicator", sentence_id=pk)

    @rule(record_id=sentence, position=pick, number=pick, reverse=st.booleans())
    def correct(self, record_id, position, number, reverse):
        question, pk = self.question(position), self.desk.id(record_id)
        proposal = {"question": question.name, "label": self.answer(question, number), "justification": "j"}
        if filed := self.attempt(objections.file_objection, "reviewer", sentence_id=pk, **proposal):
            self.desk.decide(filed.objection)
            if reverse:
                self.attempt(
                    objections.appeal_decision, "reviewer2", objection_id=filed.objection, justification="j"
                )
                self.desk.decide(filed.objection, "rejected", by="adjudicator2")

    @rule(change=st.sampled_from(["add", "add dependent", "merge", "condition", "retire"]), one=pick)
    def change_the_rule(self, change, one):
        draft = draft_of(self.codebook)
        questions = draft.get("questions", [])
        if not questions:
            return
        chosen = questions[one % len(questions)]
        when = {"question": chosen["name"], "labels": [chosen["labels"][-1]["name"]]}
        if change.startswith("add"):
            new = {"name": f"q{next(self.serial)}", "labels": labels("yes", "no")}
            questions.append(new | ({"when": when} if change == "add dependent" else {}))
        elif change == "merge":
            chosen["dropped"] = {chosen["labels"].pop(0)["key"]: chosen["labels"][0]["name"]}
        elif change == "condition":
            questions[1]["when"] = questions[1]["when"] and {"question": "tone", "labels": ["furious"]}
        else:
            draft["retired_questions"] = [questions.pop()["name"]]
        votes = {"votes": questions[0]["target"]} if change == "merge" else {}
        self.attempt(publish_rule, "admin", draft=draft, reason="r", **votes)

    def check_entry(self, entry):
        expected = naive_answers(entry)
        for reading in self.desk.reading(entry).every_question:
            question = reading.question
            listed = {seen.id: as_read(question, seen.standing) for seen in Selection(reading)[:99]}
            assert listed == {pk: each for (key, pk), each in expected.items() if key == question.key}
            counted = Counter()
            for tally in tallies(reading):
                counted[tally.standing.cause == "not_asked", bool(tally.standing.reference)] += (
                    tally.sentences
                )
            assert counted == Counter(
                (each is None, bool(each) and each[1] is not None) for each in listed.values()
            )

    def teardown(self):
        try:
            for entry in range(self.start, self.desk.corpus.head + 1):
                self.check_entry(entry)
            pool = Pool(self.desk.corpus, "coder")
            assert len(pool) == len(pool.offer(99, after=0, held=Counter(), without=[]))
            assert self.desk.faults() == []
            done.update(Entry.objects.values_list("action", flat=True))
        finally:
            transaction.savepoint_rollback(self.savepoint)


def test_every_question_equals_a_naive_recount_at_every_entry_and_the_trail_verifies(db):
    quick = settings(
        max_examples=12,
        stateful_step_count=12,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Study, settings=quick)
    assert done.keys() >= {
        "label_undone",
        "sentence_reconciled",
        "rejected_on_appeal",
        "rule_published",
        "import_withdrawn",
    }
