from django.urls import include, path

from annotations.web import health, language

urlpatterns = [
    path("health/", health.health, name="health"),
    path("language/", language.set_language_page, name="set_language"),
    path("", include("annotations.web.accounts.urls")),
    path("", include("annotations.web.corpora.urls")),
    path("", include("annotations.web.importing.urls")),
    path("", include("annotations.web.coding.urls")),
    path("", include("annotations.web.disputes.urls")),
    path("", include("annotations.web.rules.urls")),
    path("", include("annotations.web.figures.urls")),
    path("", include("annotations.web.classifiers.urls")),
    path("", include("annotations.web.spot_checks.urls")),
    path("", include("annotations.web.audit.urls")),
    path("", include("annotations.web.lifecycle.urls")),
]
