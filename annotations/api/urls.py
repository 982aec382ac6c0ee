from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from annotations.api.site import api


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return api.docs.render_page(request, api)


urlpatterns = [path("docs", reference, name="api_reference"), path("", api.urls)]
