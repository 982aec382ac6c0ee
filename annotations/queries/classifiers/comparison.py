"""Two models against the references, on the sentences that both scored."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Subquery
from django.utils.translation import gettext as _

from annotations.models import ModelVersion, ReferencePath
from annotations.queries.classifiers.answers import (
    Answer,
    Level,
    answer_in,
    level_of,
    model_answer,
    reading_by,
)
from annotations.queries.classifiers.evaluation_locks import lock_caveats
from annotations.queries.corpora.sentences import SentenceView, see_sentences
from annotations.queries.figures.checked import ANOTHER_MODELS_LABELS
from annotations.queries.figures.confusion import ALL, choose_split, of_split
from annotations.queries.figures.raters import LeftOut
from annotations.queries.numbers import number
from annotations.queries.reading import Cause, Reading
from annotations.queries.routing import is_withheld
from annotations.queries.tallies import Tally, outlined
from annotations.queries.visible import summaries_of, with_state_group
from annotations.refusals import Invalid
from annotations.stats.confusion import Rate, rate
from annotations.stats.figure import TAIL, Figure

# Whether the first model is right, and whether the second is.
OUTCOMES = {
    "only_first_right": (True, False),
    "only_second_right": (False, True),
    "both_right": (True, True),
    "both_wrong": (False, False),
}


class Paired(NamedTuple):
    """The sentences of one tally, whose `by` is the second model's output."""

    tally: Tally
    reference: Answer
    answers: tuple[Answer, ...]

    @property
    def outcome(self) -> tuple[bool, ...]:
        return tuple(answer == self.reference for answer in self.answers)


class Side(NamedTuple):
    model: ModelVersion
    threshold: float | None  # of a model that gives only scores
    accuracy: Rate
    macro_f1: Figure


@dataclass(frozen=True)
class Comparison:
    readings: tuple[Reading, Reading]
    split: str

    @property
    def reading(self) -> Reading:
        return self.readings[0]

    @cached_property
    def models(self) -> list[ModelVersion]:
        return [each.model for each in self.readings if each.model]

    @cached_property
    def level(self) -> Level:
        return level_of(*self.readings)

    @property
    def _second_output(self) -> Subquery:
        same = summaries_of(self.readings[1]).filter(sentence=OuterRef("sentence"))
        return Subquery(same.values(stands_for=F("routed")))

    def _pair(self, tally: Tally) -> Paired | LeftOut | Cause:
        state, reference = tally.standing.state, tally.standing.reference
        if tally.standing.cause == Cause.NOT_ASKED:
            return LeftOut.NOT_ASKED
        if any(is_withheld(state.split, test_is_open=not each.test_withheld) for each in self.readings):
            return LeftOut.WITHHELD
        first = model_answer(self.readings[0], self.level, tally.predicted)
        second = model_answer(self.readings[1], self.level, tally.by)
        if first is None or second is None:
            return LeftOut.NO_ANSWER
        if reference is None:
            return LeftOut.REFERENCE_TO_RECODE if state.reference else LeftOut.NO_REFERENCE
        if not all(state.is_blind_to(model.name) for model in self.models):
            return Cause.CHECKED
        return Paired(tally, answer_in(self.reading, self.level, reference), (first, second))

    @cached_property
    def _counted(self) -> list[tuple[Paired | LeftOut | Cause, int]]:
        counted = outlined(self.reading, where=of_split(self.split), by=self._second_output)
        return [(self._pair(tally), tally.sentences) for tally in counted]

    @cached_property
    def pairs(self) -> list[Paired]:
        return [pair for pair, _size in self._counted if isinstance(pair, Paired)]

    @cached_property
    def exclusions(self) -> list[tuple[LeftOut | Cause, int]]:
        sizes: Counter[LeftOut | Cause] = Counter()
        for cause, size in self._counted:
            if not isinstance(cause, Paired):
                sizes[cause] += size
        return sorted(sizes.items())

    @cached_property
    def outcomes(self) -> dict[str, int]:
        return {
            name: sum(pair.tally.sentences for pair in self.pairs if pair.outcome == outcome)
            for name, outcome in OUTCOMES.items()
        }

    @property
    def total(self) -> int:
        return sum(self.outcomes.values())

    @cached_property
    def p(self) -> float | None:
        from annotations.stats.paired import mcnemar

        alone = self.outcomes["only_first_right"], self.outcomes["only_second_right"]
        return mcnemar(*alone) if self.total else None

    @property
    def p_in_words(self) -> str:
        return "p < 1e-300" if (self.p or 0) < 1e-300 else f"p = {self.p:.4g}"

    @property
    def verdict(self) -> str:
        if self.p is None:
            return _("No sentence here has an answer from both models and a reference to judge them by.")
        if self.p >= 2 * TAIL:
            return _("These sentences do not show that either model is the more accurate.")
        better = self.models[self.outcomes["only_second_right"] > self.outcomes["only_first_right"]]
        return _("%(model)s is the more accurate on these sentences, by more than chance explains.") % {
            "model": better.full_name
        }

    def _side(self, position: int) -> Side:
        from annotations.stats.paired import macro_f1

        cells: Counter[tuple[Answer, Answer]] = Counter()
        for pair in self.pairs:
            cells[pair.reference, pair.answers[position]] += pair.tally.sentences
        right = sum(size for (reference, answer), size in cells.items() if reference == answer)
        reading = self.readings[position]
        threshold = reading.threshold if reading.model_gives_scores else None
        return Side(self.models[position], threshold, rate(right, self.total), macro_f1(cells))

    @cached_property
    def sides(self) -> list[Side]:
        return [self._side(0), self._side(1)]

    @property
    def caveats(self) -> list[str]:
        found = [
            _("%(model)s gives scores, and calls a sentence a target at %(threshold)s or more.")
            % {"model": side.model.full_name, "threshold": number(side.threshold)}
            for side in self.sides
            if side.threshold is not None
        ]
        if any(pair.tally.standing.state.path == ReferencePath.MODEL for pair in self.pairs):
            found.append(str(ANOTHER_MODELS_LABELS))
        if Cause.CHECKED in dict(self.exclusions):
            found.append(
                _("A spot check of all sentences compares the models on labels that were set blind.")
            )
        splits = {pair.tally.standing.state.split for pair in self.pairs}
        if "train" in splits:
            found.append(_("The train split is included, which flatters a model that learnt from it."))
        if "test" in splits:
            found += [caveat for each in self.readings for caveat in lock_caveats(each)]
        return list(dict.fromkeys(found))

    def sentences(self, outcome: str = "") -> "ComparedSentences":
        """Those with one of the OUTCOMES, or else all on which the two answers differ."""
        wanted = OUTCOMES.get(outcome)
        pairs = [p for p in self.pairs if (p.outcome == wanted if wanted else p.answers[0] != p.answers[1])]
        return ComparedSentences(self, [pair.tally for pair in pairs])

    def ids_in(self, chosen: list[Tally]) -> Iterator[int]:
        groups = {(tally.state_group, tally.predicted, tally.by) for tally in chosen}
        grain = self.reading.grain
        within = with_state_group(self.reading, {group[0] for group in groups}, as_of=False, grain=grain)
        rows = summaries_of(self.reading).filter(within)
        rows = rows.order_by("sentence").values_list("sentence", grain, F("routed"), self._second_output)
        return (row[0] for row in rows.iterator() if row[1:] in groups)

    def as_json(self) -> dict[str, Any]:
        def side_json(side: Side) -> dict[str, Any]:
            return {
                "model": side.model.full_name,
                "threshold": side.threshold,
                "accuracy": asdict(side.accuracy),
                "macro_f1": side.macro_f1.as_json(),
            }

        return {
            "entry": self.reading.entry,
            "question": self.reading.question.name,
            "split": self.split,
            "level": self.level.value,
            "n": self.total,
            **self.outcomes,
            "p": self.p,
            "first": side_json(self.sides[0]),
            "second": side_json(self.sides[1]),
            "excluded_by": {cause.value: size for cause, size in self.exclusions},
            "caveats": self.caveats,
        }


@dataclass(frozen=True)
class ComparedSentences:
    """In import order, each as the first model's reading sees it and as the second's does."""

    comparison: Comparison
    tallies: list[Tally]

    def __len__(self) -> int:
        return sum(tally.sentences for tally in self.tallies)

    def __getitem__(self, part: slice) -> list[tuple[SentenceView, ...]]:
        ids = list(islice(self.comparison.ids_in(self.tallies), part.start, part.stop))
        return list(zip(*(see_sentences(each, ids) for each in self.comparison.readings), strict=True))


def compare_models(reading: Reading, first: str, second: str, split: str | None = None) -> Comparison:
    """Without a split: validation if the two can be compared there, and otherwise all."""
    one = reading.varied(model=first)
    other = one.varied(model=second)
    if not (first and second and one.model and other.model) or one.model == other.model:
        raise Invalid(_("Choose two different models, or two versions of one."))
    if one.model.question != other.model.question:
        raise Invalid(_("These models predict different questions, so they cannot be compared."))
    if one.question in one.codebook.retired:
        raise Invalid(_("This model’s question has been retired from the coding rule."))
    readings = reading_by(one, one.model), reading_by(other, other.model)
    comparison = Comparison(readings, choose_split(outlined(one.by_votes), split))
    return comparison if split or comparison.split == ALL or comparison.total else Comparison(readings, ALL)
