"""How far the evidence carries each of six kinds of claim. Their templates give the reasons."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.models import ReferencePath
from annotations.queries.figures.confusion import PATHS_FROM_VOTES
from annotations.queries.figures.report import Report
from annotations.queries.rules.versions import models_of
from annotations.stats.confusion import Rate, rate


class Support(models.TextChoices):
    YES = "yes", _("supported")
    PARTLY = "partly", _("supported in part")
    NO = "no", _("not supported")


@dataclass(frozen=True)
class Claims:
    report: Report

    @cached_property
    def circular(self) -> bool:
        """Whether the references came, or may have come, from the votes that they are compared with."""
        from_votes = {*PATHS_FROM_VOTES, ReferencePath.IMPORTED}
        return self.report.reading.model is None and bool(from_votes & set(self.report.confusion.paths))

    @property
    def targets_among_sent(self) -> Rate:
        return self.report.confusion.table.rates["ppv"]

    @property
    def targets_among_unsent(self) -> Rate:
        table = self.report.confusion.table
        return rate(table.fn, table.not_sent)

    @property
    def routing_tracks_reference(self) -> bool:
        """Never by construction, where the rate among the sent has no interval."""
        low, high = self.targets_among_sent.low, self.targets_among_unsent.high
        return low is not None and high is not None and low > high

    @cached_property
    def has_models(self) -> bool:
        return models_of(self.report.reading).filter(question=self.report.reading.question.key).exists()

    @property
    def policy_was_tested(self) -> bool:
        reading = self.report.reading
        locked = [(test.lock.model, test.lock.threshold) for test in self.report.locked_tests]
        return (reading.model, reading.threshold) in locked

    @property
    def errors_were_counted(self) -> bool:
        table = self.report.confusion.table
        return bool(table.sent) and not table.by_construction

    @property
    def misses_were_looked_for(self) -> bool:
        """By a spot check, or by references on unsent sentences that owe nothing to the scores."""
        independent = self.report.confusion.table.not_sent and not self.circular
        return bool(independent or self.report.telling_spot_checks)

    @property
    def kinds(self) -> list[tuple[str, Any, Support]]:
        """(key, name, how far it is supported). Association and decision are claims about routing."""
        report, table = self.report, self.report.confusion.table
        whole = not report.confusion.excluded
        one_clean_test = len(report.locked_tests) == 1 and not report.splits_overlap
        predicts = ("prediction", _("Prediction"), _support(report.locked_tests, fully=one_clean_test))
        if not report.reading.target:
            described = _support(report.referenced, fully=report.referenced == report.sentences)
            return [
                ("description", _("Description"), described),
                ("generalisation", _("Generalisation"), Support.NO),
                predicts,
                ("cause", _("Cause"), Support.NO),
            ]
        return [
            (
                "description",
                _("Description"),
                _support(table.total, fully=whole and not table.by_construction),
            ),
            (
                "association",
                _("Association"),
                _support(self.routing_tracks_reference, fully=not self.circular),
            ),
            ("generalisation", _("Generalisation"), _support(report.telling_spot_checks)),
            predicts,
            ("cause", _("Cause"), Support.NO),
            ("decision", _("Decision"), _support(self.errors_were_counted and self.misses_were_looked_for)),
        ]


def _support(evidence: object, *, fully: bool = False) -> Support:
    if not evidence:
        return Support.NO
    return Support.YES if fully else Support.PARTLY
