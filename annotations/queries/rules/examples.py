"""Decided cases that adjudicators want as examples in the next version of the rule."""

from typing import NamedTuple

from annotations.codebook.question import Label, Question
from annotations.models import Action, Corpus, Entry, Objection, Role
from annotations.permissions import Actor
from annotations.queries.disputes.precedent import Decided, decided_among
from annotations.queries.reading import reading_of

OPEN, PROPOSED = "open", "proposed"


class Example(NamedTuple):
    proposal: Entry
    question: Question
    labels: list[Label]
    text: str


def as_example(decided: Decided) -> str:
    """A rule's example is one line."""
    return " ".join(decided.sentence.text.split())


def _proposals(corpus: Corpus) -> dict[tuple[str, int], Entry]:
    """By record id and question. Publishing a version answers all that came before it."""
    steps = Entry.objects.filter(
        corpus=corpus,
        action__in=(Action.EXAMPLE_PROPOSED, Action.EXAMPLE_WITHDRAWN),
        rule_version=corpus.rule.version,
    )
    latest = {(step.record_id, step.question): step for step in sorted(steps, key=lambda step: step.number)}
    return {about: step for about, step in latest.items() if step.action == Action.EXAMPLE_PROPOSED}


def proposed_examples(corpus: Corpus) -> list[Example]:
    """Those whose sentence is still settled as it was when it was proposed."""
    proposals = _proposals(corpus)
    return [
        Example(proposal, reading.question, reading.question.parts_of(decided.reference), as_example(decided))
        for reading in (reading_of(corpus).every_question if proposals else [])
        for decided in decided_among(reading, [record_id for record_id, _question in proposals])
        if (proposal := proposals.get((decided.sentence.record_id, reading.question.key)))
        and proposal.number > decided.entry.number
    ]


def example_state(actor: Actor, objection: Objection) -> str:
    """OPEN if this person can propose the case, PROPOSED if they can take that back, and otherwise empty."""
    if not actor.has_role(Role.ADJUDICATOR) or objection.pending:
        return ""
    reading, record_id = reading_of(actor.corpus, question=objection.question), objection.sentence.record_id
    for decided in decided_among(reading, [record_id]):
        lacking = any(
            as_example(decided) not in x.examples for x in reading.question.parts_of(decided.reference)
        )
        if (
            lacking
            and decided.entry.objection == objection.pk
            and reading.question in reading.codebook.questions
        ):
            proposal = _proposals(actor.corpus).get((record_id, objection.question))
            return PROPOSED if proposal and proposal.number > decided.entry.number else OPEN
    return ""
