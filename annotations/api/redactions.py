from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from annotations.actions.audit.redactions import redact_rule, redact_text
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role

router = Router(tags=["Audit trail"], auth=Bearer(Role.ADMIN))


class RedactionIn(Write):
    reason: str = Field(description="It stays in the trail, so it must not repeat the text.")


class PassageIn(RedactionIn):
    passage: str


@router.post("entries/{int:number}/redaction", response={201: Written})
def redact_an_entry(request: HttpRequest, corpus: Slug, number: int, body: RedactionIn) -> Any:
    """Remove an entry’s justification, reason, note or comment, for good."""
    return created(redact_text(actor_of(request, body), number=number, reason=body.reason))


@router.post("rules/redaction", response={201: Written})
def redact_a_passage(request: HttpRequest, corpus: Slug, body: PassageIn) -> Any:
    """Remove a passage from every version of the rule, for good."""
    return created(redact_rule(actor_of(request, body), passage=body.passage, reason=body.reason))
