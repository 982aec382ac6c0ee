"""Numbers in the reader's locale, never rounded into saying something false."""

from collections.abc import Iterable
from math import isclose

from django.utils.formats import number_format
from django.utils.translation import gettext


def number(value: float) -> str:
    """As short as it can be, in the reader's locale."""
    return number_format(f"{value:.6f}".rstrip("0").rstrip("."))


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
