"""The page on which a coder labels one sentence after another. Any blind queue can be served through it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from annotations.actions import reservations
from annotations.codebook.question import Question
from annotations.models import Entry, Sentence
from annotations.models.database import snapshot
from annotations.permissions import Actor
from annotations.queries.coding.pool import questions_for
from annotations.queries.reading import reading_of
from annotations.refusals import Refusal
from annotations.web.base import asks_for_json, show, whole_number
from annotations.web.unsent import kept_form

# Without n, s and u, which are for the note, skipping and undoing.
LABEL_KEYS = "1234567890abcdefghijklmopqrtvwxyz"


def missing_questions(actor: Actor, ids: list[int]) -> dict[int, list[Question]]:
    return questions_for(actor.corpus, actor.name, ids)


@dataclass(frozen=True)
class CodingQueue:
    name: str  # under which its sentences are reserved
    title: Any
    take: Callable[
        [Actor], list[int]
    ]  # fills the coder's hand with `reservations.hold`, and returns all of it
    label: Callable[..., object]  # (actor, *, sentence_id, label, note); releases the reservation
    undo: Callable[..., object]  # (actor, *, sentence_id); holds the sentence again
    last_label: Callable[[Actor], Entry | None]  # that can still be undone
    left: Callable[[Actor], int]
    questions: Callable[[Actor, list[int]], dict[int, list[Question]]] = missing_questions  # by sentence


def _cards(ids: list[int]) -> list[dict[str, Any]]:
    """All that a coder is told of a sentence."""
    texts = dict(Sentence.objects.filter(id__in=ids).values_list("id", "text"))
    return [{"id": pk, "text": texts[pk]} for pk in ids]


def _previous(actor: Actor, queue: CodingQueue) -> dict[str, Any] | None:
    """The label or skip that Undo would take back."""
    entry = queue.last_label(actor)
    if skipped := reservations.last_skipped(actor, queue.name, after=entry.time if entry else None):
        return {"card": _cards([skipped])[0], "label": "", "note": ""}
    if entry is None:
        return None
    card = Sentence.objects.values("id", "text").get(corpus=actor.corpus, record_id=entry.record_id)
    return {"card": card, "label": entry.new_value, "note": entry.remark.text if entry.reason_digest else ""}


def _act(request: HttpRequest, actor: Actor, queue: CodingQueue) -> tuple[list[int], dict[str, int]]:
    """Returns the coder's hand afterwards, and the query of the page to go on to."""
    form, query = request.POST, {}
    step, sentence_id = form.get("step"), whole_number(form.get("sentence")) or 0
    if step == "skip":
        reservations.skip_sentence(actor, queue.name, sentence_id=sentence_id)
    elif step == "unskip":
        reservations.unskip_sentence(actor, queue.name, sentence_id=sentence_id)
        query["first"] = sentence_id
    elif step == "undo":
        queue.undo(actor, sentence_id=sentence_id)
        query["first"] = sentence_id
    elif step != "start":
        queue.label(actor, sentence_id=sentence_id, label=form.get("label", ""), note=form.get("text", ""))
    hand = queue.take(actor)
    if step == "start" and not hand:
        reservations.forget_skips(actor, queue.name)
        hand = queue.take(actor)
    return hand, query if hand else {**query, "finished": 1}


def _show(
    request: HttpRequest, actor: Actor, queue: CodingQueue, refusal: Refusal | None = None
) -> HttpResponse:
    form = request.POST or kept_form(request, having="sentence")
    first = whole_number(form.get("sentence") or request.GET.get("first"))
    with snapshot():
        reading, left = reading_of(actor.corpus), queue.left(actor)
        hand = reservations.hand_of(actor, queue.name)
        # A note comes back with its own sentence, which may have left the hand while the coder was away.
        if (
            first
            and form.get("text")
            and first not in hand
            and reservations.was_offered(actor, queue.name, first)
        ):
            hand.append(first)
        cards, previous = _cards(sorted(hand, key=lambda pk: pk != first)), _previous(actor, queue)
        keys = iter(LABEL_KEYS)
        context = {
            "title": queue.title,
            "reading": reading,
            "choices": [(label, next(keys, "")) for label in reading.question.labels],
            "cards": cards,
            "left": left,
            "finished": not left or "finished" in request.GET,
            "previous": previous,
            "served": {"cards": cards, "previous": previous},
            "note": form.get("text", "") if first in hand else "",
        }
        if first not in hand:
            context["unsent"] = None  # that sentence has its label already
        return show(request, actor, "coding/page.html", context, refusal=refusal)


def coding_page(request: HttpRequest, actor: Actor, queue: CodingQueue) -> HttpResponse:
    """For a view that takes GET and POST. The page's script sends the same forms, and asks for JSON."""
    if request.method != "POST":
        return _show(request, actor, queue)
    for_script = asks_for_json(request)
    try:
        hand, query = _act(request, actor, queue)
    except Refusal as refusal:
        if for_script:
            return JsonResponse({"refusal": str(refusal)}, status=refusal.status)
        return _show(request, actor, queue, refusal)
    if for_script:
        wanted = {"previous": _previous(actor, queue)} if request.POST.get("want") == "previous" else {}
        return JsonResponse({"cards": _cards(hand), **wanted})
    return redirect(f"{request.path}?{urlencode(query)}" if query else request.path)
