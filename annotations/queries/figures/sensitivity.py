"""How the table moves when one label more or fewer counts as a vote, as a target, or as both."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from annotations.codebook.question import Label
from annotations.models import State
from annotations.queries.figures.confusion import split_tallies, table_of
from annotations.queries.reading import Predicted, Reading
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


def variants(reading: Reading, split: str, part: str) -> list[Variant]:
    """The reading itself, then one for each label. None is left without a vote or without a target."""
    alike: Counter[tuple[State, Predicted]] = Counter()
    for tally in split_tallies(reading, split):
        alike[tally.standing.state.bare, tally.predicted] += tally.sentences

    def table_under(varied: Reading) -> Table:
        return table_of(varied, ((varied.standing(*kind), count) for kind, count in alike.items()))

    found = [Variant(None, False, reading, table_under(reading))]
    chosen = {name: getattr(reading, name) for name in PARTS[part]}
    for label in reading.question.labels:
        added = any(label.key not in keys for keys in chosen.values())
        changed = {name: keys | {label.key} if added else keys - {label.key} for name, keys in chosen.items()}
        if all(changed.values()):
            varied = replace(reading, **changed)
            found.append(Variant(label, added, varied, table_under(varied)))
    return found
