"""Trying what a form asks for, so that a refusal brings the same form back."""

from typing import Self

from annotations.refusals import Refusal


class Attempt:
    """A `with` block that a refusal ends early. The view then passes `refusal` to `show`."""

    refusal: Refusal | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        if isinstance(error, Refusal):
            self.refusal = error
        return self.refusal is not None
