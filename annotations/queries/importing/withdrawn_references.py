"""The reference that a sentence has once an import of labels for it is withdrawn."""

from annotations.codebook.question import Question
from annotations.models import Action, Corpus, ReferencePath, State
from annotations.models.reference import TAKEN_BACK, NewReference
from annotations.queries.audit.entries import entries_of
from annotations.queries.coding.agreed import reference_by_agreement
from annotations.queries.disputes.standing_reference import REVERSING, struck_out
from annotations.queries.reading import majority_of
from annotations.queries.recount import DECIDED_HERE, Recounted


class ReferencesWithout:
    """Replaying the other rows is not enough: an agreement, a majority or an undo may rest on the import."""

    def __init__(self, corpus: Corpus, imported: int) -> None:
        self._corpus, self._imported = corpus, imported
        self._none = NewReference("", corpus.rule.version, TAKEN_BACK)
        entries = entries_of(corpus)
        # Their references only restored or derived something.
        self._struck = struck_out(entries.filter(action__in=REVERSING))
        self._struck |= {each.entry for each in corpus.withdrawn}
        settings = entries.filter(action=Action.SETTING_CHANGED, new_value__startswith="coders per sentence")
        self._terms_since = max([corpus.rule.entry, *settings.values_list("number", flat=True)])

    def _stated(self, question: Question, sentence: Recounted) -> NewReference:
        """What a standing import or decision said last."""
        stated = [self._none]
        is_decided = False
        votes = [label for each in sentence.state.labels if (label := question.read_given(*each))]
        for entry, apply, *values in sentence.answers:
            if apply is Recounted.take_erasure and not values[0]:
                return self._none
            if apply is not Recounted.take_reference or entry in self._struck:
                continue
            here, reference = values[0], NewReference(*values[1:])
            in_doubt = here and reference.path == ReferencePath.MAJORITY and entry > min(sentence.withdrawn)
            if in_doubt and majority_of(votes) != question.read_given(*reference[:2]):
                continue  # the votes that remain do not bear it out
            if here and reference.key and reference.path in DECIDED_HERE:
                stated.append(reference)
                is_decided = bool(question.read_given(*reference[:2]))
            elif here and is_decided:  # nothing but its undoing follows a decision in this way
                stated.pop()
                is_decided = False
            elif not (here or is_decided):
                stated.append(reference if reference.key else self._none)
        return stated[-1]

    def _by_agreement(
        self, question: Question, sentence: Recounted, before: State, stated: NewReference
    ) -> State:
        state = sentence.state
        if state.path not in ("", ReferencePath.AGREED):
            state = state.with_reference(*stated)
        # Only an agreement that came after the import can have counted its labels.
        could_count = any(
            entry > self._imported and apply is Recounted.take_reference
            for entry, apply, *_values in sentence.answers
        )
        agreed = reference_by_agreement(
            question,
            self._corpus.rule.version,
            state._replace(labels=before.labels) if could_count else state,
            sentence.codings.values(),
            coders_needed=self._corpus.coders_per_sentence,
        )
        if agreed and not agreed.key and stated.path != ReferencePath.AGREED:
            agreed = stated  # none, or one that awaits recoding again
        return state.with_reference(*agreed) if agreed else state

    def for_sentence(self, question: Question, sentence: Recounted, before: State) -> NewReference | None:
        """`sentence` is replayed without the import. None where that already gives the right reference."""
        latest = max([self._terms_since, *(event[0] for event in sentence.answers)])
        if self._imported not in sentence.withdrawn or latest < min(sentence.withdrawn):
            return None
        stated = self._stated(question, sentence)
        if question.read_given(*stated[:2]) and stated.path != ReferencePath.AGREED:
            return None if stated.key == sentence.state.reference else stated
        state = self._by_agreement(question, sentence, before, stated)
        if state == sentence.state:
            return None
        return NewReference(state.reference, state.reference_rule, state.path) if state.path else self._none
