from typing import Any

from ninja import Router
from pydantic import BaseModel

from annotations.api.base import Bearer
from annotations.permissions import corpora_of, roles_in

router = Router(tags=["Corpora"])


class CorpusOut(BaseModel):
    corpus: str
    title: str
    roles: list[str]
    archived: bool


@router.get("/", auth=Bearer(), response=list[CorpusOut])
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
    ]
