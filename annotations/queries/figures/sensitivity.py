"""How the table moves when one label more or fewer counts as a vote, as a target, or as both."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from annotations.codebook.question import Label, keys_in
from annotations.models import State
from annotations.models.summary import labels_in
from annotations.queries.figures.confusion import split_tallies, table_of
from annotations.queries.reading import Predicted, Reading
from annotations.queries.tallies import BY_PACKED, outlined, outlines_of
from annotations.stats.confusion import Table

PARTS = {"votes": ("votes",), "target": ("target",), "both": ("votes", "target")}


class Variant(NamedTuple):
    label: Label | None  # None: the reading as it is
    added: bool
    reading: Reading
    table: Table


def variable_parts(reading: Reading) -> list[str]:
    """A model's score is a number, on which the labels that count as a vote have no bearing."""
    return ["target"] if reading.model_gives_scores else list(PARTS)


class _Counts:
    """Sentences by outline, a model's output and their votes, whichever labels count as one."""

    def __init__(self, reading: Reading, split: str, *, votes_vary: bool) -> None:
        self._states: dict[int, State] = {}
        self._counts: Counter[tuple[int, Predicted, int]] = Counter()
        counted = split_tallies(reading, split)
        for standing, sentences, pk, output, _by in counted:
            self._states[pk] = standing.state
            self._counts[pk, output, standing.votes] += sentences
        # By label, the sentences whose votes change with it: how many of them by how much.
        self._changes: dict[str, Counter[tuple[int, Predicted, int, int]]] = defaultdict(Counter)
        if votes_vary and reading.model is None:

            @cache
            def turns(given: tuple[str, int]) -> list[tuple[str, int]]:
                if not (answer := reading.question.read_given(*given)):
                    return []
                is_vote = answer.is_among(reading.votes)
                return [
                    (key, answer.is_among(reading.votes ^ {key}) - is_vote) for key in keys_in(answer.key)
                ]

            for standing, sentences, pk, _output, packed in outlined(
                reading, by=BY_PACKED, among=outlines_of(reading, counted)
            ):
                changes: dict[str, int] = {}
                for given in labels_in(packed) if standing.labels else ():
                    for key, change in turns(given):
                        changes[key] = changes.get(key, 0) + change
                for key, change in changes.items():
                    self._changes[key][pk, None, standing.votes, change] += sentences

    def table_under(self, varied: Reading, turned: Iterable[str] = ()) -> Table:
        counts = self._counts.copy()
        for key in turned:
            for (pk, output, votes, change), sentences in self._changes[key].items():
                counts[pk, output, votes] -= sentences
                counts[pk, output, votes + change] += sentences
        standings = (
            (varied.standing(self._states[pk], output, votes), count)
            for (pk, output, votes), count in counts.items()
            if count
        )
        return table_of(varied, standings)


def variants(reading: Reading, split: str, part: str) -> list[Variant]:
    """The reading itself, then one for each label. None is left without a vote or without a target."""
    counts = _Counts(reading, split, votes_vary="votes" in PARTS[part])
    found = [Variant(None, False, reading, counts.table_under(reading))]
    chosen = {name: getattr(reading, name) for name in PARTS[part]}
    for label in reading.question.labels:
        added = any(label.key not in keys for keys in chosen.values())
        changed = {name: keys | {label.key} if added else keys - {label.key} for name, keys in chosen.items()}
        if all(changed.values()):
            varied = replace(reading, **changed)
            found.append(
                Variant(label, added, varied, counts.table_under(varied, varied.votes ^ reading.votes))
            )
    return found
