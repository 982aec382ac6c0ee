"""A rule or policy version that is not published yet. The preview shows the very rows that get saved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from django.utils.translation import gettext as _

from annotations.codebook.codebook import Codebook
from annotations.codebook.question import Question
from annotations.codebook.revision import revised
from annotations.models import (
    CoderLabel,
    Corpus,
    ModelVersion,
    Notice,
    Objection,
    Policy,
    Reference,
    Review,
    Rule,
)
from annotations.problems import BadFile
from annotations.queries.reading import Reading, reading_of, reading_under
from annotations.queries.rules.retirement import retirement_notes
from annotations.refusals import Invalid

MOST_CODERS_ASKED = 1000


def _policy_for(reading: Reading) -> Policy:
    return Policy(
        version=reading.policy.version + 1,
        question=reading.question.key,
        model=reading.model,
        votes=[key for key in reading.question.by_key if key in reading.votes],
        min_coders=reading.min_coders,
        threshold=abs(float(reading.threshold)),  # SQLite would give a sealed -0.0 back as 0.0
    )


def _under(now: Reading, rule: Rule, policy: Policy) -> Reading:
    return reading_under(now.corpus, rule, policy, entry=now.entry, last_sentence=now.last_sentence)


def _require_target(reading: Reading) -> None:
    if not reading.target:
        message = _(
            "“%(name)s” has no target, so nothing can be routed by it. Give it one in the coding rule."
        )
        raise Invalid(message % {"name": reading.question.name})


def _require_votes(votes: list[str]) -> None:
    if not votes:
        raise Invalid(_("Choose the labels that count as a vote."))


@dataclass(frozen=True)
class RuleProposal:
    before: Reading
    carried: Reading  # the new rule under the policy in force
    votes: list[str] | None  # label names, if chosen anew

    @property
    def _had_routing(self) -> bool:
        return self.before.question.key == self.carried.question.key and bool(self.before.target)

    @property
    def _moves_policy(self) -> bool:
        return self.carried.question.key != self.before.policy.question

    def _crossing(self, was: frozenset[str], becomes: frozenset[str]) -> list[str]:
        """The current labels that would be read as a label on the other side of a boundary."""
        heirs = ((key, self.carried.question.read(key)) for key in self.before.question.by_key)
        return [key for key, heir in heirs if heir and (key in was) != (heir.key in becomes)]

    @property
    def why_choose_votes(self) -> str:
        """Empty when the policy in force reads every stored label as it did."""
        if not self.carried.target or not self._had_routing:
            return ""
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
            if self._had_routing or not (self.carried.target or self._moves_policy):
                return self.carried
            # Routing begins, or its question is retired. As in a new corpus, the target's labels vote.
            return _under(
                self.carried, self.carried.rule, _policy_for(replace(self.carried, votes=self.carried.target))
            )
        _require_target(self.carried)
        _require_votes(self.votes)
        chosen = self.carried.varied(votes=self.votes)
        if chosen.votes == self.carried.votes and not (self.why_choose_votes or self._moves_policy):
            return self.carried
        return _under(chosen, chosen.rule, _policy_for(chosen))

    @property
    def changes_policy(self) -> bool:
        return self.after is not self.carried

    @cached_property
    def retirement_notes(self) -> list[str]:
        return list(retirement_notes(self.before.corpus, self.carried.codebook))

    @property
    def target_note(self) -> str:
        """Says so when routing begins, ends or moves, or the target changes and the votes do not follow."""
        before, after = self.before, self.after
        if before.target and not after.target:
            return _("No question has a target in this version, so no sentence is sent to review.")
        if after.target and not self._had_routing:
            return _(
                "Sentences are sent to review by “%(name)s” from this version on, "
                "with these labels as votes: %(votes)s."
            ) % {"name": after.question.name, "votes": after.vote_labels}
        changed = self._had_routing and bool(after.target)
        changed &= after.target != after.question.read_keys(before.target) or bool(
            self._crossing(before.target, after.target)
        )
        if not changed or self.changes_policy:
            return ""
        return _(
            "The target changes, but the votes do not. References will count as target when they are "
            "%(target)s; the policy still counts %(votes)s as a vote."
        ) % {"target": after.target_labels, "votes": after.vote_labels}


def _is_in_use(corpus: Corpus, question: Question) -> bool:
    kinds = (CoderLabel, Reference, Review, Objection, ModelVersion, Notice)
    return any(kind.objects.filter(corpus=corpus, question=question.key).exists() for kind in kinds)


def _content(codebook: Codebook) -> Codebook:
    """All that a person could see differ."""
    questions = (
        replace(
            each, target=tuple(sorted(each.target)), when=tuple(sorted(each.when)), counts_redefined=False
        )
        for each in codebook.questions
    )
    return replace(codebook, questions=tuple(questions))


def propose_rule(corpus: Corpus, draft: Any, votes: Iterable[str] | None = None) -> RuleProposal:
    now = reading_of(corpus)
    version = now.rule.version + 1
    try:
        codebook = revised(now.codebook, draft, version=version, is_in_use=partial(_is_in_use, corpus))
    except BadFile as bad:
        raise Invalid(bad.describe(_)) from None
    if _content(codebook) == _content(now.codebook):
        raise Invalid(_("Nothing differs from version %(version)s.") % {"version": now.rule.version})
    carried = _under(now, Rule(version=version, content=codebook.as_json()), now.policy)
    asked = carried.codebook.questions
    with_target = next((each for each in asked if each.target), None)
    if carried.question not in asked or (with_target and not carried.target):
        carried = carried.on((with_target or asked[0]).key)
    return RuleProposal(now, carried, None if votes is None else list(votes))


def propose_policy(
    corpus: Corpus,
    *,
    votes: Iterable[str],
    min_coders: int,
    threshold: float,
    model: str | None,
    question: str | None = None,
) -> Reading:
    """The corpus as that policy would read it."""
    if not 1 <= min_coders <= MOST_CODERS_ASKED:
        raise Invalid(_("The least number of coders is from 1 to %(most)s.") % {"most": MOST_CODERS_ASKED})
    now, votes = reading_of(corpus, question=question), list(votes)
    wanted = replace(now, model=None, min_coders=min_coders).varied(
        threshold=threshold, votes=votes, model=model or ""
    )
    _require_target(wanted)
    if wanted.question.key != now.question.key:
        raise Invalid(_("This model answers another question: %(name)s.") % {"name": wanted.question.name})
    if not wanted.model_gives_scores:
        _require_votes(votes)
    return _under(now, now.rule, _policy_for(wanted))
