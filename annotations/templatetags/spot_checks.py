"""What a spot check's page and the report both show of it."""

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotations.queries.spot_checks.estimates import SpotResult, StratumRow
from annotations.web.figures.charts import Axis, Series, as_count, bar_chart
from annotations.web.figures.parts import MOST_BARS
from annotations.web.reading_params import sentences_url

register = template.Library()


@register.simple_tag
def frame_url(spot: SpotResult, row: StratumRow) -> str:
    return sentences_url(spot.then, **row.filters)


@register.simple_tag
def misses_chart(spot: SpotResult) -> SafeString:
    strata = spot.strata if 1 < len(spot.strata) <= MOST_BARS else []
    rows = [*strata, spot.total]
    missed = [*(row.missed for row in strata), spot.misses.missed]
    return bar_chart(
        _("Missed sentences: found in the sample, and estimated for the frame"),
        [row.name or _("All") for row in rows],
        [
            Series(_("Found in the sample"), [row.found for row in rows]),
            Series(
                # xgettext:no-python-format
                _("Estimated, with 95% interval"),
                [each.value for each in missed],
                [(each.low, each.high) for each in missed],
            ),
        ],
        axis=Axis(_("Missed sentences"), as_count, high=None, whole=True),
    )
