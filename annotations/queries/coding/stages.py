"""Where each sentence is in its coding: waiting for coders, for reconciliation, or done."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from annotations.codebook.codebook import Codebook, Label
from annotations.models import Action, Corpus, Entry, Objection, ReferencePath, Sentence, State
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.corpora.sentences import Selection, SentenceView
from annotations.queries.reading import Reading, Standing
from annotations.refusals import Conflict, NotAllowed, Refusal

MADE_BY_CODING = ("", ReferencePath.AGREED, ReferencePath.RECONCILED)


def stale_labels(codebook: Codebook, state: State) -> list[tuple[str, int]]:
    return [label for label in state.labels if codebook.needs_recoding(*label)]


def reference_is_stale(codebook: Codebook, state: State) -> bool:
    return bool(state.reference) and codebook.needs_recoding(state.reference, state.reference_rule)


def labels_missing(corpus: Corpus, state: State) -> int:
    """How many more coders a sentence needs.

    One whose reference came from an import or an objection needs none, until a label of it needs recoding:
    new votes would otherwise change the figures of a finished data set.
    """
    stale = len(stale_labels(corpus.rule.codebook, state))
    if state.path not in MADE_BY_CODING and not stale and not corpus.codes_referenced:
        return 0
    return max(0, corpus.coders_per_sentence - len(state.labels) + stale)


def has_sound_reference(codebook: Codebook, state: State) -> bool:
    return bool(state.reference) and not reference_is_stale(codebook, state)


def awaits_reconciliation(corpus: Corpus, state: State) -> bool:
    settled = has_sound_reference(corpus.rule.codebook, state)
    return not settled and state.dispute != "open" and not labels_missing(corpus, state)


def _gap(codebook: Codebook, labels: Collection[Label]) -> tuple[int, ...]:
    """On a scale, the steps between the outermost labels. Then how many groups and labels were chosen."""
    positions = [codebook.positions[label.key] for label in labels if codebook.is_scale] or [0]
    return max(positions) - min(positions), len({label.group for label in labels}), len(set(labels))


def awaiting_reconciliation(reading: Reading) -> Selection:
    """Widest gap first."""
    return Selection(
        reading.by_votes,
        lambda standing: awaits_reconciliation(reading.corpus, standing.state),
        rank=lambda standing: tuple(-part for part in _gap(reading.codebook, standing.labels)),
    )


def contradicted_by_every_coder(standing: Standing) -> bool:
    reference, labels = standing.reference, standing.labels
    return bool(reference and labels and all(label.group != reference.group for label in labels))


def worth_a_second_look(reading: Reading) -> Selection:
    return Selection(reading, contradicted_by_every_coder)


def awaits_recoding(corpus: Corpus, state: State) -> bool:
    """Enough new labels take a sentence off the worklist, since an imported coder cannot come back."""
    codebook = corpus.rule.codebook
    lacks_labels = bool(stale_labels(codebook, state) and labels_missing(corpus, state))
    return lacks_labels or reference_is_stale(codebook, state)


def awaiting_recoding(reading: Reading) -> Selection:
    return Selection(reading, lambda standing: awaits_recoding(reading.corpus, standing.state))


def coding_steps(corpus: Corpus, sentence: Sentence | SentenceView) -> dict[str, Entry]:
    """Each coder's latest entry on the sentence, unless it was an undo. Its reason is the coder's note."""
    # The action is not in the query, where it would lead the database to the wrong index.
    entries = entries_of(corpus).filter(record_id=sentence.record_id)
    latest = {
        entry.actor: entry
        for entry in entries
        if entry.action in (Action.SENTENCE_CODED, Action.LABEL_UNDONE)
    }
    return {coder: entry for coder, entry in latest.items() if entry.action == Action.SENTENCE_CODED}


def has_contested(actor: Actor, sentence_id: int) -> bool:
    cases = Objection.objects.filter(sentence=sentence_id).exclude(status=Objection.Status.WITHDRAWN)
    contestants = cases.values_list("filed_by", "appealed_by", "notice__issuers")
    return actor.user is not None and any(actor.user.pk in parties for parties in contestants)


def why_not_reconcile(actor: Actor, sentence_id: int, state: State) -> Refusal | None:
    """Reconciliation is no way round an objection: it neither replaces a reference nor settles a dispute."""
    corpus = actor.corpus
    if has_sound_reference(corpus.rule.codebook, state):
        return Conflict(_("This sentence has a reference. To change it, file an objection."))
    if state.dispute == "open":
        return Conflict(_("An objection to this sentence waits for a decision, which comes first."))
    if labels_missing(corpus, state):
        return Conflict(_("This sentence is still waiting for coders."))
    if state.dispute and not corpus.allows_self_decision and has_contested(actor, sentence_id):
        return NotAllowed(_("You contested this sentence’s label, so someone else reconciles it."))
    return None
