"""What a reader of test-split figures must be told about that split."""

from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotations.models import Batch, EvaluationLock, ModelVersion, ReferencePath
from annotations.queries.numbers import number
from annotations.queries.reading import Reading
from annotations.queries.tallies import outlined


def locks_of(reading: Reading) -> QuerySet[EvaluationLock]:
    """Those of every model of the reading's question, up to its entry."""
    locks = EvaluationLock.objects.filter(
        corpus=reading.corpus, entry__lte=reading.entry, model__question=reading.question.key
    )
    return locks.select_related("model").order_by("entry")


def _test_batches(reading: Reading, model: ModelVersion) -> QuerySet[Batch]:
    its = replace(reading, model=model).prediction_batches
    return Batch.objects.filter(id__in=its, counts__test_predictions__gt=0)


def digests_of_test(reading: Reading, model: ModelVersion) -> set[str]:
    """One for each import that gave the version predictions on the test split."""
    return {batch.options["test_content"] for batch in _test_batches(reading, model)}


def locks_opened(reading: Reading) -> str:
    opened = locks_of(reading).count()
    if not opened:
        return _("No lock has been opened on the test split yet.")
    return ngettext(
        "%(count)s lock has been opened on the test split.",
        "%(count)s locks have been opened on the test split. The best of several flatters its model.",
        opened,
    ) % {"count": opened}


def other_path(reading: Reading) -> str:
    """Empty unless the test split's references came about differently from the other splits'."""
    paths: dict[bool, set[str]] = {True: set(), False: set()}
    for tally in outlined(reading.by_votes):
        state = tally.standing.state
        if state.path not in ("", ReferencePath.OBJECTION, ReferencePath.APPEAL):
            paths[state.split == "test"].add(state.shown_path)
    if not all(paths.values()) or paths[True] == paths[False]:
        return ""
    test, others = (
        ", ".join(str(path.label) for path in ReferencePath if path in paths[side]) for side in (True, False)
    )
    return _(
        "The test split’s references came by another path (%(test)s) than the other splits’ (%(others)s), "
        "so their figures are not directly comparable."
    ) % {"test": test, "others": others}


def lock_caveats(reading: Reading) -> list[str]:
    """For figures that include the test split. None while the model's test is withheld."""
    lock = locks_of(reading).filter(model=reading.model).first()
    if lock is None:
        return []
    found = [locks_opened(reading), other_path(reading)]
    if earlier := lock.result["opened_before_as"]:
        message = _(
            "The same test predictions had been opened before as %(model)s, so this lock was not blind."
        )
        found.append(message % {"model": earlier})
    if _test_batches(reading, lock.model).filter(entry__gt=lock.entry).exists():
        found.append(_("Test predictions were added after the lock. The locked result leaves them out."))
    read_keys = reading.question.read_keys
    as_locked = lock.threshold, read_keys(lock.result["target"]), read_keys(lock.result["votes"])
    votes = reading.votes if lock.model.kind != lock.model.Kind.SCORE else as_locked[2]
    if reading.target and as_locked[1] and (reading.threshold, reading.target, votes) != as_locked:
        message = _(
            "The test was locked at threshold %(threshold)s under rule %(rule)s. A table with another "
            "threshold or other labels is not the locked result: they were chosen after it was open."
        )
        found.append(message % {"threshold": number(lock.threshold), "rule": lock.rule_version})
    return [caveat for caveat in found if caveat]
