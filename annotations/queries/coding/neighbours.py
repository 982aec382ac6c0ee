"""The sentences around one in its document, in import order. Only their text, since coders see them."""

from typing import NamedTuple

from annotations.models import Corpus
from annotations.queries.visible import published


class Neighbours(NamedTuple):
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


def neighbours_of(corpus: Corpus, sentence_id: int) -> Neighbours:
    most, sentences = corpus.neighbours, published(corpus)
    document = most and sentences.filter(id=sentence_id).values_list("document", flat=True).first()
    if not document:
        return Neighbours()
    texts = sentences.filter(document=document).values_list("text", flat=True)
    before = tuple(texts.filter(id__lt=sentence_id).order_by("-id")[:most])
    return Neighbours(before[::-1], tuple(texts.filter(id__gt=sentence_id).order_by("id")[:most]))
