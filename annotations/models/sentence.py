from django.db import models

from annotations.models.recorded import Importable, link


class Sentence(Importable):
    """The unit of coding, with its text exactly as imported."""

    SEALED = ("id", "record_id", "text", "document", "split", "attributes")

    record_id = models.TextField()
    document = models.TextField(default="")
    split = models.CharField(max_length=10, default="")
    attributes = models.TextField(default="{}")  # JSON with sorted keys, so that equal sets group together

    # Rebuildable from the rows that they summarise; `verify_audit` does so.
    state_group = link("annotations.StateGroup", db_index=True)
    state_group_id: int
    coded = models.TextField(default="[]")  # see summary.pack_coded
    folded = models.TextField()

    # Last, so that a scan of the columns above need not read past it.
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "record_id"], name="unique_record_id")]
        indexes = [models.Index(fields=["corpus", "id", "state_group"], name="sentences_in_order")]
