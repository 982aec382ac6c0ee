"""A coder's own labels, and correcting one. Nothing here tells of anyone else's, or of a reference."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from annotations.actions.coding.labels import code_offered_sentence
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.coding.own_labels import CODED, labelled_by, own_codings
from annotations.queries.reading import reading_of
from annotations.queries.rounds.training import score_in
from annotations.queries.rounds.work import rounds_of
from annotations.queries.visible import entries_about, published
from annotations.refusals import NotFound
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.coding.cards import cards_of
from annotations.web.coding.coding_forms import AnswersForm, field_name

PER_PAGE = 30


@page((Role.CODER,))
def own_labels(request: HttpRequest, actor: Actor) -> HttpResponse:
    corpus, questions = actor.corpus, actor.corpus.rule.codebook.questions
    shown = Paginator(labelled_by(actor), PER_PAGE).get_page(request.GET.get("page"))
    times = {row["record_id"]: row["last"] for row in shown}
    listed = published(corpus).filter(record_id__in=times).select_related("erasure")
    sentences = {each.record_id: each for each in listed}
    codings = own_codings(actor, [each.pk for each in sentences.values()])
    rows = []
    for record_id, time in times.items():
        own = codings[sentences[record_id].pk]
        # Whoever recodes a sentence does not see their earlier label.
        answers = [
            (each, None if each.needs_recoding(*own[each.key][1:]) else own[each.key].key)
            for each in questions
            if each.key in own
        ]
        if answers:
            rows.append({"sentence": sentences[record_id], "time": time, "answers": answers})
    trainings = (each for each in rounds_of(corpus).filter(is_training=True) if actor.name in each.coders)
    context = {
        "reading": reading_of(corpus),
        "page": shown,
        "rows": rows,
        "scores": [score for each in trainings if (score := score_in(corpus, each, actor.name)).is_final],
    }
    return show(request, actor, "coding/own_labels.html", context)


@page((Role.CODER,), READ_WRITE)
def correct_label(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    corpus, codebook = actor.corpus, actor.corpus.rule.codebook
    sentence = published(corpus).filter(pk=sentence_id, erasure=None).first()
    own = own_codings(actor, [sentence_id])[sentence_id] if sentence else {}
    if not sentence or not own:
        raise NotFound(_("You have no label on this sentence."))
    # A changed answer can call for a question that was not put to them before.
    asked = set(own)
    for question in codebook.questions:
        asked |= {question.key} if question.parent in asked else set()
    form = AnswersForm(codebook, request.POST or None, asked)
    for question in form.asked:
        if label := question.key in own and question.read_given(*own[question.key][1:]):
            form.initial[field_name(codebook, question)] = label.name
    with Attempt() as attempt:
        if form.is_valid():
            note = request.POST.get("text", "")
            code_offered_sentence(actor, sentence_id=sentence_id, answers=form.answers, note=note)
            messages.success(request, _("Your label is corrected."))
            return go(actor, "own_labels")
    steps = entries_about(corpus, sentence_id, sentence.record_id).filter(actor=actor.name)
    notes = [each.remark.text if each.reason_digest else "" for each in steps if each.action in CODED]
    context = {
        "reading": reading_of(corpus),
        "card": cards_of(corpus, [sentence_id], {sentence_id: form.asked})[0],
        "form": form,
        "note": request.POST.get("text", notes[-1] if notes else ""),
    }
    return show(request, actor, "coding/correct.html", context, refusal=attempt.refusal)
