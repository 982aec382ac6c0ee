"""Paging, the same on every list."""

from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest
from django_tables2 import Table

T = TypeVar("T", bound=Table)


def page_of(request: HttpRequest, rows: Any, per_page: int = 50) -> "Page[Any]":
    """A page number that is out of range gives the last page."""
    return Paginator(rows, per_page).get_page(request.GET.get("page"))


def paginated(request: HttpRequest, table: T, per_page: int) -> T:
    # Not RequestConfig, which lets the URL ask for any number of rows.
    table.order_by = request.GET.get("sort", "")
    table.page = page_of(request, table.rows, per_page)
    return table
