from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.models.recorded import Recorded, link, question_key


class Notice(Recorded):
    """A link with which a person whom a label affects can see that one sentence, object and appeal."""

    SEALED = ("id", "sentence_id")
    SEALED_IF_SET = ("question",)
    STEPS_A_DAY = 10  # objections, withdrawals and appeals by one link, in any 24 hours

    sentence = link("annotations.Sentence", related_name="notices", db_index=True)
    sentence_id: int
    question = question_key()
    token_digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()
    revoked = models.BooleanField(default=False)
    # Recorded by hand, kept out of the trail and exports, and erasable.
    contact = models.TextField(default="")
    # Whoever has seen one of its links could act as its holder.
    issuers = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")

    @property
    def is_live(self) -> bool:
        is_withdrawn = self.corpus.withdrawn.of_sentence(self.sentence_id)
        return not (self.revoked or is_withdrawn) and self.expires > timezone.now()
