"""The confusion table as the command and the API answer it."""

from typing import Any

from django.utils.translation import gettext as _

from annotations.queries.classifiers.evaluation import evaluate
from annotations.queries.classifiers.evaluation_locks import locks_of
from annotations.queries.figures.confusion import ALL, confusion, confusion_by
from annotations.queries.figures.label_table import LabelTable, label_table
from annotations.queries.figures.raters import CODER, coders_of, usual_rater
from annotations.queries.reading import USUAL_THRESHOLD, Reading
from annotations.queries.wording import why_no_table
from annotations.refusals import Invalid, NotFound

WITHOUT_A_TARGET = ("question", "entry", "split", "model", "rule_version")


def _lock_json(reading: Reading) -> dict[str, Any] | None:
    lock = locks_of(reading).filter(model=reading.model).first()
    if lock is None:
        return None
    return {
        **(lock.result["table"] if reading.target else {}),
        "measures": lock.result["measures"],
        "entry": lock.entry,
        "threshold": lock.threshold,
        "rule_version": lock.rule_version,
    }


def asked_label_table(reading: Reading, rater: str, split: str | None, by: str | None) -> LabelTable | None:
    """If a rater is named, or the question has no target and so no other table."""
    has_threshold = reading.threshold not in (USUAL_THRESHOLD, reading.policy.threshold)
    if not reading.target and (by or has_threshold or reading.model_gives_scores):
        raise Invalid(why_no_table(reading))
    if rater.startswith(CODER) and (name := rater.removeprefix(CODER)) not in coders_of(reading):
        raise NotFound(_("No coder “%(name)s” has answered this question.") % {"name": name})
    return label_table(reading, rater or usual_rater(reading), split) if rater or not reading.target else None


def confusion_json(
    reading: Reading, split: str | None = None, by: str | None = None, rater: str = ""
) -> dict[str, Any]:
    compared = asked_label_table(reading, rater, split, by)
    whole = confusion(reading, split)
    answer = whole.as_json()
    if not reading.target:
        answer = {name: answer[name] for name in WITHOUT_A_TARGET}
    if compared:
        answer["by_label"] = compared.as_json()
    if reading.model:
        answer["measures"] = evaluate(reading, whole.split).measures
    if reading.model and whole.split in ("test", ALL):
        answer |= {"locked": _lock_json(reading), "locks_opened": locks_of(reading).count()}
    if by:
        answer["groups"] = {
            value: part.as_json() for value, part in confusion_by(reading, whole.split, by).items()
        }
    return answer
