"""The admin's table of people: their work, what waits for them, and how their judgements have fared."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Count, Q
from django.utils.translation import gettext as _

from annotations.models import Action, CoderLabel, Corpus, Entry, Membership, Objection, Role
from annotations.models.database import any_of, without_index
from annotations.permissions import Actor, name_in
from annotations.queries.accounts.work import Work, chosen_coders, work_in
from annotations.queries.corpora.progress import Stages
from annotations.queries.disputes.cases import objections_of
from annotations.queries.disputes.inbox import waiting_for
from annotations.queries.figures.agreement import codings_in
from annotations.queries.reading import Reading
from annotations.queries.rounds.scores import scored_answers
from annotations.queries.rounds.workload import Workload
from annotations.queries.spot_checks.items import (
    items_of,
    sentences_of,
    spot_checks_of,
    to_code,
    to_reconcile,
)
from annotations.queries.visible import batches_of, is_visible
from annotations.stats.confusion import Rate, rate

# On fewer sentences or cases, a rate says more about chance than about the person.
LEAST_JUDGED = 20
LEAST_CONFUSED, MOST_CONFUSIONS = 3, 2
FIRST_DECISIONS = (Action.OBJECTION_UPHELD, Action.OBJECTION_REJECTED)
APPEAL_DECISIONS = (Action.UPHELD_ON_APPEAL, Action.REJECTED_ON_APPEAL)
UPHELD: tuple[str, ...] = (Objection.Status.UPHELD, Objection.Status.UPHELD_ON_APPEAL)
REJECTED: tuple[str, ...] = (Objection.Status.REJECTED, Objection.Status.REJECTED_ON_APPEAL)


@dataclass(frozen=True)
class Judged:
    """A rate that rests on `n` sentences or cases, and is withheld if they are few."""

    n: int
    rate: Rate | None


def _judged(n: int, found: Rate) -> Judged | None:
    return Judged(n, found if n >= LEAST_JUDGED else None) if n else None


def _share(outcomes: list[bool]) -> Judged | None:
    return _judged(len(outcomes), rate(sum(outcomes), len(outcomes)))


@dataclass
class Person(Work):
    member: Membership | None = None
    imported: int = 0
    waiting: list[tuple[str, int]] = field(default_factory=list)
    others: Judged | None = None
    gold: Judged | None = None
    confuses: list[tuple[str, str, int]] = field(default_factory=list)  # own key, the other, sentences
    upheld: Judged | None = None
    reversed: Judged | None = None

    @property
    def done(self) -> list[tuple[str, int]]:
        kinds = {
            _("Coded"): (Action.SENTENCE_CODED, Action.GOLD_CODED),
            _("Coded in spot checks"): (Action.SPOT_CODED,),
            _("Answered in training"): (Action.TRAINING_ANSWERED,),
            _("Reviewed"): (Action.REVIEW_CONFIRMED, Action.OBJECTION_FILED),
            _("Reconciled"): (Action.SENTENCE_RECONCILED, Action.SPOT_RECONCILED),
            _("Decided"): FIRST_DECISIONS + APPEAL_DECISIONS,
        }
        counts = {title: sum(self.steps[action] for action in actions) for title, actions in kinds.items()}
        return [(title, n) for title, n in (counts | {_("Imported"): self.imported}).items() if n]

    @property
    def total_done(self) -> int:
        return sum(n for _title, n in self.done)


def _waiting(actor: Actor, stages: Stages, *, codes: bool) -> Iterator[tuple[str, int]]:
    if codes:
        yield _("To code"), len(Workload(actor.corpus, actor.name)) + sentences_of(to_code(actor))
    if actor.has_role(Role.REVIEWER) and stages.review:
        yield _("To review"), stages.review.left
    if actor.has_role(Role.ADJUDICATOR):
        yield _("To reconcile"), stages.reconciliation.left + sentences_of(to_reconcile(actor))
        yield _("To decide"), waiting_for(actor).count()


def _coding_quality(reading: Reading) -> dict[str, dict[str, Any]]:
    """Against other people's labels and against gold: never a reference that their own label helped make."""
    from annotations.stats.coder_pairs import against_most, against_others
    from annotations.stats.ratings import Ratings

    corpus, key = reading.corpus, reading.question.key
    items = (
        item for check in spot_checks_of(corpus).filter(question=key) for item in items_of(corpus, check)
    )
    checked = (({coder: label.key for coder, label in item.labels.items()}, 1) for item in items)
    patterns = codings_in(reading, "all").patterns + Ratings.of_rows(checked)
    confused: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    # Only against most of the others, or one erratic coder would show as everybody's confusion.
    for (coder, own, other), count in against_most(patterns).items():
        confused[coder][own, other] = count
    gold: dict[str, list[bool]] = defaultdict(list)
    for answer in scored_answers(corpus, kind="gold"):
        if answer.question.key == key:
            gold[answer.coder].append(answer.is_right)
            if not answer.is_right:
                confused[answer.coder][answer.label.key, answer.reference.key] += 1
    others = {coder: _judged(pair.n, pair.percent) for coder, pair in against_others(patterns).items()}
    found: dict[str, dict[str, Any]] = {}
    for coder in {*others, *gold}:
        found[coder] = {"others": others.get(coder), "gold": _share(gold[coder])}
        if sum(each.n for each in found[coder].values() if each) >= LEAST_JUDGED:
            commonest = sorted(confused[coder].items(), key=lambda each: (-each[1], each[0]))[
                :MOST_CONFUSIONS
            ]
            found[coder]["confuses"] = [(*pair, n) for pair, n in commonest if n >= LEAST_CONFUSED]
    return found


def _outcomes(corpus: Corpus) -> tuple[dict[str, list[bool]], dict[str, list[bool]]]:
    """By name, whether each settled objection of theirs was upheld, and each decision of theirs reversed.

    An appeal's decision cannot be appealed, and an objection that a party decided says nothing of its merit.
    """
    statuses: dict[int | None, str] = dict(objections_of(corpus).values_list("id", "status"))
    kinds = (Action.OBJECTION_FILED, Action.SENTENCE_RECONCILED, Action.RECONCILIATION_UNDONE)
    entries = Entry.objects.filter(corpus=corpus, action__in=kinds + FIRST_DECISIONS + APPEAL_DECISIONS)
    filed: dict[int | None, str] = {}
    decisions: dict[object, tuple[str, bool]] = {}  # by entry
    reconciled: dict[tuple[str, int], int] = {}  # by sentence and question, the entry that stands
    for entry in entries.order_by("number").only(
        "number", "actor", "action", "record_id", "objection", "details"
    ):
        about, status = (entry.record_id, entry.question), statuses.get(entry.objection)
        if entry.action == Action.SENTENCE_RECONCILED:
            decisions[entry.number], reconciled[about] = (entry.actor, False), entry.number
        elif entry.action == Action.RECONCILIATION_UNDONE:
            decisions.pop(reconciled.pop(about, None), None)
        elif entry.action == Action.OBJECTION_FILED:
            filed[entry.objection] = entry.actor
        elif status:
            if entry.facts.get("self_decided"):
                filed.pop(entry.objection, None)
            if entry.action in FIRST_DECISIONS:
                contrary = REJECTED if entry.action == Action.OBJECTION_UPHELD else UPHELD
                decisions[entry.number] = entry.actor, status in contrary
            if status in UPHELD and about in reconciled:
                number = reconciled.pop(about)
                decisions[number] = decisions[number][0], True
    upheld, overturned = defaultdict(list), defaultdict(list)
    for objection, name in filed.items():
        if statuses.get(objection, "") in UPHELD + REJECTED:
            upheld[name].append(statuses[objection] in UPHELD)
    for name, was_reversed in decisions.values():
        overturned[name].append(was_reversed)
    return upheld, overturned


def _imported(corpus: Corpus) -> dict[str, int]:
    """By coder, the sentences with a label of theirs from a file. For most, an index alone tells."""
    from_file = Q(batch__in=batches_of(corpus)) & ~Q(label="")
    others = CoderLabel.objects.alias(of=without_index("corpus")).filter(~from_file, of=corpus.pk)
    mixed = Q(coder__in=any_of(set(others.values_list("coder", flat=True))))
    labels = CoderLabel.objects.alias(number=without_index("sentence")).filter(
        is_visible(corpus, "number"), corpus=corpus
    )
    sizes = labels.values_list("coder").annotate(Count("sentence", distinct=True))
    return dict(sizes.filter(~mixed)) | dict(sizes.filter(mixed, from_file))


def people_of(reading: Reading, stages: Stages) -> list[Person]:
    """Members, and anyone else with work here. Agreement is on the reading's question."""
    corpus = reading.corpus
    memberships = Membership.objects.filter(corpus=corpus).select_related("user")
    members = {name_in(corpus, each.user): each for each in memberships}
    imported = _imported(corpus)
    work, quality = work_in(corpus), _coding_quality(reading)
    coders = chosen_coders(corpus, work)
    upheld, overturned = _outcomes(corpus)
    outsiders = {f"notice {pk}" for pk in objections_of(corpus).values_list("notice", flat=True).distinct()}
    people = []
    for name in sorted({*members, *imported, *work} - outsiders):
        person = Person(**vars(work.get(name) or Work(name)), **quality.get(name, {}))
        person.member, person.imported = members.get(name), imported.get(name, 0)
        person.upheld, person.reversed = _share(upheld[name]), _share(overturned[name])
        if person.member and person.member.active:
            actor = Actor(corpus, person.member.user, roles=frozenset(person.member.roles))
            person.waiting = [each for each in _waiting(actor, stages, codes=name in coders) if each[1]]
        if person.member or person.done:
            people.append(person)
    return people
