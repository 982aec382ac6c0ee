"""Publishing the next version of the routing policy."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text, refuse_if_out_of_date
from annotations.models import Action, Entry, Role
from annotations.permissions import Actor
from annotations.queries.reading import reading_of
from annotations.queries.rules.proposals import propose_policy
from annotations.refusals import Invalid


@action(Role.ADMIN)
def publish_policy(
    actor: Actor,
    *,
    votes: Sequence[str],
    min_coders: int,
    threshold: float,
    model: str | None,
    purpose: str,
    reason: str,
    question: str | None = None,
) -> Entry:
    """`votes` are label names. `model` is `name` or `name@2`, or empty to route by the votes."""
    refuse_if_out_of_date(actor)
    corpus, earlier = actor.corpus, actor.corpus.policy
    purpose = clean_text(purpose, if_missing=_("Say what the policy is for."))
    reason = clean_text(reason, if_missing=_("A new version needs a reason."))
    after = propose_policy(
        corpus, votes=votes, min_coders=min_coders, threshold=threshold, model=model, question=question
    )
    new_purpose = purpose != earlier.purpose
    if not new_purpose and replace(after, policy=earlier) == reading_of(corpus):
        raise Invalid(_("Nothing differs from version %(version)s.") % {"version": earlier.version})
    corpus.policy = after.policy
    published = trail.append(
        actor,
        Action.POLICY_PUBLISHED,
        old=f"policy {earlier.version}",
        new=f"policy {after.policy.version}",
        reason=reason,
        rows=[after.policy],
    )
    if new_purpose:
        trail.append(actor, Action.PURPOSE_STATED, reason=purpose)
    return published
