from django.urls import include, path

from annotations.web.coding import own_labels, pool, reconciliation, rounds, second_look, setup

in_a_corpus = [
    path("coding/", pool.code, name="coding"),
    path("coding/recode/", pool.recode_worklist, name="recode_worklist"),
    path("coding/setup/", setup.coding_setup, name="coding_setup"),
    path("coding/labels/", own_labels.own_labels, name="own_labels"),
    path("coding/labels/<int:sentence_id>/", own_labels.correct_label, name="correct_label"),
    path("coding/rounds/new/", rounds.new_round, name="new_round"),
    path("coding/rounds/<int:number>/", rounds.round_page, name="round"),
    path("reconciliation/", reconciliation.reconciliation, name="reconciliation"),
    path("reconciliation/<int:sentence_id>/", reconciliation.reconcile, name="reconcile"),
    path("second-look/", second_look.second_look, name="second_look"),
    path("second-look/rank/", second_look.rank_references, name="rank_references"),
    path("second-look/text-model/", second_look.store_text_model, name="store_text_model"),
    path("second-look/<int:sentence_id>/", second_look.review_doubt, name="review_doubt"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
