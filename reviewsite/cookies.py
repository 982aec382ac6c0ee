from django.conf import settings
from django.http import HttpRequest, HttpResponseBase

from reviewsite.stack_room import Handler


def under_prefix(get_response: Handler) -> Handler:
    """Keeps every cookie from the host's other sites. Django has no setting for that of its messages."""

    def narrowed(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        for cookie in response.cookies.values():
            if cookie["path"] == "/":
                cookie["path"] = settings.URL_PREFIX
        return response

    return narrowed
