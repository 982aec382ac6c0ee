"""Answers to training and gold sentences, scored against the references."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from annotations.codebook.question import Label, Question
from annotations.models import Corpus, ScoredAnswer
from annotations.queries.rounds.work import assignments_of


class Scored(NamedTuple):
    coder: str
    sentence_id: int
    question: Question
    label: Label
    reference: Label

    @property
    def is_right(self) -> bool:
        return self.label == self.reference


def standing_answers(corpus: Corpus, **of_assignments: object) -> QuerySet[ScoredAnswer]:
    later = ScoredAnswer.objects.filter(
        assignment=OuterRef("assignment"), question=OuterRef("question"), id__gt=OuterRef("id")
    )
    answers = ScoredAnswer.objects.filter(assignment__in=assignments_of(corpus).filter(**of_assignments))
    return answers.filter(~Exists(later)).exclude(label="")


def scored_answers(corpus: Corpus, **of_assignments: object) -> list[Scored]:
    """As today's rule reads them, against the reference at the time. Such as `kind="gold"`, or `round=`."""
    scored = []
    for coder, pk, key, label, version, reference in standing_answers(corpus, **of_assignments).values_list(
        "assignment__coder", "assignment__sentence", "question", "label", "rule_version", "reference"
    ):
        question = corpus.rule.codebook.by_key[key]
        given, right = question.read_given(label, version), question.read_given(reference, version)
        if given and right:
            scored.append(Scored(coder, pk, question, given, right))
    return scored
