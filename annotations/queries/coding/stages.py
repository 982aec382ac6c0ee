"""Where each sentence is in its coding: waiting for coders, for reconciliation, or done."""

from collections.abc import Collection
from itertools import product

from django.utils.translation import gettext as _

from annotations.codebook.question import Label, Question
from annotations.models import Action, Corpus, Entry, Objection, ReferencePath, Sentence, State, StateGroup
from annotations.models.summary import unpack_state
from annotations.permissions import Actor, accounts_among
from annotations.queries.corpora.sentences import Selection, SentenceView
from annotations.queries.reading import Reading
from annotations.queries.visible import entries_about
from annotations.refusals import Conflict, Invalid, NotAllowed, Refusal

MADE_BY_CODING = ("", ReferencePath.AGREED, ReferencePath.MAJORITY, ReferencePath.RECONCILED)


def question_of(corpus: Corpus, state: State) -> Question:
    return corpus.rule.codebook.by_key[state.question]


def is_asked(corpus: Corpus, state: State) -> bool | None:
    """Whether the sentence needs an answer to the question. None while the one before it is unsettled."""
    if state.erased:
        return False
    codebook, question = corpus.rule.codebook, question_of(corpus, state)
    return codebook.find(question.name) is question and codebook.applies(question, state.premises)


def refuse_if_erased(state: State) -> None:
    if state.erased:
        raise Conflict(_("This sentence’s text was erased, so it cannot be judged."))


def refuse_unless_asked(corpus: Corpus, state: State) -> None:
    refuse_if_erased(state)
    if is_asked(corpus, state) is False:
        raise Invalid(
            _("This question is not asked of this sentence. Object to the answer that it rests on.")
        )


def stored_answers(corpus: Corpus, question: Question) -> set[tuple[str, int]]:
    """At least every answer that a coder has given, with its rule version. Combinations are looked up."""
    if not question.takes_several:
        return set(product([*question.by_key, *question.retired], range(corpus.rule.version + 1)))
    groups = StateGroup.objects.filter(corpus=corpus, question=question.key, count__gt=0)
    return {
        label for packed in groups.values_list("packed", flat=True) for label in unpack_state(packed).labels
    }


def stale_labels(corpus: Corpus, state: State) -> list[tuple[str, int]]:
    question = question_of(corpus, state)
    return [label for label in state.labels if question.needs_recoding(*label)]


def reference_is_stale(corpus: Corpus, state: State) -> bool:
    return bool(state.reference) and question_of(corpus, state).needs_recoding(
        state.reference, state.reference_rule
    )


def labels_missing(corpus: Corpus, state: State) -> int:
    """How many more coders a sentence needs.

    One whose reference came from an import or an objection needs none, until a label of it needs recoding:
    new votes would otherwise change the figures of a finished data set.
    """
    if not is_asked(corpus, state):
        return 0
    stale = len(stale_labels(corpus, state))
    if state.path not in MADE_BY_CODING and not stale and not corpus.codes_referenced:
        return 0
    return max(0, corpus.coders_per_sentence - len(state.labels) + stale)


def has_sound_reference(corpus: Corpus, state: State) -> bool:
    return bool(state.reference) and not reference_is_stale(corpus, state)


def awaits_reconciliation(corpus: Corpus, state: State) -> bool:
    settled = has_sound_reference(corpus, state)
    waits = not settled and state.dispute != "open" and bool(is_asked(corpus, state))
    return waits and not labels_missing(corpus, state)


def gap_between(question: Question, labels: Collection[Label]) -> tuple[int, ...]:
    """On a scale, the steps between the outermost labels. Then how many groups and labels were chosen."""
    positions = [question.positions[label.key] for label in labels if question.is_scale] or [0]
    return max(positions) - min(positions), len({label.group for label in labels}), len(set(labels))


def awaiting_reconciliation(reading: Reading) -> Selection:
    """Widest gap first."""
    return Selection(
        reading.by_votes,
        lambda standing: awaits_reconciliation(reading.corpus, standing.state),
        rank=lambda standing: tuple(-part for part in gap_between(reading.question, standing.labels)),
        outlined=True,
    )


class AnswersToReconcile:
    """Of every question in the rule's order, so a parent's come first. Has a length, and slices."""

    def __init__(self, reading: Reading) -> None:
        self.by_question = [awaiting_reconciliation(each) for each in reading.every_question]

    def __len__(self) -> int:
        return sum(map(len, self.by_question))

    def __getitem__(self, span: slice) -> list[SentenceView]:
        start, stop, _step = span.indices(len(self))
        found: list[SentenceView] = []
        for waiting in self.by_question:
            found += waiting[max(start, 0) : max(stop, 0)]
            start, stop = start - len(waiting), stop - len(waiting)
        return found


def awaits_recoding(corpus: Corpus, state: State) -> bool:
    """Enough new labels take a sentence off the worklist, since an imported coder cannot come back."""
    lacks_labels = bool(stale_labels(corpus, state) and labels_missing(corpus, state))
    return lacks_labels or bool(is_asked(corpus, state) and reference_is_stale(corpus, state))


def awaiting_recoding(reading: Reading) -> Selection:
    return Selection(reading, lambda standing: awaits_recoding(reading.corpus, standing.state), outlined=True)


def coding_steps(corpus: Corpus, sentence: Sentence | SentenceView) -> dict[str, Entry]:
    """Each coder's latest entry on the sentence, unless it was an undo. Its reason is the coder's note."""
    # The action is not in the query, where it would lead the database to the wrong index.
    entries = entries_about(corpus, sentence.id, sentence.record_id)
    latest = {
        entry.actor: entry
        for entry in entries
        if entry.action in (Action.SENTENCE_CODED, Action.LABEL_UNDONE)
    }
    return {coder: entry for coder, entry in latest.items() if entry.action == Action.SENTENCE_CODED}


def has_contested(actor: Actor, sentence_id: int, question: int) -> bool:
    cases = Objection.objects.filter(sentence=sentence_id, question=question).exclude(
        status=Objection.Status.WITHDRAWN
    )
    contestants = cases.values_list("filed_by", "appealed_by", "notice__issuers")
    return actor.user is not None and any(
        actor.user.pk in accounts_among(actor.corpus, parties) for parties in contestants
    )


def why_not_reconcile(actor: Actor, sentence_id: int, state: State) -> Refusal | None:
    """Reconciliation is no way round an objection: it neither replaces a reference nor settles a dispute."""
    corpus = actor.corpus
    if state.erased:
        return Conflict(_("This sentence’s text was erased, so it cannot be judged."))
    if has_sound_reference(corpus, state):
        return Conflict(_("This sentence has a reference. To change it, file an objection."))
    if not is_asked(corpus, state):
        return Conflict(_("The reference of an earlier question has to call for this one first."))
    if state.dispute == "open":
        return Conflict(_("An objection to this sentence waits for a decision, which comes first."))
    if labels_missing(corpus, state):
        return Conflict(_("This sentence is still waiting for coders."))
    if (
        state.dispute
        and not corpus.allows_self_decision
        and has_contested(actor, sentence_id, state.question)
    ):
        return NotAllowed(_("You contested this sentence’s label, so someone else reconciles it."))
    return None
