"""Locking a model's evaluation, which opens its figures on the test split."""

from dataclasses import replace

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text, refuse_if_out_of_date
from annotations.models import Action, Entry, EvaluationLock, Role
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.evaluation import evaluate
from annotations.queries.classifiers.evaluation_locks import digests_of_test, locks_of
from annotations.queries.reading import USUAL_THRESHOLD, reading_of
from annotations.refusals import Conflict, Invalid
from annotations.stats.confusion import CELLS


@action(Role.ADMIN)
def lock_evaluation(
    actor: Actor, *, model: str, reason: str, threshold: float | None = None, question: str = ""
) -> Entry:
    """Records the test result of one version under the rule in force. Only scores need a threshold."""
    refuse_if_out_of_date(actor)
    asked = reading_of(actor.corpus, question=question)
    reading = asked.varied(model=model, threshold=USUAL_THRESHOLD if threshold is None else threshold)
    version = reading.model
    if not model or version is None:
        raise Invalid(_("Name the model whose evaluation you lock."))
    if question and version.question != asked.question.key:
        message = _("%(model)s predicts another question: “%(name)s”.")
        raise Invalid(message % {"model": version.full_name, "name": reading.question.name})
    if reading.question in reading.codebook.retired:
        raise Invalid(_("This model’s question has been retired from the coding rule."))
    if threshold is None and reading.model_gives_scores:
        raise Invalid(_("This model gives scores, so its lock needs a threshold."))
    reason = clean_text(reason, if_missing=_("A lock needs a reason: say how the model was chosen."))
    locks = locks_of(reading)
    for earlier in locks.filter(model=version):
        message = _("%(model)s was locked at entry %(entry)s, and a test result is recorded only once.")
        raise Conflict(
            message % {"model": version.full_name, "entry": earlier.entry},
            list(entries_of(actor.corpus).filter(number=earlier.entry or 0)),
        )
    evaluation = evaluate(replace(reading, opens_test=True), "test")
    if not evaluation.has_figures:
        raise Invalid(
            _("There is nothing to lock: no test sentence has both a reference and this model’s prediction.")
        )

    its_test = digests_of_test(reading, version)
    twin = next((each for each in locks if digests_of_test(reading, each.model) & its_test), None)
    lock = EvaluationLock(
        model=version,
        threshold=abs(float(reading.threshold)),  # -0.0 would not come back from SQLite as it was sealed
        rule_version=reading.rule.version,
        result={
            "table": dict(zip(CELLS, evaluation.confusion.table.cells, strict=True)),
            "excluded": evaluation.excluded,
            "measures": evaluation.measures,
            "target": sorted(reading.target),
            "votes": sorted(reading.votes),
            "opened_before_as": twin.model.full_name if twin else "",
        },
    )
    details = {"threshold": lock.threshold, **lock.result}
    return trail.append(
        actor,
        Action.EVALUATION_LOCKED,
        question=reading.question,
        new=version.full_name,
        reason=reason,
        details=details,
        rows=[lock],
    )
