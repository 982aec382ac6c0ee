"""The list of one's corpora."""

import django_tables2 as tables
from django.db.models import OuterRef, Subquery, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.models.summary import Outline
from annotations.permissions import SIGNED_IN, corpora_of, may_create_corpus
from annotations.templatetags.prigovor import count
from annotations.web.base import page, show, user_of
from annotations.web.tables import Listing, styled


class CorpusTable(Listing):
    title = tables.Column(_("Corpus"), linkify=("overview", [tables.A("slug")]))
    slug = tables.Column(_("Name"))
    size = tables.Column(_("Sentences"), attrs=styled("number"))

    def render_size(self, value: int) -> str:
        return count(value)


@page(SIGNED_IN)
def home(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    sizes = (
        Outline.objects.filter(corpus=OuterRef("pk"), question=0)
        .values("corpus")
        .annotate(size=Sum("count"))
        .values("size")
    )
    corpora = list(corpora_of(user).annotate(size=Subquery(sizes)))
    may_import = may_create_corpus(user)
    if len(corpora) == 1 and not may_import:
        return redirect("overview", corpora[0].slug)
    context = {
        "table": CorpusTable(request, [corpus for corpus in corpora if not corpus.archived]),
        "archived": [corpus for corpus in corpora if corpus.archived],
        "may_import": may_import,
    }
    return show(request, None, "corpora/home.html", context)
