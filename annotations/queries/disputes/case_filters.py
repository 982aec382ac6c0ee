"""Searching and filtering objections. The list and the API share it."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field

from annotations.formats.folding import fold
from annotations.models import Corpus, Entry, Objection
from annotations.permissions import ids_of
from annotations.queries.corpora.search import LONGEST_SEARCH, MOST_WORDS, in_any_case
from annotations.queries.disputes.cases import objections_of, time_to_decide
from annotations.queries.reading import question_in

NOBODY = "-"


def _search(corpus: Corpus, text: str) -> Q:
    text = text[:LONGEST_SEARCH].strip()
    words = text.split()[:MOST_WORDS]
    in_text = Q(*(Q(sentence__folded__contains=fold(word)) for word in words))
    steps = Entry.objects.filter(corpus=corpus, action__in=Objection.STATUS_AFTER, number__lte=corpus.head)
    written = steps.filter(*(in_any_case("remark__text", word) for word in words))
    numbered = Q(id=int(text)) if text.isdecimal() and len(text) < 18 else Q()
    return (
        in_text | in_any_case("sentence__record_id", text) | Q(id__in=written.values("objection")) | numbered
    )


class CaseFilters(BaseModel):
    """An empty value filters nothing."""

    q: str = Field(
        "",
        description="Words of the sentence, a justification or a reason; part of a record id; a case’s id.",
    )
    status: Objection.Status | None = None
    question: str | None = None
    filed_by: str = Field("", description="An account’s name, or `-` for the holders of notices.")
    assigned_to: str = Field("", description="An account’s name, or `-` for nobody.")
    overdue: bool = False

    def select(self, corpus: Corpus) -> QuerySet[Objection]:
        cases = objections_of(corpus)
        if self.q.strip():
            cases = cases.filter(_search(corpus, self.q))
        if self.status:
            cases = cases.filter(status=self.status)
        if self.question:
            cases = cases.filter(question=question_in(corpus.rule.codebook, self.question).key)
        for person, name in {"filed_by": self.filed_by, "assigned_to": self.assigned_to}.items():
            if name == NOBODY:
                cases = cases.filter((person, None))
            elif name:
                account = User.objects.filter(username=name).first()
                cases = cases.filter((f"{person}__in", ids_of(corpus, account.pk) if account else ()))
        if self.overdue:
            late = Q(status__in=Objection.PENDING, status_since__lt=timezone.now() - time_to_decide(corpus))
            cases = cases.filter(late) if corpus.decision_days and not corpus.archived else cases.none()
        return cases
