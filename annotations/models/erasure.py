from hashlib import sha256

from django.db import models

from annotations.models.corpus import Corpus
from annotations.models.recorded import Recorded
from annotations.models.sentence import fingerprint

# Part of the stored format. It stands in for the text, so that an export still imports.
ERASED = "[erased]"
TOMBSTONE = {
    "text": ERASED,
    "folded": "",
    "context": "",
    "attributes": "{}",
    "fingerprint": fingerprint(ERASED),
}


def text_digest(corpus: Corpus, text: str) -> str:
    return sha256(" ".join([str(corpus.uid), *text.split()]).encode()).hexdigest()


class Erasure(Recorded):
    """A sentence whose text, context and attributes were destroyed. Its row stays, as a TOMBSTONE."""

    SEALED = ("sentence_id", "keeps_labels")

    sentence = models.OneToOneField("annotations.Sentence", models.DO_NOTHING, related_name="erasure")
    sentence_id: int
    keeps_labels = models.BooleanField()
    # By it an import knows the text under any id. Not sealed, or exports of the trail would confirm a guess.
    text_digest = models.CharField(max_length=64)
