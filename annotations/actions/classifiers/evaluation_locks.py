"""Locking a model's evaluation, which opens its figures on the test split."""

from dataclasses import replace

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text, refuse_if_out_of_date
from annotations.models import Action, Entry, EvaluationLock, Role
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.evaluation import evaluate
from annotations.queries.classifiers.evaluation_locks import locks_of
from annotations.queries.reading import reading_of
from annotations.refusals import Conflict, Invalid
from annotations.stats.confusion import CELLS


@action(Role.ADMIN)
def lock_evaluation(actor: Actor, *, model: str, threshold: float, reason: str) -> Entry:
    """Records the test result of one version at this threshold, under the rule in force."""
    refuse_if_out_of_date(actor)
    reading = reading_of(actor.corpus).varied(model=model, threshold=threshold)
    version = reading.model
    if not model or version is None:
        raise Invalid(_("Name the model whose evaluation you lock."))
    reason = clean_text(reason, if_missing=_("A lock needs a reason: say how the threshold was chosen."))
    locks = locks_of(reading)
    for earlier in locks.filter(model=version):
        message = _("%(model)s was locked at entry %(entry)s, and a test result is recorded only once.")
        raise Conflict(
            message % {"model": version.full_name, "entry": earlier.entry},
            list(entries_of(actor.corpus).filter(number=earlier.entry or 0)),
        )
    evaluation = evaluate(replace(reading, opens_test=True), "test")
    if not evaluation.confusion.table.total:
        raise Invalid(
            _("There is nothing to lock: no test sentence has both a reference and this model’s score.")
        )

    test_content = version.predictions_batch.options["test_content"]
    twin = locks.filter(model__predictions_batch__options__test_content=test_content).first()
    lock = EvaluationLock(
        model=version,
        threshold=abs(float(threshold)),  # -0.0 would not come back from SQLite as it was sealed
        rule_version=reading.rule.version,
        result={
            "table": dict(zip(CELLS, evaluation.confusion.table.cells, strict=True)),
            "excluded": evaluation.confusion.excluded,
            "measures": evaluation.measures,
            "target": sorted(reading.target),
            "votes": sorted(reading.votes),
            "opened_before_as": twin.model.full_name if twin else "",
        },
    )
    details = {"threshold": lock.threshold, **lock.result}
    return trail.append(
        actor, Action.EVALUATION_LOCKED, new=version.full_name, reason=reason, details=details, rows=[lock]
    )
