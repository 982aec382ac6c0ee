"""The versions of the routing policy, and writing the next."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.base import refuse_if_out_of_date
from annotations.actions.rules.policies import publish_policy
from annotations.codebook.question import Question
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.reading import Reading, reading_of
from annotations.queries.rules.previews import preview_policy
from annotations.queries.rules.proposals import MOST_CODERS_ASKED, propose_policy
from annotations.queries.rules.versions import models_of, policies_of, rules_of, with_entries
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.reading_params import reading_from
from annotations.web.rules.previewing import confirms, fingerprint, publish_form
from annotations.web.unsent import kept_form

DRAFT = "policy draft"
VERSIONS_PER_PAGE = 50


def _routable(reading: Reading) -> list[Question]:
    return [question for question in reading.codebook.questions if question.target]


@page(READERS)
def policies(request: HttpRequest, actor: Actor) -> HttpResponse:
    shown = Paginator(policies_of(actor.corpus), VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
    versions = with_entries(actor.corpus, shown)
    rules = rules_of(actor.corpus).filter(version__in=[entry.rule_version for _policy, entry in versions])
    codebooks = {rule.version: rule.codebook for rule in rules}
    reading = reading_of(actor.corpus)
    context = {
        "page": shown,
        "reading": reading,
        "routable": _routable(reading),
        "names_questions": len(reading.codebook.by_key) > 1,
        "versions": [
            (policy, entry, codebooks[entry.rule_version].by_key[policy.question])
            for policy, entry in versions
        ],
    }
    return show(request, actor, "rules/policies/list.html", context)


class PolicyForm(forms.Form):
    purpose = forms.CharField(
        label=gettext_lazy("Purpose: what are sentences sent to review for?"),
        widget=forms.Textarea({"rows": 2}),
        max_length=10_000,
    )
    model = forms.ChoiceField(label=gettext_lazy("Source of the score"), required=False)
    threshold = forms.FloatField(
        label=gettext_lazy("Threshold: send at this score or more"), min_value=0, max_value=1
    )
    min_coders = forms.IntegerField(
        label=gettext_lazy("Least number of coders, for votes"), min_value=1, max_value=MOST_CODERS_ASKED
    )
    votes = forms.MultipleChoiceField(
        label=gettext_lazy("Labels that count as a vote"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "choices"}),
    )

    def __init__(self, sent: QueryDict, reading: Reading) -> None:
        question = reading.question
        self.start = {
            "model": reading.model.full_name if reading.model else "",
            "threshold": reading.threshold,
            "min_coders": reading.min_coders,
            "votes": [label.name for label in question.labels if label.key in reading.votes],
        }
        super().__init__(sent or None, initial=self.start | {"purpose": reading.policy.purpose})
        self.fields["purpose"].required = sent.get("step") != "preview"
        models = [
            (model.full_name, _("The model %(name)s, version %(version)s") % vars(model))
            for model in models_of(reading).filter(question=question.key)
        ]
        self.fields["model"].choices = [("", _("The coders’ votes")), *models]  # type: ignore[attr-defined]
        self.fields["votes"].choices = [(x.name, x.name) for x in question.labels]  # type: ignore[attr-defined]
        if models:
            self.fields["votes"].help_text = _(
                "A model that predicts one of these labels scores 1. "
                "For a model that gives numbers, only the threshold matters."
            )

    @property
    def settings(self) -> dict[str, Any] | None:
        """All that a preview depends on. None while any of it has an error."""
        if not self.is_bound:
            return self.start
        return (
            None if self.errors.keys() & self.start.keys() else {x: self.cleaned_data[x] for x in self.start}
        )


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
    start = reading_from(actor.corpus, request.GET)
    form, publishing = PolicyForm(sent, start), publish_form(sent)
    context: dict[str, Any] = {
        "reading": start,
        "form": form,
        "publishing": publishing,
        "routable": _routable(now),
        "step": request.POST.get("step"),
        "has_draft": bool(draft),
    }
    settings = form.settings and form.settings | {"question": start.question.name}
    with Attempt() as attempt:
        if (
            settings
            and confirms(request, fingerprint(settings))
            and form.is_valid()
            and publishing.is_valid()
        ):
            purpose, reason = form.cleaned_data["purpose"], publishing.cleaned_data["text"]
            publish_policy(actor, **settings, purpose=purpose, reason=reason)
            request.session.pop(DRAFT, None)
            messages.success(request, _("The new version is in force."))
            return go(actor, "policies")
        refuse_if_out_of_date(actor)
        if request.method == "POST":
            _keep_draft(request)
        if request.POST.get("step") == "preview":
            return redirect(request.get_full_path())
        if settings and context["routable"]:
            with snapshot():
                after = propose_policy(actor.corpus, **settings)
                context["preview"] = preview_policy(now, after, sent.get("split") or request.GET.get("split"))
            context["previewed"] = fingerprint(settings)
    return show(request, actor, "rules/policies/new.html", context, refusal=attempt.refusal)
