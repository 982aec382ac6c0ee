from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text
from annotations.models import Action, Entry, Role
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.figures.report import ReportQuestion
from annotations.refusals import Conflict, Invalid


@action(Role.ADMIN)
def answer_question(actor: Actor, *, question: str, answer: str) -> Entry:
    """The answer is the entry's reason, so it can be redacted. An empty one takes the earlier answer back."""
    if question not in ReportQuestion.values:
        raise Invalid(_("The report has no such question."))
    if actor.seen_entry is not None:
        later = entries_of(actor.corpus).filter(action=Action.REPORT_ANSWERED, number__gt=actor.seen_entry)
        if missed := [entry for entry in later if entry.facts["question"] == question]:
            raise Conflict(
                _("This question was answered while you were writing, so nothing was saved."), missed
            )
    return trail.append(
        actor, Action.REPORT_ANSWERED, new=question, reason=clean_text(answer), details={"question": question}
    )
