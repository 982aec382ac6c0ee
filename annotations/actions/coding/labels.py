"""Blind coding: taking sentences from the pool, labelling them, and taking a label back."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions import reservations
from annotations.actions.accounts.members import refuse_unconfirmed_namesake
from annotations.actions.base import (
    action,
    clean_text,
    corpus_transaction,
    refuse_if_rule_changed,
    summaries_in,
)
from annotations.actions.references import change_reference
from annotations.actions.rounds.scored_answers import mark, score_answers, undo_scored_answers
from annotations.actions.summaries import Change, update_summaries
from annotations.codebook.question import NOT_ASKED
from annotations.models import (
    Action,
    Assignment,
    CoderLabel,
    Corpus,
    Entry,
    Move,
    Recorded,
    Reference,
    ReferencePath,
    Role,
    ScoredAnswer,
    Summary,
)
from annotations.models.reference import NewReference
from annotations.models.summary import Coding, unpack_coded
from annotations.permissions import Actor
from annotations.queries.coding.agreed import reference_by_agreement, reference_by_one_coder
from annotations.queries.coding.own_labels import in_words, own_codings
from annotations.queries.coding.stages import coding_steps, refuse_if_erased
from annotations.queries.disputes.standing_reference import reference_before_recoding
from annotations.queries.reading import reading_of
from annotations.queries.rounds.training import may_begin
from annotations.queries.rounds.work import Kind, Status, assignments_on
from annotations.queries.rounds.workload import Workload
from annotations.queries.visible import batches_of
from annotations.refusals import Conflict, Invalid, NotAllowed

QUEUE = "coding"


def take_sentences(actor: Actor, *, most: int = reservations.HAND) -> list[int]:
    """The ids of the sentences that are now held for this coder, in the order in which to code them."""
    with corpus_transaction(actor, Role.CODER):
        refuse_unconfirmed_namesake(actor)
        hand = reservations.renew_hand(actor, QUEUE)
        if len(hand) < most:
            offered = Workload(actor.corpus, actor.name).offer(
                most - len(hand),
                after=hand[-1] if hand else 0,
                held=reservations.held_by_others(actor, QUEUE),
                without=hand + reservations.skipped_by(actor, QUEUE),
            )
            reservations.hold(actor, QUEUE, offered)
            hand += offered
        return hand


def _own(actor: Actor, coded: str) -> Coding | None:
    return next((coding for coding in unpack_coded(coded) if coding.coder == actor.name), None)


def _theirs(actor: Actor, assignments: list[Assignment]) -> Assignment | None:
    return next((each for each in assignments if each.coder == actor.name), None)


def _reference_after(
    corpus: Corpus, summary: Summary, codings: list[Coding], assignments: list[Assignment]
) -> NewReference | None:
    terms = corpus.rule.codebook.by_key[summary.question], corpus.rule.version, summary.state, codings
    if any(each.kind == Kind.ALONE and each.status != Status.DROPPED for each in assignments):
        its = Reference.objects.filter(sentence=summary.sentence_id, question=summary.question)
        is_imported = its.filter(path=ReferencePath.ONE_CODER, entry=None).exists()
        reference = reference_by_one_coder(*terms, is_imported=is_imported)
    else:
        reference = reference_by_agreement(*terms, coders_needed=corpus.coders_per_sentence)
    if reference and not reference.key:
        return reference_before_recoding(terms[0], summary) or reference
    return reference


def _record_answers(
    actor: Actor,
    step: str,
    summaries: dict[int, Summary],
    assignments: list[Assignment],
    new: Mapping[int, Coding | None],
    note: str = "",
) -> Entry:
    """One entry, also when references move: coders can tell the trail's length from their forms."""
    corpus, codebook = actor.corpus, actor.corpus.rule.codebook
    old = {key: _own(actor, summaries[key].coded) for key in new}
    rows: list[Recorded] = []
    changes, details = [], dict[str, Any](could_see_labels=True) if actor.sees_labels else {}
    for key, coding in new.items():
        summary, question = summaries[key], codebook.by_key[key]
        state = summary.state
        codings = [each for each in summary.codings if each != old[key]] + ([coding] if coding else [])
        coder, label, version = coding or Coding(actor.name, "", corpus.rule.version)
        rows.append(
            CoderLabel(
                sentence=summary.sentence, question=key, coder=coder, label=label, rule_version=version
            )
        )
        if reference := _reference_after(corpus, summary, codings, assignments):
            rows.append(change_reference(summary, reference))
            moved = {
                "old": question.name_given(state.reference, state.reference_rule),
                "new": "" if question.needs_recoding(*reference[:2]) else question.name_now(reference.key),
            }
            if len(codebook.by_key) == 1:
                details["reference"] = moved
            else:
                details.setdefault("references", {})[question.name] = moved
            state = state.with_reference(*reference)
        changes.append(Change(summary, state, codings))
    entry = trail.append(
        actor,
        step,
        sentence=summaries[0].sentence,
        old=in_words(codebook, old),
        new=in_words(codebook, new),
        reason=note,
        details=details,
        rows=rows,
    )
    update_summaries(entry, changes)
    if assignment := _theirs(actor, assignments):
        kept = [_own(actor, summary.coded) for key, summary in summaries.items() if key not in new]
        mark(assignment, is_done=any([*new.values(), *kept]))
    return entry


def _codings_for(
    actor: Actor, summaries: dict[int, Summary], given: dict[int, str], *, afresh: bool, is_scored: bool
) -> dict[int, Coding]:
    """The coder's answers, and "not asked" for the questions that those rule out.

    `afresh` asks every question. Neither that nor `is_scored` consults the reference, which could give
    a gold sentence away.
    """
    codebook, version = actor.corpus.rule.codebook, actor.corpus.rule.version
    new: dict[int, Coding] = {}
    pk = summaries[0].sentence_id
    scored = own_codings(actor, [pk])[pk] if is_scored else {}
    for question in codebook.questions:
        is_asked, parent = True, codebook.parent_of(question)
        if parent:
            own = new.get(parent.key) or scored.get(parent.key) or _own(actor, summaries[parent.key].coded)
            premises = summaries[question.key].state.premises
            by_reference = not (afresh or is_scored) and codebook.applies(question, premises)
            is_asked = bool(own and codebook.meets_condition(question, own.key, own.rule_version))
            if question.key in given and not (is_asked or by_reference):
                message = _("“%(name)s” is asked only after certain answers to “%(parent)s”.")
                raise Invalid(message % {"name": question.name, "parent": parent.name})
        if question.key in given:
            new[question.key] = Coding(actor.name, given[question.key], version)
        elif parent and parent.key in new and not is_asked:
            new[question.key] = Coding(actor.name, NOT_ASKED, version)
        elif afresh:
            raise Invalid(
                _("In a round, every question needs an answer. “%(name)s” has none.")
                % {"name": question.name}
            )
    return new


@action(Role.CODER)
def code_sentence(
    actor: Actor,
    *,
    sentence_id: int,
    label: str = "",
    answers: Mapping[str, str] | None = None,
    note: str = "",
) -> Entry:
    """`answers` are by question. `label` alone answers the question that the policy routes on.

    The entry's details can name the reference, so they are not for the coder's eyes.
    """
    refuse_unconfirmed_namesake(actor)
    summaries = summaries_in(actor, sentence_id)
    refuse_if_erased(summaries[0].state)
    refuse_if_rule_changed(actor)
    given = {}
    for name, answer in (answers or {"": label}).items():
        reading = reading_of(actor.corpus, question=name)
        given[reading.question.key] = reading.label_named(answer).key
    assignments = assignments_on(actor.corpus, sentence_id)
    theirs = _theirs(actor, assignments)
    afresh = theirs is not None and theirs.status == Status.WAITING
    if theirs and afresh and not may_begin(actor.corpus, theirs.round, actor.name):
        raise NotAllowed(_("This round opens once you have passed its training."))
    is_scored = theirs is not None and theirs.kind in Assignment.SCORED
    codings = _codings_for(actor, summaries, given, afresh=afresh, is_scored=is_scored)
    reservations.release(actor, QUEUE, summaries[0].sentence)
    if theirs and is_scored:
        return score_answers(actor, theirs, summaries, codings, clean_text(note))
    return _record_answers(actor, Action.SENTENCE_CODED, summaries, assignments, codings, clean_text(note))


def code_offered_sentence(actor: Actor, *, sentence_id: int, **content: Any) -> Entry:
    """Whoever codes blind does not choose which sentences get their vote. The trail marks the others."""
    if not (
        actor.sees_labels
        or reservations.was_offered(actor, QUEUE, sentence_id)
        or CoderLabel.objects.filter(sentence=sentence_id, coder=actor.name).exists()
        or ScoredAnswer.objects.filter(
            assignment__sentence=sentence_id, assignment__coder=actor.name
        ).exists()
    ):
        raise NotAllowed(_("This sentence was not handed to you."))
    return code_sentence(actor, sentence_id=sentence_id, **content)


@action(Role.CODER)
def undo_label(actor: Actor, *, sentence_id: int) -> Entry:
    """Takes back all that the coder's latest step answered. What it had replaced of theirs returns."""
    summaries = summaries_in(actor, sentence_id)
    refuse_if_erased(summaries[0].state)
    assignments = assignments_on(actor.corpus, sentence_id)
    reservations.hold(actor, QUEUE, [sentence_id])
    if (theirs := _theirs(actor, assignments)) and theirs.kind in Assignment.SCORED:
        return undo_scored_answers(actor, theirs)
    given = coding_steps(actor.corpus, summaries[0].sentence).get(actor.name)
    if given is None:
        raise Conflict(_("You have no label on this sentence to undo."))
    its = {"sentence": sentence_id, "entry": given.number}
    before = dict(Move.objects.filter(**its).values_list("question", "coded_before"))
    answered = CoderLabel.objects.filter(**its).order_by("id").values_list("question", flat=True)
    earlier = {key: _own(actor, before.get(key, summaries[key].coded)) for key in answered}
    for key in answered if actor.corpus.withdrawn else ():
        own = CoderLabel.objects.filter(sentence=sentence_id, question=key, coder=actor.name)
        if not own.filter(entry__lt=given.number).exists():  # what it replaced may be withdrawn
            last = own.filter(batch__in=batches_of(actor.corpus)).order_by("id").last()
            earlier[key] = Coding(last.coder, last.label, last.rule_version) if last and last.label else None
    return _record_answers(actor, Action.LABEL_UNDONE, summaries, assignments, earlier)
