from django.urls import include, path

from annotations.web.spot_checks import checks, coding

in_a_corpus = [
    path("spot-checks/", checks.spot_checks, name="spot_checks"),
    path("spot-checks/<int:number>/", checks.spot_check, name="spot_check"),
    path("spot-checks/<int:number>/sentences/", checks.spot_sentences, name="spot_sentences"),
    path("spot-checks/<int:number>/estimate.csv", checks.spot_estimate_csv, name="spot_estimate_csv"),
    path("spot-checks/<int:number>/sample.csv", checks.spot_sample_csv, name="spot_sample_csv"),
    path("spot-checks/<int:number>/frame.csv", checks.spot_frame_csv, name="spot_frame_csv"),
    path("coding/sample/", coding.code_sample, name="code_sample"),
    path("spot-checks/reconcile/", coding.spot_reconciliation, name="spot_reconciliation"),
    path("spot-checks/reconcile/<int:sentence_id>/", coding.spot_reconcile, name="spot_reconcile"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
