from django.db import models

from annotations.models.entry import Action, Entry
from annotations.models.recorded import Recorded, link, question_key


class Policy(Recorded):
    """One immutable version of the routing policy. Its author, date and reason are its entry's."""

    SEALED = ("version", "model_id", "votes", "min_coders", "threshold")
    SEALED_IF_SET = ("question",)

    version = models.PositiveIntegerField()
    question = question_key()
    model = link("annotations.ModelVersion", null=True)  # None: the coders' votes are the source
    model_id: int | None
    votes = models.JSONField()  # label keys
    min_coders = models.PositiveSmallIntegerField(default=2)
    threshold = models.FloatField(default=0.5)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "version"], name="unique_policy_version"),
            models.CheckConstraint(
                condition=models.Q(threshold__gte=0, threshold__lte=1, min_coders__gte=1), name="sound_policy"
            ),
        ]

    @property
    def purpose(self) -> str:
        """The last one stated up to this version. It is an entry's text, so that it can be redacted."""
        stated = Entry.objects.filter(
            corpus=self.corpus_id,
            action__in=(Action.CORPUS_CREATED, Action.PURPOSE_STATED),
            policy_version__lte=self.version,
        )
        return stated.order_by("-policy_version").values_list("remark__text", flat=True).first() or ""
