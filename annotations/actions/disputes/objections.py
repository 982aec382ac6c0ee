"""The life of an objection: filed, then withdrawn or decided, and perhaps appealed and decided again."""

from collections.abc import Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, at_issue, clean_text, refuse_if_out_of_date
from annotations.actions.disputes.mail import announce
from annotations.actions.disputes.reviews import objecting_review, question_of_review, upholding_reviews
from annotations.actions.references import change_reference
from annotations.actions.summaries import summarise_afresh
from annotations.models import Action, Entry, Notice, Objection, Recorded, Role, Summary
from annotations.permissions import DISCUSSANTS, Actor, filed_it, is_party, why_not_decide
from annotations.queries.coding.stages import refuse_if_erased, refuse_unless_asked
from annotations.queries.disputes.cases import (
    REJECTED,
    UPHELD,
    case_entries,
    objection_in,
    outcome_without_change,
    reference_after,
    why_not_appeal,
)
from annotations.queries.disputes.notices import steps_in_the_last_day
from annotations.queries.disputes.precedent import citation
from annotations.refusals import Conflict, Invalid, NotAllowed, TooOften

DECISIONS: dict[tuple[str, str], str] = {
    (Objection.Status.OPEN, UPHELD): Action.OBJECTION_UPHELD,
    (Objection.Status.OPEN, REJECTED): Action.OBJECTION_REJECTED,
    (Objection.Status.APPEALED, UPHELD): Action.UPHELD_ON_APPEAL,
    (Objection.Status.APPEALED, REJECTED): Action.REJECTED_ON_APPEAL,
}


def open_case(actor: Actor, objection_id: int, *, statuses: Sequence[str]) -> tuple[Objection, Summary]:
    objection = objection_in(actor.corpus, objection_id, notice=actor.notice)
    _reading, summary = at_issue(actor, objection.sentence_id, objection.question)
    if objection.status not in statuses:
        steps = case_entries(actor.corpus, objection).filter(action__in=Objection.STATUS_AFTER)
        message = _("That cannot be done, because this objection is now %(status)s.")
        raise Conflict(message % {"status": objection.status_name}, [steps.last()])
    return objection, summary


def _record_step(actor: Actor, step: str, objection: Objection, summary: Summary, **content: Any) -> Entry:
    sentence, question = summary.sentence, actor.corpus.rule.codebook.by_key[summary.question]
    if actor.notice and steps_in_the_last_day(actor, sentence.record_id) >= Notice.STEPS_A_DAY:
        raise TooOften(_("This link has been used as often as it may be in 24 hours. Try again tomorrow."))
    objection.status, objection.status_since = Objection.STATUS_AFTER[step], timezone.now()
    objection.assigned_to = None
    if objection.pk:
        objection.save()
    entry = trail.append(actor, step, sentence=sentence, question=question, objection=objection, **content)
    summarise_afresh(entry, summary)
    announce(entry, objection)
    return entry


@action(Role.REVIEWER, notice=True)
def file_objection(
    actor: Actor,
    *,
    sentence_id: int,
    label: str,
    justification: str,
    question: str | None = None,
    model: str = "",
) -> Entry:
    """`model` names the one whose label was in view, if that is not the usual one."""
    reading, summary = at_issue(actor, sentence_id, question_of_review(actor, question, model))
    sentence = summary.sentence
    refuse_if_out_of_date(actor, sentence)
    if not label:
        raise Invalid(_("Choose the label that you propose."))
    proposed, state = reading.label_named(label), summary.state
    refuse_unless_asked(actor.corpus, state)
    justification = clean_text(justification, if_missing=_("An objection needs a justification."))
    if reading.question.read_given(state.reference, state.reference_rule) == proposed:
        raise Invalid(
            _("%(label)s is already the reference. Propose another label.") % {"label": proposed.name}
        )
    objection = Objection(
        sentence=sentence,
        question=summary.question,
        label=proposed.key,
        rule_version=reading.rule.version,
        filed_by=actor.user,
        notice=actor.notice,
        filed_at=timezone.now(),
    )
    alike = Objection.objects.filter(
        sentence=sentence, question=summary.question, label=proposed.key, status__in=Objection.PENDING
    )
    if alike.filter(filed_by=actor.user, notice=actor.notice).exists():
        raise Conflict(_("Your objection proposing this label is already waiting for a decision."))
    rows: list[Recorded] = [objection]
    if actor.user:
        rows.append(objecting_review(actor, reading, summary, model, proposed))
    return _record_step(
        actor,
        Action.OBJECTION_FILED,
        objection,
        summary,
        old=reading.question.name_now(state.reference),
        new=proposed.name,
        reason=justification,
        rows=rows,
    )


@action(Role.REVIEWER, notice=True)
def withdraw_objection(actor: Actor, *, objection_id: int) -> Entry:
    objection, summary = open_case(actor, objection_id, statuses=[Objection.Status.OPEN])
    if not filed_it(actor, objection):
        raise NotAllowed(_("Only whoever filed an objection can withdraw it."))
    refuse_if_out_of_date(actor, summary.sentence)
    return _record_step(actor, Action.OBJECTION_WITHDRAWN, objection, summary)


def case_to_decide(actor: Actor, objection_id: int) -> tuple[Objection, Summary]:
    objection, summary = open_case(actor, objection_id, statuses=Objection.PENDING)
    if why_not := why_not_decide(actor, objection):
        raise NotAllowed(why_not)
    refuse_if_out_of_date(actor, summary.sentence)
    return objection, summary


@action(Role.ADJUDICATOR)
def decide_objection(
    actor: Actor,
    *,
    objection_id: int,
    outcome: str,
    reason: str,
    rule_gap: bool = False,
    cites: int | None = None,
) -> Entry:
    """Decides an objection or its appeal. Either way, the outcome refers to the proposed label."""
    case = case_to_decide(actor, objection_id)
    return record_decision(actor, *case, outcome=outcome, reason=reason, rule_gap=rule_gap, cites=cites)


def record_decision(
    actor: Actor,
    objection: Objection,
    summary: Summary,
    *,
    outcome: str,
    reason: str,
    rule_gap: bool = False,
    cites: int | None = None,
) -> Entry:
    if outcome not in (UPHELD, REJECTED):
        raise Invalid(_("The outcome is “upheld” or “rejected”."))
    reason = clean_text(reason, if_missing=_("A decision needs a reason."))
    question, before = actor.corpus.rule.codebook.by_key[objection.question], summary.state
    if before.erased:
        if outcome != outcome_without_change(actor.corpus, objection):
            refuse_if_erased(before)
    elif outcome == UPHELD and question.read(objection.label) is None:
        raise Invalid(_("The proposed label has been retired from the coding rule, so it cannot be upheld."))

    details: dict[str, Any] = {"proposed": question.name_now(objection.label)}
    details |= citation(actor.corpus, objection.question, cites)
    if is_party(actor, objection):
        details["self_decided"] = True
    if rule_gap:
        details["rule_gap"] = objection.rule_gap = True
    after, rows = before, list[Recorded]()
    if new := reference_after(actor.corpus, objection, outcome):
        after, rows = before.with_reference(*new), [change_reference(summary, new)]
        rows += upholding_reviews(actor, summary) if outcome == UPHELD else []
    step = DECISIONS[objection.status, outcome]
    if objection.status == Objection.Status.OPEN:
        objection.decided_by = actor.user
    objection.overtaken = False
    return _record_step(
        actor,
        step,
        objection,
        summary,
        old=question.name_now(before.reference),
        new=question.name_now(after.reference),
        reason=reason,
        details=details,
        rows=rows,
    )


@action(Role.REVIEWER, notice=True)
def appeal_decision(actor: Actor, *, objection_id: int, justification: str) -> Entry:
    objection, summary = open_case(actor, objection_id, statuses=Objection.APPEALABLE)
    if why_not := why_not_appeal(actor, objection, summary.state):
        raise NotAllowed(why_not)
    refuse_if_out_of_date(actor, summary.sentence)
    justification = clean_text(justification, if_missing=_("An appeal needs a justification."))
    objection.appealed_by = actor.user
    return _record_step(actor, Action.APPEAL_FILED, objection, summary, reason=justification)


@action(*DISCUSSANTS)
def add_comment(actor: Actor, *, objection_id: int, text: str) -> Entry:
    """A comment judges nothing, so it is never out of date, and a settled case still takes one."""
    objection = objection_in(actor.corpus, objection_id)
    text = clean_text(text, if_missing=_("Write the comment first."))
    entry = trail.append(
        actor,
        Action.COMMENT_ADDED,
        sentence=objection.sentence,
        question=actor.corpus.rule.codebook.by_key[objection.question],
        objection=objection,
        reason=text,
    )
    announce(entry, objection)
    return entry
