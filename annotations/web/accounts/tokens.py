import secrets

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.actions.accounts.tokens import LONGEST_NAME, issue_token, revoke_token
from annotations.models import Token
from annotations.permissions import SIGNED_IN
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of, whole_number


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=LONGEST_NAME)
    request_key = forms.CharField(widget=forms.HiddenInput, required=False, initial=secrets.token_urlsafe)


@page(SIGNED_IN, READ_WRITE)
def tokens(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), ""
    if token_id := whole_number(request.POST.get("revoke")):
        revoke_token(user, token_id=token_id)
        return redirect("tokens")
    form = TokenForm(request.POST or None)
    with Attempt() as attempt:
        if form.is_valid():
            secret, form = issue_token(user, **form.cleaned_data), TokenForm()
    live = Token.objects.filter(user=user, revoked=False).order_by("-id")
    context = {"tokens": live, "secret": secret, "form": form}
    return show(request, None, "accounts/tokens.html", context, refusal=attempt.refusal)
