"""The review queue as a reviewer chose it: what waits in it, and in which order."""

from dataclasses import dataclass
from functools import cached_property

from annotations.queries.classifiers.outputs import awaits_checking, under_review
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import Selection
from annotations.queries.disputes.review_order import ByOutput, Order, in_order
from annotations.queries.disputes.review_queue import awaiting_review, review_progress
from annotations.queries.reading import Reading, Standing
from annotations.queries.tallies import outlined
from annotations.stats.confusion import Rate, rate


@dataclass
class ReviewQueue:
    """What the policy sends. With `model`, or where nothing is routed, a model's unchecked labels."""

    asked: Reading
    model: str = ""
    order: str = Order.AGE

    @property
    def checks_labels(self) -> bool:
        return bool(self.model or not self.asked.is_routed) and self.reading.model is not None

    @cached_property
    def reading(self) -> Reading:
        if self.model:
            return self.asked.varied(model=self.model)
        return self.asked if self.asked.is_routed else under_review(self.asked)

    def _awaits_check(self, standing: Standing) -> bool:
        state = standing.state
        has_label = standing.has_output and bool(self.reading.model and self.reading.model.kind_of_names)
        is_open = awaits_checking(self.reading, state) and is_asked(self.reading.corpus, state) is not False
        return has_label and is_open and not state.reviewed

    @cached_property
    def _unordered(self) -> Selection:
        if self.checks_labels:
            return Selection(self.reading.by_labels, self._awaits_check, outlined=True)
        return awaiting_review(self.reading)

    @property
    def waiting(self) -> Selection | ByOutput:
        return in_order(self.reading, self._unordered, self.order, has_unsent=self.checks_labels)

    @property
    def progress(self) -> Rate:
        if not (self.checks_labels and self.reading.model):
            return review_progress(self.reading)
        name, counted = self.reading.model.name, outlined(self.reading.by_labels)
        done = sum(tally.sentences for tally in counted if tally.standing.state.checked == name)
        return rate(done, done + len(self._unordered))
