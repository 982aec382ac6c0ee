"""All that a coder is told of a sentence, for the coding page and its script."""

from collections.abc import Mapping, Sequence
from typing import Any

from annotations.codebook.question import Question
from annotations.models import Corpus, Sentence
from annotations.models.sentence import unpack_context
from annotations.queries.coding.neighbours import neighbours_of

Card = dict[str, Any]


def cards_of(corpus: Corpus, ids: list[int], questions: Mapping[int, Sequence[Question]]) -> list[Card]:
    """In the order of `ids`. What a sentence does not have is left out."""
    sentences = Sentence.objects.only("text", "context").in_bulk(ids)
    cards = []
    for pk in ids:
        extras = {
            "context": unpack_context(sentences[pk].context),
            "questions": corpus.rule.codebook.has_several and [question.key for question in questions[pk]],
            **neighbours_of(corpus, pk)._asdict(),
        }
        cards.append({"id": pk, "text": sentences[pk].text} | {k: v for k, v in extras.items() if v})
    return cards
