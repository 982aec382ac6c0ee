from django.conf import settings
from django.db import models

from annotations.models.recorded import link


class Token(models.Model):
    """A personal API token. Only its digest is stored."""

    user = link(settings.AUTH_USER_MODEL, related_name="tokens", db_index=True)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    revoked = models.BooleanField(default=False)
