from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from annotations.actions.audit.erasures import effect_of, erase_text, refuse_if_erased_already
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.queries.audit.erasures import MOST_AT_ONCE, ErasurePlan, sentences_named

router = Router(tags=["Audit trail"], auth=Bearer(Role.ADMIN))


class ErasureIn(Write):
    record_ids: list[str] = Field(min_length=1, max_length=MOST_AT_ONCE)
    reason: str = Field("", description="Needed to erase. It must not repeat the text.")
    keep_labels: bool = Field(True, description="Whether labels and references stay in the figures.")
    remove_quotes: bool = Field(False, description="Also from contexts, reasons and the rule.")
    withdrawn_only: bool = Field(False, description="Spare a sentence that was imported again under its id.")


class ErasurePreview(BaseModel):
    effect: list[str]
    same_text: list[str] = Field(description="Other sentences whose text holds it.")
    in_context: list[str] = Field(description="Other sentences whose context holds it.")
    in_reasons: list[int] = Field(description="The entries whose reason quotes it.")
    in_rule_versions: list[int]


@router.post("erasures/preview", response=ErasurePreview)
def preview_erasure(request: HttpRequest, corpus: Slug, body: ErasureIn) -> Any:
    """What the same body would do at `erasures`. Nothing changes."""
    held = actor_of(request).corpus
    with snapshot():
        ids = sentences_named(held, body.record_ids, withdrawn_only=body.withdrawn_only)
        plan = ErasurePlan(held, ids, body.keep_labels, body.remove_quotes)
        refuse_if_erased_already(plan)
        return {
            "effect": effect_of(plan),
            "same_text": list(plan.elsewhere.texts.values()),
            "in_context": list(plan.elsewhere.contexts.values()),
            "in_reasons": plan.reasons,
            "in_rule_versions": [rule.version for rule in plan.rules],
        }


@router.post("erasures", response={201: Written})
def erase_texts(request: HttpRequest, corpus: Slug, body: ErasureIn) -> Any:
    """Destroys the sentences' text, context and attributes. It cannot be undone."""
    return created(erase_text(actor_of(request, body), **body.model_dump(exclude={"seen_entry"})))
