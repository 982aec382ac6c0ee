import tempfile
from pathlib import Path
from shutil import copyfileobj
from typing import Any

from django.http import FileResponse, HttpRequest
from ninja import Router, Status
from pydantic import Field

from annotations.actions.corpora import archiving, deletion, receiving
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role
from annotations.permissions import require_may_create_corpus
from annotations.queries.corpora.hand_over import corpus_file, file_name

router = Router(tags=["Corpora"], auth=Bearer(Role.ADMIN))
receiving_router = Router(tags=["Corpora"], auth=Bearer())

DELETER = Bearer(Role.ADMIN, requires=deletion.require_may_delete)
ZIP = {"content": {"application/zip": {"schema": {"type": "string", "format": "binary"}}}}


class TitleIn(Write):
    title: str
    reason: str


class ArchivedIn(Write):
    archived: bool
    reason: str


class LinkIn(Write):
    name: str
    account: str = Field(description="A member. Empty ends the link.")
    reason: str


class DeletionIn(Write):
    confirm: str = Field(description="The corpus’s name.")


@router.post("title", response={201: Written})
def rename_corpus(request: HttpRequest, corpus: Slug, body: TitleIn) -> Any:
    """Change the title. The name in addresses stays."""
    return created(archiving.rename_corpus(actor_of(request, body), title=body.title, reason=body.reason))


@router.post("archived", response={201: Written})
def archive_corpus(request: HttpRequest, corpus: Slug, body: ArchivedIn) -> Any:
    """Make the corpus read-only, or reopen it."""
    return created(
        archiving.set_archived(actor_of(request, body), archived=body.archived, reason=body.reason)
    )


@router.post("linked-names", response={201: Written})
def link_name(request: HttpRequest, corpus: Slug, body: LinkIn) -> Any:
    """Say which account a name that came with a received corpus belongs to."""
    return created(receiving.link_name(actor_of(request, body), **body.model_dump(exclude={"seen_entry"})))


@router.get("deletion", auth=DELETER, response=deletion.Loss)
def get_deletion(request: HttpRequest, corpus: Slug) -> Any:
    """What deleting the corpus would destroy. For a superuser."""
    return deletion.loss_of(actor_of(request))


@router.post("deletion", auth=DELETER, response=deletion.Loss)
def delete_corpus(request: HttpRequest, corpus: Slug, body: DeletionIn) -> Any:
    """Delete the corpus and its trail for good. For a superuser."""
    return deletion.delete_corpus(actor_of(request, body), confirm=body.confirm)


@router.get("file", auth=Bearer(Role.ADMIN), openapi_extra={"responses": {200: ZIP}})
def get_corpus_file(request: HttpRequest, corpus: Slug) -> Any:
    """The whole corpus with its trail, for another installation."""
    exported = actor_of(request).corpus
    return FileResponse(corpus_file(exported), as_attachment=True, filename=file_name(exported))


@receiving_router.post(
    "corpus-files",
    response={201: receiving.Contents, 200: receiving.Contents},
    openapi_extra={"requestBody": ZIP},
)
def receive_corpus(request: Any, corpus: str = "", reason: str = "", dry_run: bool = False) -> Any:
    """Load a corpus’s file, under its own name or as `corpus`. With `dry_run`, only say what it holds."""
    require_may_create_corpus(request.auth)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "corpus.zip"
        with path.open("wb") as file:
            copyfileobj(request, file)
        contents = receiving.contents_of(path)
        contents.corpus = receiving.free_name(request.auth, corpus or contents.corpus).slug
        if not dry_run:
            receiving.receive_corpus(request.auth, path, slug=contents.corpus, reason=reason)
    return Status(200 if dry_run else 201, contents)
