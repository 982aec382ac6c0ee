"""The reference that a sentence has once a step is taken back: what the steps that still stand give."""

from collections.abc import Iterable

from django.db.models import F, Q
from django.db.models.functions import Coalesce

from annotations.codebook.question import Question
from annotations.models import Action, Corpus, Entry, Move, Reference, ReferencePath, Summary
from annotations.models.reference import TAKEN_BACK, NewReference
from annotations.models.summary import unpack_state
from annotations.queries.coding.agreed import CodingTerms
from annotations.queries.visible import entries_about

REVERSING = (
    Action.OBJECTION_UPHELD,
    Action.REJECTED_ON_APPEAL,
    Action.RECONCILIATION_UNDONE,
    Action.CONFIRMATION_UNDONE,
)
# The steps that made a model's label the reference, and the entries that undid those.
MOVES_A_REFERENCE = Q(
    action__in=(Action.REVIEW_CONFIRMED, Action.CONFIRMATION_UNDONE, Action.OBJECTION_REJECTED)
) & ~Q(old_value=F("new_value"))


def struck_out(entries: Iterable[Entry]) -> set[int]:
    """The entries that were reversed or undone, and those that did so: they only restored something."""
    struck, upholdings = set(), {}
    for entry in entries:
        if entry.action == Action.OBJECTION_UPHELD:
            upholdings[entry.objection] = entry.number
        elif entry.action == Action.REJECTED_ON_APPEAL and entry.objection in upholdings:
            struck |= {entry.number, upholdings[entry.objection]}
        elif entry.action in (Action.RECONCILIATION_UNDONE, Action.CONFIRMATION_UNDONE):
            struck |= {entry.number, *entry.facts["undoes"]}
    return struck


def reference_without(corpus: Corpus, summary: Summary, entry: int) -> NewReference | None:
    """As if that entry had set no reference. None if a later step has set one that stands."""
    sentence = summary.sentence
    rows = Reference.objects.filter(sentence=sentence, question=summary.question).annotate(
        number=Coalesce("entry", "batch__entry")
    )
    struck = struck_out(entries_about(corpus, sentence.pk, sentence.record_id))
    withdrawn = (each.imported for each in corpus.withdrawn)
    standing = rows.filter(number__isnull=False).exclude(number__in={entry, *struck, *withdrawn})
    latest = standing.order_by("number", "id").last()
    if latest and latest.number > entry:
        return None
    restored = NewReference("", corpus.rule.version, TAKEN_BACK)
    if latest and latest.label:
        restored = NewReference(latest.label, latest.rule_version, latest.path)
    # Coders may have come to agree while the step stood in the way.
    terms = CodingTerms(corpus.rule, corpus.coders_per_sentence)
    return terms.agreement_in(summary.state.with_reference(*restored)) or restored


def reference_before_recoding(question: Question, summary: Summary) -> NewReference | None:
    """The reference that awaited recoding until the coders' present agreement replaced it, if one did."""
    moves = Move.objects.filter(
        sentence=summary.sentence_id, question=question.key, entry__isnull=False
    ).order_by("-entry")
    for state in map(unpack_state, moves.values_list("before__packed", flat=True)):
        if state.reference and question.needs_recoding(state.reference, state.reference_rule):
            return NewReference(state.reference, state.reference_rule, state.path)
        if state.path != ReferencePath.AGREED:
            break
    return None
