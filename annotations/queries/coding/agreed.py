"""When coders' agreement makes, or unmakes, a reference."""

from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from annotations.codebook.question import Question
from annotations.models import Corpus, ReferencePath, Rule, State, StateGroup
from annotations.models.database import any_of
from annotations.models.reference import TAKEN_BACK, NewReference
from annotations.models.summary import Coding, Outline, unpack_state


def reference_by_agreement(
    question: Question, rule_version: int, state: State, codings: Collection[Coding], *, coders_needed: int
) -> NewReference | None:
    """Unanimous coders set the reference if none counts, and it goes when they no longer agree.

    None leaves the reference as it is. Labels and references that await recoding do not count.
    """
    current = question.read_given(state.reference, state.reference_rule)
    # One that has outlasted an objection changes only by another, or a coder could overturn the decision.
    if current and (state.path != ReferencePath.AGREED or state.dispute == "closed"):
        return None
    given = [label for each in codings if (label := question.read_given(each.key, each.rule_version))]
    labels = set(given)
    if len(given) >= coders_needed and len(labels) == 1:
        return None if current in labels else NewReference(given[0].key, rule_version, ReferencePath.AGREED)
    # Asking for more coders does not unmake an agreement; losing one of its labels does.
    given_before = sum(not question.needs_recoding(*label) for label in state.labels)
    if current and (labels != {current} or len(given) < min(coders_needed, given_before)):
        return NewReference("", rule_version, TAKEN_BACK)
    return None


def reference_by_one_coder(
    question: Question, rule_version: int, state: State, codings: Collection[Coding], *, is_imported: bool
) -> NewReference | None:
    """For a sentence that a round gave to one coder. Its reference follows the labels, as an agreement does.

    A file can give a reference the same path, and that one stays.
    """
    stands = NewReference(state.reference, state.reference_rule, state.path)
    if state.path == ReferencePath.ONE_CODER and not is_imported:
        state = state._replace(path=ReferencePath.AGREED)
    new = reference_by_agreement(question, rule_version, state, codings, coders_needed=1)
    if new is None and state.path == ReferencePath.AGREED and state.dispute != "closed":
        new = stands
    labels = sum(bool(question.read_given(each.key, each.rule_version)) for each in codings)
    if new and new.key and labels:
        new = new._replace(path=ReferencePath.ONE_CODER if labels == 1 else ReferencePath.AGREED)
    return None if new == stands else new


class CodingTerms(NamedTuple):
    """All that decides whether a sentence's coders agree."""

    rule: Rule
    coders_needed: int

    def agreement_in(self, state: State) -> NewReference | None:
        """For a sentence without a reference. One that awaits recoding is not replaced by old labels."""
        question = self.rule.codebook.by_key[state.question]
        if state.reference:
            return None
        codings = [Coding("", *label) for label in state.labels]
        return reference_by_agreement(
            question, self.rule.version, state, codings, coders_needed=self.coders_needed
        )


def unreferenced_groups(corpus: Corpus) -> QuerySet[StateGroup]:
    """The only ones that can become `newly_agreed`."""
    outlines = Outline.objects.filter(corpus=corpus, count__gt=0).values_list("id", "packed")
    ids = [pk for pk, packed in outlines if not unpack_state(packed).reference]
    return StateGroup.objects.filter(corpus=corpus, outline__in=any_of(ids), count__gt=0)


def newly_agreed(state: State, before: CodingTerms, after: CodingTerms) -> NewReference | None:
    """The reference that a sentence gets because a merge, or asking for fewer coders, made them unanimous."""
    agreed = after.agreement_in(state)
    return None if not agreed or before.agreement_in(state) else agreed
