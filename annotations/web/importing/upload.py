"""Uploading a file of labels, and checking how it is read before anything is stored."""

from dataclasses import asdict, replace
from itertools import count
from operator import attrgetter
from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.importing import jobs
from annotations.actions.importing.job_kinds import PREVIEW, preview_of
from annotations.formats.folding import fold
from annotations.formats.sources.mapping import ColumnMapping
from annotations.models import Job, Role
from annotations.permissions import SIGNED_IN, Actor, actor_in, require_may_create_corpus
from annotations.refusals import Conflict, Invalid, Refusal
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of, whole_number
from annotations.web.importing.approval_form import ApprovalForm, is_taken
from annotations.web.importing.columns_form import ColumnsForm
from annotations.web.importing.jobs import own_job
from annotations.web.importing.question_form import QuestionForm

SOURCE_NAMES = {
    "label_studio": "Label Studio",
    "doccano": "doccano",
    "prodigy": "Prodigy",
    "prigovor": "Prigovor",
}


def _free_name(file: str) -> str:
    stem = slugify(fold(PurePath(file).stem))[:50] or "corpus"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not is_taken(name))


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(each, initial) for each in data or [None]]


class FileForm(forms.Form):
    file = FilesField(
        label=gettext_lazy("File"),
        help_text=gettext_lazy(
            "A spreadsheet (XLSX, XLS, ODS), CSV, TSV, JSON, JSON Lines, Parquet, Stata, SPSS or plain text, "
            "or an export from "
            "Label Studio (JSON), doccano (zip), Prodigy or Prigovor. Up to 1 GB. "
            "If each coder has a file, choose them all."
        ),
        error_messages={"required": gettext_lazy("Choose a file.")},
        allow_empty_file=True,  # the preview says what is wrong with a file's content
    )


def _receive(request: HttpRequest, actor: Actor | None) -> HttpResponse:
    is_sent = request.method == "POST"
    form = FileForm(request.POST if is_sent else None, request.FILES or None, auto_id="%s")
    if not form.is_valid():
        return show(request, actor, "importing/upload.html", {"form": form})
    files = form.cleaned_data["file"]
    job = jobs.start_job(
        user_of(request),
        kind=PREVIEW,
        slug=actor.corpus.slug if actor else _free_name(files[0].name if len(files) == 1 else ""),
        options={"founds": actor is None, "mapping": {}, "round": 1},
        files=files,
    )
    return redirect("upload_preview", job.pk)


@page(SIGNED_IN, READ_WRITE)
def upload(request: HttpRequest) -> HttpResponse:
    require_may_create_corpus(user_of(request))
    return _receive(request, None)


@page((Role.ADMIN,), READ_WRITE)
def add_data(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _receive(request, actor)


def _reading_options(columns: ColumnsForm) -> dict[str, Any]:
    mapping, previewed = columns.mapping, columns.previewed
    opening = attrgetter("encoding", "sheet", "coder_per_file")
    if not columns.shown.header or opening(mapping) == opening(previewed):
        return {"mapping": mapping.to_json()}
    # The columns may be others now, so the choices hold only for those that are still there.
    left_open = ColumnMapping(
        encoding=mapping.encoding,
        sheet=mapping.sheet,
        missing=mapping.missing,
        coder_per_file=mapping.coder_per_file,
    )
    return {
        "mapping": left_open.to_json(),
        "chosen": {
            "mapping": replace(mapping, coder_per_file=previewed.coder_per_file).to_json(),
            "shown": columns.shown.header,
        },
    }


def _question_options(columns: ColumnsForm, questions: list[QuestionForm]) -> dict[str, Any]:
    renamed, options = columns.renamed(), dict[str, Any]()
    for form in questions:
        choices = replace(form.choices, parent=renamed.get(form.choices.parent, form.choices.parent))
        name = renamed.get(form.question.name, form.question.name)
        if name not in columns.shown.corpus_questions:
            options.setdefault(name, {"choices": asdict(choices), "added": form.cleaned_data["more"]})
    return {"questions": options} if columns.shown.uses else {}


def _go_on(
    request: HttpRequest,
    job: Job,
    columns: ColumnsForm,
    questions: list[QuestionForm],
    approval: ApprovalForm,
) -> None:
    """Imports only what the page has shown. After any change to that, the file is previewed again."""
    if not all(form.is_valid() for form in (columns, *questions, approval)):
        raise Invalid(_("Nothing is stored yet. Correct what is marked below."))
    same_person = approval.same_person()
    options = {
        **job.options,
        **_reading_options(columns),
        **_question_options(columns, questions),
        "same_person": job.options.get("same_person", {}) | same_person,
        "round": job.options["round"] + 1,
    }
    is_as_shown = columns.mapping == columns.previewed and not columns.shown.problems
    is_as_shown &= all(form.is_as_shown for form in questions)
    # In a new corpus, a coder's name changes nothing that the preview counts.
    is_as_shown &= job.options["founds"] or same_person.items() <= approval.previewed.items()
    importing = "import" in request.POST
    if importing and not is_as_shown:
        messages.info(request, _("Nothing is stored yet. Check what your changes do, then import."))
    slug = approval.cleaned_data.get("corpus", job.corpus_slug)
    jobs.resume_job(job, kind="labels" if importing and is_as_shown else PREVIEW, slug=slug, options=options)


@page(SIGNED_IN, READ_WRITE)
def upload_preview(request: HttpRequest, job_id: int) -> HttpResponse:
    job = own_job(request, job_id)
    if job.kind != PREVIEW:
        return redirect("job", job.pk)
    if "discard" in request.POST:
        jobs.discard_job(job)
        messages.info(request, _("The uploaded file was deleted."))
        return redirect("home")
    actor = None if job.options["founds"] else actor_in(job.corpus_slug, job.user)
    if actor:
        actor.require(Role.ADMIN)
    context: dict[str, Any] = {
        "job": job,
        "upload_url": reverse("add_data", args=[job.corpus_slug]) if actor else reverse("upload"),
    }
    refusal: Refusal | None = None
    if shown := preview_of(job):
        data = request.POST or None
        # Fields go by position, so those of an earlier preview could mean other columns and labels.
        if data and whole_number(data.get("round")) != job.options["round"]:
            data, refusal = None, Conflict(_("This preview was changed in another window. Check it again."))
        columns, approval = ColumnsForm(shown, data), ApprovalForm(job, shown, data)
        questions = [QuestionForm(shown, question, job.options, data) for question in shown.new_questions]
        context |= {
            "shown": shown,
            "columns": columns,
            "questions": questions,
            "approval": approval,
            "tool": SOURCE_NAMES.get(shown.source),
        }
        if data:
            with Attempt() as attempt:
                _go_on(request, job, columns, questions, approval)
                return redirect("upload_preview", job.pk)
            refusal = attempt.refusal
    return show(request, actor, "importing/preview.html", context, refusal=refusal)
