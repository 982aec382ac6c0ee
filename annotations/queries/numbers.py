"""Numbers in the reader's locale, never rounded into saying something false."""

from collections.abc import Iterable
from decimal import Decimal
from math import isclose

from django.utils.formats import number_format
from django.utils.translation import gettext

from annotations.stats.confusion import is_sent

MOST_PLACES = 17


def number(value: float) -> str:
    """With every digit that it has, and no more."""
    return number_format(f"{Decimal(repr(float(value))).normalize():zf}")


def score_beside(score: float, threshold: float, places: int = 2) -> str:
    """With more places where fewer would make it 0 or 1, or put it on the threshold's other side."""

    def faithful(shown: float) -> bool:
        return is_sent(shown, threshold) == is_sent(score, threshold) and (shown in (0, 1)) == (
            score in (0, 1)
        )

    return number(next(filter(faithful, (round(score, each) for each in range(places, MOST_PLACES))), score))


def roughly(value: float) -> str:
    """For the result of arithmetic, whose last digits are noise: 3 × 0.1 is 0.3."""
    return number(float(f"{value:.12g}"))


def fixed(value: float, places: int, *, ends: Iterable[float] = (0, 1)) -> str:
    """To so many places. A value that would only round to one of the `ends` is told from it: "<0.1"."""
    shown, sign = round(value, places), ""
    if shown in ends and not isclose(value, shown, rel_tol=1e-12, abs_tol=1e-12):
        sign, shown = ("<", shown + 10**-places) if value > shown else (">", shown - 10**-places)
    return sign + number_format(f"{shown:z.{places}f}")


def percent(share: float | None, places: int = 1) -> str:
    if share is None:
        return gettext("undefined")
    return gettext("%(number)s%%") % {"number": fixed(share * 100, places, ends=(0, 100))}
