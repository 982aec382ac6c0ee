import secrets

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.actions.accounts.tokens import LONGEST_NAME, MOST_DAYS, issue_token, revoke_token
from annotations.models import Token
from annotations.permissions import SIGNED_IN, corpora_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of, whole_number


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=LONGEST_NAME)
    corpus = forms.ChoiceField(label=_("Corpus"), required=False)
    read_only = forms.BooleanField(
        label=_("Access"),
        widget=forms.Select(choices=[("", _("read and write")), ("yes", _("read only"))]),
        required=False,
    )
    days = forms.IntegerField(
        label=_("Days until it expires"),
        help_text=_("Leave it empty for a token that does not expire."),
        min_value=1,
        max_value=MOST_DAYS,
        required=False,
    )
    request_key = forms.CharField(widget=forms.HiddenInput, required=False, initial=secrets.token_urlsafe)

    def __init__(self, user: User, data: QueryDict | None = None) -> None:
        super().__init__(data)
        own = corpora_of(user).values_list("slug", "title")
        self.fields["corpus"].choices = [("", _("all of mine")), *own]  # type: ignore[attr-defined]


@page(SIGNED_IN, READ_WRITE)
def tokens(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), ""
    if token_id := whole_number(request.POST.get("revoke")):
        revoke_token(user, token_id=token_id)
        return redirect("tokens")
    form = TokenForm(user, request.POST or None)
    with Attempt() as attempt:
        if form.is_valid():
            secret, form = issue_token(user, **form.cleaned_data), TokenForm(user)
    live = Token.objects.filter(user=user, revoked=False).select_related("corpus").order_by("-id")
    context = {"tokens": live, "secret": secret, "form": form}
    return show(request, None, "accounts/tokens.html", context, refusal=attempt.refusal)
