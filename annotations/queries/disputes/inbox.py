"""Which cases wait for whom."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from annotations.models import Corpus, Membership, Notice, Objection, Role
from annotations.permissions import Actor
from annotations.queries.disputes.cases import objections_of

# Whoever objected, decided and appealed. Of more adjudicators who gave no notice, one is always free.
MOST_PARTIES = 3
# The count in the navigation stops here, so that it costs every page the same.
MOST_COUNTED = 999


def holders_of(corpus: Corpus, *roles: str) -> set[int]:
    """The accounts that can sign in and hold one of these roles."""
    members = Membership.objects.filter(corpus=corpus, active=True, user__is_active=True)
    superusers = User.objects.filter(is_superuser=True, is_active=True).values_list("id", flat=True)
    return {*superusers, *(pk for pk, held in members.values_list("user", "roles") if set(held) & set(roles))}


def pending(corpus: Corpus) -> QuerySet[Objection]:
    """Open objections and appeals, the one that has waited longest first."""
    return objections_of(corpus).filter(status__in=Objection.PENDING).order_by("status_since", "id")


def _has_party(user_id: int) -> Q:
    """`Objection.parties` as a condition."""
    issued = Notice.objects.filter(issuers=user_id)
    return Q(filed_by=user_id) | Q(decided_by=user_id) | Q(appealed_by=user_id) | Q(notice__in=issued)


def waiting_for(actor: Actor) -> QuerySet[Objection]:
    """The cases that this person may decide, oldest first."""
    cases = pending(actor.corpus)
    if not actor.has_role(Role.ADJUDICATOR):
        return cases.none()
    if actor.user is None or actor.corpus.allows_self_decision:
        return cases
    return cases.exclude(_has_party(actor.user.pk))


def next_waiting(actor: Actor, after: Objection) -> Objection | None:
    """From a case that still waits, the one behind it, so that passing over cases reaches them all."""
    others = waiting_for(actor).exclude(pk=after.pk)
    behind = others.filter(status_since__gt=after.status_since).first() if after.pending else None
    return behind or others.first()


def deciders_of(corpus: Corpus, objection: Objection) -> set[int]:
    adjudicators = holders_of(corpus, Role.ADJUDICATOR)
    return adjudicators if corpus.allows_self_decision else adjudicators - objection.parties


def undecidable(corpus: Corpus) -> QuerySet[Objection]:
    """The waiting cases that nobody may decide, oldest first."""
    cases, adjudicators = pending(corpus), holders_of(corpus, Role.ADJUDICATOR)
    if corpus.allows_self_decision:
        return cases.none() if adjudicators else cases
    issuers = Notice.objects.filter(corpus=corpus).values_list("issuers", flat=True).distinct()
    if len(adjudicators.difference(issuers)) > MOST_PARTIES:
        return cases.none()
    return cases.filter(*map(_has_party, adjudicators))


def flagged_to(actor: Actor) -> QuerySet[Objection]:
    return undecidable(actor.corpus) if actor.has_role(Role.ADMIN) else Objection.objects.none()


def brought_by(actor: Actor) -> QuerySet[Objection]:
    """The cases that this person filed or appealed, the latest news first."""
    theirs = Q(filed_by=actor.user) | Q(appealed_by=actor.user)
    return objections_of(actor.corpus).filter(theirs).order_by("-status_since", "-id")


def inbox_count(actor: Actor) -> str:
    """How many cases need something of this person, as the navigation shows it. Empty for none."""
    if not (actor.has_role(Role.ADJUDICATOR, Role.ADMIN) and pending(actor.corpus).exists()):
        return ""
    queues = (waiting_for(actor), flagged_to(actor))
    total = sum(cases.order_by()[: MOST_COUNTED + 1].count() for cases in queues)
    return f"{MOST_COUNTED}+" if total > MOST_COUNTED else str(total or "")
