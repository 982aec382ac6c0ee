"""What follows an answer in training: the reference, its reason, and at the end the score."""

from django.http import HttpRequest, HttpResponse

from annotations.permissions import Actor
from annotations.queries.reading import reading_of
from annotations.queries.rounds.training import lessons_in, score_in
from annotations.web.base import show, whole_number


def show_lessons(request: HttpRequest, actor: Actor) -> HttpResponse | None:
    """None unless the address names a sentence that the coder has answered in training."""
    answered = whole_number(request.GET.get("answered"))
    lessons = lessons_in(actor.corpus, actor.name, answered) if answered else []
    if not lessons:
        return None
    assignment = lessons[0].answer.assignment
    context = {
        "reading": reading_of(actor.corpus),
        "sentence": assignment.sentence,
        "lessons": lessons,
        "score": score_in(actor.corpus, assignment.round, actor.name),
    }
    return show(request, actor, "coding/lessons.html", context)
