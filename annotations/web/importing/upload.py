"""Uploading a file of labels, and checking how it is read before anything is stored."""

from dataclasses import asdict
from itertools import count
from pathlib import PurePath
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.utils.translation import gettext as _

from annotations.actions.importing import jobs
from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.job_kinds import PREVIEW, preview_of
from annotations.formats.folding import fold
from annotations.formats.sources.mapping import ColumnMapping
from annotations.models import Corpus, Job, Role
from annotations.permissions import SIGNED_IN, Actor, actor_in, require_may_create_corpus
from annotations.refusals import Conflict, Invalid, Refusal
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of, whole_number
from annotations.web.importing.jobs import own_job
from annotations.web.importing.upload_forms import ColumnsForm, LabelsForm, PeopleForm, require_whole_rule

SOURCE_NAMES = {"label_studio": "Label Studio", "doccano": "doccano", "prigovor": "Prigovor"}


def _is_taken(slug: str) -> bool:
    return Corpus.objects.filter(slug__iexact=slug, head__gt=0).exists()


def _free_name(file: str) -> str:
    stem = slugify(fold(PurePath(file).stem))[:50] or "corpus"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if not _is_taken(name))


def _receive(request: HttpRequest, actor: Actor | None) -> HttpResponse:
    files = request.FILES.getlist("file")[:1]
    if not files:
        refusal = Invalid(_("Choose a file.")) if request.method == "POST" else None
        return show(request, actor, "importing/upload.html", refusal=refusal)
    job = jobs.start_job(
        user_of(request),
        kind=PREVIEW,
        slug=actor.corpus.slug if actor else _free_name(files[0].name or ""),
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
    mapping, previewed = columns.mapping(), columns.previewed
    if not columns.shown.header or (mapping.encoding, mapping.sheet) == (previewed.encoding, previewed.sheet):
        return {"mapping": mapping.to_json()}
    # The columns may be others now, so the choices hold only for those that are still there.
    question = None if mapping.coder else mapping.label or None
    left_open = ColumnMapping(
        encoding=mapping.encoding, sheet=mapping.sheet, missing=mapping.missing, label=question
    )
    return {
        "mapping": left_open.to_json(),
        "chosen": {"mapping": mapping.to_json(), "shown": columns.shown.header},
    }


def _go_on(
    request: HttpRequest, job: Job, columns: ColumnsForm, people: PeopleForm, labels: LabelsForm | None
) -> None:
    """Imports only what the page has shown. After any change to that, the file is previewed again."""
    slug, answers = job.corpus_slug, people.answers()
    options: dict[str, Any] = {
        **job.options,
        **_reading_options(columns),
        "same_person": job.options.get("same_person", {}) | answers,
        "round": job.options["round"] + 1,
    }
    is_as_shown = columns.mapping() == columns.previewed and not columns.shown.problems
    # In a new corpus, a coder's name changes nothing that the preview counts.
    is_as_shown &= bool(labels) or answers.items() <= people.previewed.items()
    if labels:
        choices, added = labels.choices()
        options |= {"rule": asdict(choices), "added": added}
        is_as_shown &= added == labels.added
        slug = request.POST.get("corpus", "").strip()
        if _is_taken(slug):
            raise Invalid(
                _("A corpus is already named “%(name)s”. Choose another name, or use its “Add data” page.")
                % {"name": slug}
            )
    importing = "import" in request.POST
    if importing and not is_as_shown:
        messages.info(request, _("Nothing is stored yet. Check what your changes do, then import."))
    elif importing:
        people.require_answers()
        if labels:
            require_whole_rule(choices)
    kind = "labels" if importing and is_as_shown else PREVIEW
    jobs.resume_job(job, kind=kind, slug=corpus_to_import_into(job.user, slug).slug, options=options)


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
        columns, people = ColumnsForm(shown, data), PeopleForm(shown, data)
        labels = None if actor or shown.problems else LabelsForm(shown, job.options, data)
        context |= {
            "shown": shown,
            "columns": columns,
            "people": people,
            "labels": labels,
            "tool": SOURCE_NAMES.get(shown.source),
        }
        if data:
            with Attempt() as attempt:
                _go_on(request, job, columns, people, labels)
                return redirect("upload_preview", job.pk)
            refusal = attempt.refusal
    return show(request, actor, "importing/preview.html", context, refusal=refusal)
