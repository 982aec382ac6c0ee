"""The page on which an admin sees what withdrawing an import would do, and withdraws it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import LONGEST_TEXT
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.importing.withdrawal_effect import WORK_LISTED, WithdrawalEffect
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show


class WithdrawalForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2}))


@page((Role.ADMIN,), READ_WRITE)
def withdraw(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    form = WithdrawalForm(request.POST if request.method == "POST" else None)
    with Attempt() as attempt:
        if form.is_valid():
            entry = withdraw_import(actor, number=number, reason=form.cleaned_data["reason"])
            messages.success(request, f"{entry.title}.")
            return go(actor, "passport")
    if any(each.imported == number for each in actor.corpus.withdrawn):
        messages.info(request, _("This import has already been withdrawn."))
        return go(actor, "passport")
    effect = WithdrawalEffect(actor.corpus, number)
    context = {
        "entry": entries_of(actor.corpus).get(number=number),
        "effect": effect,
        "latest_work": effect.work.reverse()[:WORK_LISTED],
        "form": form,
    }
    return show(request, actor, "importing/withdraw.html", context, refusal=attempt.refusal)
