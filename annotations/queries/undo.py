"""Which of a person's steps they can still take back."""

from itertools import takewhile

from annotations.models import Action, Corpus, Entry, Erasure, Objection, Reference, Review, Sentence
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.reading import question_in
from annotations.queries.visible import entries_about, published

UNDONE_BY: dict[str, str] = {
    Action.SENTENCE_CODED: Action.LABEL_UNDONE,
    Action.GOLD_CODED: Action.GOLD_LABEL_UNDONE,
    Action.SENTENCE_RECONCILED: Action.RECONCILIATION_UNDONE,
    Action.REVIEW_CONFIRMED: Action.CONFIRMATION_UNDONE,
    Action.SPOT_CODED: Action.SPOT_LABEL_UNDONE,
    Action.SPOT_RECONCILED: Action.SPOT_RECONCILIATION_UNDONE,
}
# A queue looks this far back for a slip, so that its pages cost the same however long the trail is.
RECENT_ENTRIES, RECENT_STEPS = 5000, 30


def last_own_step(actor: Actor, *actions: str, unless_followed_by: str = "") -> Entry | None:
    """The person's latest recent step of these kinds, on a sentence where they have undone none since."""
    # A step from before a withdrawal may be on a sentence that is gone.
    withdrawals = (each.entry for each in actor.corpus.withdrawn)
    steps = entries_of(actor.corpus).filter(
        number__gt=max(actor.corpus.head - RECENT_ENTRIES, 0, *withdrawals),
        actor=actor.name,
        action__in=(*actions, *map(UNDONE_BY.get, actions), unless_followed_by),
    )
    undone = set()
    for entry in steps.reverse()[:RECENT_STEPS]:
        if entry.action == unless_followed_by:
            break
        if entry.action not in actions:
            undone.add((entry.record_id, entry.question))
        elif (entry.record_id, entry.question) not in undone:
            return entry
    return None


def key_if_named(corpus: Corpus, question: str | None) -> int | None:
    return question_in(corpus.rule.codebook, question).key if question else None


def own_steps(
    actor: Actor, sentence: Sentence | SentenceView, action: str, question: int | None = None
) -> list[Entry]:
    """The person's steps of this kind on the sentence that are not undone, on any question or on one."""
    steps: list[Entry] = []
    for entry in entries_about(actor.corpus, sentence.id, sentence.record_id).filter(actor=actor.name):
        if entry.action == action:
            steps.append(entry)
        elif entry.action == UNDONE_BY[action]:
            undone = entry.facts.get("undoes", [step.number for step in steps])
            steps = [step for step in steps if step.question != entry.question or step.number not in undone]
    return [step for step in steps if question in (None, step.question)]


def confirmations_to_undo(
    actor: Actor, sentence: Sentence | SentenceView, question: int | None
) -> list[Entry]:
    """Of the question, or else the latest. Undoing a second look leaves the reference that the first set."""
    steps = own_steps(actor, sentence, Action.REVIEW_CONFIRMED, question)
    its = [step for step in steps if step.question == steps[-1].question]
    return list(takewhile(lambda step: "model" not in step.facts, reversed(its)))[::-1] or its


def _has_been_built_on(sentence: Sentence | SentenceView, entry: Entry) -> bool:
    """Whether the entry's reference was contested or replaced. Nobody could set an erased one again."""
    later = {"sentence": sentence.id, "question": entry.question, "entry__gt": entry.number}
    contested = Objection.objects.filter(**later).exclude(status=Objection.Status.WITHDRAWN)
    erased = Erasure.objects.filter(sentence=sentence.id)
    return Reference.objects.filter(**later).exists() or contested.exists() or erased.exists()


def undoable_confirmation(
    actor: Actor, sentence: Sentence | SentenceView, question: int | None = None
) -> Entry | None:
    """One that set the reference stays once someone else has confirmed that, or anyone has contested it."""
    steps = confirmations_to_undo(actor, sentence, question)
    for entry in steps:
        if "model" in entry.facts:
            its = Review.objects.filter(sentence=sentence.id, question=entry.question, entry__gt=entry.number)
            by_others = set(
                its.filter(confirmed=True).exclude(reviewer=actor.user).values_list("entry", flat=True)
            )
            for each in entries_about(actor.corpus, sentence.id, sentence.record_id):
                by_others.difference_update(each.facts.get("undoes", ()))
            if by_others or _has_been_built_on(sentence, entry):
                return None
    return steps[-1] if steps else None


def undoable_together(actor: Actor, number: int) -> list[tuple[Sentence, Entry]]:
    """Of the confirmations that the person sent at once with that entry."""
    own = entries_of(actor.corpus).filter(actor=actor.name, action=Action.REVIEW_CONFIRMED)
    span = next((each.facts.get("together") for each in own.filter(number=number)), None)
    steps = {each.record_id: each for each in own.filter(number__range=span)} if span else {}
    found = ((each, steps[each.record_id]) for each in published(actor.corpus).filter(record_id__in=steps))
    return [(each, step) for each, step in found if undoable_confirmation(actor, each, step.question) == step]


def undoable_reconciliation(
    actor: Actor, sentence: Sentence | SentenceView, question: int | None = None
) -> Entry | None:
    """None once the reference has been set again or contested, or undoing would be a way round the case."""
    for entry in own_steps(actor, sentence, Action.SENTENCE_RECONCILED, question)[-1:]:
        return None if _has_been_built_on(sentence, entry) else entry
    return None


def undone_reason(actor: Actor, seen: SentenceView) -> str:
    """Of the reconciliation that the person has just taken back, so that they need not type it again."""
    theirs = entries_about(actor.corpus, seen.id, seen.record_id).filter(actor=actor.name)
    match [entry for entry in theirs if entry.question == seen.reading.question.key]:
        case [*earlier, last] if last.action == Action.RECONCILIATION_UNDONE:
            return next(entry.remark.text for entry in earlier if entry.number in last.facts["undoes"])
    return ""
