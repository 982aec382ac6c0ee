"""The one page that the holder of a notice sees.

The token follows the `#` of the link, a part that browsers put in no request and no Referer, and so in no
server's or proxy's log. The page posts it once, and a cookie for this page alone carries it from then on.
"""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotations.actions.accounts.tokens import token_digest
from annotations.actions.disputes.mail import set_holders_address
from annotations.actions.disputes.objections import appeal_decision, file_objection, withdraw_objection
from annotations.models import Entry, Notice
from annotations.models.database import snapshot
from annotations.models.mailbox import HolderMailbox
from annotations.permissions import PUBLIC, Actor
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.disputes.cases import due_of
from annotations.queries.disputes.notices import holder_of, own_cases
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, acting_from, page, show
from annotations.web.disputes.forms import AppealForm, LinkForm, MailForm, ObjectionForm, step_of
from annotations.web.forms import cleaned

COOKIE = "prigovor_notice"


def _open(request: HttpRequest, notice_id: int, link: str) -> HttpResponse:
    token = link.rpartition("#")[2].strip()
    holder_of(notice_id, token_digest(token))
    response = redirect("notice", notice_id)
    secure = settings.SESSION_COOKIE_SECURE or request.is_secure()
    response.set_cookie(COOKIE, token, path=response.url, secure=secure, httponly=True, samesite="Lax")
    return response


def _act(holder: Actor, sentence_id: int, step: dict[str, Any], form: Form) -> Entry:
    if step["step"] == "withdraw":
        return withdraw_objection(holder, objection_id=step["objection"] or 0)
    typed = cleaned(form)
    if step["step"] == "appeal":
        return appeal_decision(holder, objection_id=step["objection"] or 0, justification=typed["text"])
    return file_objection(holder, sentence_id=sentence_id, label=typed["label"], justification=typed["text"])


def _holders_page(request: HttpRequest, holder: Actor) -> HttpResponse:
    assert holder.notice
    sentence_id, step = holder.notice.sentence_id, step_of(request)
    question = holder.corpus.rule.codebook.by_key[holder.notice.question]
    objects, appeals = step["step"] not in ("appeal", "withdraw", "mail"), step["step"] == "appeal"
    form = ObjectionForm(request.POST if request.method == "POST" and objects else None, question=question)
    appeal = AppealForm(request.POST if appeals else None, objection=step["objection"])
    address = HolderMailbox.objects.filter(notice=holder.notice).values_list("address", flat=True).first()
    mail = MailForm(request.POST if step["step"] == "mail" else None, initial={"address": address})
    with Attempt() as attempt:
        if mail.is_bound:
            set_holders_address(holder, address=cleaned(mail)["address"])
            messages.success(request, _("Saved."))
            return redirect("notice", holder.notice.pk)
        if request.method == "POST":
            entry = _act(acting_from(request, holder), sentence_id, step, appeal if appeal.is_bound else form)
            messages.success(request, f"{entry.title}.")
            return redirect("notice", holder.notice.pk)
    # The entries that were missed carry names, and other people's words.
    refusal = attempt.refusal and type(attempt.refusal)(str(attempt.refusal))
    with snapshot():
        reading = reading_of(holder.corpus, question=holder.notice.question)
        seen = see_sentence(reading, id=sentence_id)
        context = {
            "corpus": holder.corpus,
            "reading": reading,
            "seen": seen,
            "expires": holder.notice.expires,
            "steps_a_day": Notice.STEPS_A_DAY,
            "asked": is_asked(holder.corpus, seen.standing.state) is not False,
            "has_dependants": bool(reading.codebook.dependants_of(reading.question)),
            "form": form.offering_all_but(seen.standing.reference),
            "mail": mail if settings.EMAIL_HOST else None,
            "cases": [
                (
                    case,
                    steps,
                    due_of(holder.corpus, case),
                    appeal if case.pk == step["objection"] else AppealForm(objection=case.pk),
                )
                for case, steps in own_cases(holder, seen)
            ],
        }
        return show(request, None, "disputes/notices/holder.html", context, refusal=refusal)


@page(PUBLIC, READ_WRITE)
def notice(request: HttpRequest, notice_id: int) -> HttpResponse:
    # The page never gets the link back, which would put its secret in the HTML.
    context = {"form": LinkForm()}
    if request.method != "POST" and COOKIE not in request.COOKIES:
        return show(request, None, "disputes/notices/open.html", context)
    with Attempt() as attempt:
        if "link" in request.POST:
            pasted = LinkForm(request.POST)
            return _open(request, notice_id, pasted.cleaned_data["link"] if pasted.is_valid() else "")
        return _holders_page(request, holder_of(notice_id, token_digest(request.COOKIES.get(COOKIE, ""))))
    return show(request, None, "disputes/notices/open.html", context, refusal=attempt.refusal)
