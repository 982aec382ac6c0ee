"""How far the coders agree, on labels and on groups, as the reading's rule reads their labels."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from django.db.models import F

from annotations.models.summary import unpack_coded
from annotations.queries.confusion import choose_split, of_split
from annotations.queries.reading import Reading
from annotations.queries.tallies import tallies
from annotations.queries.wording import COEFFICIENT_NAMES

if TYPE_CHECKING:
    from annotations.stats.agreement import Agreement, CoderMatrix, PairAgreement

LEVELS = ("labels", "groups")


@dataclass(frozen=True)
class Codings:
    """Who gave which label in one split, counted. Each figure is for a `level`, one of LEVELS."""

    reading: Reading
    split: str
    patterns: Counter[tuple[tuple[str, str], ...]]  # ((coder, key), ...)
    with_reference: Counter[tuple[str, str, str]]  # (coder, their key, the reference's key)
    awaiting_recoding: int  # coder labels, which are left out

    @cached_property
    def too_few_labels(self) -> int:
        return sum(count for pattern, count in self.patterns.items() if len(pattern) < 2)

    @cached_property
    def disagreements(self) -> int:
        return sum(count for pattern, count in self.patterns.items() if len({key for _, key in pattern}) > 1)

    def _classes(self, level: str) -> dict[str, str]:
        labels = self.reading.codebook.labels
        return {label.key: label.group if level == "groups" else label.key for label in labels}

    def agreement(self, level: str, *, intervals: bool = True) -> "Agreement":
        from annotations.stats.agreement import agreement, relabel

        classes = self._classes(level)
        order = list(dict.fromkeys(classes.values()))
        return agreement(relabel(self.patterns, classes), order, intervals=intervals)

    def between_coders(self, level: str) -> "CoderMatrix[str]":
        from annotations.stats.agreement import coder_matrix, relabel

        return coder_matrix(relabel(self.patterns, self._classes(level)))

    def against_reference(self, level: str) -> "dict[str, PairAgreement]":
        from annotations.stats.agreement import against_reference

        classes = self._classes(level)
        counts: Counter[tuple[str, str, str]] = Counter()
        for (coder, key, reference), count in self.with_reference.items():
            counts[coder, classes[key], classes[reference]] += count
        return against_reference(counts)


def codings_in(reading: Reading, split: str | None = None) -> Codings:
    reading = reading.by_votes
    split = choose_split(tallies(reading), split)
    read = reading.codebook.read
    patterns: Counter[tuple[tuple[str, str], ...]] = Counter()
    with_reference: Counter[tuple[str, str, str]] = Counter()
    awaiting_recoding = 0
    for tally in tallies(reading, where=of_split(split), by=F("coded")):
        codings = unpack_coded(tally.by)
        pattern = tuple([(each.coder, label.key) for each in codings if (label := read(each.key))])
        patterns[pattern] += tally.sentences
        awaiting_recoding += (len(codings) - len(pattern)) * tally.sentences
        if reference := tally.standing.reference:
            for coder, key in pattern:
                with_reference[coder, key, reference.key] += tally.sentences
    return Codings(reading, split, patterns, with_reference, awaiting_recoding)


def _level_json(result: "Agreement") -> dict[str, Any]:
    figures = {name: getattr(result, name) for name in COEFFICIENT_NAMES}
    return {
        "n": result.n,
        "coders": result.coders,
        **{name: figure.value for name, figure in figures.items()},
        "intervals": {
            name: None if figure.low is None else {"low": figure.low, "high": figure.high}
            for name, figure in figures.items()
        },
        "undefined": {name: str(figure.cause) for name, figure in figures.items() if figure.cause},
    }


def agreement_json(reading: Reading, split: str | None = None) -> dict[str, Any]:
    """What the command and the API answer. `percent` is a share, from 0 to 1."""
    codings = codings_in(reading, split)
    return {
        **{level: _level_json(codings.agreement(level)) for level in LEVELS},
        "excluded": codings.too_few_labels,
        "labels_awaiting_recoding": codings.awaiting_recoding,
        "entry": reading.entry,
        "split": codings.split,
        "rule_version": reading.rule.version,
    }
