"""The orders in which a selection of sentences can be listed."""

from typing import Any

from annotations.formats.dataset import SPLITS
from annotations.queries.reading import Reading, Standing

COLUMNS = {"record_id": "sentence__record_id", "text": "sentence__folded"}


def sorting(reading: Reading, sort: str) -> dict[str, Any]:
    """As `Selection` takes it. `sort` is a column of the list, after a minus to reverse it."""
    name = sort.removeprefix("-")
    sign, prefix = (-1, "-") if sort.startswith("-") else (1, "")
    if name in COLUMNS:
        return {"order": (prefix + COLUMNS[name], prefix + "sentence")}
    by_number = name == "score" and reading.model_gives_scores

    question = reading.question

    def rank(standing: Standing) -> tuple[bool, tuple[float, ...]]:
        split, reference = standing.state.split, standing.reference
        score = standing.sent if by_number else standing.score
        values: list[float] | None = None
        if name == "split" and split:
            values = [SPLITS.index(split)]
        elif name == "reference" and reference:
            values = [question.positions[label.key] for label in question.parts_of(reference)]
        elif name == "score" and score is not None:
            values = [score]
        return values is None, tuple(sign * value for value in values or ())

    return {"rank": rank, "order": (prefix + "predicted", "sentence") if by_number else ("sentence",)}
