from django.urls import include, path

from annotations.web.importing import jobs, parlasent, passport, upload, withdrawal

in_a_corpus = [
    path("passport/", passport.passport, name="passport"),
    path("imports/<int:number>/withdraw/", withdrawal.withdraw, name="withdraw_import"),
    path("import/", upload.add_data, name="add_data"),
]
urlpatterns = [
    path("import/jobs/<int:job_id>/", jobs.job, name="job"),
    path("import/parlasent/", parlasent.import_parlasent, name="import_parlasent"),
    path("import/", upload.upload, name="upload"),
    path("import/uploads/<int:job_id>/", upload.upload_preview, name="upload_preview"),
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
