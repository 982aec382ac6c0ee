"""Following an import that runs in the background."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect

from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.job_kinds import PREVIEW
from annotations.models import Job
from annotations.permissions import SIGNED_IN, corpora_of
from annotations.queries.importing.passport import passports
from annotations.queries.reading import reading_of
from annotations.refusals import NotFound
from annotations.web.base import page, show, user_of


def own_job(request: HttpRequest, job_id: int) -> Job:
    found = Job.objects.filter(id=job_id, user=user_of(request)).first()
    if found is None:
        raise NotFound(_("There is no such import of yours."))
    corpus_to_import_into(found.user, found.corpus_slug)  # they may have lost the role since
    return found


@page(SIGNED_IN)
def job(request: HttpRequest, job_id: int) -> HttpResponse:
    found = own_job(request, job_id)
    if found.kind == PREVIEW:
        preview = reverse("upload_preview", args=[found.pk])
        return HttpResponseClientRedirect(preview) if request.headers.get("HX-Request") else redirect(preview)
    context: dict[str, object] = {"job": found}
    corpus = corpora_of(user_of(request)).filter(slug=found.corpus_slug).first()
    if corpus and found.status == Job.Status.DONE:
        readings = reading_of(corpus).every_question
        own = [
            (reading, each)
            for reading in readings
            for each in passports(reading)
            if each.entry.number == found.options.get("entry")
        ]
        counts = own[0][1].batch.counts if own else {}
        is_new = found.options.get("founds")
        context |= {
            "corpus": corpus,
            "passports": own,
            "has_table": any(each.is_routed for each in readings)
            and (counts.get("references") or not is_new),
            "is_uncoded": is_new and not (counts.get("references") or counts.get("coder_labels")),
        }
    return show(request, None, "importing/job.html", context)
