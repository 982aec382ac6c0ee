"""Writing the next version of the coding rule: edit, preview, publish."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotations.actions.base import refuse_if_out_of_date
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.diff import rule_diff
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.reading import reading_of
from annotations.queries.rules.previews import preview_rule
from annotations.queries.rules.proposals import propose_rule
from annotations.queries.rules.versions import rule_gaps, with_flagging_entries
from annotations.refusals import Refusal
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show, whole_number
from annotations.web.rules.previewing import confirms, fingerprint
from annotations.web.rules.rule_form import RuleForm
from annotations.web.unsent import kept_form

MOST_GAPS_LISTED = 100


def _preview(sent: QueryDict, actor: Actor, form: RuleForm, votes: list[str]) -> dict[str, Any]:
    proposal = propose_rule(actor.corpus, form.draft(), votes or None)
    before, codebook = proposal.before, proposal.carried.codebook
    context = {
        "proposal": proposal,
        "diff": rule_diff(before.codebook, codebook, older_version=before.rule.version),
        "votes": votes,
    }
    if votes or not proposal.why_choose_votes:
        context["preview"] = preview_rule(before, proposal.after, sent.get("split"))
        context["previewed"] = fingerprint(asdict(form), votes)
    return context


def _chosen_votes(sent: QueryDict, form: RuleForm) -> list[str]:
    return [card.name for card in form.kept if str(card.number) in sent.getlist("votes")]


def _editor(request: HttpRequest, actor: Actor, sent: QueryDict, refusal: Refusal | None) -> HttpResponse:
    question, step = actor.corpus.rule.codebook.questions[0], sent.get("step", "")
    form = RuleForm.posted(sent) if sent else RuleForm.starting_from(actor.corpus.rule.codebook)
    context: dict[str, Any] = {"form": form, "focus": form.press(step), "step": step}
    actor.seen_entry = whole_number(sent.get("seen_entry"))
    with Attempt() as attempt:
        refuse_if_out_of_date(actor)
        if sent and "preview" in request.GET and not refusal:
            context |= _preview(sent, actor, form, _chosen_votes(sent, form))
    form.follow(question)
    gaps = rule_gaps(actor.corpus)
    context |= {
        "reason": sent.get("text", ""),
        "reading": reading_of(actor.corpus),
        "gaps": with_flagging_entries(actor.corpus, gaps[:MOST_GAPS_LISTED]),
        "gap_count": gaps.count(),
    }
    return show(request, actor, "rules/editor.html", context, refusal=refusal or attempt.refusal)


@page((Role.ADMIN,), READ_WRITE)
def new_rule(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The session keeps the form as last sent and every step redirects, so Back and reload find the draft."""
    draft = f"rule draft {actor.corpus.uid}"
    if sent := request.POST or kept_form(request, having="card"):
        request.session[draft] = sent.urlencode()
    if request.method != "POST":
        return _editor(request, actor, QueryDict(request.session.get(draft)), None)
    step, form = sent.get("step"), RuleForm.posted(sent)
    if step == "discard":
        del request.session[draft]
        return go(actor, "rules")
    votes = _chosen_votes(sent, form)
    if not confirms(request, fingerprint(asdict(form), votes)):
        return redirect(request.path + ("?preview" if step in ("preview", "publish") else ""))
    with Attempt() as attempt:
        entry = publish_rule(actor, draft=form.draft(), reason=sent.get("text", ""), votes=votes or None)
        del request.session[draft]
        messages.success(request, _("The new version is in force."))
        return go(actor, "rule", entry.rule_version)
    return _editor(request, actor, sent, attempt.refusal)
