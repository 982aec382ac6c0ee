from django.db import models

from annotations.models.recorded import Importable, link, question_key


class CoderLabel(Importable):
    """One coder's label under one rule version. The latest counts, and no import outranks one given here."""

    SEALED = ("sentence_id", "coder", "label", "rule_version")
    SEALED_IF_SET = ("question",)

    sentence = link("annotations.Sentence", related_name="coder_labels", db_index=True)
    question = question_key()
    coder = models.TextField()  # an account's name, or a name from an import
    label = models.TextField()  # a stored answer; empty takes the coder's label back
    rule_version = models.PositiveIntegerField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "coder", "sentence"], name="labels_by_coder")]
