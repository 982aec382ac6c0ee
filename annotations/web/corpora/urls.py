from django.urls import include, path

from annotations.web.corpora import export_labels, home, overview, release, sentence_list

in_a_corpus = [
    path("labels.<slug:format>", export_labels.export_labels, name="export_labels"),
    path("release/", release.release, name="release"),
    path("", overview.overview, name="overview"),
    path("sentences/", sentence_list.sentences, name="sentences"),
]
urlpatterns = [
    path("", home.home, name="home"),
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
