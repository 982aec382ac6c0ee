"""A rule or policy version that is not published yet. The preview shows the very rows that get saved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from annotations.codebook.revision import revised
from annotations.models import Corpus, Policy, Rule
from annotations.problems import BadFile
from annotations.queries.reading import Reading, reading_of, reading_under
from annotations.refusals import Invalid

MOST_CODERS_ASKED = 1000


def _policy_for(reading: Reading) -> Policy:
    return Policy(
        version=reading.policy.version + 1,
        model=reading.model,
        votes=[key for key in reading.codebook.by_key if key in reading.votes],
        min_coders=reading.min_coders,
        threshold=abs(float(reading.threshold)),  # SQLite would give a sealed -0.0 back as 0.0
    )


def _under(now: Reading, rule: Rule, policy: Policy) -> Reading:
    return reading_under(now.corpus, rule, policy, entry=now.entry, last_sentence=now.last_sentence)


def _require_votes(votes: list[str]) -> None:
    if not votes:
        raise Invalid(_("Choose the labels that count as a vote."))


@dataclass(frozen=True)
class RuleProposal:
    before: Reading
    carried: Reading  # the new rule under the policy in force
    votes: list[str] | None  # label names, if chosen anew

    def _crossing(self, was: frozenset[str], becomes: frozenset[str]) -> list[str]:
        """The current labels that would be read as a label on the other side of a boundary."""
        heirs = ((key, self.carried.codebook.read(key)) for key in self.before.codebook.by_key)
        return [key for key, heir in heirs if heir and (key in was) != (heir.key in becomes)]

    @property
    def why_choose_votes(self) -> str:
        """Empty when the policy in force reads every stored label as it did."""
        if not self.carried.votes:
            return _("No label that counts as a vote would be left. Choose the labels that count as a vote.")
        if crossing := self._crossing(self.before.votes, self.carried.votes):
            return _(
                "%(labels)s does not count as a vote, but is merged with a label that does. "
                "Choose the labels that count as a vote."
            ) % {"labels": self.before.names(crossing)}
        return ""

    @cached_property
    def after(self) -> Reading:
        """Under a new policy version as well, where the votes had to be chosen or were changed."""
        if self.votes is None:
            if self.why_choose_votes:
                raise Invalid(self.why_choose_votes)
            return self.carried
        _require_votes(self.votes)
        chosen = self.carried.varied(votes=self.votes)
        if chosen.votes == self.carried.votes and not self.why_choose_votes:
            return self.carried
        return _under(chosen, chosen.rule, _policy_for(chosen))

    @property
    def drops_labels(self) -> bool:
        return len(self.carried.codebook.retired) > len(self.before.codebook.retired)

    @property
    def changes_policy(self) -> bool:
        return self.after is not self.carried

    @property
    def target_note(self) -> str:
        """Says so when the target changes and the votes do not follow."""
        before, after = self.before, self.after
        changed = after.target != after.codebook.read_keys(before.target) or self._crossing(
            before.target, after.target
        )
        if not changed or self.changes_policy:
            return ""
        return _(
            "The target changes, but the votes do not. References will count as target when they are "
            "%(target)s; the policy still counts %(votes)s as a vote."
        ) % {"target": after.target_labels, "votes": after.vote_labels}


def propose_rule(corpus: Corpus, draft: Any, votes: Iterable[str] | None = None) -> RuleProposal:
    now = reading_of(corpus)
    version = now.rule.version + 1
    try:
        codebook = revised(now.codebook, draft, version=version)
    except BadFile as bad:
        raise Invalid(bad.describe(_)) from None
    as_now = replace(codebook, target=now.codebook.target, counts_redefined=now.codebook.counts_redefined)
    if set(codebook.target) == now.target and as_now == now.codebook:
        raise Invalid(_("Nothing differs from version %(version)s.") % {"version": now.rule.version})
    rule = Rule(version=version, content=codebook.as_json())
    return RuleProposal(now, _under(now, rule, now.policy), None if votes is None else list(votes))


def propose_policy(
    corpus: Corpus,
    *,
    votes: Iterable[str],
    min_coders: int,
    threshold: float,
    model: str | None,
) -> Reading:
    """The corpus as that policy would read it."""
    if not 1 <= min_coders <= MOST_CODERS_ASKED:
        raise Invalid(_("The least number of coders is from 1 to %(most)s.") % {"most": MOST_CODERS_ASKED})
    now, votes = reading_of(corpus), list(votes)
    wanted = replace(now, model=None, min_coders=min_coders).varied(
        threshold=threshold, votes=votes, model=model or ""
    )
    if not wanted.model_gives_scores:
        _require_votes(votes)
    return _under(now, now.rule, _policy_for(wanted))
