from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.models.recorded import link


class Token(models.Model):
    """A personal API token. Only its digest is stored."""

    user = link(settings.AUTH_USER_MODEL, related_name="tokens", db_index=True)
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    revoked = models.BooleanField(default=False)
    # The only corpus that it opens. Deleting the corpus revokes the token.
    corpus = link("annotations.Corpus", null=True, db_constraint=False)
    corpus_id: int | None
    read_only = models.BooleanField(default=False)
    expires = models.DateTimeField(null=True)

    @property
    def has_expired(self) -> bool:
        return self.expires is not None and self.expires <= timezone.now()
