from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel, Field

from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.codebook.drafts import draft_of
from annotations.models import Policy, Role, Rule
from annotations.permissions import EVERYONE, READERS

router = Router(tags=["Rules and policies"], auth=Bearer(Role.ADMIN))


class RuleOut(BaseModel):
    version: int
    entry: int
    rule: dict[str, Any] = Field(description="In the format of a rule file.")


class RuleIn(Write):
    rule: dict[str, Any] = Field(description="In the format of a rule file.")
    reason: str
    votes: list[str] | None = Field(None, description="Needed when the change affects how votes are read.")


class PolicyOut(BaseModel):
    version: int
    entry: int
    question: str = Field(description="The question that it routes on.")
    model: str | None
    votes: list[str]
    min_coders: int
    threshold: float
    purpose: str


class PolicyIn(Write):
    question: str | None = Field(
        None, description="One with a target. By default, the one that is routed on."
    )
    votes: list[str]
    min_coders: int = 2
    threshold: float
    model: str | None = None
    purpose: str
    reason: str


@router.get("rules", auth=Bearer(*EVERYONE), response=list[RuleOut])
def list_rules(request: HttpRequest, corpus: Slug) -> Any:
    """Every version of the coding rule. The last is in force."""
    rules = Rule.objects.filter(corpus=actor_of(request).corpus).order_by("version")
    return [{"version": rule.version, "entry": rule.entry, "rule": draft_of(rule.codebook)} for rule in rules]


@router.post("rules", response={201: Written})
def add_rule(request: HttpRequest, corpus: Slug, body: RuleIn) -> Any:
    """Publish the next version of the coding rule."""
    return created(
        publish_rule(actor_of(request, body), draft=body.rule, reason=body.reason, votes=body.votes)
    )


@router.get("policies", auth=Bearer(*READERS), response=list[PolicyOut])
def list_policies(request: HttpRequest, corpus: Slug) -> Any:
    """Every version of the routing policy. The last is in force."""
    routed = actor_of(request).corpus
    questions = routed.rule.codebook.by_key
    return [
        {
            **{name: getattr(policy, name) for name in PolicyOut.model_fields},
            "question": questions[policy.question].name,
            "model": policy.model and policy.model.full_name,
            "votes": list(dict.fromkeys(map(questions[policy.question].name_now, policy.votes))),
        }
        for policy in Policy.objects.filter(corpus=routed).select_related("model").order_by("version")
    ]


@router.post("policies", response={201: Written})
def add_policy(request: HttpRequest, corpus: Slug, body: PolicyIn) -> Any:
    """Publish the next version of the routing policy."""
    return created(publish_policy(actor_of(request, body), **body.model_dump(exclude={"seen_entry"})))
