from django.urls import include, path

from annotations.web.lifecycle import receiving, settings

in_a_corpus = [
    path("settings/", settings.corpus_settings, name="corpus_settings"),
    path("settings/file/", settings.export_corpus, name="export_corpus"),
    path("settings/delete/", settings.delete_corpus, name="delete_corpus"),
]
urlpatterns = [
    path("receive/", receiving.receive, name="receive"),
    path("receive/<int:job_id>/", receiving.receive_preview, name="receive_preview"),
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
