"""How the sentences of one batch differ from another's."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db.models import Count, F
from django.db.models.functions import Round

from annotations.models import Batch, StateGroup
from annotations.models.summary import labels_in
from annotations.queries.figures.agreement import agreement_on
from annotations.queries.importing.passport import label_batches
from annotations.queries.reading import Reading
from annotations.queries.tallies import BY_BATCH, among_groups, outlined, outlines_of
from annotations.queries.visible import summaries_of, with_state_group
from annotations.stats.confusion import Rate, rate

if TYPE_CHECKING:
    from annotations.stats.agreement import Agreement
    from annotations.stats.shift import Shift

# A model's scores are compared to two decimals, so that there are few distinct ones to count.
SCORE_STEPS = 100


@dataclass
class BatchMix:
    """The sentences that a batch brought, with their labels and scores as they stand."""

    batch: Batch
    reading: Reading
    sentences: int = 0
    references: Counter[str] = field(default_factory=Counter)  # by the answer's name
    chosen: Counter[str] = field(
        default_factory=Counter
    )  # the references that choose each label, by its name
    target_count: int = 0
    scores: Counter[float] = field(default_factory=Counter)
    sent_count: int = 0
    label_sets: Counter[tuple[tuple[str, int], ...]] = field(default_factory=Counter)  # as stored

    @property
    def lengths(self) -> dict[int, int]:
        """Sentences by their number of characters."""
        return {int(length): count for length, count in self.batch.counts["lengths"].items()}

    @property
    def mean_length(self) -> float:
        return sum(length * count for length, count in self.lengths.items()) / self.sentences

    @property
    def sent(self) -> Rate:
        return rate(self.sent_count, self.scores.total())

    @property
    def targets(self) -> Rate:
        return rate(self.target_count, self.references.total() if self.reading.target else 0)

    def share_of(self, label_name: str) -> Rate:
        return rate(self.chosen[label_name], self.references.total())

    def agreement(self, *, intervals: bool = False) -> "Agreement":
        """Percent and α, which need not know who gave which label. Its κ means nothing."""
        from annotations.stats.ratings import Ratings

        stored = Ratings.of_rows((dict(enumerate(labels)), size) for labels, size in self.label_sets.items())
        read = self.reading.question.read_given
        counting = stored.relabelled(
            {given: label.key for given in stored.answers if (label := read(*given))}
        )
        return agreement_on(self.reading.question, counting, intervals=intervals)


def batch_mixes(reading: Reading) -> list[BatchMix]:
    """Of a current reading, oldest first. A batch that only added labels to known sentences is left out."""
    mixes = {batch.pk: BatchMix(batch, reading) for batch in label_batches(reading)}
    by_score = reading.model_gives_scores
    for standing, count, _outline, _output, batch in outlined(reading, by=BY_BATCH):
        mix = mixes[batch]
        mix.sentences += count
        if standing.reference:
            mix.references[standing.reference.name] += count
            mix.target_count += count * bool(standing.target)
            for part in reading.question.parts_of(standing.reference):
                mix.chosen[part.name] += count
        if standing.score is not None and reading.is_routed:
            mix.sent_count += count * bool(standing.sent)
            if not by_score:
                mix.scores[standing.score] += count
    coded = outlines_of(reading, (each for each in outlined(reading.by_votes) if each.standing.labels))
    groups = StateGroup.objects.filter(
        among_groups(coded), corpus=reading.corpus, question=reading.question.key, count__gt=0
    )
    for batch, packed, count in groups.values_list("batch", "packed", "count"):
        mixes[batch].label_sets[labels_in(packed)] += count
    if by_score and reading.is_routed:
        asked = {each.state_group for each in outlined(reading) if each.standing.score is not None}
        scored = summaries_of(reading, with_state_group(reading, asked, as_of=False, grain=reading.grain))
        steps = scored.filter(predicted__isnull=False).values_list(
            "state_group__batch", Round(F("predicted") * SCORE_STEPS)
        )
        for batch, step, count in steps.annotate(Count("id")):
            mixes[batch].scores[float(step) / SCORE_STEPS] += count
    return [mix for mix in mixes.values() if mix.sentences]


@dataclass(frozen=True)
class BatchShift:
    before: BatchMix
    after: BatchMix

    @cached_property
    def gaps(self) -> "dict[str, Shift[Any]]":
        from annotations.stats.shift import label_shift, number_shift, widest_shift

        labels: Shift[Any]
        if self.before.reading.question.takes_several:
            labels = widest_shift({(name,): (before, after) for name, before, after in self.label_shares})
        else:
            labels = label_shift(self.before.references, self.after.references)
        return {
            "labels": labels,
            "score": number_shift(self.before.scores, self.after.scores),
            "length": number_shift(self.before.lengths, self.after.lengths),
        }

    @cached_property
    def agreements(self) -> "list[tuple[BatchMix, Agreement]]":
        return [(mix, mix.agreement(intervals=True)) for mix in (self.before, self.after)]

    @property
    def grown_labels(self) -> list[str]:
        """Those behind the gap, in the rule's order."""
        return [name for name, *_shares in self.label_shares if name in (self.gaps["labels"].at or ())]

    @cached_property
    def label_shares(self) -> list[tuple[str, Rate, Rate]]:
        names = [label.name for label in self.before.reading.question.labels]
        return [(name, self.before.share_of(name), self.after.share_of(name)) for name in names]
