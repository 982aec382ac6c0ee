"""What waits for a person, what became of their objections, and where to mail them about it."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotations.actions.disputes.caseload import mark_read
from annotations.actions.disputes.mail import set_mail_address
from annotations.models import Mailbox, Role
from annotations.permissions import READERS, SIGNED_IN, Actor
from annotations.queries.disputes.inbox import brought_by, flagged_to, news_for, waiting_for
from annotations.refusals import Conflict
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show, user_of
from annotations.web.disputes.caseload import CaseTable
from annotations.web.disputes.forms import MailForm, form_on_page, step_of
from annotations.web.forms import cleaned


@page(READERS, READ_WRITE)
def inbox(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        mark_read(actor, objection_id=step_of(request)["objection"])
        return go(actor, "inbox")
    boxes = {
        "flagged": flagged_to(actor),
        "news": news_for(actor),
        "waiting": waiting_for(actor),
        "mine": brought_by(actor),
    }
    counts = {name: cases.count() for name, cases in boxes.items()}
    shown = request.GET.get("show", "")
    if shown not in boxes:
        usual = "waiting" if actor.has_role(Role.ADJUDICATOR) else "mine"
        shown = next((name for name in boxes if counts[name]), usual)
    context = {
        "counts": counts,
        "shown": shown,
        "table": CaseTable(request, actor, boxes[shown]),
        "offer_mail": settings.EMAIL_HOST and not Mailbox.objects.filter(user=actor.user).exists(),
    }
    return show(request, actor, "disputes/objections/inbox.html", context)


@page(SIGNED_IN, READ_WRITE)
def mail_address(request: HttpRequest) -> HttpResponse:
    person = user_of(request)
    mailbox = Mailbox.objects.filter(user=person).first()
    stored = mailbox.address if mailbox else ""
    form = form_on_page(MailForm, request, sent=True, initial={"address": stored})
    with Attempt() as attempt:
        if form.is_bound:
            address = cleaned(form)["address"]
            if "seen_address" in form.data and stored not in (cleaned(form)["seen_address"], address):
                message = _(
                    "The address was changed in another window, to “%(address)s”. Check it and save again."
                )
                raise Conflict(message % {"address": stored})
            set_mail_address(person, address)
            messages.success(request, _("Saved."))
            return redirect("mail_address")
    context = {
        "form": form,
        "mailbox": mailbox,
        "mail_is_on": bool(settings.EMAIL_HOST),
    }
    return show(request, None, "accounts/mail.html", context, refusal=attempt.refusal)
