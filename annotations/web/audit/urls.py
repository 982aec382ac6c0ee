from django.urls import include, path

from annotations.web.audit import erasures, redactions, trail

in_a_corpus = [
    path("trail/<int:number>/redact/", redactions.redact, name="redact"),
    path("trail/redact-rule/", redactions.redact_rule, name="redact_rule"),
    path("erase/", erasures.erase, name="erase"),
    path("trail/", trail.trail, name="trail"),
    path("trail/export/", trail.export_audit, name="export_audit"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
