from typing import Any

import orjson
from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.models.recorded import link


class Action(models.TextChoices):
    """What an entry records. The values are stored and exported; the labels are for pages."""

    CORPUS_CREATED = "corpus_created", _("Corpus created")
    BATCH_IMPORTED = "batch_imported", _("Batch imported")
    IMPORT_WITHDRAWN = "import_withdrawn", _("Import withdrawn")
    CORPUS_RENAMED = "corpus_renamed", _("Corpus renamed")
    CORPUS_ARCHIVED = "corpus_archived", _("Corpus archived")
    CORPUS_REOPENED = "corpus_reopened", _("Corpus reopened")
    CORPUS_RECEIVED = "corpus_received", _("Corpus received from another installation")
    NAME_LINKED = "name_linked", _("Name linked to an account")
    MEMBER_CHANGED = "member_changed", _("Member’s roles set")
    PASSWORD_LINK_ISSUED = "password_link_issued", _("Password link issued")
    SETTING_CHANGED = "setting_changed", _("Setting changed")
    WEBHOOK_ADDED = "webhook_added", _("Webhook added")
    WEBHOOK_REMOVED = "webhook_removed", _("Webhook removed")

    RULE_PUBLISHED = "rule_published", _("Coding rule published")
    EXAMPLE_PROPOSED = "example_proposed", _("Proposed as an example for the rule")
    EXAMPLE_WITHDRAWN = "example_withdrawn", _("Proposed example taken back")
    POLICY_PUBLISHED = "policy_published", _("Routing policy published")
    PURPOSE_STATED = "purpose_stated", _("Routing policy’s purpose stated")

    SENTENCE_CODED = "sentence_coded", _("Sentence coded")
    LABEL_UNDONE = "label_undone", _("Coder label undone")
    ROUND_ADDED = "round_added", _("Round made")
    ROUND_CLOSED = "round_closed", _("Round closed")
    WORK_HANDED_OVER = "work_handed_over", _("Unfinished work handed over")
    TRAINING_ANSWERED = "training_answered", _("Answered in training")
    GOLD_CODED = "gold_coded", _("Gold sentence coded")
    GOLD_LABEL_UNDONE = "gold_label_undone", _("Gold sentence’s label undone")

    SENTENCE_RECONCILED = "sentence_reconciled", _("Sentence reconciled")
    RECONCILIATION_UNDONE = "reconciliation_undone", _("Reconciliation undone")
    MAJORITY_SETTLED = "majority_settled", _("Settled by majority")
    MAJORITY_UNDONE = "majority_undone", _("Settling by majority undone")

    REVIEW_CONFIRMED = "review_confirmed", _("Confirmed in review")
    CONFIRMATION_UNDONE = "confirmation_undone", _("Confirmation undone")
    OBJECTION_FILED = "objection_filed", _("Objection filed")
    OBJECTION_ASSIGNED = "objection_assigned", _("Objection assigned")
    OBJECTION_WITHDRAWN = "objection_withdrawn", _("Objection withdrawn")
    OBJECTION_UPHELD = "objection_upheld", _("Objection upheld")
    OBJECTION_REJECTED = "objection_rejected", _("Objection rejected")
    APPEAL_FILED = "appeal_filed", _("Appeal filed")
    UPHELD_ON_APPEAL = "upheld_on_appeal", _("Objection upheld on appeal")
    REJECTED_ON_APPEAL = "rejected_on_appeal", _("Objection rejected on appeal")
    COMMENT_ADDED = "comment_added", _("Comment added")

    NOTICE_ISSUED = "notice_issued", _("Notice issued")
    NOTICE_REVOKED = "notice_revoked", _("Notice revoked")
    CONTACT_ERASED = "contact_erased", _("Contact erased")
    TEXT_REDACTED = "text_redacted", _("Text redacted")
    TEXT_ERASED = "text_erased", _("Text erased")

    PREDICTIONS_IMPORTED = "predictions_imported", _("Predictions imported")
    EVALUATION_LOCKED = "evaluation_locked", _("Evaluation locked")

    SPOT_CHECK_DRAWN = "spot_check_drawn", _("Spot check drawn")
    SPOT_CODED = "spot_coded", _("Coded in a spot check")
    SPOT_LABEL_UNDONE = "spot_label_undone", _("Spot-check label undone")
    SPOT_RECONCILED = "spot_reconciled", _("Reconciled in a spot check")
    SPOT_RECONCILIATION_UNDONE = "spot_reconciliation_undone", _("Spot-check reconciliation undone")
    SPOT_CHECK_CLOSED = "spot_check_closed", _("Spot check closed")
    REPORT_ANSWERED = "report_answered", _("Question of the report answered")


class Entry(models.Model):
    """One link of a corpus's audit trail. The database refuses to change or delete it."""

    corpus = link("annotations.Corpus")
    number = models.PositiveIntegerField()
    time = models.DateTimeField()
    actor = models.TextField()
    action = models.CharField(max_length=40)
    record_id = models.TextField(default="")
    old_value = models.TextField(default="")
    new_value = models.TextField(default="")
    rule_version = models.PositiveIntegerField()
    policy_version = models.PositiveIntegerField()
    objection = models.BigIntegerField(null=True)
    details = models.TextField(default="")  # JSON, kept as the very text that was hashed
    reason_digest = models.CharField(max_length=64, default="")
    rows_digest = models.TextField(default="")
    previous_hash = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    # Not hashed: the key keeps the actor's account from being deleted; the others spot a double submit.
    user = link(settings.AUTH_USER_MODEL, null=True)
    request_key = models.CharField(max_length=64, null=True)  # noqa: DJ001
    request_digest = models.CharField(max_length=64, default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "number"], name="trail_never_forks"),
            models.UniqueConstraint(fields=["corpus", "request_key"], name="request_acts_once"),
        ]
        indexes = [
            models.Index(fields=["corpus", "record_id", "number"], name="entries_by_sentence"),
            models.Index(fields=["corpus", "action", "number"], name="entries_by_action"),
        ]

    @property
    def facts(self) -> dict[str, Any]:
        return orjson.loads(self.details) if self.details else {}

    @property
    def question(self) -> int:
        """The key of the question that a step on one sentence is about."""
        return self.facts.get("question_key", 0)

    @property
    def title(self) -> str:
        return str(Action(self.action).label)


class Remark(models.Model):
    """An entry's free text, stored only here. The entry holds a salted digest, so this can be redacted."""

    entry = models.OneToOneField(Entry, models.DO_NOTHING, primary_key=True, related_name="remark")
    salt = models.CharField(max_length=32)
    text = models.TextField()
    redacted_by = models.PositiveIntegerField(null=True)  # the redaction's entry number
