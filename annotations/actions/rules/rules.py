"""Publishing the next version of the coding rule."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotations.actions.base import action, clean_text, refuse_if_out_of_date
from annotations.actions.coding.agreements import append_with_agreements
from annotations.actions.summaries import add_summaries
from annotations.models import Action, Entry, Recorded, Role
from annotations.permissions import Actor
from annotations.queries.coding.agreed import CodingTerms
from annotations.queries.rules.proposals import propose_rule


@action(Role.ADMIN)
def publish_rule(
    actor: Actor, *, draft: Mapping[str, Any], reason: str, votes: Sequence[str] | None = None
) -> Entry:
    """`draft` is the content of a rule file; `codebook.drafts.draft_of` gives the current one to edit.

    Its labels may carry `key` and `meaning_changed`, and `dropped` maps each key left out to a label's
    name, or to None for "recode". `votes` are names from the draft.
    """
    refuse_if_out_of_date(actor)
    corpus = actor.corpus
    proposal = propose_rule(corpus, draft, votes)
    after = proposal.after
    reason = clean_text(reason, if_missing=_("A new version needs a reason."))
    old, new = f"rule {corpus.rule.version}", f"rule {after.rule.version}"
    rows: list[Recorded] = [after.rule]
    if proposal.changes_policy:
        # One entry makes both, so that at no entry is the new rule read with the old votes.
        old, new = f"{old}, policy {corpus.policy.version}", f"{new}, policy {after.policy.version}"
        rows.append(after.policy)
    before = CodingTerms(corpus.rule, corpus.coders_per_sentence)
    corpus.rule, corpus.policy = after.rule, after.policy
    entry = append_with_agreements(
        actor, Action.RULE_PUBLISHED, before, old=old, new=new, reason=reason, rows=rows
    )
    for question in after.codebook.by_key.values():
        if question.since == after.rule.version:
            add_summaries(corpus, question)
    return entry
