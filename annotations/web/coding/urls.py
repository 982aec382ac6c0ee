from django.urls import include, path

from annotations.web.coding import pool, reconciliation, setup

in_a_corpus = [
    path("coding/", pool.code, name="coding"),
    path("coding/recode/", pool.recode_worklist, name="recode_worklist"),
    path("coding/setup/", setup.coding_setup, name="coding_setup"),
    path("reconciliation/", reconciliation.reconciliation, name="reconciliation"),
    path("reconciliation/<int:sentence_id>/", reconciliation.reconcile, name="reconcile"),
    path("second-look/", reconciliation.second_look, name="second_look"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
