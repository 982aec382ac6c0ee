"""A line of sentences that people take one at a time: review, and both kinds of reconciliation."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotations.models import Entry, Sentence
from annotations.permissions import Actor
from annotations.queries.undo import last_own_step
from annotations.web.base import go, whole_number


@dataclass(frozen=True)
class SentenceQueue:
    take: Callable[..., int | None]  # (actor, *, skipping); holds a sentence with `reservations.hand_out`
    waiting: Callable[[Actor], Sized]
    step: str  # the action that finishes a sentence
    undoable: Callable[[Actor, Sentence], Entry | None]
    undo: Callable[..., Entry]  # (actor, *, sentence_id)
    role: str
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

    def undo_offer(self, actor: Actor) -> dict[str, Any] | None:
        """For parts/undo.html: the person's last step in this line, while it can be taken back."""
        last = last_own_step(actor, self.step) if actor.has_role(self.role) else None
        if last is None:
            return None
        sentence = Sentence.objects.get(corpus=actor.corpus, record_id=last.record_id)
        if not self.undoable(actor, sentence):
            return None
        url = reverse(self.sentence_page, args=[actor.corpus.slug, sentence.pk])
        return {"entry": last, "text": sentence.text, "url": url}

    def take_back(self, request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
        """Undoes the person's step on the sentence, and returns to the page that asked for it."""
        entry = self.undo(actor, sentence_id=sentence_id)
        messages.success(request, f"{entry.title}: {entry.record_id}.")
        return redirect(request.path)
