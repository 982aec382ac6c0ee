"""Whether what a round's unsealed columns say is borne out by the trail and the sealed rows."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q

from annotations.models import Action, Assignment, CoderLabel, Corpus, Entry, Round, ScoredAnswer
from annotations.queries.rounds.work import Status, rounds_of


def unsound_rounds(corpus: Corpus) -> Iterator[Round]:
    closed = {each.facts["round"] for each in Entry.objects.filter(corpus=corpus, action=Action.ROUND_CLOSED)}
    labelled = Exists(CoderLabel.objects.filter(sentence=OuterRef("sentence"), coder=OuterRef("coder")))
    answered = Exists(ScoredAnswer.objects.filter(assignment=OuterRef("pk")))
    unfounded = Q(~labelled, ~answered, status=Status.DONE) | Q(round__closed=True, status=Status.WAITING)
    for each in rounds_of(corpus):
        misstated = not corpus.has_rounds or each.closed != (each.number in closed)
        if misstated or Assignment.objects.filter(unfounded, round=each).exists():
            yield each
