from django.urls import include, path

from annotations.web.audit import redactions, trail

in_a_corpus = [
    path("trail/<int:number>/redact/", redactions.redact, name="redact"),
    path("trail/", trail.trail, name="trail"),
    path("trail/export/", trail.export_audit, name="export_audit"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
