from django.db import models

from annotations.models.recorded import link


class SearchShelf(models.Model):
    """A part of the search index (see formats/trigrams.py) for the sentences of one turn of an import."""

    corpus = link("annotations.Corpus")
    batch = link("annotations.Batch")
    first_sentence = models.BigIntegerField()  # the id that its first bit stands for
    number = models.PositiveSmallIntegerField()
    bits = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "number", "first_sentence"], name="shelves_by_number")]
