"""A line of sentences that people take one at a time: review, and both kinds of reconciliation."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from annotations.permissions import Actor
from annotations.web.base import go, whole_number


@dataclass(frozen=True)
class Line:
    take: Callable[..., int | None]  # (actor, *, skipping); holds a sentence with `claims.hand_out`
    waiting: Callable[[Actor], Sized]
    sentence_page: str
    page_when_done: str
    all_taken: Any  # said when sentences still wait, but none for this person

    def go_to_next(self, request: HttpRequest, actor: Actor, **place: int | None) -> HttpResponse:
        """`place` is for `take`: the sentence that is being skipped, or was just done."""
        if sentence_id := self.take(actor, **place):
            return go(actor, self.sentence_page, sentence_id)
        if self.waiting(actor):
            messages.info(request, self.all_taken)
        return go(actor, self.page_when_done)

    def start_or_skip(self, request: HttpRequest, actor: Actor) -> HttpResponse:
        return self.go_to_next(request, actor, skipping=whole_number(request.POST.get("skip")))
