from django.conf import settings
from django.db import models

from annotations.models.outgoing import Outgoing
from annotations.models.recorded import link


class Mailbox(models.Model):
    """Where a person wants news of their cases sent, and in which language."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, primary_key=True, related_name="+"
    )
    user_id: int
    address = models.EmailField()
    language = models.CharField(max_length=10)


class HolderMailbox(models.Model):
    """The same for the holder of a notice. It is erased with the notice's contact."""

    notice = models.OneToOneField("annotations.Notice", models.DO_NOTHING, related_name="+")
    address = models.EmailField()
    language = models.CharField(max_length=10)


class Letter(Outgoing):
    """Mail that waits to be sent, to an account or to a notice's holder."""

    corpus = link("annotations.Corpus")
    user = link(settings.AUTH_USER_MODEL, null=True)
    user_id: int | None
    notice = link("annotations.Notice", null=True)
    notice_id: int | None
    subject = models.TextField()
    body = models.TextField()

    @property
    def addresses(self) -> list[str]:
        """Looked up at each try, so that correcting or clearing an address also holds for what waits."""
        if self.notice_id:
            return list(HolderMailbox.objects.filter(notice=self.notice_id).values_list("address", flat=True))
        return list(Mailbox.objects.filter(pk=self.user_id or 0).values_list("address", flat=True))
