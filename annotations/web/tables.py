"""Ordinary lists: django-tables2 sorts and pages them, and `parts/table.html` draws them."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django_tables2 import Table
from django_tables2.data import TableData


def styled(name: str) -> dict[str, dict[str, str]]:
    """A column's `attrs`, to give its heading and cells a class such as `number`, `text` or `nowrap`."""
    return {"th": {"class": name}, "td": {"class": name}}


class Presorted(TableData):
    """Rows that come in order, have a length and slice themselves, so that only one page is read."""

    def __len__(self) -> int:
        return len(self.data)

    def order_by(self, aliases: object) -> None:
        pass


class Listing(Table):
    """Sorted and paged as the address asks."""

    rows_per_page = 50

    def __init__(self, request: HttpRequest, rows: Any, **options: Any) -> None:
        super().__init__(rows, **options)
        # Not RequestConfig, which lets the address ask for any number of rows.
        if sort := request.GET.get("sort"):
            self.order_by = sort
        self.paginator = Paginator(self.rows, self.rows_per_page)
        self.page = self.paginator.get_page(request.GET.get("page"))
