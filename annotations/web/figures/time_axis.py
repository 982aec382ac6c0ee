"""A chart's axis for a stretch of time, from seconds to years."""

from datetime import UTC, datetime, tzinfo
from math import ceil, floor
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest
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


def readers_zone(request: HttpRequest) -> tzinfo:
    """The one in which pages show times: prigovor.js names it, and without scripts it is UTC."""
    try:
        return ZoneInfo(request.COOKIES.get("zone", "UTC"))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return UTC


def time_axis(first: datetime, last: datetime, zone: tzinfo = UTC) -> Axis:
    """Its values are seconds since `first`. It runs a little past `last`, so that the last value shows."""
    start, span = first.timestamp(), max((last - first).total_seconds() * 1.08, 2)
    step = next((step for step in STEPS if span / step < MOST_TICKS), STEPS[-1])
    # Ticks are round on the reader's clock, also after it was put forward or back.
    on_clock = first.astimezone(zone).replace(tzinfo=UTC).timestamp()
    rounds = range(ceil(on_clock / step), floor((on_clock + span) / step) + 1)
    moments = {datetime.fromtimestamp(n * step, UTC).replace(tzinfo=zone).timestamp() for n in rounds}
    ticks = sorted(moment - start for moment in moments if start <= moment <= start + span)
    # Each language orders and punctuates a date in its own way, so the formats are translated too.
    pattern = (
        "H:i:s" if step < MINUTE else "H:i" if step < DAY else _("j M") if step < 120 * DAY else _("M Y")
    )
    return Axis(
        _("From %(day)s, in %(zone)s")
        % {"day": date_format(first.astimezone(zone), _("j M Y")), "zone": zone},
        lambda seconds: date_format(datetime.fromtimestamp(round(start + seconds), zone), pattern),
        high=span,
        ticks=ticks,
    )
