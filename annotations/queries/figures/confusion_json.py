"""The confusion table as the command and the API answer it."""

from typing import Any

from annotations.queries.classifiers.evaluation import evaluate
from annotations.queries.classifiers.evaluation_locks import locks_of
from annotations.queries.figures.confusion import ALL, confusion, confusion_by
from annotations.queries.reading import Reading


def _lock_json(reading: Reading) -> dict[str, Any] | None:
    lock = locks_of(reading).filter(model=reading.model).first()
    if lock is None:
        return None
    return {
        **lock.result["table"],
        "measures": lock.result["measures"],
        "entry": lock.entry,
        "threshold": lock.threshold,
        "rule_version": lock.rule_version,
    }


def confusion_json(reading: Reading, split: str | None = None, by: str | None = None) -> dict[str, Any]:
    whole = confusion(reading, split)
    answer = whole.as_json()
    if reading.model:
        answer["measures"] = evaluate(reading, whole.split).measures
    if reading.model and whole.split in ("test", ALL):
        answer |= {"locked": _lock_json(reading), "locks_opened": locks_of(reading).count()}
    if by:
        answer["groups"] = {
            value: part.as_json() for value, part in confusion_by(reading, whole.split, by).items()
        }
    return answer
