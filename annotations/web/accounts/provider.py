"""Talking to the OpenID Connect provider. Discovery, PKCE, state, nonce and signatures are Authlib's."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from annotations.actions.accounts.identities import Identity
from annotations.addresses import absolute_url
from annotations.refusals import Conflict, NotAllowed, Refusal
from annotations.web.base import show

log = logging.getLogger("prigovor")
TIMEOUT_SECONDS = 10


class ProviderTrouble(Refusal):
    status = 502


def ways_in(request: HttpRequest) -> dict[str, Any]:
    """For every template."""
    return {"provider": settings.OIDC_ISSUER and settings.OIDC_NAME, "passwords": settings.PASSWORDS}


def chose_provider(request: HttpRequest) -> bool:
    wanted = "provider" in request.POST or not settings.PASSWORDS
    return bool(settings.OIDC_ISSUER) and request.method == "POST" and wanted


@contextmanager
def _provider() -> Iterator[Any]:
    """A new client each time, so that a provider that is down is noticed before anyone is sent there."""
    from authlib.integrations.django_client import OAuth

    client = OAuth().register(
        "provider",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{settings.OIDC_ISSUER.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={
            "scope": "openid profile email",
            "code_challenge_method": "S256",
            "default_timeout": TIMEOUT_SECONDS,
        },
    )
    try:
        yield client
    except Refusal:
        raise
    except Exception as error:  # a wrong answer raises whatever the library that reads it does
        log.warning("Single sign-on failed: %r", error)
        if getattr(error, "error", "") == "access_denied":
            raise NotAllowed(_("The sign-on service did not let you in, or you cancelled there.")) from None
        raise ProviderTrouble(
            _(
                "The sign-on service is out of reach, or gave an answer that cannot be used. Try again "
                "later, or tell the site’s admin: the details are in the server’s log."
            )
        ) from None


def go_to_provider(request: HttpRequest, *, afresh: bool = True, **errand: Any) -> HttpResponse:
    """`afresh` asks for a new sign-in there, so that no account is tied to whoever left a session open."""
    back = absolute_url(request, reverse("signed_on"))
    with _provider() as client:
        asked = client.create_authorization_url(back, **({"prompt": "login"} if afresh else {}))
        client.save_authorize_data(request, redirect_uri=back, errand=errand, **asked)
    # After a form, the policy's form-action would stop a redirect, and each further one of the provider's.
    response = show(request, None, "accounts/to_provider.html", {"address": asked["url"]})
    response["Refresh"] = f"0; url={asked['url']}"
    return response


def _text(claims: Mapping[str, Any], name: str) -> str:
    return "".join(filter(str.isprintable, str(claims.get(name) or "")))[:200].strip()


def back_from_provider(request: HttpRequest) -> tuple[Identity, str, dict[str, Any]]:
    """Who came back, the name that they go by, and the errand that they left with."""
    with _provider() as client:
        asked = client.framework.get_state_data(request.session, request.GET.get("state"))
        if not asked and "error" not in request.GET:
            raise Conflict(_("This attempt to sign in has expired. Start again."))
        token = client.authorize_access_token(request)
        claims = signed = token["userinfo"]
        # Some providers put only the subject in the ID token.
        if "email" not in signed and "userinfo_endpoint" in client.server_metadata:
            claims = signed | client.userinfo(token=token)
    login, name, address = (_text(claims, each) for each in ("preferred_username", "name", "email"))
    vouched = "" if claims.get("email_verified") in (False, "false") else address
    known_as = ", ".join(filter(None, (name, vouched))) or login or _text(signed, "sub")
    return Identity(signed["iss"], signed["sub"], known_as), login or address or name, asked["errand"]
