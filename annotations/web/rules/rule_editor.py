"""Writing the next version of the coding rule: edit, preview, publish."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotations.actions.base import refuse_if_out_of_date
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.diff import rule_diff
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.reading import reading_of
from annotations.queries.rules.examples import proposed_examples
from annotations.queries.rules.previews import preview_rule
from annotations.queries.rules.proposals import propose_rule
from annotations.queries.rules.versions import rule_gaps, with_flagging_entries
from annotations.refusals import Conflict, Refusal
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show, whole_number
from annotations.web.rules.previewing import confirms, fingerprint, publish_form
from annotations.web.rules.rule_draft import Draft
from annotations.web.rules.rule_form import Editor, packed, unpacked
from annotations.web.rules.rule_upload import uploaded_draft
from annotations.web.unsent import kept_form

MOST_GAPS_LISTED = 100


def _session_key(actor: Actor) -> str:
    return f"rule editor {actor.corpus.uid}"


def _is_from_older_draft(sent: QueryDict, kept: str | None) -> bool:
    """The same form again is a double click."""
    return kept not in (None, sent.urlencode()) and sent.get("revision") != fingerprint(kept)


def _chosen_votes(sent: QueryDict, draft: Draft) -> list[str]:
    ticked = set(sent.getlist("votes"))
    return [card.name for sheet in draft.asked for card in sheet.kept if str(card.number) in ticked]


def _preview(sent: QueryDict, actor: Actor, draft: Draft) -> dict[str, Any]:
    votes = _chosen_votes(sent, draft)
    proposal = propose_rule(actor.corpus, draft.as_written(), votes or None)
    before, carried = proposal.before, proposal.carried
    context = {
        "proposal": proposal,
        "diff": rule_diff(before.codebook, carried.codebook, older_version=before.rule.version),
        "votes": votes,
        "routed": draft.asked[carried.codebook.questions.index(carried.question)],
    }
    if votes or not proposal.why_choose_votes:
        context["preview"] = preview_rule(before, proposal.after, sent.get("split"))
        context["previewed"] = fingerprint(asdict(draft), votes)
    return context


def _mistaken(draft: Draft, sent: QueryDict) -> Editor | None:
    """Writes what was typed into the draft. Returns the forms if they have errors to show."""
    if "instructions" not in sent:  # from the preview, which has none of them
        return None
    editor = Editor(draft, sent)
    if editor.is_valid():
        editor.save()
        if sent.get("step") == "preview":
            editor.mark_gaps()
    return None if editor.is_valid() else editor


def _editor(request: HttpRequest, actor: Actor, sent: QueryDict, refusal: Refusal | None) -> HttpResponse:
    codebook, step = actor.corpus.rule.codebook, sent.get("step", "")
    draft = unpacked(sent.get("cards", "")) if sent else Draft.starting_from(codebook)
    examples = proposed_examples(actor.corpus)
    context: dict[str, Any] = {"step": step, "publishing": publish_form(sent), "examples": examples}
    if editor := _mistaken(draft, sent):
        context |= {"packed": sent["cards"], "has_errors": True}
    else:
        focus = draft.press(step)
        draft.follow(codebook)
        draft.take(examples)
        editor = Editor(draft)
        editor.focus_on(None if refusal else focus)
        context |= {"packed": packed(draft), "focus": focus}
    actor.seen_entry = whole_number(sent.get("seen_entry"))
    with Attempt() as attempt:
        refuse_if_out_of_date(actor)
        if sent and "preview" in request.GET and not refusal and "has_errors" not in context:
            context |= _preview(sent, actor, draft)
    gaps = rule_gaps(actor.corpus)
    context |= {
        "editor": editor,
        "draft": draft,
        "revision": fingerprint(request.session.get(_session_key(actor))),
        "reading": reading_of(actor.corpus),
        "gaps": with_flagging_entries(actor.corpus, gaps[:MOST_GAPS_LISTED]),
        "gap_count": gaps.count(),
    }
    return show(request, actor, "rules/editor.html", context, refusal=refusal or attempt.refusal)


def _load_file(request: HttpRequest, actor: Actor, sent: QueryDict) -> HttpResponse:
    with Attempt() as attempt:
        loaded = {name: sent.get(name, "") for name in ("seen_entry", "text")}
        loaded["cards"] = packed(uploaded_draft(request, actor.corpus))
        request.session[_session_key(actor)] = urlencode(loaded)
        return redirect(f"{request.path}?preview")
    return _editor(request, actor, sent, attempt.refusal)


@page((Role.ADMIN,), READ_WRITE)
def new_rule(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The session keeps the form as last sent and every step redirects, so Back and reload find the draft."""
    kept = _session_key(actor)
    if request.POST and _is_from_older_draft(request.POST, request.session.get(kept)):
        message = _(
            "Nothing was saved: the draft has changed in another tab. Open the editor again to see that "
            "draft, or go on here to replace it with this one."
        )
        typed = request.POST.copy()
        typed["step"] = "edit"
        return _editor(request, actor, typed, Conflict(message))
    if sent := request.POST or kept_form(request, having="cards"):
        draft = unpacked(sent.get("cards", ""))
        request.session[kept] = sent.urlencode()
    if not request.POST:
        return _editor(request, actor, QueryDict(request.session.get(kept)), None)
    step, votes, publishing = sent.get("step"), _chosen_votes(sent, draft), publish_form(sent)
    if step == "load":
        return _load_file(request, actor, sent)
    if step == "discard":
        del request.session[kept]
        return go(actor, "rules")
    if not (confirms(request, fingerprint(asdict(draft), votes)) and publishing.is_valid()):
        return redirect(request.path + ("?preview" if step in ("preview", "publish") else ""))
    with Attempt() as attempt:
        written, reason = draft.as_written(), publishing.cleaned_data["text"]
        entry = publish_rule(actor, draft=written, reason=reason, votes=votes or None)
        del request.session[kept]
        messages.success(request, _("The new version is in force."))
        return go(actor, "rule", entry.rule_version)
    return _editor(request, actor, sent, attempt.refusal)
