"""The API as a whole: its routes, and its errors."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any

import orjson
from django import conf
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import reverse
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser
from ninja.renderers import BaseRenderer
from ninja.types import DictStrAny
from pydantic import BaseModel

from annotations.api import (
    coding,
    corpora,
    doubts,
    erasures,
    estimates,
    exports,
    figures,
    imports,
    jobs,
    lifecycle,
    majority,
    members,
    notices,
    objections,
    predictions,
    redactions,
    reviews,
    rounds,
    rules,
    sentences,
    settings,
    spot_checks,
    trail,
    webhooks,
)
from annotations.api.base import Sent
from annotations.limits import MEGABYTE
from annotations.models.database import snapshot
from annotations.problems import BadFile
from annotations.refusals import Conflict, Invalid, Refusal


class JsonRenderer(BaseRenderer):
    media_type = "application/json"

    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        return orjson.dumps(data, option=orjson.OPT_UTC_Z)


class JsonParser(Parser):
    def parse_body(self, request: HttpRequest) -> DictStrAny:
        return orjson.loads(request.body)


api = NinjaAPI(
    title="Prigovor",
    version="1",
    description=(
        "## Using it\n\nMake a token under **your name → API tokens**, and give it to **Authorize**. "
        "What you try here is real, and goes into the audit trail.\n\n"
        "A POST may carry `seen_entry` and an `Idempotency-Key` header. A refusal has a `message`: "
        "401 without a token, 403 for the wrong role or person, 404 outside your corpora, "
        "409 when out of date, 413 when too large, 422 for bad input."
    ),
    urls_namespace="api",
    docs=Swagger({"deepLinking": False}),  # its links lie inside buttons, which screen readers cannot reach
    docs_url=None,  # in urls.py, with its policy
    renderer=JsonRenderer(),
    parser=JsonParser(),
)


def _reading_one_snapshot(view: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> Any:
        with snapshot() if request.method == "GET" else nullcontext():
            return view(request, **kwargs)

    return guarded


def _refusing_unknown_parameters(view: Callable[..., Any]) -> Callable[..., Any]:
    """A misspelt `threshold` or filter would otherwise give other figures than were asked for, in silence."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> Any:
        taken: dict[str, Any] = {}
        for name, value in kwargs.items():
            if not isinstance(value, Sent):
                taken |= dict(value) if isinstance(value, BaseModel) else {name: value}
        for name, values in request.GET.lists():
            if name not in taken:
                raise Invalid(f"This route has no parameter “{name}”. See {reverse('api_reference')}.")
            if len(set(values)) > 1 and not isinstance(taken[name], list):
                raise Invalid(f"The parameter “{name}” takes one value.")
        return view(request, **kwargs)

    return guarded


api.add_decorator(_refusing_unknown_parameters)
api.add_decorator(_reading_one_snapshot, mode="view")
api.add_router("corpora", corpora.router)
api.add_router("", lifecycle.receiving_router)
# A record id may hold slashes, so the routes that go on after one come before the bare one in `sentences`.
for module in (
    objections,
    coding,
    majority,
    doubts,
    lifecycle,
    sentences,
    reviews,
    figures,
    estimates,
    spot_checks,
    predictions,
    rules,
    trail,
    redactions,
    erasures,
    imports,
    jobs,
    exports,
    members,
    notices,
    rounds,
    settings,
    webhooks,
):
    api.add_router("corpora/{corpus}/", module.router)


def _refuse(request: HttpRequest, status: int, message: str, **more: Any) -> HttpResponse:
    return api.create_response(request, {"message": message, **more}, status=status)


@api.exception_handler(Refusal)
def _refused(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if isinstance(refusal, Conflict):
        changes = [{"entry": entry.number, "action": entry.action} for entry in refusal.changes]
        return _refuse(request, refusal.status, str(refusal), changes=changes)
    return _refuse(request, refusal.status, str(refusal))


@api.exception_handler(BadFile)
def _bad_rows(request: HttpRequest, error: BadFile) -> HttpResponse:
    return _refuse(request, 422, str(error))


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    def field(place: Any) -> str:
        return ".".join(map(str, place[2:] or place[-1:]))

    return _refuse(
        request, 422, "; ".join(f"{field(each['loc'])}: {each['msg']}" for each in error.errors[:20])
    )


@api.exception_handler(HttpError)
def _unreadable(request: HttpRequest, error: HttpError) -> HttpResponse:
    return _refuse(request, 422, f"The body is not readable JSON: {error.__cause__ or error}")


@api.exception_handler(MultiPartParserError)
def _unreadable_form(request: HttpRequest, error: MultiPartParserError) -> HttpResponse:
    return _refuse(request, 422, f"The body is not a readable form: {error}")


@api.exception_handler(RequestDataTooBig)
def _too_large(request: HttpRequest, error: Exception) -> HttpResponse:
    most = f"{(conf.settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) / MEGABYTE:.1f} MB"
    return _refuse(request, 413, f"Apart from files, a body can be up to {most}. Send it in parts.")


@api.exception_handler(TooManyFilesSent)
def _too_many_files(request: HttpRequest, error: Exception) -> HttpResponse:
    return _refuse(request, 413, f"An import takes up to {conf.settings.DATA_UPLOAD_MAX_NUMBER_FILES} files.")


@api.exception_handler(AuthenticationError)
def _unknown_caller(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    has_cause = error.message != AuthenticationError().message
    usual = "Send a valid personal token as “Authorization: Bearer TOKEN”."
    response = _refuse(request, 401, error.message if has_cause else usual)
    response["WWW-Authenticate"] = "Bearer"
    return response
