from django.urls import include, path

from annotations.web.classifiers import comparison, import_predictions, model_list, models

in_a_corpus = [
    path("models/import/", import_predictions.import_predictions, name="import_predictions"),
    path("models/", model_list.models, name="models"),
    path("models/compare/", comparison.compare_models, name="compare_models"),
    path("models/<int:model_id>/", models.model, name="model"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
