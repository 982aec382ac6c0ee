from csp.decorators import csp_update
from django.urls import path
from django.views.decorators.http import require_safe

from annotations.api.site import api

# Swagger UI's icons are in its stylesheet.
reference = csp_update({"img-src": ["'self'", "data:"]})(require_safe(api.docs.render_page))

urlpatterns = [path("docs", reference, {"api": api}, name="api_reference"), path("", api.urls)]
