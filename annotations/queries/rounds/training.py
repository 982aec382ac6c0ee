"""How a coder did in training, and what they are shown after an answer."""

from typing import NamedTuple

from django.db.models import Count, F, Q

from annotations.codebook.question import Label, Question
from annotations.models import Corpus, Entry, Reference, ReferencePath, Round, ScoredAnswer
from annotations.queries.rounds.scores import standing_answers
from annotations.queries.rounds.work import Kind, Status, assignments_of, rounds_of

# The entry of such a reference holds a coder's note, which is not for other coders.
MADE_BY_LABELS = (ReferencePath.AGREED, ReferencePath.ONE_CODER)


class Score(NamedTuple):
    round: Round
    right: int
    answered: int
    is_final: bool

    @property
    def percent(self) -> int:
        """Rounded down, so that it reaches the pass mark only if the coder passed."""
        return 100 * self.right // (self.answered or 1)

    @property
    def passed(self) -> bool:
        return self.is_final and self.percent >= (self.round.pass_mark or 0)


def score_in(corpus: Corpus, round_: Round, coder: str) -> Score:
    """By the rule and the references at the time, so that a pass is never taken back.

    An answer counts even if its sentence is withdrawn or erased later.
    """
    given = ScoredAnswer.objects.filter(assignment__round=round_, assignment__coder=coder)
    answers = given.exclude(reference="")
    counts = answers.aggregate(right=Count("id", filter=Q(label=F("reference"))), answered=Count("id"))
    unfinished = assignments_of(corpus, with_dropped=True).filter(round=round_, coder=coder)
    is_final = counts["answered"] > 0 and not unfinished.exclude(status=Status.DONE).exists()
    return Score(round_, is_final=is_final, **counts)


def may_begin(corpus: Corpus, round_: Round, coder: str) -> bool:
    """A later training round with a pass mark is another attempt."""
    if round_.gate is None:
        return True
    attempts = rounds_of(corpus).filter(number__gte=round_.gate, pass_mark__isnull=False)
    return any(score_in(corpus, each, coder).passed for each in attempts if coder in each.coders)


class Lesson(NamedTuple):
    question: Question
    answer: ScoredAnswer
    reference: Label | None
    reason: str


def lessons_in(corpus: Corpus, coder: str, sentence_id: int) -> list[Lesson]:
    """Empty unless the coder has answered this sentence in training."""
    lessons = []
    answers = standing_answers(corpus, sentence=sentence_id, coder=coder, kind=Kind.TRAINING)
    for answer in answers.select_related("assignment__round").order_by("id"):
        set_here = Reference.objects.filter(
            sentence=sentence_id, question=answer.question, entry__lt=answer.entry
        )
        last, reason = set_here.order_by("id").last(), None
        question = corpus.rule.codebook.by_key[answer.question]
        reference = question.read(answer.reference)
        if reference and last and last.path not in MADE_BY_LABELS and question.read(last.label) == reference:
            decided = Entry.objects.filter(corpus=corpus, number=last.entry)
            reason = decided.values_list("remark__text", flat=True).get()
        lessons.append(Lesson(question, answer, reference, reason or ""))
    return lessons
