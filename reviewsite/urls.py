from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("annotations.api.urls")),
    path("", include("annotations.web.urls")),
]

handler400 = "annotations.web.failures.bad_request"
handler404 = "annotations.web.failures.not_found"
handler500 = "annotations.web.failures.server_error"
