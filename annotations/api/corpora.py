from typing import Any

from ninja import Body, File, Router, UploadedFile
from pydantic import BaseModel

from annotations.api.base import Bearer
from annotations.api.jobs import USUAL, ImportIn, JobOut, start_import
from annotations.permissions import corpora_of, require_may_create_corpus, roles_in

router = Router(tags=["Corpora"])


class CorpusOut(BaseModel):
    corpus: str
    title: str
    roles: list[str]
    archived: bool


@router.get("/", auth=Bearer(heeds_limit=True), response=list[CorpusOut])
def list_corpora(request: Any) -> Any:
    """The corpora of which you are a member, with your roles."""
    return [
        CorpusOut(
            corpus=corpus.slug,
            title=corpus.title,
            roles=sorted(roles_in(corpus, request.auth)),
            archived=corpus.archived,
        )
        for corpus in corpora_of(request.auth)
        if request.token.corpus_id in (None, corpus.pk)
    ]


@router.post("/", auth=Bearer(requires=require_may_create_corpus), response={202: JobOut})
def create_corpus(
    request: Any, corpus: str, file: File[list[UploadedFile]], options: Body[ImportIn] = USUAL
) -> Any:
    """Make a corpus of this name from files of sentences. For an admin of any corpus. Follow the job."""
    return start_import(request, corpus, file, options, founds=True)
