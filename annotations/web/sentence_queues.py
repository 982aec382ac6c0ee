"""A line of sentences that people take one at a time: review, and both kinds of reconciliation."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode

from annotations.models import Entry, Sentence
from annotations.permissions import Actor
from annotations.queries.undo import last_own_step
from annotations.queries.visible import published
from annotations.web.disputes.forms import step_of


def question_at_issue(request: HttpRequest) -> str | None:
    """Its name, if one was chosen. `on` turns to another question without changing a list's own."""
    return step_of(request)["question"] or request.GET.get("on") or request.GET.get("question")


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
    query: str = ""  # what its addresses carry from page to page
    other_step: str = ""  # finishes a sentence too, and is not undone here
    checks_labels: bool = False  # a model's, rather than what was sent

    def _url(self, actor: Actor, page: str, *args: int, **params: str) -> str:
        query = "&".join(filter(None, (self.query, urlencode(params))))
        return reverse(page, args=[actor.corpus.slug, *args]) + (query and f"?{query}")

    def go_to_next(self, request: HttpRequest, actor: Actor, **place: int | None) -> HttpResponse:
        """`place` is for `take`: the sentence that is being skipped, or was just done."""
        if sentence_id := self.take(actor, **place):
            return redirect(self._url(actor, self.sentence_page, sentence_id))
        if self.waiting(actor):
            messages.info(request, self.all_taken)
        return redirect(self._url(actor, self.page_when_done))

    def start_or_skip(self, request: HttpRequest, actor: Actor) -> HttpResponse:
        return self.go_to_next(request, actor, skipping=step_of(request)["skip"])

    def undo_offer(self, actor: Actor) -> dict[str, Any] | None:
        """For parts/undo.html: the person's last step in this line, while it can be taken back."""
        last = actor.has_role(self.role) and last_own_step(
            actor, self.step, unless_followed_by=self.other_step
        )
        if not last:
            return None
        sentence = published(actor.corpus).get(record_id=last.record_id)
        if not self.undoable(actor, sentence):
            return None
        codebook = actor.corpus.rule.codebook
        question = codebook.by_key[last.question]
        back_to = {"on": question.name} if codebook.has_several and question in codebook.questions else {}
        url = self._url(actor, self.sentence_page, sentence.pk, **back_to)
        return {"entry": last, "text": sentence.text, "url": url}

    def take_back(self, request: HttpRequest, actor: Actor, sentence_id: int, **which: str) -> HttpResponse:
        """Undoes the person's step on the sentence, and returns to the page that asked for it."""
        entry = self.undo(actor, sentence_id=sentence_id, **which)
        messages.success(request, f"{entry.title}: {entry.record_id}.")
        return redirect(request.get_full_path())
