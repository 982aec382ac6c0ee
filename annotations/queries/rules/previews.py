"""What an unpublished rule or policy would do to the corpus."""

from collections import Counter
from dataclasses import dataclass, field

from annotations.queries.coding.agreed import CodingTerms, newly_agreed
from annotations.queries.disputes.review_queue import awaits_review
from annotations.queries.figures.confusion import Confusion, choose_split, confusion_from, splits_in
from annotations.queries.reading import Reading, Standing
from annotations.queries.tallies import Tally, tallies


@dataclass(frozen=True)
class Effect:
    confusion: Confusion
    load: Counter[str]  # over all splits: sent, waiting (sent and not reviewed), not_sent, not_scored


@dataclass(frozen=True)
class Preview:
    before: Effect
    after: Effect
    splits: list[str]
    moved: Counter[str] = field(default_factory=Counter)  # sentences by how a new rule affects them

    @property
    def split(self) -> str:
        return self.before.confusion.split


def _outcome(reading: Reading, counted: list[Tally], split: str) -> Effect:
    load: Counter[str] = Counter()
    for standing, sentences, *_rest in counted:
        load[{True: "sent", False: "not_sent", None: "not_scored"}[standing.sent]] += sentences
        if awaits_review(standing):
            load["waiting"] += sentences
    return Effect(confusion_from(reading, counted, split), load)


def _effects(before: Reading, after: Reading, was: Standing, becomes: Standing) -> set[str]:
    effects = set()
    state = was.state
    for key in [state.reference, *(key for key, _version in state.labels)]:
        old, new = before.question.read(key), after.question.read(key)
        if old and new and old.key != new.key:
            effects.add("merged")
        if old and (new is None or after.question.redefined.get(key) == after.rule.version):
            effects.add("recode")
    if becomes.state != state:
        effects.add("agreed")
    if was.sent != becomes.sent:
        effects.add("rerouted")
    if was.reference and becomes.reference and was.target != becomes.target:
        effects.add("retargeted")
    return effects | {"any"} if effects else effects


def preview_rule(before: Reading, after: Reading, split: str | None) -> Preview:
    counted = tallies(before)
    # A rule leaves the model and threshold alone, so the same tallies can be read again, pair by pair.
    terms = [CodingTerms(each.rule, before.corpus.coders_per_sentence) for each in (before, after)]

    def read_again(tally: Tally) -> Tally:
        state = tally.standing.state
        if reference := newly_agreed(state, *terms):
            state = state.with_reference(*reference)
        return tally._replace(standing=after.standing(state, tally.predicted))

    reread = list(map(read_again, counted))
    moved: Counter[str] = Counter()
    for was, becomes in zip(counted, reread, strict=True):
        moved.update(dict.fromkeys(_effects(before, after, was.standing, becomes.standing), was.sentences))
    split = choose_split(counted, split)
    return Preview(
        _outcome(before, counted, split), _outcome(after, reread, split), splits_in(counted), moved
    )


def preview_policy(before: Reading, after: Reading, split: str | None) -> Preview:
    counted = tallies(before)
    split = choose_split(counted, split)
    return Preview(
        _outcome(before, counted, split), _outcome(after, tallies(after), split), splits_in(counted)
    )
