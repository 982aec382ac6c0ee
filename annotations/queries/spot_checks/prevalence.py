"""What a spot check of all sentences says of each label's share, and of each model."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import F
from django.utils.translation import gettext as _

from annotations.models import Assignment, ModelVersion
from annotations.models.database import any_of
from annotations.queries.classifiers.answers import Level, answer_in, level_of, model_answer, reading_by
from annotations.queries.numbers import number
from annotations.queries.reading import Predicted, Reading
from annotations.queries.rounds.scores import standing_answers
from annotations.queries.rules.versions import models_of
from annotations.queries.spot_checks.frames import in_frame, in_scope
from annotations.queries.spot_checks.items import Item, Stage
from annotations.queries.tallies import outlined
from annotations.queries.visible import summaries_of
from annotations.stats.confusion import Rate, is_sent, rate
from annotations.stats.figure import Figure
from annotations.stats.misses import Stratum
from annotations.stats.prevalence import prevalence

if TYPE_CHECKING:
    from annotations.queries.spot_checks.estimates import SpotResult


class Category(NamedTuple):
    """What has a prevalence: a label, a group or the target."""

    level: Level
    name: str
    keys: frozenset[str]


class Share(NamedTuple):
    category: Category
    found: int  # in the sample
    sample_only: Figure
    raw: Rate | None = None  # the model's own share, of the sentences that it scored
    corrected: Figure | None = None


class ModelEstimate(NamedTuple):
    model: ModelVersion
    level: Level
    accuracy: Rate
    shares: list[Share]
    caveats: list[str]
    right: dict[int, bool]  # by sentence

    @property
    def named(self) -> list[Share]:
        return [share for share in self.shares if share.raw]

    @property
    def unnamed(self) -> list[Share]:
        """Finer than the model's answers, which still narrow their intervals."""
        return [share for share in self.shares if not share.raw]


class Contest(NamedTuple):
    """Two models on the settled sentences that both scored."""

    first: str
    second: str
    n: int
    only_first_right: int
    only_second_right: int
    p: float


def _contest(first: ModelEstimate, second: ModelEstimate) -> Contest:
    from annotations.stats.paired import mcnemar

    outcomes = Counter((first.right[pk], second.right[pk]) for pk in first.right.keys() & second.right.keys())
    alone = outcomes[True, False], outcomes[False, True]
    return Contest(first.model.full_name, second.model.full_name, outcomes.total(), *alone, mcnemar(*alone))


def _categories(reading: Reading) -> list[Category]:
    question = reading.question
    groups = question.groups if question.has_groups else {}
    named = [
        *(Category(Level.GROUP, name, frozenset(each.key for each in its)) for name, its in groups.items()),
        *(Category(Level.LABEL, label.name, frozenset([label.key])) for label in question.labels),
    ]
    is_named = not reading.target or reading.target in {each.keys for each in named}
    return named if is_named else [Category(Level.TARGET, reading.target_name, reading.target), *named]


def _says(reading: Reading, category: Category, output: Predicted) -> Hashable:
    """True or False where the output settles it, None without one, and otherwise what it hints at."""
    if output is None:
        return None
    if isinstance(output, str):
        among = {label.is_among(category.keys) for label in reading.predicted_labels(output) if label}
        return "perhaps" if len(among) > 1 else next(iter(among), None)
    is_high, others = is_sent(output, reading.threshold), reading.question.by_key.keys() - reading.target
    if category.keys == reading.target:
        return is_high
    if reading.target and category.keys == others and not reading.question.takes_several:
        return not is_high
    return "high" if is_high else "low"


@dataclass(frozen=True)
class Prevalences:
    """Of the frame as it was drawn, by the predictions that it had then and by today's rule."""

    spot: "SpotResult"

    @cached_property
    def sample(self) -> list[Item]:
        """Empty while coding goes on, because the easy sentences settle first.

        The order of coding is random, so the sample up to its last settled sentence is random too.
        """
        if not self.spot.is_closed and any(self.spot.stages.values()):
            return []
        settled = [position for position, item in enumerate(self.spot.items, 1) if item.settled_as]
        return self.spot.items[: max(settled, default=0)]

    @cached_property
    def settled(self) -> int:
        return sum(item.settled_as is not None for item in self.sample)

    def _parts(
        self, category: Category, sizes: Mapping[Hashable, int], said: list[Hashable]
    ) -> dict[Hashable, Stratum]:
        """`said` has the part of each sentence of the sample."""
        answers = [(part, item.settled_as) for part, item in zip(said, self.sample, strict=True)]
        drawn, coded = Counter(said), Counter(part for part, label in answers if label)
        found = Counter(part for part, label in answers if label and label.is_among(category.keys))
        return {part: Stratum(size, drawn[part], coded[part], found[part]) for part, size in sizes.items()}

    @cached_property
    def shares(self) -> list[Share]:
        """From the sample alone."""

        def share(category: Category) -> Share:
            parts = self._parts(category, {None: self.spot.total.size}, [None] * len(self.sample))
            return Share(category, parts[None].found, prevalence(parts))

        return [share(category) for category in _categories(self.spot.reading)] if self.sample else []

    def _corrected(
        self, reading: Reading, share: Share, frame: Counter[Predicted], outputs: list[Predicted]
    ) -> Share:
        says = {output: _says(reading, share.category, output) for output in frame}
        sizes: Counter[Hashable] = Counter()
        for output, size in frame.items():
            sizes[says[output]] += size
        parts = self._parts(share.category, sizes, [says[output] for output in outputs])
        is_plain = sizes.keys() <= {True, False, None}
        raw = rate(sizes[True], sizes[True] + sizes[False]) if is_plain else None
        return share._replace(raw=raw, corrected=prevalence(parts))

    def _estimate(self, model: ModelVersion) -> ModelEstimate:
        spot = self.spot
        # A threshold that was chosen after the draw may have been fitted to the sample.
        then = reading_by(spot.then, model)
        now = replace(spot.reading, model=then.model, threshold=then.threshold)
        then = replace(then, opens_test=not now.test_withheld)
        frame: Counter[Predicted] = Counter()
        splits = set()
        for tally in outlined(then):
            if in_frame(then, spot.check, tally.standing):
                frame[tally.predicted] += tally.sentences
                splits.add(tally.standing.state.split)
        drawn = summaries_of(then).filter(sentence__in=any_of([item.sentence_id for item in self.sample]))
        by_sentence = dict(drawn.values_list("sentence", F("routed")))
        outputs = [by_sentence[item.sentence_id] for item in self.sample]

        level = level_of(now)
        answers = {output: model_answer(now, level, output) for output in frame}
        right = {
            item.sentence_id: answers[output] == answer_in(now, level, item.settled_as)
            for item, output in zip(self.sample, outputs, strict=True)
            if item.settled_as and answers[output] is not None
        }
        shares = [self._corrected(now, share, frame, outputs) for share in self.shares] if right else []
        unscored = sum(size for output, size in frame.items() if answers[output] is None)
        caveats = list(_model_caveats(now, unscored, splits))
        return ModelEstimate(model, level, rate(sum(right.values()), len(right)), shares, caveats, right)

    @cached_property
    def _versions(self) -> list[ModelVersion]:
        return list(models_of(self.spot.reading).filter(question=self.spot.check.question))

    @cached_property
    def models(self) -> list[ModelEstimate]:
        """The latest version of each at the draw, and the one that drove the routing."""
        then = self.spot.then
        known = [each for each in self._versions if (each.entry or 0) <= then.entry]
        latest = {each.name: each for each in reversed(known)}
        chosen = [each for each in known if latest[each.name] == each or each.pk == then.policy.model_id]
        return [self._estimate(each) for each in chosen] if self.sample else []

    @cached_property
    def contests(self) -> list[Contest]:
        """Of every two models that are judged on the same terms."""
        pairs = (
            _contest(one, other) for one, other in combinations(self.models, 2) if one.level == other.level
        )
        return [each for each in pairs if each.n]

    @property
    def _seen_in_training(self) -> int:
        """Training shows a coder the reference, which may be a model's label."""
        items = {item.sentence_id: item for item in self.sample}
        shown = standing_answers(
            self.spot.reading.corpus, kind=Assignment.Kind.TRAINING, sentence__in=any_of(items)
        )
        pairs = shown.values_list("assignment__sentence", "assignment__coder")
        return len({pk for pk, coder in pairs if coder in items[pk].labels})

    @property
    def is_corrected(self) -> bool:
        return any(each.shares for each in self.models)

    @property
    def caveats(self) -> Iterator[str]:
        spot = self.spot
        if gaps := len(self.sample) - self.settled:
            yield _(
                "Sentences that were passed over or left unsettled: %(n)s. They may be the hard ones, so "
                "each share’s interval allows for any answer to them. Accuracy is over the settled ones."
            ) % {"n": gaps}
        if unreached := len(spot.items) - len(self.sample):
            yield _("Left out at the end of the random order, where nothing was settled: %(n)s.") % {
                "n": unreached
            }
        if reconciled := sum(item.stage == Stage.RECONCILED for item in self.sample):
            yield _("Settled by an adjudicator, whose role can open a model’s labels elsewhere: %(n)s.") % {
                "n": reconciled
            }
        if trained := self._seen_in_training:
            yield _("Coded by someone who has also met them in training, with their reference: %(n)s.") % {
                "n": trained
            }
        if spot.check.coders == 1:
            yield _("Each sentence has one coder, so nobody checked their labels.")
        if later := [each.full_name for each in self._versions if (each.entry or 0) > spot.then.entry]:
            yield _(
                "Left out, because it came after the draw and may have learnt from the sample: %(models)s."
            ) % {"models": ", ".join(later)}
        now, then = (
            sum(each.sentences for each in outlined(reading.by_votes) if in_scope(spot.check, each.standing))
            for reading in (spot.reading, spot.then)
        )
        if now > then:
            yield _("Sentences that were added after the draw, of which this says nothing: %(n)s.") % {
                "n": now - then
            }


def _model_caveats(reading: Reading, unscored: int, splits: set[str]) -> Iterator[str]:
    if reading.model_gives_scores:
        yield _("%(model)s gives scores, and calls a sentence a target at %(threshold)s or more.") % {
            "model": reading.model and reading.model.full_name,
            "threshold": number(reading.threshold),
        }
    if reading.test_withheld and "test" in splits:
        yield _("Its predictions for the test split are withheld until its test is locked.")
    if unscored:
        yield _(
            "Sentences without a usable prediction at the draw: %(n)s. The corrected shares cover them by "
            "the sample alone; the model’s own share and its accuracy leave them out."
        ) % {"n": unscored}
    if "train" in splits:
        yield _("The train split is included, which flatters a model that learnt from it.")
