"""Many cases in one step: assigning them, deciding them, and marking their news as read.

Each case gets an entry of its own. If one is refused, so are all.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action
from annotations.actions.disputes.mail import announce
from annotations.actions.disputes.objections import case_to_decide, open_case, record_decision
from annotations.models import Action, Entry, Objection, Role
from annotations.models.objection import Unread
from annotations.permissions import Actor
from annotations.queries.disputes.cases import UPHELD
from annotations.queries.disputes.inbox import adjudicators_of, deciders_of
from annotations.refusals import Conflict, Invalid, Refusal

MOST_AT_ONCE = 200


def _each_once(objection_ids: Sequence[int]) -> list[int]:
    if not 1 <= len(ids := list(dict.fromkeys(objection_ids))) <= MOST_AT_ONCE:
        raise Invalid(_("Choose between 1 and %(most)s objections.") % {"most": MOST_AT_ONCE})
    return ids


@contextmanager
def _naming(objection_id: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        refusal.args = (_("Objection %(id)s: %(problem)s") % {"id": objection_id, "problem": refusal},)
        raise


@action(Role.ADJUDICATOR)
def decide_objections(actor: Actor, *, objection_ids: Sequence[int], outcome: str, reason: str) -> Entry:
    """Returns the first entry."""
    ids, entries = _each_once(objection_ids), []
    proposals: dict[tuple[int, int], str] = {}
    # All are checked first, or a decision would put the next one on the same sentence out of date.
    for pk in ids:
        with _naming(pk):
            case, _summary = case_to_decide(actor, pk)
            first = proposals.setdefault((case.sentence_id, case.question), case.label)
            if outcome == UPHELD and first != case.label:
                raise Invalid(_("Another of these proposes a different label for the same sentence."))
    for pk in ids:
        with _naming(pk):
            case, summary = open_case(actor, pk, statuses=Objection.PENDING)
            entries.append(record_decision(actor, case, summary, outcome=outcome, reason=reason))
    return entries[0]


@action(Role.ADJUDICATOR, Role.ADMIN)
def assign_objections(actor: Actor, *, objection_ids: Sequence[int], to: str) -> Entry:
    """To an adjudicator by name, or with none to all of them again. Returns the first entry."""
    corpus, entries = actor.corpus, []
    names = adjudicators_of(corpus)
    assignee = next((pk for pk, name in names.items() if name == to), None)
    if to and assignee is None:
        raise Invalid(_("“%(name)s” is not an adjudicator of this corpus.") % {"name": to})
    for pk in _each_once(objection_ids):
        with _naming(pk):
            case, summary = open_case(actor, pk, statuses=Objection.PENDING)
            if assignee and assignee not in deciders_of(corpus, case):
                raise Invalid(_("%(name)s is a party to the case, and cannot decide it.") % {"name": to})
        if case.assigned_to_id != assignee:
            old, case.assigned_to_id = case.assigned_to.username if case.assigned_to else "", assignee
            case.save(update_fields=["assigned_to"])
            entry = trail.append(
                actor,
                Action.OBJECTION_ASSIGNED,
                sentence=summary.sentence,
                question=corpus.rule.codebook.by_key[case.question],
                objection=case,
                old=old,
                new=to,
            )
            announce(entry, case)
            entries.append(entry)
    if not entries:
        raise Conflict(_("That is already how it is set."))
    return entries[0]


def mark_read(actor: Actor, *, objection_id: int | None = None) -> None:
    """Of one case or of all, as far as the actor has seen the trail. An archived corpus allows it too."""
    seen = min(actor.seen_entry or actor.corpus.head, actor.corpus.head)
    news = Unread.objects.filter(corpus=actor.corpus, user=actor.user, entry__lte=seen)
    (news.filter(objection=objection_id) if objection_id else news).delete()
