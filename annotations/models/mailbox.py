from django.conf import settings
from django.db import models


class Mailbox(models.Model):
    """Where a person wants news of their cases sent, and in which language."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, primary_key=True, related_name="+"
    )
    user_id: int
    address = models.EmailField()
    language = models.CharField(max_length=10)
