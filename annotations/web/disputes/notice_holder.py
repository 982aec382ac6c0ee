"""The one page that the holder of a notice sees.

The token follows the `#` of the link, a part that browsers put in no request and no Referer, and so in no
server's or proxy's log. The page posts it once, and a cookie for this page alone carries it from then on.
"""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotations.actions.accounts.tokens import token_digest
from annotations.actions.disputes.objections import appeal_decision, file_objection, withdraw_objection
from annotations.models import Entry, Notice
from annotations.models.database import snapshot
from annotations.permissions import PUBLIC, Actor
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.disputes.notices import holder_of, own_cases
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, acting_from, page, show, whole_number

COOKIE = "prigovor_notice"


def _open(request: HttpRequest, notice_id: int) -> HttpResponse:
    token = request.POST["link"].rpartition("#")[2].strip()
    holder_of(notice_id, token_digest(token))
    response = redirect("notice", notice_id)
    secure = settings.SESSION_COOKIE_SECURE or request.is_secure()
    response.set_cookie(COOKIE, token, path=response.url, secure=secure, httponly=True, samesite="Lax")
    return response


def _act(request: HttpRequest, holder: Actor, sentence_id: int) -> Entry:
    step, text = request.POST.get("step"), request.POST.get("text", "")
    objection_id = whole_number(request.POST.get("objection")) or 0
    if step == "withdraw":
        return withdraw_objection(holder, objection_id=objection_id)
    if step == "appeal":
        return appeal_decision(holder, objection_id=objection_id, justification=text)
    label = request.POST.get("label", "")
    return file_objection(holder, sentence_id=sentence_id, label=label, justification=text)


def _holders_page(request: HttpRequest, holder: Actor) -> HttpResponse:
    assert holder.notice
    sentence_id = holder.notice.sentence_id
    with Attempt() as attempt:
        if request.method == "POST":
            messages.success(request, f"{_act(request, acting_from(request, holder), sentence_id).title}.")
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
            "cases": own_cases(holder, seen),
        }
        return show(request, None, "disputes/notices/holder.html", context, refusal=refusal)


@page(PUBLIC, READ_WRITE)
def notice(request: HttpRequest, notice_id: int) -> HttpResponse:
    if request.method != "POST" and COOKIE not in request.COOKIES:
        return show(request, None, "disputes/notices/open.html")
    with Attempt() as attempt:
        if "link" in request.POST:
            return _open(request, notice_id)
        return _holders_page(request, holder_of(notice_id, token_digest(request.COOKIES.get(COOKIE, ""))))
    return show(request, None, "disputes/notices/open.html", refusal=attempt.refusal)
