from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.models.recorded import link


class Role(models.TextChoices):
    CODER = "coder", _("coder")
    REVIEWER = "reviewer", _("reviewer")
    ADJUDICATOR = "adjudicator", _("adjudicator")
    AUDITOR = "auditor", _("auditor")
    ADMIN = "admin", _("admin")


class Membership(models.Model):
    """A person's roles in one corpus. Members are deactivated, never deleted."""

    corpus = link("annotations.Corpus", related_name="memberships")
    user = link(settings.AUTH_USER_MODEL, related_name="memberships", db_index=True)
    user_id: int
    roles = models.JSONField(default=list)
    active = models.BooleanField(default=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "user"], name="one_membership")]
