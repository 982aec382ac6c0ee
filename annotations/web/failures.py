"""When a request cannot be served: a page of our own, or JSON for the API, that keeps what was typed."""

import errno
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotations.limits import MEGABYTE, MOST_FILE_BYTES

log = logging.getLogger("prigovor")
SLOW_SECONDS = 2


def _failure(
    request: HttpRequest, status: int, title: str, message: str, *, resend: bool = False, echo: bool = True
) -> HttpResponse:
    """Needs neither the database nor the session, since either may be what failed."""
    if request.path.startswith(settings.API_PREFIX):
        return JsonResponse({"message": message}, status=status)
    context: dict[str, Any] = {"title": title, "message": message}
    # The body itself may be unreadable.
    with suppress(Exception):
        if echo and request.method == "POST":
            context["text"] = request.POST.get("text", "").replace("\x00", "")
            # Only forms with a key, because they act once however often they are sent.
            if resend and "request_key" in request.POST:
                context["fields"] = list(request.POST.lists())
    return HttpResponse(
        render_to_string("failure.html", context), status=status, headers={"Cache-Control": "no-store"}
    )


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    message = _(
        "The request was malformed or too large, or this server does not know the address that you used. "
        "Its admin names that address in PRIGOVOR_URL."
    )
    return _failure(request, 400, _("That did not work"), message)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return _failure(request, 404, _("Not found"), _("There is nothing at this address."), echo=False)


def _wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    """A person gets here by signing in again after pressing a button whose address only takes a POST."""
    if request.path.startswith(settings.API_PREFIX):
        response: HttpResponse = JsonResponse({"message": f"This route takes only {allowed}."})
    else:
        response = not_found(request)
    response.status_code, response["Allow"] = 405, allowed
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    message = _("Prigovor ran into a fault of its own. The details are in the server’s log.")
    return _failure(request, 500, _("That did not work"), message, resend=True)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = _(
        "This form is from before you last signed in, or cookies are off. Reload its page and try again."
    )
    return _failure(request, 403, _("Nothing was saved"), message)


def too_many_attempts(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
    minutes = int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)
    message = _(
        "Too many wrong passwords for this name came from your address. Try again in %(minutes)s minutes."
    )
    return _failure(request, 429, _("Sign-in is paused"), message % {"minutes": minutes})


def _storage_trouble(error: Exception) -> str:
    cause = error.__cause__
    code = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""
    if code in ("SQLITE_FULL", "53100") or (
        isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG)
    ):
        return _("The server’s disk is full. Tell its admin, and send this again once there is room.")
    if code.startswith("SQLITE_IOERR"):
        return _(
            "The server cannot write to its disk, which may be full. Tell its admin, then send this again."
        )
    if isinstance(error, OperationalError):
        return _("The database is busy or out of reach. Wait a moment, then send this again.")
    return ""


class FailureMiddleware:
    """Refuses what no view could take, explains storage trouble, and logs writes and slow requests."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > MOST_FILE_BYTES + MEGABYTE:
            message = _("An upload can be up to %(limit)s MB. Import the data in parts.")
            return _failure(
                request,
                413,
                _("Nothing was saved"),
                message % {"limit": MOST_FILE_BYTES // MEGABYTE},
                echo=False,
            )
        started = time.monotonic()
        response = self.get_response(request)
        if response.status_code == 405:
            response = _wrong_method(request, response["Allow"])
        seconds = time.monotonic() - started
        if request.method not in ("GET", "HEAD") or seconds > SLOW_SECONDS:
            # The route rather than the path, which can hold a secret link or a user's text.
            route = request.resolver_match.route if request.resolver_match else "?"
            log.info("%s %s %s %d ms", request.method, route, response.status_code, seconds * 1000)
        return response

    def process_view(self, request: HttpRequest, *args: Any) -> HttpResponse | None:
        # PostgreSQL cannot even compare a NUL, so none gets as far as a query.
        forms = (
            (request.GET, request.POST)
            if request.method == "POST" and not request.path.startswith(settings.API_PREFIX)
            else (request.GET,)
        )
        if "\x00" in request.path or any(
            "\x00" in value for form in forms for _name, values in form.lists() for value in values
        ):
            return _failure(
                request, 422, _("That did not work"), _("The text holds a character that cannot be stored.")
            )
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if message := _storage_trouble(error):
            log.error("Storage trouble: %s", error)
            return _failure(
                request,
                503,
                _("Nothing was saved") if request.method == "POST" else _("That did not work"),
                message,
                resend=True,
            )
        return None
