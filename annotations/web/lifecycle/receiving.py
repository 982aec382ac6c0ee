"""Loading a corpus's file: the upload, and a look at what it holds before anything is stored."""

import secrets

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import LONGEST_TEXT
from annotations.actions.corpora.receiving import contents_of, free_name
from annotations.actions.importing.jobs import discard_job, resume_job, waiting_job
from annotations.models import Job
from annotations.permissions import SIGNED_IN, require_may_create_corpus
from annotations.problems import BadFile
from annotations.refusals import Refusal
from annotations.web.base import READ_WRITE, page, show, user_of
from annotations.web.importing.jobs import own_job

KIND = "corpus_file"


class FileForm(forms.Form):
    file = forms.FileField(label=_("The corpus’s file"), widget=forms.FileInput({"accept": ".zip"}))


class ReceiveForm(forms.Form):
    corpus = forms.CharField(label=_("Its name here"), max_length=60)
    text = forms.CharField(label=_("Reason"), max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2}))


@page(SIGNED_IN, READ_WRITE)
def receive(request: HttpRequest) -> HttpResponse:
    require_may_create_corpus(user_of(request))
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    if form.is_valid():
        unnamed = f"file-{secrets.token_hex(4)}"
        job = waiting_job(
            user_of(request), kind=KIND, slug=unnamed, options={}, files=[form.cleaned_data["file"]]
        )
        try:
            contents_of(*job.folder.glob("*/*"))
            return redirect("receive_preview", job.pk)
        except BadFile as error:
            discard_job(job)
            form.add_error("file", error.describe(gettext))
    return show(request, None, "lifecycle/receive.html", {"form": form})


@page(SIGNED_IN, READ_WRITE)
def receive_preview(request: HttpRequest, job_id: int) -> HttpResponse:
    job = own_job(request, job_id)
    files = list(job.folder.glob("*/*"))
    if (job.kind, job.status) != (KIND, Job.Status.WAITING) or not files:
        return redirect("job", job.pk)
    if "cancel" in request.POST:
        discard_job(job)
        return redirect("home")
    contents = contents_of(*files)
    form = ReceiveForm(
        request.POST if request.method == "POST" else None, initial={"corpus": contents.corpus}
    )
    if form.is_valid():
        try:
            slug = free_name(job.user, form.cleaned_data["corpus"]).slug
            resume_job(job, kind=KIND, slug=slug, options={"reason": form.cleaned_data["text"]})
            return redirect("job", job.pk)
        except Refusal as refusal:
            form.add_error("corpus", str(refusal))
    return show(request, None, "lifecycle/receive_preview.html", {"form": form, "contents": contents})
