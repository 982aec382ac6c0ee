from django.urls import include, path

from annotations.web.coding import majority
from annotations.web.disputes import (
    caseload,
    inbox,
    notice_holder,
    notices,
    objections,
    review,
    review_queues,
)

in_a_corpus = [
    path("inbox/", inbox.inbox, name="inbox"),
    path("notices/", notices.notices, name="notices"),
    path("sentences/<int:sentence_id>/notice/", notices.new_notice, name="new_notice"),
    path("objections/", caseload.objections, name="objections"),
    path("objections/several/", caseload.several_cases, name="several_cases"),
    path("objections/deadline/", caseload.decision_days, name="decision_days"),
    path("objections/reasons/", caseload.forget_reason, name="forget_reason"),
    path("reconciliation/majority/", majority.majority, name="majority"),
    path("objections/<int:objection_id>/", objections.objection, name="objection"),
    path("review/", review_queues.review_queue, name="review_queue"),
    path("review/<int:sentence_id>/", review.review, name="review"),
    path("review/list/", review_queues.review_list, name="review_list"),
    path("review/list/<int:sentence_id>/", review.review_listed, name="review_listed"),
    path("sentences/<int:sentence_id>/", review.sentence, name="sentence"),
]
urlpatterns = [
    path("account/mail/", inbox.mail_address, name="mail_address"),
    path("notice/<int:notice_id>/", notice_holder.notice, name="notice"),
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
