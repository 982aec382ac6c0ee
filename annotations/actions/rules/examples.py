"""An adjudicator's say in the next rule version, which an admin publishes."""

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, refuse_if_out_of_date
from annotations.models import Action, Entry, Role
from annotations.permissions import Actor
from annotations.queries.disputes.cases import objection_in
from annotations.queries.rules.examples import OPEN, PROPOSED, example_state
from annotations.refusals import Conflict


def _record(actor: Actor, objection_id: int, step: str, *, needs: str, otherwise: str) -> Entry:
    objection = objection_in(actor.corpus, objection_id)
    refuse_if_out_of_date(actor, objection.sentence)
    if example_state(actor, objection) != needs:
        raise Conflict(otherwise)
    question = actor.corpus.rule.codebook.by_key[objection.question]
    return trail.append(actor, step, sentence=objection.sentence, question=question, objection=objection)


@action(Role.ADJUDICATOR)
def propose_example(actor: Actor, *, objection_id: int) -> Entry:
    """The rule editor adds the sentence to the examples of its reference label."""
    otherwise = _("Only a case whose decision still stands can become an example, and only once.")
    return _record(actor, objection_id, Action.EXAMPLE_PROPOSED, needs=OPEN, otherwise=otherwise)


@action(Role.ADJUDICATOR)
def withdraw_example(actor: Actor, *, objection_id: int) -> Entry:
    otherwise = _("This case is not among the proposed examples.")
    return _record(actor, objection_id, Action.EXAMPLE_WITHDRAWN, needs=PROPOSED, otherwise=otherwise)
