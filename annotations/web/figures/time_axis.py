"""A chart's axis for a stretch of time, from seconds to years."""

from datetime import UTC, datetime
from math import ceil, floor

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from annotations.web.figures.charts import Axis

MINUTE, HOUR, DAY = 60, 3600, 86_400
MOST_TICKS = 5
STEPS = (
    *(1, 5, 15, 30),
    *(minutes * MINUTE for minutes in (1, 2, 5, 15, 30)),
    *(hours * HOUR for hours in (1, 2, 6, 12)),
    *(days * DAY for days in (1, 2, 4, 7, 14, 30, 60, 120, 240, 365, 730, 1825)),
)


def time_axis(first: datetime, last: datetime) -> Axis:
    """Its values are seconds since `first`. It runs a little past `last`, so that the last value shows."""
    start, span = first.timestamp(), max((last - first).total_seconds() * 1.08, 2)
    step = next((step for step in STEPS if span / step < MOST_TICKS), STEPS[-1])
    ticks = [n * step - start for n in range(ceil(start / step), floor((start + span) / step) + 1)]
    # Each language orders and punctuates a date in its own way, so the formats are translated too.
    pattern = (
        "H:i:s" if step < MINUTE else "H:i" if step < DAY else _("j M") if step < 120 * DAY else _("M Y")
    )
    return Axis(
        _("From %(day)s, in UTC") % {"day": date_format(first.astimezone(UTC), _("j M Y"))},
        lambda seconds: date_format(datetime.fromtimestamp(round(start + seconds), UTC), pattern),
        high=span,
        ticks=ticks,
    )
