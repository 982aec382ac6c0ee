"""References that were set with a model's output in view, and what its figures have to say about them."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.models import ReferencePath
from annotations.queries.numbers import percent
from annotations.queries.tallies import Tally
from annotations.stats.confusion import Rate, rate

ANOTHER_MODELS_LABELS = gettext_lazy(
    "Some of these references are another model’s labels, confirmed in review. "
    "They favour a model that makes the same mistakes."
)


class Checked(NamedTuple):
    """Those that came of confirming or correcting the model's own label. Its other figures omit them."""

    agreeing: Rate = rate(0, 0)
    confirmed: int = 0

    @classmethod
    def of(cls, judged: Iterable[tuple[Tally, bool]]) -> "Checked":
        """Each tally with whether the model agrees with its reference."""
        sizes = [(tally.sentences, agrees, tally.standing.state.path) for tally, agrees in judged]
        agreeing, total = sum(size for size, agrees, _path in sizes if agrees), sum(each[0] for each in sizes)
        confirmed = sum(size for size, _agrees, path in sizes if path == ReferencePath.MODEL)
        # Corrections alone would say that the model is never right.
        return cls(rate(agreeing, total) if confirmed else Rate(None, agreeing, total, None, None), confirmed)

    def as_json(self) -> dict[str, Any]:
        share = {name: value for name, value in asdict(self.agreeing).items() if name != "range"}
        return {"n": self.agreeing.denominator, "confirmed": self.confirmed, "agreeing": share}

    def caveats(self, paths_counted: Collection[str]) -> list[str]:
        share, found = self.agreeing, []
        if share.denominator and not self.confirmed:
            line = _("References kept apart, as they were set on objection with this model in view: %(all)s.")
            found.append(line % {"all": share.denominator})
        elif share.denominator:
            line = _(
                "Kept apart: references that reviewers set by checking this model’s label. "
                "Confirmed: %(confirmed)s. Corrected: %(corrected)s."
            )
            line += " " + _(
                "The model agrees with %(agreeing)s of these %(all)s "
                "(%(share)s; 95%% interval %(low)s to %(high)s). That flatters it, "
                "since its label was in view; a spot check is coded blind."
            )
            counts = {"agreeing": share.numerator, "all": share.denominator, "confirmed": self.confirmed}
            shares = {
                "share": percent(share.value or 0),
                "low": percent(share.low or 0),
                "high": percent(share.high or 0),
            }
            found.append(line % (counts | shares | {"corrected": share.denominator - self.confirmed}))
        if ReferencePath.MODEL in paths_counted:
            found.append(str(ANOTHER_MODELS_LABELS))
        if ReferencePath.OBJECTION in paths_counted or ReferencePath.APPEAL in paths_counted:
            found.append(
                _("References corrected on objection may have been set with the model’s output in view.")
            )
        return found
