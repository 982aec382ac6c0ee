"""Paging for what is no table of rows. Those are listings, in tables.py."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def page_of(request: HttpRequest, rows: Any, per_page: int = 50) -> "Page[Any]":
    """A page number that is out of range gives the last page."""
    return Paginator(rows, per_page).get_page(request.GET.get("page"))
