"""The 2×2 table as CSV columns and as bars, the same on every page of figures."""

from collections.abc import Sequence

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotations.queries.wording import RATE_WORDS
from annotations.stats.confusion import CELLS, RATES, Rate, Table
from annotations.web.figures.charts import Axis, Series, as_percent, bar_chart
from annotations.web.figures.csv_tables import rate_cells, rate_columns

TABLE_COLUMNS = [
    *CELLS,
    *rate_columns(*RATES),
    *(name + end for name in RATES for end in ("_least", "_most")),
]
ERROR_RATES = ("fpr", "fnr")
MOST_BARS = 12


def table_cells(table: Table) -> list[float | None]:
    rates = table.rates.values()
    return [*table.cells, *rate_cells(*rates), *(end for rate in rates for end in rate.range or (None, None))]


def rate_series(name: str, rates: Sequence[Rate]) -> Series:
    return Series(name, [rate.value for rate in rates], [(rate.low, rate.high) for rate in rates])


def error_bars(name: str, tables: Sequence[tuple[str, Table]], *more: Series) -> SafeString:
    """Both error rates of each named table. Past MOST_BARS there is no chart: the table reads better."""
    if len(tables) > MOST_BARS:
        return SafeString()
    series = [
        rate_series(str(RATE_WORDS[rate][0]), [table.rates[rate] for _name, table in tables])
        for rate in ERROR_RATES
    ]
    series = [each for each in series if each.heights]
    # xgettext:no-python-format
    axis = Axis(_("Rate, with its 95% interval"), as_percent, high=None)
    return bar_chart(name, [title for title, _table in tables], [*series, *more], axis=axis)
