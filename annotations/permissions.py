"""Who may do what, and why not."""

from collections.abc import Collection
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotations.models import Account, Corpus, Entry, Membership, Notice, Objection, Role, per_request
from annotations.refusals import Conflict, NotAllowed, NotFound

# In place of roles: who may reach what belongs to no corpus.
PUBLIC, SIGNED_IN = "public", "signed in"
EVERYONE = tuple(Role)
# Coding is blind, so holding only the coder's role shows nobody else's work.
READERS = (Role.REVIEWER, Role.ADJUDICATOR, Role.AUDITOR, Role.ADMIN)
DISCUSSANTS = (Role.REVIEWER, Role.ADJUDICATOR, Role.ADMIN)
EXPORTERS = (Role.AUDITOR, Role.ADMIN)


@dataclass
class Actor:
    """Someone at work in one corpus: an account, a notice's holder, or (neither) the command line."""

    corpus: Corpus
    user: User | None = None
    notice: Notice | None = None
    roles: frozenset[str] = frozenset()
    seen_entry: int | None = None  # the trail's head on the page that they act from
    request_key: str = ""  # the same for a double submit
    fingerprint: tuple[str, str] | None = None  # digests of that key and of the request, while it acts

    @property
    def name(self) -> str:
        # The spaces keep these apart from every possible account name.
        if self.notice:
            return f"notice {self.notice.pk}"
        return name_in(self.corpus, self.user) if self.user else "command line"

    def has_role(self, *roles: str) -> bool:
        return not self.roles.isdisjoint(roles)

    @property
    def sees_labels(self) -> bool:
        return self.has_role(*READERS)

    @property
    def may_export(self) -> bool:
        return self.has_role(*EXPORTERS)

    def require(self, *roles: str) -> None:
        if not self.has_role(*roles):
            names = ", ".join(str(Role(role).label) for role in roles)
            raise NotAllowed(_("This needs one of these roles in this corpus: %(roles)s.") % {"roles": names})


def name_in(corpus: Corpus, user: User) -> str:
    """The name under which an account works. One that came with the corpus is theirs only once linked."""
    received = corpus.received_names
    if linked := [name for name, person in received.items() if person["account"] == user.pk]:
        return min(linked)
    name = user.username
    while name in received:
        name += "*"  # no account's name has one
    return name


def ids_of(corpus: Corpus, user_id: int) -> set[int]:
    """An account's id, and those of the stand-ins for the received names that are linked to it."""
    linked = (person["ids"] for person in corpus.received_names.values() if person["account"] == user_id)
    return {user_id}.union(*linked)


def accounts_among(corpus: Corpus, user_ids: Collection[int | None]) -> set[int]:
    """These accounts, and those that are linked to a stand-in among them."""
    people = corpus.received_names.values()
    linked = (person["account"] for person in people if any(pk in user_ids for pk in person["ids"]))
    return {pk for pk in (*user_ids, *linked) if pk}


def roles_in(corpus: Corpus, user: User | None) -> frozenset[str]:
    if user is None or user.is_superuser or (corpus.head == 0 and may_create_corpus(user)):
        return frozenset(Role.values)
    return frozenset(per_request.roles_held(corpus.pk, user.pk))


def corpora_of(user: User) -> QuerySet[Corpus]:
    corpora = Corpus.objects.filter(head__gt=0).order_by("title")
    return corpora if user.is_superuser else corpora.filter(memberships__user=user, memberships__active=True)


def actor_in(slug: str, user: User | None) -> Actor:
    """Fetches and authorises together. To an outsider, a corpus looks as if it did not exist."""
    for corpus in per_request.corpora_named(slug):
        if roles := roles_in(corpus, user):
            return Actor(corpus, user, roles=roles)
    raise NotFound(_("There is no corpus “%(name)s”.") % {"name": slug})


def may_create_corpus(user: User | None) -> bool:
    if user is None or user.is_superuser:
        return True
    return any(Role.ADMIN in member.roles for member in Membership.objects.filter(user=user, active=True))


def require_may_create_corpus(user: User | None) -> None:
    if not may_create_corpus(user):
        raise NotAllowed(_("Only an admin can import."))


def why_read_only(corpus: Corpus) -> str:
    return (
        _("This corpus is archived, so it is read-only. An admin can reopen it.") if corpus.archived else ""
    )


def require_open(corpus: Corpus) -> None:
    if why := why_read_only(corpus):
        raise Conflict(why)


def may_delete_corpus(user: User | None) -> bool:
    return user is None or user.is_superuser


def require_live(notice: Notice) -> None:
    if not notice.is_live:
        raise NotFound(_("This link has expired or was withdrawn."))


def filed_it(actor: Actor, objection: Objection) -> bool:
    if actor.notice:
        return objection.notice_id == actor.notice.pk
    return actor.user is not None and objection.filed_by_id in ids_of(actor.corpus, actor.user.pk)


def is_party(actor: Actor, objection: Objection) -> bool:
    return actor.user is not None and actor.user.pk in accounts_among(actor.corpus, objection.parties)


def why_not_decide(actor: Actor, objection: Objection) -> str:
    """Empty when this person may decide the case."""
    if why := why_read_only(actor.corpus):
        return why
    if not actor.has_role(Role.ADJUDICATOR):
        return _("Only an adjudicator decides an objection.")
    if actor.corpus.allows_self_decision or not is_party(actor, objection):
        return ""
    if objection.notice_id and actor.user not in (objection.decided_by, objection.appealed_by):
        return _("You issued the link by which this objection came, so someone else decides it.")
    if objection.status == Objection.Status.OPEN:
        return _("You filed this objection, so someone else decides it.")
    return _("An appeal goes to a third person: not whoever objected, decided or appealed.")


def administers(user: User | None, corpus: Corpus) -> bool:
    return Role.ADMIN in roles_in(corpus, user)


def why_not_issue_password_link(issuer: User | None, person: User) -> str:
    """An account is looked after by its first corpus, so that no other can take it over by adding it."""
    if not person.is_active:
        return _("This account cannot sign in.")
    if Account.objects.filter(user=person).exclude(issuer="").exists():
        return _("This account signs in by single sign-on, and has no password.")
    if issuer is None or issuer.is_superuser:
        return ""
    first = Membership.objects.filter(user=person).order_by("id")[:1]
    founded = Entry.objects.filter(corpus__memberships__user=person, number=1, user=person)
    theirs = [*(member.corpus for member in first), *(entry.corpus for entry in founded)]
    if person.is_superuser or not all(administers(issuer, corpus) for corpus in theirs):
        return _("This account belongs to a corpus that you do not administer. Ask the site’s admin.")
    return ""


def outsider_with_password(person: User, corpus: Corpus | None) -> str:
    """The admin who may know this password and does not run this corpus. With None, any admin who may."""
    account = Account.objects.filter(user=person).first()
    given = account and account.password_from
    if account and account.giver_in_doubt and not given:
        return _("An admin of a deleted corpus")
    if not account or not given or given.corpus == corpus:
        return ""
    return "" if corpus and not account.giver_in_doubt and administers(given.user, corpus) else given.actor
