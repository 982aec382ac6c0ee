"""Which cases wait for whom."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from annotations.models import Corpus, Membership, Notice, Objection, Role
from annotations.models.objection import Unread
from annotations.permissions import Actor, accounts_among, ids_of
from annotations.queries.disputes.cases import objections_of
from annotations.queries.disputes.kept_counts import kept_count

# Whoever objected, decided and appealed. Of more adjudicators who gave no notice, one is always free.
MOST_PARTIES = 3
# The count in the navigation stops here, so that it costs every page the same.
MOST_COUNTED = 999


def holders_of(corpus: Corpus, *roles: str) -> set[int]:
    """The accounts that can sign in and hold one of these roles."""
    members = Membership.objects.filter(corpus=corpus, active=True, user__is_active=True)
    superusers = User.objects.filter(is_superuser=True, is_active=True).values_list("id", flat=True)
    return {*superusers, *(pk for pk, held in members.values_list("user", "roles") if set(held) & set(roles))}


def adjudicators_of(corpus: Corpus) -> dict[int, str]:
    """Their names, by account."""
    accounts = User.objects.filter(id__in=holders_of(corpus, Role.ADJUDICATOR)).order_by("username")
    return dict(accounts.values_list("id", "username"))


def pending(corpus: Corpus) -> QuerySet[Objection]:
    """Open objections and appeals, the one that has waited longest first, and so any that is overdue."""
    return objections_of(corpus).filter(status__in=Objection.PENDING).order_by("status_since", "id")


def _has_party(corpus: Corpus, user_id: int) -> Q:
    """`Objection.parties` as a condition."""
    ids = ids_of(corpus, user_id)
    issued = Notice.objects.filter(issuers__in=ids)
    return Q(filed_by__in=ids) | Q(decided_by__in=ids) | Q(appealed_by__in=ids) | Q(notice__in=issued)


def waiting_for(actor: Actor) -> QuerySet[Objection]:
    """The cases that this person may decide, oldest first, except those that are with another who may."""
    corpus, cases = actor.corpus, pending(actor.corpus)
    if not actor.has_role(Role.ADJUDICATOR):
        return cases.none()
    if actor.user is None:
        return cases

    def may_decide(user_id: int) -> Q:
        return Q() if corpus.allows_self_decision else ~_has_party(corpus, user_id)

    assigned = Objection.objects.filter(corpus=corpus, assigned_to__isnull=False)
    assignees = accounts_among(corpus, set(assigned.values_list("assigned_to", flat=True).distinct()))
    if others := assignees - {actor.user.pk}:
        for other in others & holders_of(corpus, Role.ADJUDICATOR):
            cases = cases.exclude(Q(assigned_to__in=ids_of(corpus, other)) & may_decide(other))
    return cases.filter(may_decide(actor.user.pk))


def next_waiting(actor: Actor, after: Objection) -> Objection | None:
    """From a case that still waits, the one behind it, so that passing over cases reaches them all."""
    others = waiting_for(actor).exclude(pk=after.pk)
    behind = others.filter(status_since__gt=after.status_since).first() if after.pending else None
    return behind or others.first()


def deciders_of(corpus: Corpus, objection: Objection) -> set[int]:
    adjudicators = holders_of(corpus, Role.ADJUDICATOR)
    return (
        adjudicators
        if corpus.allows_self_decision
        else adjudicators - accounts_among(corpus, objection.parties)
    )


def undecidable(corpus: Corpus) -> QuerySet[Objection]:
    """The waiting cases that nobody may decide, oldest first."""
    cases, adjudicators = pending(corpus), holders_of(corpus, Role.ADJUDICATOR)
    if corpus.allows_self_decision:
        return cases.none() if adjudicators else cases
    issuers = Notice.objects.filter(corpus=corpus).values_list("issuers", flat=True).distinct()
    if len(adjudicators - accounts_among(corpus, set(issuers))) > MOST_PARTIES:
        return cases.none()
    return cases.filter(*(_has_party(corpus, pk) for pk in adjudicators))


def flagged_to(actor: Actor) -> QuerySet[Objection]:
    return undecidable(actor.corpus) if actor.has_role(Role.ADMIN) else Objection.objects.none()


def brought_by(actor: Actor) -> QuerySet[Objection]:
    """The cases that this person filed or appealed, the latest news first."""
    ids = ids_of(actor.corpus, actor.user.pk) if actor.user else set()
    theirs = Q(filed_by__in=ids) | Q(appealed_by__in=ids)
    return objections_of(actor.corpus).filter(theirs).order_by("-status_since", "-id")


def news_for(actor: Actor) -> QuerySet[Objection]:
    """Of those, the ones with a decision that this person has not marked as read."""
    unread = Unread.objects.filter(corpus=actor.corpus, user=actor.user).values("objection")
    return objections_of(actor.corpus).filter(id__in=unread).order_by("-status_since", "-id")


def inbox_count(actor: Actor) -> str:
    """How many cases need this person or have news, as the navigation shows it. Empty for none."""

    def size(cases: QuerySet[Objection]) -> int:
        return cases.order_by()[: MOST_COUNTED + 1].count()

    total = kept_count(
        actor, lambda: size(waiting_for(actor)) + size(flagged_to(actor)), lambda: size(news_for(actor))
    )
    return f"{MOST_COUNTED}+" if total > MOST_COUNTED else str(total or "")
