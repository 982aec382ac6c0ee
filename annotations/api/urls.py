from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.views.decorators.http import require_safe

from annotations.api.site import api


@require_safe
@csp_update({"img-src": ["'self'", "data:"]})  # Swagger UI's icons are in its stylesheet
def reference(request: HttpRequest) -> HttpResponse:
    return api.docs.render_page(request, api)


urlpatterns = [path("docs", reference, name="api_reference"), path("", api.urls)]
