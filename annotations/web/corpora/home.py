"""The list of one's corpora."""

from django.db.models import OuterRef, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotations.models import StateGroup
from annotations.permissions import SIGNED_IN, corpora_of, may_create_corpus
from annotations.web.base import page, show, user_of


@page(SIGNED_IN)
def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    sizes = (
        StateGroup.objects.filter(corpus=OuterRef("pk"), question=0)
        .values("corpus")
        .annotate(size=Sum("count"))
        .values("size")
    )
    corpora = list(corpora_of(user).annotate(size=Subquery(sizes)))
    may_import = may_create_corpus(user)
    if len(corpora) == 1 and not may_import:
        return redirect("overview", corpora[0].slug)
    return show(request, None, "corpora/home.html", {"corpora": corpora, "may_import": may_import})
