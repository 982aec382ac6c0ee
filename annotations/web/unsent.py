"""A form that was sent after its session had ended. It is given back once the person has signed in."""

from django.http import HttpRequest, QueryDict

KEY = "unsent form"
# A form with one of these holds someone's writing: any free text, a draft of a rule, or of a policy.
WRITTEN = ("text", "card", "purpose")


def keep_form(request: HttpRequest) -> None:
    if any(request.POST.get(name) for name in WRITTEN):
        form = request.POST.copy()
        form.pop("csrfmiddlewaretoken", None)
        request.session[KEY] = form.urlencode()


def kept_form(request: HttpRequest, *, having: str) -> QueryDict:
    """For a view that builds its page from the form. Empty unless the kept one has this field."""
    form = QueryDict(request.session.get(KEY))
    return form if having in form else QueryDict()


def take_form(request: HttpRequest) -> QueryDict:
    return QueryDict(request.session.pop(KEY, None))
