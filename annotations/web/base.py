"""What every page shares: who may open it, and how a refusal is shown."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import wraps
from typing import Any, cast

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRefresh

from annotations.models.database import snapshot
from annotations.permissions import PUBLIC, Actor, actor_in, require_open
from annotations.refusals import Refusal
from annotations.web.archived import is_closed
from annotations.web.bad_values import keeping_the_form, refused_value
from annotations.web.navigation import navigation
from annotations.web.unsent import keep_form, take_form

View = Callable[..., HttpResponseBase]

READ, WRITE, READ_WRITE = ["GET", "HEAD"], ["POST"], ["GET", "HEAD", "POST"]


def user_of(request: HttpRequest) -> User:
    """Django's lazy wrapper is peeled off, because it makes every attribute slow."""
    request.user.is_authenticated  # noqa: B018
    return cast(User, getattr(request.user, "_wrapped", request.user))


def whole_number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 18 else None


def page(access: str | tuple[str, ...], methods: list[str] = READ) -> Callable[[View], View]:
    """States who may open a view. A GET reads one snapshot of the database, and never writes.

    With roles, the view belongs to a corpus: it is called with the `Actor` in place of the URL's `corpus`.
    """

    def decorate(view: View) -> View:
        @require_http_methods(methods)
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
            if access != PUBLIC and not request.user.is_authenticated:
                return _to_sign_in(request)
            actor = None
            with nullcontext() if request.method == "POST" else snapshot():
                try:
                    if isinstance(access, str):
                        response = view(request, **kwargs)
                    else:
                        actor = actor_in(kwargs.pop("corpus"), user_of(request))
                        actor.require(*access)
                        if request.resolver_match and is_closed(
                            actor.corpus, request.resolver_match.url_name
                        ):
                            require_open(actor.corpus)
                        acting = acting_from(request, actor)
                        response = keeping_the_form(request, lambda asked: view(asked, acting, **kwargs))
                except Refusal as refusal:
                    response = show(request, actor, "refused.html", refusal=refusal)
            add_never_cache_headers(response)
            return response

        guarded.access = access  # type: ignore[attr-defined]
        return guarded

    return decorate


def asks_for_json(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def _to_sign_in(request: HttpRequest) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponseClientRefresh()
    # A script keeps what it sends, and sends it again by itself.
    if not asks_for_json(request):
        keep_form(request)
    return redirect_to_login(request.get_full_path())


def acting_from(request: HttpRequest, actor: Actor) -> Actor:
    """Takes over what {% write_fields %} put in the form."""
    if request.method == "POST":
        actor.seen_entry = whole_number(request.POST.get("seen_entry"))
        actor.request_key = request.POST.get("request_key", "")
    return actor


def show(
    request: HttpRequest,
    actor: Actor | None,
    template: str,
    context: dict[str, Any] | None = None,
    *,
    refusal: Refusal | None = None,
) -> HttpResponse:
    """Renders a page. With a refusal, it is shown on top, and forms keep what was typed (`typed`)."""
    refusal = refusal or refused_value(request)
    shared: dict[str, Any] = {"refusal": refusal, "typed": request.POST if refusal else {}}
    if actor and request.method == "GET" and not request.headers.get("HX-Request"):
        shared |= take_form(request)
    if actor:
        shared |= {"actor": actor, "corpus": actor.corpus, "navigation": lambda: navigation(request, actor)}
    return render(request, template, shared | (context or {}), status=refusal.status if refusal else 200)


def go(actor: Actor, name: str, *args: object) -> HttpResponse:
    """Redirects to a page of the actor's corpus."""
    return redirect(name, actor.corpus.slug, *args)


def download(
    chunks: Iterator[bytes], name: str, content_type: str = "text/csv; charset=utf-8"
) -> StreamingHttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name) or ""
    return StreamingHttpResponse(
        chunks, content_type=content_type, headers={"Content-Disposition": disposition}
    )
