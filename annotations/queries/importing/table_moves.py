"""How an import moves the confusion table of each split."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _

from annotations.formats.dataset import SPLITS
from annotations.models.database import any_of
from annotations.queries.importing.additions import Addition
from annotations.queries.reading import Reading, Standing
from annotations.queries.tallies import outlined
from annotations.queries.visible import summaries_of
from annotations.queries.wording import CELL_NAMES, SPLIT_NAMES

Cells = Counter[tuple[str, str]]  # sentences by split and cell


def _cells(standings: Iterable[tuple[Standing, int]]) -> Cells:
    cells: Cells = Counter()
    for standing, sentences in standings:
        cells[standing.state.split, standing.cell] += sentences
    return cells


def cells_of(reading: Reading) -> Cells:
    return _cells((tally.standing, tally.sentences) for tally in outlined(reading))


def cell_changes(reading: Reading, addition: Addition) -> Cells:
    """What storing the addition would add to each cell, or take from it."""
    predicted, part = {}, addition.parts[reading.question.key]
    if reading.model:
        moved: Any = summaries_of(reading).filter(sentence__in=any_of(part.states))
        predicted = dict(moved.values_list("sentence", "predicted"))
    changes = Counter((labelling.state, None) for labelling in part.labellings)
    for pk, (before, after) in part.states.items():
        changes[before, predicted.get(pk)] -= 1
        changes[after, predicted.get(pk)] += 1
    return _cells((reading.standing(*each), change) for each, change in changes.items())


def describe_moves(before: Cells, after: Cells) -> list[str]:
    lines = []
    for split in (*SPLITS, ""):
        if cells := ", ".join(
            f"{name} {before[split, cell]} → {after[split, cell]}"
            for cell, name in CELL_NAMES.items()
            if before[split, cell] != after[split, cell]
        ):
            line = _("Confusion table (%(split)s): %(cells)s.") if split else _("Confusion table: %(cells)s.")
            lines.append(line % {"split": SPLIT_NAMES.get(split), "cells": cells})
    return lines or [_("The confusion table stays as it is.")]
