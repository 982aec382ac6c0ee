"""Who can code a spot check, and whether there are enough of them."""

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.models import Action, Corpus, Membership, Role
from annotations.permissions import READERS, Actor, name_in
from annotations.queries.audit.entries import entries_of


def _past_readers(corpus: Corpus) -> set[str]:
    """The accounts that have ever held a role that can open a model's labels."""
    granted = entries_of(corpus).filter(action=Action.MEMBER_CHANGED)
    return {entry.facts["member"] for entry in granted if set(entry.new_value.split(", ")) & set(READERS)}


def _is_blind(corpus: Corpus, user: User, past_readers: set[str]) -> bool:
    return not user.is_superuser and past_readers.isdisjoint({user.username, name_in(corpus, user)})


def codes_blind(actor: Actor) -> bool:
    return actor.user is not None and _is_blind(actor.corpus, actor.user, _past_readers(actor.corpus))


def _holding(actor: Actor, role: Role) -> list[User]:
    """Among the active members, and whoever asks."""
    members = Membership.objects.filter(corpus=actor.corpus, active=True, user__is_active=True)
    team = {each.user: each.roles for each in members.select_related("user")}
    if actor.user:
        team[actor.user] = actor.roles
    return [user for user, roles in team.items() if role in roles or user.is_superuser]


def able_coders(actor: Actor, *, blind: bool) -> list[User]:
    able = _holding(actor, Role.CODER)
    past_readers = _past_readers(actor.corpus) if blind else set()
    return [user for user in able if not blind or _is_blind(actor.corpus, user, past_readers)]


def why_team_cannot_finish(actor: Actor, *, coders: int, blind: bool) -> str:
    """Empty if it can."""
    if (able := len(able_coders(actor, blind=blind))) < coders:
        message = _("Too few coders: each sentence needs %(needed)s, and this corpus has %(able)s.")
        remedy = _("Invite a coder under Members, or ask for fewer per sentence.")
        if blind:
            message = _(
                "Too few blind coders: each sentence needs %(needed)s, and this corpus has %(able)s. Whoever "
                "has held a role besides coder may have seen a model’s labels."
            )
        if blind and not able:
            remedy = _(
                "Invite a coder under Members. If you work alone, invite yourself under a second name, and "
                "code the sample before you read the model’s labels."
            )
        return f"{message % {'needed': coders, 'able': able}} {remedy}"
    if coders > 1 and not _holding(actor, Role.ADJUDICATOR):
        return _("Nobody could settle a sentence on which the coders disagree. Appoint an adjudicator first.")
    return ""
