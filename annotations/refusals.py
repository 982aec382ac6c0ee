"""The ways in which a request is turned down. Each carries a message for the person who asked."""

from collections.abc import Sequence
from typing import Any


class Refusal(Exception):
    status = 400


class NotAllowed(Refusal):
    """The wrong role, or the wrong person."""

    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    """Things are no longer as the person saw them. `changes` are the entries that they missed."""

    status = 409

    def __init__(self, message: str, changes: Sequence[Any] = ()) -> None:
        super().__init__(message)
        self.changes = changes


class Invalid(Refusal):
    status = 422


class TooOften(Refusal):
    status = 429
