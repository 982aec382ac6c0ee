"""Writing the next version of the coding rule: edit, preview, publish."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from annotations.actions.base import refuse_if_out_of_date
from annotations.actions.rules import publish_rule
from annotations.formats.rule_diff import rule_diff
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import Actor
from annotations.queries.previews import preview_rule
from annotations.queries.proposals import propose_rule
from annotations.queries.reading import reading_of
from annotations.queries.versions import rule_gaps, with_flagging_entries
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.previewing import confirms, fingerprint
from annotations.web.rule_form import RuleForm
from annotations.web.unsent import kept_form

MOST_GAPS_LISTED = 100


def _preview(request: HttpRequest, actor: Actor, form: RuleForm, votes: list[str]) -> dict[str, Any]:
    proposal = propose_rule(actor.corpus, form.draft(), votes or None)
    before, codebook = proposal.before, proposal.carried.codebook
    context = {
        "proposal": proposal,
        "diff": rule_diff(before.codebook, codebook, older_version=before.rule.version),
        "votes": votes,
    }
    if votes or not proposal.why_choose_votes:
        context["preview"] = preview_rule(before, proposal.after, request.POST.get("split"))
        context["previewed"] = fingerprint(asdict(form), votes)
    return context


def _chosen_votes(request: HttpRequest, form: RuleForm) -> list[str]:
    return [card.name for card in form.kept if str(card.number) in request.POST.getlist("votes")]


@page((Role.ADMIN,), READ_WRITE)
def new_rule(request: HttpRequest, actor: Actor) -> HttpResponse:
    sent = request.POST or kept_form(request, having="card")
    step, reason = request.POST.get("step", ""), sent.get("text", "")
    codebook = actor.corpus.rule.codebook
    form = RuleForm.posted(sent) if sent else RuleForm.starting_from(codebook)
    context: dict[str, Any] = {"form": form, "focus": form.press(step), "step": step, "reason": reason}
    votes = _chosen_votes(request, form)
    with Attempt() as attempt:
        if confirms(request, fingerprint(asdict(form), votes)):
            entry = publish_rule(actor, draft=form.draft(), reason=reason, votes=votes or None)
            messages.success(request, _("The new version is in force."))
            return go(actor, "rule", entry.rule_version)
        refuse_if_out_of_date(actor)
        if step in ("preview", "publish"):
            with snapshot():
                context |= _preview(request, actor, form, votes)
    form.follow(actor.corpus.rule.codebook)
    gaps = rule_gaps(actor.corpus)
    context |= {
        "reading": reading_of(actor.corpus),
        "gaps": with_flagging_entries(actor.corpus, gaps[:MOST_GAPS_LISTED]),
        "gap_count": gaps.count(),
    }
    return show(request, actor, "rules/editor.html", context, refusal=attempt.refusal)


corpus_routes = [path("rules/new/", new_rule, name="new_rule")]
