"""Paging by key, so that rows that come or go meanwhile shift no page."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from pydantic import BaseModel, Field

Row = TypeVar("Row")


class PageIn(BaseModel):
    after: int = Field(0, ge=0, lt=2**63, description="The `next` of the page before.")
    limit: int = Field(100, ge=1, le=5000)

    @property
    def to_fetch(self) -> int:
        """The row past the limit shows that there is a next page."""
        return self.limit + 1

    def cut(self, fetched: Iterable[Row], key: Callable[[Row], int]) -> tuple[list[Row], int | None]:
        """The page's rows, and its `next`."""
        rows = list(fetched)
        return rows[: self.limit], key(rows[self.limit - 1]) if len(rows) > self.limit else None
