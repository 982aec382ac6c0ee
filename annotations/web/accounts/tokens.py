import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotations.actions.accounts.tokens import issue_token, revoke_token
from annotations.models import Token
from annotations.permissions import SIGNED_IN
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of, whole_number


@page(SIGNED_IN, READ_WRITE)
def tokens(request: HttpRequest) -> HttpResponse:
    user, secret = user_of(request), ""
    if token_id := whole_number(request.POST.get("revoke")):
        revoke_token(user, token_id=token_id)
        return redirect("tokens")
    with Attempt() as attempt:
        if request.method == "POST":
            name, key = request.POST.get("name", ""), request.POST.get("request_key", "")
            secret = issue_token(user, name=name, request_key=key)
    live = Token.objects.filter(user=user, revoked=False).order_by("-id")
    context = {"tokens": live, "secret": secret, "request_key": secrets.token_urlsafe(16)}
    return show(request, None, "accounts/tokens.html", context, refusal=attempt.refusal)
