"""Gives the corpus a past through the real actions: members, reviews, corrections, appeals, rule versions."""

from random import Random

from django.contrib.auth.models import User
from django.db import transaction

from annotations.actions.accounts.members import set_member
from annotations.actions.disputes.objections import appeal_decision, decide_objection, file_objection
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.actions.rules.rules import publish_rule
from annotations.actions.spot_checks.drawing import draw_spot_check
from annotations.codebook.drafts import draft_of
from annotations.models import Role, Sentence, Summary
from annotations.permissions import Actor, actor_in
from annotations.queries.spot_checks.frames import Design
from benchmarks.cast import ADJUDICATOR, ADMIN, CODERS, CORPUS, LABELS, REVIEWERS, SECOND_ADJUDICATOR

MOST_REVIEWS = 20_000
RULE_VERSIONS = 4
REVIEWS_PER_COMMIT = 100
# Each is a share of the step before it.
OBJECTED, DECIDED, UPHELD, APPEALED = 0.55, 0.97, 0.95, 0.03


def _member(name: str, *roles: str) -> Actor:
    set_member(actor_in(CORPUS, None), name=name, roles=roles)
    return actor_in(CORPUS, User.objects.get(username=name))


def _review(sentence_id: int, reviewer: Actor, adjudicators: list[Actor], random: Random) -> None:
    if random.random() > OBJECTED:
        confirm_sentence(reviewer, sentence_id=sentence_id)
        return
    reference = Summary.objects.get(sentence=sentence_id, question=0).state.reference
    current = reviewer.corpus.rule.codebook.questions[0].name_now(reference)
    label = random.choice([label for label in LABELS if label != current])
    text = f"Read against the rule, sentence {sentence_id} fits {label} better than the label that it has."
    case = file_objection(reviewer, sentence_id=sentence_id, label=label, justification=text).objection
    assert case
    if random.random() < DECIDED:
        outcome = "upheld" if random.random() < UPHELD else "rejected"
        decide_objection(adjudicators[0], objection_id=case, outcome=outcome, reason="The rule settles it.")
        if random.random() < APPEALED:
            appeal_decision(reviewer, objection_id=case, justification="The context was overlooked.")
            decide_objection(
                adjudicators[1], objection_id=case, outcome="rejected", reason="It only reports."
            )


def _revise_rule(admin: Actor, version: int) -> None:
    draft = draft_of(admin.corpus.rule.codebook)
    draft.get("questions", [draft])[0]["labels"][version]["definition"] += " Irony counts by what it implies."
    publish_rule(admin, draft=draft, reason="Coders read irony in different ways.")


def make_history(most_reviews: int = MOST_REVIEWS) -> None:
    random = Random(0)
    admin = _member(ADMIN, *Role.values)
    reviewers = [_member(name, Role.REVIEWER) for name in REVIEWERS]
    adjudicators = [_member(name, Role.ADJUDICATOR) for name in (ADJUDICATOR, SECOND_ADJUDICATOR)]
    ids = list(Sentence.objects.order_by("id").values_list("id", flat=True))
    reviewed = random.sample(ids, min(len(ids) // 5, most_reviews))
    for version in range(1, RULE_VERSIONS + 1):
        if version > 1:
            _revise_rule(admin, version)
        its = reviewed[version - 1 :: RULE_VERSIONS]
        for start in range(0, len(its), REVIEWS_PER_COMMIT):
            with transaction.atomic():
                for sentence_id in its[start : start + REVIEWS_PER_COMMIT]:
                    _review(sentence_id, random.choice(reviewers), adjudicators, random)
    for name in CODERS:
        _member(name, Role.CODER)
    draw_spot_check(admin, design=Design(size=200, seed=0))


if __name__ == "__main__":
    make_history()
