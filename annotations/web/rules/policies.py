"""The versions of the routing policy, and writing the next."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotations.actions.base import refuse_if_out_of_date
from annotations.actions.rules.policies import publish_policy
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.reading import Reading, reading_of
from annotations.queries.rules.previews import preview_policy
from annotations.queries.rules.proposals import MOST_CODERS_ASKED, propose_policy
from annotations.queries.rules.versions import models_of, policies_of, rules_of, with_entries
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show, whole_number
from annotations.web.paging import page_of
from annotations.web.reading_params import reading_from, required_threshold
from annotations.web.rules.previewing import confirms, fingerprint
from annotations.web.unsent import kept_form

DRAFT = "policy draft"


@page(READERS)
def policies(request: HttpRequest, actor: Actor) -> HttpResponse:
    shown = page_of(request, policies_of(actor.corpus))
    versions = with_entries(actor.corpus, shown)
    rules = rules_of(actor.corpus).filter(version__in=[entry.rule_version for _policy, entry in versions])
    codebooks = {rule.version: rule.codebook for rule in rules}
    context = {
        "page": shown,
        "reading": reading_of(actor.corpus),
        "versions": [
            (policy, entry, codebooks[entry.rule_version].by_key[policy.question])
            for policy, entry in versions
        ],
    }
    return show(request, actor, "rules/policies/list.html", context)


def _starting_values(reading: Reading) -> QueryDict:
    values = QueryDict(mutable=True)
    values["model"] = f"{reading.model.name}@{reading.model.version}" if reading.model else ""
    values["threshold"], values["min_coders"] = str(reading.threshold), str(reading.min_coders)
    values["purpose"] = reading.policy.purpose
    values.setlist("votes", [label.name for label in reading.question.labels if label.key in reading.votes])
    return values


def _settings(values: QueryDict) -> dict[str, Any]:
    return {
        "votes": values.getlist("votes"),
        "min_coders": whole_number(values.get("min_coders")) or 0,
        "threshold": required_threshold(values),
        "model": values.get("model", ""),
    }


def _kept_draft(request: HttpRequest) -> QueryDict:
    """The last preview's form, at the address that it was begun at, so that Back and reload find it."""
    return QueryDict(request.session.get(DRAFT, {}).get(request.get_full_path()))


def _keep_draft(request: HttpRequest) -> None:
    request.session[DRAFT] = {request.get_full_path(): request.POST.urlencode()}


@page((Role.ADMIN,), READ_WRITE)
def new_policy(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.POST.get("step") == "discard":
        request.session.pop(DRAFT, None)
        return redirect(request.get_full_path())
    now, draft = reading_of(actor.corpus), _kept_draft(request)
    sent = request.POST or kept_form(request, having="purpose") or draft
    values = sent or _starting_values(reading_from(actor.corpus, request.GET))
    context: dict[str, Any] = {
        "reading": now,
        "values": values,
        "votes": values.getlist("votes"),
        "models": models_of(now),
        "most_coders": MOST_CODERS_ASKED,
        "step": request.POST.get("step"),
        "has_draft": bool(draft),
    }
    with Attempt() as attempt:
        settings = _settings(values)
        if confirms(request, fingerprint(settings)):
            publish_policy(
                actor, **settings, purpose=values.get("purpose", ""), reason=values.get("text", "")
            )
            request.session.pop(DRAFT, None)
            messages.success(request, _("The new version is in force."))
            return go(actor, "policies")
        refuse_if_out_of_date(actor)
        if request.method == "POST":
            _keep_draft(request)
        if request.POST.get("step") == "preview":
            return redirect(request.get_full_path())
        with snapshot():
            after = propose_policy(actor.corpus, **settings)
            context["preview"] = preview_policy(now, after, values.get("split") or request.GET.get("split"))
        context["previewed"] = fingerprint(settings)
    return show(request, actor, "rules/policies/new.html", context, refusal=attempt.refusal)
