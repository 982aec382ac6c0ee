from collections.abc import Sequence
from zlib import crc32

import orjson
from django.db import models

from annotations.models.recorded import Importable

# Short, so that an import adds to few pages of its index.
START_LENGTH = 4


class TextStart(models.Func):
    """Not Django's `Left`: its length is a parameter, and SQLite then does not match it with an index."""

    template = f"SUBSTR(%(expressions)s, 1, {START_LENGTH})"
    output_field = models.TextField()


def pack_context(fields: Sequence[tuple[str, str]]) -> str:
    """(name, text) pairs, in the order in which they are shown."""
    return orjson.dumps(fields).decode() if fields else ""


def unpack_context(packed: str) -> tuple[tuple[str, str], ...]:
    return tuple(map(tuple, orjson.loads(packed))) if packed else ()


def fingerprint(text: str) -> int:
    """The same whichever way its lines end. Different texts may share one."""
    return crc32(text.replace("\r\n", "\n").encode()) >> 1


class Sentence(Importable):
    """The unit of coding, with its text exactly as imported."""

    SEALED = ("id", "record_id", "text", "document", "split", "attributes")
    SEALED_IF_SET = ("context",)

    record_id = models.TextField()
    document = models.TextField(default="")
    split = models.CharField(max_length=10, default="")
    attributes = models.TextField(default="{}")  # JSON with sorted keys, so that equal sets group together

    folded = models.TextField()  # the text as it is searched
    context = models.TextField(default="")  # see pack_context
    text = models.TextField()
    fingerprint = models.IntegerField(null=True)  # always set; by it an import finds a text

    class Meta:
        # An id comes again only after the batch that had it was withdrawn.
        constraints = [
            models.UniqueConstraint(fields=["corpus", "record_id", "batch"], name="unique_record_id")
        ]
        indexes = [
            models.Index(fields=["corpus", "id"], name="sentences_in_order"),
            models.Index(fields=["document", "corpus", "id"], name="sentences_of_a_document"),
            models.Index(models.F("corpus"), TextStart("folded"), models.F("id"), name="sentences_by_text"),
            models.Index(fields=["corpus", "fingerprint"], name="sentences_by_fingerprint"),
        ]
