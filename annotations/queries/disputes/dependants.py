"""What setting one question's reference does to the questions whose condition rests on it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotations.codebook.question import NONE_OF_THESE, Question
from annotations.models import Corpus, State
from annotations.queries.coding.stages import has_sound_reference, is_asked, labels_missing
from annotations.queries.corpora.sentences import SentenceView


class Prospect(NamedTuple):
    """What would follow from an answer that has one of these labels, or from one that has none of them."""

    labels: str
    meets_condition: bool
    effects: list[str]


def _fate(corpus: Corpus, before: State, after: State) -> str:
    was_asked, asked = is_asked(corpus, before), is_asked(corpus, after)
    if asked is None:
        return _("“%(name)s” waits until the answer that it rests on is settled.") if was_asked else ""
    if asked == was_asked:
        return ""
    if not asked:
        return _("“%(name)s” is not asked, and its answers are left out of the figures.")
    if has_sound_reference(corpus, after):
        return _("“%(name)s” is asked, and the reference that it has counts.")
    if labels_missing(corpus, after):
        return _("“%(name)s” is asked, and goes to coding.")
    if after.dispute == "open":
        return _("“%(name)s” is asked, and an objection to it waits for a decision.")
    return _("“%(name)s” is asked, and goes to reconciliation.")


def _effects(corpus: Corpus, states: Mapping[int, State], question: Question, parent: State) -> Iterator[str]:
    after = states[question.key]._replace(premises=parent.as_premises)
    if fate := _fate(corpus, states[question.key], after):
        yield fate % {"name": question.name}
    for dependant in corpus.rule.codebook.dependants_of(question):
        yield from _effects(corpus, states, dependant, after)


def _states(answers: Sequence[SentenceView]) -> dict[int, State]:
    return {each.reading.question.key: each.standing.state for each in answers}


def effects_of(seen: SentenceView, answers: Sequence[SentenceView], after: State) -> list[str]:
    """In words, if the sentence came to stand so. `answers` are `seen.under_every_question`."""
    reading, states = seen.reading, _states(answers)
    dependants = reading.codebook.dependants_of(reading.question)
    return [effect for each in dependants for effect in _effects(reading.corpus, states, each, after)]


def prospects_of(seen: SentenceView, answers: Sequence[SentenceView]) -> list[Prospect]:
    """For someone who has yet to choose the answer. Only those that change something."""
    reading, states, question = seen.reading, _states(answers), seen.reading.question
    keys = [*question.by_key, *([NONE_OF_THESE] if question.takes_several else [])]
    found: dict[tuple[str, bool], list[str]] = {}
    for dependant in reading.codebook.dependants_of(question):
        # All answers on one side of a condition do the same, so one stands for them.
        for meets, key in {key in dependant.when: key for key in keys}.items():
            after = seen.standing.state.with_reference(key, reading.rule.version, "")
            effects = found.setdefault((reading.names(dependant.when), meets), [])
            effects += _effects(reading.corpus, states, dependant, after)
    return [Prospect(*side, effects) for side, effects in found.items() if effects]
