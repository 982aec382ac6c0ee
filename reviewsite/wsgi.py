import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from reviewsite.proxy import client_address

os.environ["DJANGO_SETTINGS_MODULE"] = "reviewsite.settings"
django_application = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if settings.BEHIND_TLS_PROXY:
        environ["wsgi.url_scheme"] = "https"
        if address := client_address(environ.get("HTTP_X_FORWARDED_FOR", "")):
            environ["REMOTE_ADDR"] = address
    if not f"{environ['PATH_INFO']}/".startswith(settings.URL_PREFIX):  # the proxy has stripped it
        environ["PATH_INFO"] = settings.URL_PREFIX + environ["PATH_INFO"].removeprefix("/")
    response = django_application(environ, start_response)
    if environ["REQUEST_METHOD"] == "HEAD":
        # Django leaves dropping the body to the server, and waitress leaves it to the application.
        response.close()
        return []
    return response
