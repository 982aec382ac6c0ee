"""What every write shares: the lock, the role check, double submits and out-of-date views."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from hashlib import sha256
from typing import Concatenate, ParamSpec

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from annotations.actions.outlines import redraw_outlines
from annotations.formats.tables.text import is_storable
from annotations.models import Action, Entry, Move, Sentence, Summary
from annotations.models.database import refresh_statistics
from annotations.models.per_request import corpus_for_update, summaries_of_sentence
from annotations.permissions import Actor, require_live, require_open, roles_in
from annotations.queries.audit.entries import entries_of
from annotations.queries.disputes.standing_reference import MOVES_A_REFERENCE
from annotations.queries.reading import Reading, reading_of
from annotations.refusals import Conflict, Invalid, NotAllowed, NotFound

P = ParamSpec("P")
Write = Callable[Concatenate[Actor, P], Entry]

LONGEST_TEXT = 10_000
# These change nothing that a judgement of the sentence rests on.
HARMLESS = (
    Action.REVIEW_CONFIRMED,
    Action.CONFIRMATION_UNDONE,
    Action.COMMENT_ADDED,
    Action.NOTICE_ISSUED,
    Action.NOTICE_REVOKED,
    Action.CONTACT_ERASED,
    Action.TEXT_REDACTED,
    Action.SPOT_CODED,
    Action.SPOT_LABEL_UNDONE,
    Action.SPOT_RECONCILED,
    Action.SPOT_RECONCILIATION_UNDONE,
    Action.TRAINING_ANSWERED,
    Action.GOLD_CODED,
    Action.GOLD_LABEL_UNDONE,
    Action.OBJECTION_ASSIGNED,
    Action.EXAMPLE_PROPOSED,
    Action.EXAMPLE_WITHDRAWN,
)


@contextmanager
def corpus_transaction(
    actor: Actor, *roles: str, notice: bool = False, when_archived: bool = False
) -> Iterator[None]:
    """One transaction under the corpus's lock, with the actor's corpus and roles read afresh."""
    with transaction.atomic():
        try:
            corpus = corpus_for_update(actor.corpus.pk)
        except IndexError:
            raise NotFound(_("This corpus has been deleted.")) from None
        for part in ("rule", "policy"):
            known = getattr(actor.corpus, part)
            if known and known.pk == getattr(corpus, f"{part}_id"):
                setattr(corpus, part, known)
        actor.corpus = corpus
        if actor.notice:
            if not notice:
                raise NotAllowed(_("This link does not allow that."))
            actor.notice.refresh_from_db()
            require_live(actor.notice)
        else:
            actor.roles = roles_in(corpus, actor.user)
            actor.require(*roles)
        if not when_archived:
            require_open(corpus)
        in_force = corpus.rule_id, corpus.policy_id
        yield
        if (corpus.rule_id, corpus.policy_id) != in_force:
            redraw_outlines(corpus)


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()


def action(*roles: str, notice: bool = False, when_archived: bool = False) -> Callable[[Write[P]], Write[P]]:
    """Makes a function a write for these roles, and with `notice` also for a notice's holder.

    Its arguments are plain values, not rows: rows are read under the lock. A repeated request gets the
    entry that the first one made. An archived corpus refuses it, unless it is `when_archived`.
    """

    def decorate(write: Write[P]) -> Write[P]:
        @wraps(write)
        def guarded(actor: Actor, /, *args: P.args, **kwargs: P.kwargs) -> Entry:
            with corpus_transaction(actor, *roles, notice=notice, when_archived=when_archived):
                if actor.request_key:
                    # The key salts the request's digest, so that redacted text cannot be guessed from it.
                    key = _digest(actor.name, actor.request_key)
                    request = _digest(actor.request_key, write.__name__, args, sorted(kwargs.items()))
                    for earlier in Entry.objects.filter(corpus=actor.corpus, request_key=key):
                        if earlier.request_digest != request:
                            raise Conflict(_("This was already sent once, with other content."), [earlier])
                        return earlier
                    actor.fingerprint = key, request
                try:
                    entry = write(actor, *args, **kwargs)
                finally:
                    actor.fingerprint = None
                if entry.pk.bit_count() == 1:  # the trails have doubled
                    transaction.on_commit(refresh_statistics, robust=True)
                return entry

        return guarded

    return decorate


def summaries_in(actor: Actor, sentence_id: int) -> dict[int, Summary]:
    """A published sentence's, by question."""
    corpus = actor.corpus
    if corpus.has_sentence(sentence_id) and (actor.notice is None or actor.notice.sentence_id == sentence_id):
        found = summaries_of_sentence(sentence_id)
        if summaries := {each.question: each for each in found if each.corpus_id == corpus.pk}:
            return summaries
    raise NotFound(_("There is no such sentence in this corpus."))


def sentence_in(actor: Actor, sentence_id: int) -> Sentence:
    return summaries_in(actor, sentence_id)[0].sentence


def at_issue(actor: Actor, sentence_id: int, question: str | int | None) -> tuple[Reading, Summary]:
    """The question that a step is about, and where the sentence stands under it. A notice has its own."""
    reading = reading_of(actor.corpus, question=actor.notice.question if actor.notice else question)
    return reading, summaries_in(actor, sentence_id)[reading.question.key]


def refuse_if_out_of_date(actor: Actor, sentence: Sentence | None = None) -> None:
    """Refuses when the rule, the policy or this sentence has changed since the actor's view of them."""
    if actor.seen_entry is None or actor.seen_entry >= actor.corpus.head:
        return
    later = entries_of(actor.corpus).filter(number__gt=actor.seen_entry).order_by()
    missed = list(later.filter(action__in=(Action.RULE_PUBLISHED, Action.POLICY_PUBLISHED)))
    if not missed and actor.seen_entry < actor.corpus.policy.entry:  # a withdrawal has moved it
        missed += later.filter(number=actor.corpus.policy.entry)
    if sentence:
        missed += later.filter(record_id=sentence.record_id).filter(
            ~Q(action__in=HARMLESS) | MOVES_A_REFERENCE
        )
        # Such as an import, which names no one sentence.
        missed += later.filter(
            record_id="", number__in=Move.objects.filter(sentence=sentence).values("entry")
        )
    refuse_if_missed(missed)


def refuse_if_missed(missed: list[Entry]) -> None:
    if missed:
        message = _(
            "This changed while you were looking at it, so nothing was saved. Check it and send again."
        )
        raise Conflict(message, sorted(set(missed), key=lambda entry: entry.number))


def refuse_if_rule_changed(actor: Actor) -> None:
    """All that puts a coder out of date. To refuse for another's label would tell them about it."""
    rule = actor.corpus.rule
    if actor.seen_entry is not None and actor.seen_entry < rule.entry:
        message = _(
            "The coding rule is now at version %(version)s, so this label was not saved. Read the new rule."
        )
        raise Conflict(message % {"version": rule.version})


def clean_text(text: str, *, if_missing: str = "") -> str:
    """Free text as it is stored. With `if_missing`, it is required."""
    text = text.replace("\r\n", "\n").strip()
    if if_missing and not text:
        raise Invalid(if_missing)
    if len(text) > LONGEST_TEXT:
        raise Invalid(_("The text is longer than %(limit)s characters.") % {"limit": LONGEST_TEXT})
    if not is_storable(text):
        raise Invalid(_("The text holds a character that cannot be stored."))
    return text
