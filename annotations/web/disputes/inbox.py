"""What waits for a person, what became of their objections, and where to mail them about it."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotations.actions.disputes.mail import set_mail_address
from annotations.models import Mailbox, Role
from annotations.permissions import READERS, SIGNED_IN, Actor
from annotations.queries.disputes.cases import listed
from annotations.queries.disputes.inbox import brought_by, flagged_to, waiting_for
from annotations.queries.reading import reading_of
from annotations.refusals import Conflict
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of
from annotations.web.paging import page_of


@page(READERS)
def inbox(request: HttpRequest, actor: Actor) -> HttpResponse:
    boxes = {"flagged": flagged_to(actor), "waiting": waiting_for(actor), "mine": brought_by(actor)}
    counts = {name: cases.count() for name, cases in boxes.items()}
    shown = request.GET.get("show", "")
    if shown not in boxes:
        usual = "waiting" if actor.has_role(Role.ADJUDICATOR) else "mine"
        shown = next((name for name in boxes if counts[name]), usual)
    context = {
        "reading": reading_of(actor.corpus),
        "counts": counts,
        "shown": shown,
        "page": page_of(request, listed(boxes[shown])),
        "offer_mail": settings.EMAIL_HOST and not Mailbox.objects.filter(user=actor.user).exists(),
    }
    return show(request, actor, "disputes/objections/inbox.html", context)


@page(SIGNED_IN, READ_WRITE)
def mail_address(request: HttpRequest) -> HttpResponse:
    person = user_of(request)
    mailbox = Mailbox.objects.filter(user=person).first()
    stored = mailbox.address if mailbox else ""
    with Attempt() as attempt:
        if request.method == "POST":
            address = request.POST.get("address", "")
            if stored not in (request.POST.get("seen_address", stored), address.strip()):
                message = _(
                    "The address was changed in another window, to “%(address)s”. Check it and save again."
                )
                raise Conflict(message % {"address": stored})
            set_mail_address(person, address)
            messages.success(request, _("Saved."))
            return redirect("mail_address")
    context = {
        "mailbox": mailbox,
        "mail_is_on": bool(settings.EMAIL_HOST),
    }
    return show(request, None, "accounts/mail.html", context, refusal=attempt.refusal)
