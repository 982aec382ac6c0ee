"""Destroying sentences' text, context and attributes, while the trail still verifies."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.audit.redactions import reason_without, redact
from annotations.actions.base import action
from annotations.actions.copies import Copies, copies_of, strike_from_scraps
from annotations.actions.erasure import empty_write_ahead_log, rewrite
from annotations.actions.importing.staging import clear_leftovers
from annotations.actions.summaries import apply_moves, as_moves, moves_to_make
from annotations.models import Action, Corpus, Entry, Move, Reservation, Role, Sentence
from annotations.models.database import any_of, insert_rows, snapshot
from annotations.models.erasure import Erasure, text_digest
from annotations.models.search_index import (
    add_to_index,
    finish_forgetting,
    remove_from_index,
)
from annotations.models.summary import MOVE_COLUMNS
from annotations.permissions import Actor, actor_in
from annotations.queries.audit.entries import entries_of
from annotations.queries.audit.erasures import ErasurePlan, sentences_named
from annotations.refusals import Conflict

OUTDATE_A_PLAN = (
    Action.TEXT_ERASED,
    Action.TEXT_REDACTED,
    Action.BATCH_IMPORTED,
    Action.PREDICTIONS_IMPORTED,
    Action.IMPORT_WITHDRAWN,
    Action.RULE_PUBLISHED,
    Action.SPOT_CHECK_DRAWN,
)
MOST_NAMED = 20


def erase_text(
    actor: Actor, *, record_ids: Collection[str], reason: str, withdrawn_only: bool = False, **choices: bool
) -> Entry:
    """`choices` are those of an `ErasurePlan`."""
    actor.require(Role.ADMIN)
    corpus = actor_in(actor.corpus.slug, actor.user).corpus
    ids = sentences_named(corpus, record_ids, withdrawn_only=withdrawn_only)
    return erase_sentences(actor, sentence_ids=ids, reason=reason, **choices)


def erase_sentences(actor: Actor, *, sentence_ids: list[int], reason: str, **choices: bool) -> Entry:
    """The new seals take a pass over each batch, so they come from a snapshot and not under the lock."""
    actor.require(Role.ADMIN)
    with snapshot():
        plan = ErasurePlan(actor_in(actor.corpus.slug, actor.user).corpus, sentence_ids, **choices)
        plan.work_out()
    clear_leftovers()
    try:
        return _erase(actor, plan=plan, reason=reason)
    finally:  # also when sent again, after a run that was killed here
        finish_forgetting()
        transaction.on_commit(empty_write_ahead_log, robust=True)


def refuse_if_erased_already(plan: ErasurePlan) -> None:
    if not plan.sentences:
        numbers = Erasure.objects.filter(sentence__in=any_of(plan.sentence_ids)).values("entry")
        erasures = entries_of(plan.corpus).filter(number__in=numbers)[:MOST_NAMED]
        raise Conflict(_("This text is already erased."), list(erasures))


def _record(actor: Actor, plan: ErasurePlan, sentence: Sentence, reason: str) -> Entry:
    corpus = actor.corpus
    erasure = Erasure(
        sentence=sentence, keeps_labels=plan.keep_labels, text_digest=text_digest(corpus, sentence.text)
    )
    details = {"keeps_labels": plan.keep_labels, **(plan.vouched if sentence is plan.sentences[0] else {})}
    return trail.append(
        actor, Action.TEXT_ERASED, sentence=sentence, reason=reason, details=details, rows=[erasure]
    )


def _summarise(corpus: Corpus, entries: dict[int, Entry]) -> None:
    """`entries` are by sentence."""
    moves = as_moves(corpus, moves_to_make(corpus, entries, corpus.rule.codebook.by_key))
    numbered = [(entries[move[1]].number, *move) for move in moves]
    insert_rows(Move, ("entry", *MOVE_COLUMNS), numbered, corpus_id=corpus.pk)
    for entry in entries.values():
        apply_moves(entry)


@action(Role.ADMIN, when_archived=True)
def _erase(actor: Actor, *, plan: ErasurePlan, reason: str) -> Entry:
    """An entry for each sentence. The first, which is returned, holds the new seals."""
    if entries_of(actor.corpus).filter(number__gt=plan.corpus.head, action__in=OUTDATE_A_PLAN).exists():
        plan = replace(plan, corpus=actor.corpus)
    refuse_if_erased_already(plan)
    reason = reason_without(plan.words, reason, if_missing=_("An erasure needs a reason."))
    reasons = plan.reasons if plan.remove_quotes else []
    entries = {sentence.pk: _record(actor, plan, sentence, reason) for sentence in plan.sentences}
    _summarise(actor.corpus, entries)
    for quoting in entries_of(actor.corpus).filter(number__in=any_of(reasons)):
        redact(actor, quoting, reason)
    erased = Sentence.objects.filter(id__in=any_of(entries))
    Reservation.objects.filter(sentence__in=erased).delete()
    remove_from_index(erased)
    rewrite(plan.edits)
    add_to_index(erased)
    strike_from_scraps(plan.words)
    # Before the commit, so that no copy outlives an erasure that the trail records.
    copies_of(actor.corpus, plan.words).delete()
    return entries[plan.sentences[0].pk]


def _named(values: Collection[object]) -> str:
    named = ", ".join(map(str, list(values)[:MOST_NAMED]))
    return named if len(values) <= MOST_NAMED else f"{named} … ({len(values)})"


def side_effects(copies: Copies, in_trail: Collection[int] = ()) -> Iterator[str]:
    lines = {
        _("These automatic backups hold the corpus, and are deleted: %(list)s."): [
            backup.name for backup in copies.backups
        ],
        _("These uploads, which wait for approval, are discarded: %(list)s."): [
            file.name for job in copies.uploads for file in job.folder.glob("*/*")
        ],
        _("An attribute’s value stays in these entries, as the name of a stratum: %(list)s."): in_trail,
    }
    return (line % {"list": _named(values)} for line, values in lines.items() if values)


def effect_of(plan: ErasurePlan) -> list[str]:
    """In words that fit a preview as well as a finished erasure."""
    shown = {True: _("%(record)s (withdrawn)"), False: "%(record)s"}
    records = [shown[each.pk in plan.withdrawn] % {"record": each.record_id} for each in plan.sentences]
    labels = _("Labels and references that leave the figures: %(count)s.")
    if plan.keep_labels:
        labels = _("Labels and references that stay in the figures: %(count)s.")
    rationales = _("Models’ rationales that go, or lose their quotation of it: %(count)s.")
    quotes = _("Quotations are removed from:") if plan.remove_quotes else _("Quotations stay in:")
    quoting = {
        _("the context of %(list)s"): plan.elsewhere.contexts.values(),
        _("the reasons of entries %(list)s"): plan.reasons,
        _("rule versions %(list)s"): [rule.version for rule in plan.rules],
    }
    places = [place % {"list": _named(values)} for place, values in quoting.items() if values]
    lines = {
        _("Text, context and attributes go for good from: %(list)s."): records,
        _("The text stays in these sentences, unless you erase them too: %(list)s."): (
            plan.elsewhere.texts.values()
        ),
        _("These entries’ reasons are about it, and may repeat a part: %(list)s."): plan.other_reasons,
    }
    return [
        *(line % {"list": _named(values)} for line, values in lines.items() if values),
        *([rationales % {"count": len(plan.rationales)}] if plan.rationales else []),
        labels % {"count": plan.labels},
        *([f"{quotes} {'; '.join(places)}."] if places else []),
        *side_effects(copies_of(plan.corpus, plan.words), list(plan.strata_left_in_trail())),
    ]
