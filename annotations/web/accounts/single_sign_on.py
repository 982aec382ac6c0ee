"""Coming back from the identity provider, and moving an account to it."""

from datetime import timedelta

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from annotations.actions.accounts import identities
from annotations.permissions import SIGNED_IN
from annotations.refusals import Conflict, Refusal
from annotations.web.accounts.provider import back_from_provider, go_to_provider
from annotations.web.base import READ_WRITE, page, show, user_of

# The provider is asked only at sign-in, so this is how long someone whom it has shut out can stay.
SESSION_LASTS = timedelta(hours=12)


def _finish(request: HttpRequest) -> HttpResponse:
    identity, name, errand = back_from_provider(request)
    match errand:
        case {"first_admin": token}:
            person = identities.sign_on_as_first_admin(identity, token, wished_name=name)
        case {"link": token, "account": pk}:
            person = identities.sign_on_by_link(identity, User.objects.get(pk=pk), token)
        case {"move": pk} if pk == request.user.pk:
            person = identities.move_to_sign_on(identity, user_of(request))
        case {"next": _address}:
            person = identities.sign_on(identity, wished_name=name)
        case _:
            raise Conflict(_("This attempt to sign in has expired. Start again."))
    login(request, person, settings.SIGN_ON_BACKEND)
    request.session.set_expiry(SESSION_LASTS)
    if "next" not in errand:
        message = _("The account %(name)s signs in by single sign-on, as %(person)s.")
        messages.success(request, message % {"name": person.username, "person": identity.known_as})
    # Any other page would tell a newcomer only that it does not exist.
    has_work = person.is_superuser or person.memberships.filter(active=True).exists()
    return redirect((has_work and errand.get("next")) or "home")


@require_GET
@never_cache
def signed_on(request: HttpRequest) -> HttpResponse:
    """Not a `page`: the protocol makes this a GET that writes."""
    if not settings.OIDC_ISSUER:
        return redirect("home")
    try:
        return _finish(request)
    except Refusal as refusal:
        return show(request, None, "refused.html", refusal=refusal)


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=gettext_lazy("Your password here"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


@page(SIGNED_IN, READ_WRITE)
def move_account(request: HttpRequest) -> HttpResponse:
    person, form = user_of(request), PasswordForm(request.POST or None)
    if not (settings.OIDC_ISSUER and person.has_usable_password()):
        return redirect("home")
    if form.is_valid():
        if person.check_password(form.cleaned_data["password"]):
            return go_to_provider(request, move=person.pk)
        form.add_error("password", _("That is not this account’s password."))
    return show(request, None, "accounts/move.html", {"form": form})
