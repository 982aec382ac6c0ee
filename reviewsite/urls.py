from django.conf import settings
from django.urls import include, path

# Unlike Django's script prefix, which only a request's thread knows, this holds in every thread and command.
urlpatterns = [
    path(f"{settings.API_PREFIX[1:]}v1/", include("annotations.api.urls")),
    path(settings.URL_PREFIX[1:], include("annotations.web.urls")),
]

handler400 = "annotations.web.failures.bad_request"
handler404 = "annotations.web.failures.not_found"
handler500 = "annotations.web.failures.server_error"
