"""Imports of sentences and labels, which run as jobs."""

from functools import partial
from hashlib import file_digest, sha256
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from ninja import Router, Status
from pydantic import BaseModel, Field

from annotations.actions.importing.file_imports import FILES, ImportOptions, refuse_if_taken
from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.jobs import start_job
from annotations.api.base import Bearer, Sent, Slug
from annotations.models import Job
from annotations.refusals import Conflict, Invalid, NotFound

router = Router(tags=["Imports"])


class ImportIn(ImportOptions, Sent):
    __doc__ = ImportOptions.__doc__


USUAL = ImportIn.model_validate({})


class JobOut(BaseModel):
    id: int
    corpus: str
    status: str = Field(
        description="Ask again while it is `running`. Then `done`, `failed` or `interrupted`."
    )
    message: str = Field(description="Its step; in the end its result, or why it failed.")
    done: int
    total: int = Field(description="Of this step; 0 where that is not known.")
    entry: int | None = Field(description="Null after a dry run, and where nothing was new.")
    counts: dict[str, int] = {}
    columns: dict[str, str | list[str]] = Field({}, description="Which column was read as what.")
    labels: dict[str, list[str]] = Field({}, description="By question.")
    notes: list[str] = []


def _described(job: Job) -> JobOut:
    status = job.outlook
    cut_short = _("The import was interrupted. Send it again: what the corpus has already is passed over.")
    return JobOut(
        id=job.pk,
        corpus=job.corpus_slug,
        status=status,
        message=cut_short if status == Job.Status.INTERRUPTED else job.message,
        done=job.done,
        total=job.total,
        entry=job.options.get("entry"),
        **job.options.get("report", {}),
    )


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


def _started_by(user: User, slug: str, options: dict[str, Any]) -> Job | None:
    """The job of an earlier request with this one's key, unless it was cut short."""
    if "key" not in options:
        return None
    for earlier in Job.objects.filter(user=user, corpus_slug=slug, options__key=options["key"]):
        if earlier.options["request"] != options["request"]:
            raise Conflict(_("This was already sent once, with other content."))
        if earlier.outlook != Job.Status.INTERRUPTED:
            return earlier
    return None


def start_import(request: Any, slug: str, files: list[Any], given: ImportIn, *, founds: bool) -> Any:
    # A `dry_run` beside the options would otherwise be dropped, and the import be real.
    if unknown := (set(request.POST) - {"options"}) | (set(request.FILES) - {"file"}):
        raise Invalid(f"The form has no field “{min(unknown)}”. Send files as “file”, the rest in “options”.")
    user, options = request.token.user, {"founds": founds, "given": given.model_dump(exclude_unset=True)}
    if "\\u0000" in given.model_dump_json():
        raise Invalid(_("The text holds a character that cannot be stored."))
    slug = corpus_to_import_into(user, slug).slug
    if key := request.headers.get("Idempotency-Key"):
        contents = [(file.name, file_digest(file.file, "sha256").digest()) for file in files]
        options |= {"key": _digest(key), "request": _digest(key, options, contents)}
    twin = partial(_started_by, user, slug, options)
    job = twin()
    if job is None:
        if founds:
            refuse_if_taken(user, slug)
        job = start_job(user, kind=FILES, slug=slug, options=options, files=files, twin=twin)
    return Status(202, _described(job))


@router.get("jobs/{int:job_id}", auth=Bearer(), response=JobOut)
def get_job(request: Any, corpus: Slug, job_id: int) -> Any:
    """An import of yours. The corpus of a first one exists once it is done."""
    for job in Job.objects.filter(id=job_id, user=request.auth, corpus_slug=corpus):
        corpus_to_import_into(job.user, corpus)  # they may have lost the role since
        return _described(job)
    raise NotFound(_("There is no such import of yours."))
