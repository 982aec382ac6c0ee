"""Which language a request gets: the one chosen with the switch, or else the browser's."""

from django.conf import settings
from django.http import HttpRequest
from django.middleware.locale import LocaleMiddleware
from django.utils import translation
from django.views.i18n import set_language

from annotations.permissions import PUBLIC
from annotations.web.base import WRITE, page


class LanguageMiddleware(LocaleMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        if request.path.startswith(settings.API_PREFIX):
            translation.activate("en")  # scripts read the answers, so they are the same for everyone
        else:
            super().process_request(request)


set_language_page = page(PUBLIC, WRITE)(set_language)
