"""The page on which a coder labels one sentence after another. Any blind queue can be served through it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from annotations.actions import reservations
from annotations.codebook.codebook import Codebook
from annotations.codebook.diff import rule_diff
from annotations.codebook.question import Label, Question, names_in
from annotations.models import Action, CoderLabel, Entry, ScoredAnswer
from annotations.models.database import snapshot
from annotations.permissions import Actor
from annotations.queries.coding.own_labels import rule_last_coded_under
from annotations.queries.coding.pool import questions_for
from annotations.queries.corpora.sentences import sentence_id_of
from annotations.queries.reading import reading_of
from annotations.queries.rounds.workload import Workload
from annotations.queries.rules.versions import rule_in
from annotations.refusals import Refusal
from annotations.web.answers import DIGITS, keys_for
from annotations.web.base import asks_for_json, show, whole_number
from annotations.web.coding.cards import Card, cards_of
from annotations.web.coding.coding_forms import AnswersForm, StepForm, accepted, field_name
from annotations.web.coding.training import show_lessons
from annotations.web.unsent import kept_form

# Without n, s and u, which are for the note, skipping and undoing.
LABEL_KEYS = DIGITS + "abcdefghijklmopqrtvwxyz"


def missing_questions(actor: Actor, ids: list[int]) -> dict[int, list[Question]]:
    return questions_for(actor.corpus, actor.name, ids)


@dataclass(frozen=True)
class CodingQueue:
    name: str  # under which its sentences are reserved
    title: Any
    take: Callable[[Actor], list[int]]  # fills the coder's hand with `reservations.hold`, and returns it
    label: Callable[..., Entry]  # (actor, *, sentence_id, answers, note); releases the reservation
    undo: Callable[..., object]  # (actor, *, sentence_id); holds the sentence again
    last_label: Callable[[Actor], Entry | None]  # that can still be undone
    left: Callable[[Actor], int]
    questions: Callable[[Actor, list[int]], dict[int, list[Question]]] = missing_questions  # by sentence
    rounds: Callable[[Actor], Workload | None] = lambda actor: None

    def cards(self, actor: Actor, ids: list[int]) -> list[Card]:
        return cards_of(actor.corpus, ids, self.questions(actor, ids))


def _buttons(codebook: Codebook) -> list[tuple[Label, str]]:
    """Where one key can be the whole answer, each label is a button. Otherwise there are none."""
    question = codebook.questions[0]
    if codebook.has_several or question.takes_several or len(question.labels) > len(LABEL_KEYS):
        return []
    keys = keys_for([label.name for label in question.labels], LABEL_KEYS)
    return list(zip(question.labels, keys, strict=True))


def _previous(actor: Actor, queue: CodingQueue) -> dict[str, Any] | None:
    """The label or skip that Undo would take back, with what the form held."""
    entry = queue.last_label(actor)
    if skipped := reservations.last_skipped(actor, queue.name, after=entry.time if entry else None):
        return {"card": queue.cards(actor, [skipped])[0], "label": "", "note": "", "answers": []}
    if entry is None:
        return None
    codebook, pk = actor.corpus.rule.codebook, sentence_id_of(actor.corpus, entry.record_id)
    rows = CoderLabel.objects.filter(sentence=pk)
    if entry.action == Action.GOLD_CODED:
        rows = ScoredAnswer.objects.filter(assignment__sentence=pk)
    stored = rows.filter(entry=entry.number).values_list("question", "label")
    # A spot check stores no coder label, and its entry is about one question.
    given = {codebook.by_key[key]: codebook.by_key[key].name_of(label) for key, label in stored} or {
        codebook.by_key[entry.question]: entry.new_value
    }
    return {
        "card": cards_of(actor.corpus, [pk], {pk: list(given)})[0],
        "label": entry.new_value,
        "note": entry.remark.text if entry.reason_digest else "",
        "answers": [
            (field_name(codebook, question), name)
            for question, answer in given.items()
            for name in (question.takes_several and names_in(answer)) or [answer]
        ],
    }


def _act(request: HttpRequest, actor: Actor, queue: CodingQueue) -> tuple[list[int], dict[str, int]]:
    """Returns the coder's hand afterwards, and the query of the page to go on to."""
    sent, query = accepted(StepForm(request.POST)).cleaned_data, {}
    step, sentence_id = sent["step"], sent["sentence"] or 0
    if step == "skip":
        reservations.skip_sentence(actor, queue.name, sentence_id=sentence_id)
    elif step == "unskip":
        reservations.unskip_sentence(actor, queue.name, sentence_id=sentence_id)
        query["first"] = sentence_id
    elif step == "undo":
        queue.undo(actor, sentence_id=sentence_id)
        query["first"] = sentence_id
    elif step != "start":
        form = accepted(AnswersForm(actor.corpus.rule.codebook, request.POST, request.POST.getlist("asked")))
        entry = queue.label(actor, sentence_id=sentence_id, answers=form.answers, note=sent["text"])
        if entry.action == Action.TRAINING_ANSWERED:
            query["answered"] = sentence_id
    hand = queue.take(actor)
    if step == "start" and not hand:
        reservations.forget_skips(actor, queue.name)
        hand = queue.take(actor)
    return hand, query if hand else {**query, "finished": 1}


def _rule_change(actor: Actor) -> dict[str, Any]:
    if version := rule_last_coded_under(actor):
        older, newer = rule_in(actor.corpus, version).codebook, actor.corpus.rule.codebook
        return {"coded_under": version, "diff": rule_diff(older, newer, older_version=version)}
    return {}


def _show(
    request: HttpRequest, actor: Actor, queue: CodingQueue, refusal: Refusal | None = None
) -> HttpResponse:
    form = request.POST or kept_form(request, having="sentence")
    first = whole_number(form.get("sentence") or request.GET.get("first"))
    with snapshot():
        reading, left = reading_of(actor.corpus), queue.left(actor)
        hand, work = reservations.hand_of(actor, queue.name), queue.rounds(actor)
        in_training = bool(work is not None and work.training)
        # What was typed comes back with its own sentence, which may have left the hand meanwhile.
        is_written = (form.get("text") or "asked" in form) and not in_training
        if first and is_written and first not in hand and reservations.was_offered(actor, queue.name, first):
            hand.append(first)
        cards = queue.cards(actor, sorted(hand, key=lambda pk: pk != first))
        previous = None if in_training else _previous(actor, queue)
        asked = cards[0].get("questions", []) if cards else []
        context = {
            "title": queue.title,
            "reading": reading,
            "buttons": _buttons(reading.codebook),
            "form": AnswersForm(reading.codebook, form if first in hand and "asked" in form else None, asked),
            "cards": cards,
            "left": left,
            "finished": not left or "finished" in request.GET,
            "previous": previous,
            "served": {"cards": cards, "previous": previous, "inTraining": in_training},
            "work": work,
            **_rule_change(actor),
            "note": form.get("text", "") if first in hand else "",
        }
        if first not in hand:
            context["unsent"] = None  # that sentence has its label already
        return show(request, actor, "coding/page.html", context, refusal=refusal)


def coding_page(request: HttpRequest, actor: Actor, queue: CodingQueue) -> HttpResponse:
    """For a view that takes GET and POST. The page's script sends the same forms, and asks for JSON."""
    if request.method != "POST":
        return show_lessons(request, actor) or _show(request, actor, queue)
    for_script = asks_for_json(request)
    try:
        hand, query = _act(request, actor, queue)
    except Refusal as refusal:
        if for_script:
            return JsonResponse({"refusal": str(refusal)}, status=refusal.status)
        return _show(request, actor, queue, refusal)
    if for_script:
        if (work := queue.rounds(actor)) is not None and work.training:
            hand = []  # training goes a page at a time
        wanted = {"previous": _previous(actor, queue)} if request.POST.get("want") == "previous" else {}
        return JsonResponse({"cards": queue.cards(actor, hand), **wanted})
    return redirect(f"{request.path}?{urlencode(query)}" if query else request.path)
