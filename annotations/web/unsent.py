"""Typed text that waits in the session for its author's next visit to the page that it was typed on."""

from django.http import HttpRequest, QueryDict

KEY = "unsent form"
# A form with one of these holds someone's writing: any free text, a draft of a rule, or of a policy.
WRITTEN = ("text", "comment", "answer", "card", "purpose")


def _keep(request: HttpRequest, form: QueryDict, *, author: str, session_ended: bool, to: str = "") -> None:
    kept = {
        "form": form.urlencode(),
        "path": to or request.path,
        "author": author,
        "session_ended": session_ended,
    }
    request.session[KEY] = kept


def keep_form(request: HttpRequest) -> None:
    """For a form that was sent after its session had ended. {% write_fields %} says whose it is."""
    form = request.POST.copy()
    form.pop("csrfmiddlewaretoken", None)
    if form.get("author") and any(value for name, value in form.items() if name.startswith(WRITTEN)):
        _keep(request, form, author=request.POST["author"], session_ended=True)


def carry_over(request: HttpRequest, *names: str, to: str = "") -> None:
    """Keeps these fields across the redirect that follows saving the form's others, back or `to` a path."""
    form = QueryDict(mutable=True)
    form.update({name: request.POST[name] for name in names if request.POST.get(name)})
    if form:
        _keep(request, form, author=str(request.user.pk), session_ended=False, to=to)


def _waiting(request: HttpRequest) -> QueryDict:
    match request.session.get(KEY):
        case {"form": form, "path": request.path, "author": author} if author == str(request.user.pk):
            return QueryDict(form)
    return QueryDict()


def kept_form(request: HttpRequest, *, having: str) -> QueryDict:
    """For a view that builds its page from the form. Empty unless the kept one has this field."""
    form = _waiting(request)
    return form if having in form else QueryDict()


def take_form(request: HttpRequest) -> dict[str, QueryDict]:
    """Context for the page: `typed`, and `unsent` if the person must be told to send it again."""
    if not (form := _waiting(request)):
        return {}
    return {"typed": form, "unsent": form} if request.session.pop(KEY)["session_ended"] else {"typed": form}
