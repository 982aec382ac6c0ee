"""The stored answers, read under a rule that is not published yet."""

from collections import Counter
from collections.abc import Iterator
from copy import copy
from functools import cached_property
from typing import Any

from django.db.models import OuterRef, Subquery, TextField, Value
from django.db.models.functions import Cast, Concat

from annotations.codebook.question import Question
from annotations.models import State, Summary
from annotations.queries.coding.agreed import CodingTerms, newly_agreed, unreferenced_groups
from annotations.queries.coding.stages import is_asked, labels_missing
from annotations.queries.reading import Reading, Standing
from annotations.queries.tallies import Tally, outlined, tallies


def _state_groups_under(questions: list[int]) -> Concat:
    """A sentence's state groups under other questions, as one text to count by."""
    parts: list[Any] = []
    for key in questions:
        summary = Summary.objects.filter(sentence=OuterRef("sentence"), question=key)
        parts += [Cast(Subquery(summary.values("state_group")), TextField()), Value(" ")]
    return Concat(*parts, output_field=TextField())


class Rereading:
    def __init__(self, before: Reading, after: Reading) -> None:
        self.before, self.after = before, after
        self.corpus_after = copy(after.corpus)
        self.corpus_after.rule = after.rule

    @cached_property
    def _agreed(self) -> dict[int, State]:
        """By state group, the states that the new rule gives a reference."""
        corpus = self.before.corpus
        terms = [CodingTerms(each.rule, corpus.coders_per_sentence) for each in (self.before, self.after)]
        return {
            group.pk: group.state.with_reference(*reference)
            for group in unreferenced_groups(corpus)
            if (reference := newly_agreed(group.state, *terms))
        }

    @property
    def has_answers(self) -> bool:
        """False while a corpus is only being set up."""
        counted = (outlined(self.before.on(key).by_votes) for key in self.before.codebook.by_key)
        states = (tally.standing.state for each in counted for tally in each)
        return bool(self.before.model) or any(state.labels or state.reference for state in states)

    def _ancestors(self, question: Question) -> list[int]:
        parent = question.parent
        return [] if parent is None else [parent, *self._ancestors(self.after.codebook.by_key[parent])]

    def _states(self, question: Question) -> Iterator[tuple[Tally, State]]:
        """Each tally with the state that publishing leaves it in. A new question borrows its parent's."""
        if question.key not in self.before.codebook.by_key:
            for tally, source in self._states(self.after.codebook.by_key[question.parent or 0]):
                premises = () if question.parent is None else source.as_premises
                state = State(source.batch, source.split, question=question.key, premises=premises)
                yield tally._replace(predicted=None), state
            return
        ancestors = self._ancestors(question)
        follows = any(state.question in ancestors for state in self._agreed.values())
        by = _state_groups_under(ancestors) if follows else None
        before = self.before.on(question.key)
        if not follows and before.outline_terms == self.after.on(question.key).outline_terms:
            yield from (
                (tally, tally.standing.state) for tally in outlined(before)
            )  # its labels read as they did
            return
        for tally in tallies(before, by=by):
            state = self._agreed.get(tally.state_group, tally.standing.state)
            references = list(state.premises)
            for depth, group in enumerate((tally.by or "").split()):
                if int(group) in self._agreed:
                    references[depth] = self._agreed[int(group)].as_premises[0]
            yield tally, state._replace(premises=tuple(references))

    def pairs(self, question: Question) -> Iterator[tuple[Standing, Tally]]:
        """Where sentences stand, and where they would. A rule leaves the model and the threshold alone."""
        reading = self.after.on(question.key)
        for tally, state in self._states(question):
            predicted = tally.predicted if reading.model else None
            yield tally.standing, tally._replace(standing=reading.standing(state, predicted))

    def _asking(self, state: State) -> str:
        if asked := is_asked(self.corpus_after, state):
            return "to_coding" if labels_missing(self.corpus_after, state) else "counted_again"
        return "undecided" if asked is None else "left_out"

    def _effects(self, question: Question, was: Standing, becomes: Standing) -> set[str]:
        earlier, state = self.before.codebook.by_key.get(question.key), was.state
        if earlier is None:
            return {self._asking(becomes.state)}
        if self.after.codebook.find(question.name) is not question:
            is_retiring = self.before.codebook.find(earlier.name) is earlier
            return {"retired"} if is_retiring and (was.labels or was.reference) else set()
        effects = set()
        if is_asked(self.before.corpus, state) != is_asked(self.corpus_after, becomes.state):
            effects.add(self._asking(becomes.state))
        for given in [(state.reference, state.reference_rule), *state.labels]:
            old, new = earlier.read_given(*given), question.read_given(*given)
            if old and (new is None or old.key != new.key):
                effects.add("merged" if new else "recode")
        if becomes.state.reference != state.reference:
            effects.add("agreed")
        is_routed = question.key == self.after.policy.question == self.before.policy.question
        if is_routed and was.sent != becomes.sent:
            effects.add("rerouted")
        if was.reference and becomes.reference and bool(was.target) != bool(becomes.target):
            effects.add("retargeted")
        return effects

    def effects_on(self, question: Question) -> Counter[str]:
        """Sentences by how they are affected under this question, and under "any" all that are."""
        moved: Counter[str] = Counter()
        for was, becomes in self.pairs(question):
            if effects := self._effects(question, was, becomes.standing):
                moved.update(dict.fromkeys({*effects, "any"}, becomes.sentences))
        return moved
