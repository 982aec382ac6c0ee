from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.models.entry import Action
from annotations.models.recorded import Recorded, link, question_key


class Objection(Recorded):
    """A proposed label. Its justification, decision, appeal and discussion are the entries that name it."""

    class Status(models.TextChoices):
        OPEN = "open", _("open")
        UPHELD = "upheld", _("upheld")
        REJECTED = "rejected", _("rejected")
        WITHDRAWN = "withdrawn", _("withdrawn")
        APPEALED = "appealed", _("under appeal")
        UPHELD_ON_APPEAL = "upheld_on_appeal", _("upheld on appeal")
        REJECTED_ON_APPEAL = "rejected_on_appeal", _("rejected on appeal")

    PENDING = (Status.OPEN, Status.APPEALED)
    APPEALABLE = (Status.UPHELD, Status.REJECTED)
    STATUS_AFTER: dict[str, str] = {
        Action.OBJECTION_FILED: Status.OPEN,
        Action.OBJECTION_WITHDRAWN: Status.WITHDRAWN,
        Action.OBJECTION_UPHELD: Status.UPHELD,
        Action.OBJECTION_REJECTED: Status.REJECTED,
        Action.APPEAL_FILED: Status.APPEALED,
        Action.UPHELD_ON_APPEAL: Status.UPHELD_ON_APPEAL,
        Action.REJECTED_ON_APPEAL: Status.REJECTED_ON_APPEAL,
    }
    DECISIONS = (
        Action.OBJECTION_UPHELD,
        Action.OBJECTION_REJECTED,
        Action.UPHELD_ON_APPEAL,
        Action.REJECTED_ON_APPEAL,
    )
    SEALED = ("id", "sentence_id", "label", "rule_version", "filed_by_id", "notice_id")
    SEALED_IF_SET = ("question",)

    sentence = link("annotations.Sentence", related_name="objections", db_index=True)
    sentence_id: int
    question = question_key()
    label = models.TextField()
    rule_version = models.PositiveIntegerField()
    filed_by = link(settings.AUTH_USER_MODEL, null=True)
    filed_by_id: int | None
    notice = link("annotations.Notice", null=True)  # set instead, when a notice's holder filed it
    notice_id: int | None

    # Summaries of its entries, for queues and permissions.
    filed_at = models.DateTimeField()
    status = models.CharField(max_length=20, default=Status.OPEN)
    status_since = models.DateTimeField()
    decided_by = link(settings.AUTH_USER_MODEL, null=True)  # at first instance
    decided_by_id: int | None
    appealed_by = link(settings.AUTH_USER_MODEL, null=True)
    appealed_by_id: int | None
    assigned_to = link(settings.AUTH_USER_MODEL, null=True)  # for the step that it waits for
    assigned_to_id: int | None
    overtaken = models.BooleanField(default=False)  # the reference changed while it waited
    rule_gap = models.BooleanField(default=False)

    class Meta:
        indexes = [
            # With the parties in it, an inbox is counted from the index alone.
            models.Index(
                fields=["corpus", "status", "status_since", "filed_by", "decided_by", "appealed_by"],
                name="objections_by_status",
            ),
            models.Index(
                fields=["corpus", "assigned_to"],
                condition=models.Q(assigned_to__isnull=False),
                name="objections_assigned",
            ),
        ]

    @property
    def status_name(self) -> str:
        return str(self.Status(self.status).label)

    @property
    def pending(self) -> bool:
        return self.status in self.PENDING

    @property
    def parties(self) -> set[int]:
        """The accounts that have had a hand in the case, and so do not decide its next step."""
        issuers = self.notice.issuers.values_list("id", flat=True) if self.notice_id else ()
        return {pk for pk in (self.filed_by_id, self.decided_by_id, self.appealed_by_id, *issuers) if pk}


class Unread(models.Model):
    """A decision on someone's objection or appeal, until they mark it as read."""

    corpus = link("annotations.Corpus")
    user = link(settings.AUTH_USER_MODEL, db_index=True)
    objection = link("annotations.Objection")
    entry = models.PositiveIntegerField()


class SavedReason(models.Model):
    """A reason that adjudicators can use again. It names the entry that gave it, so redaction reaches it."""

    corpus = link("annotations.Corpus", db_index=True)
    entry = models.PositiveIntegerField()
