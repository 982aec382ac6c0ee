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

    def rank(standing: Standing) -> tuple[bool, float]:
        split, reference = standing.state.split, standing.reference
        value = {
            "split": SPLITS.index(split) if split else None,
            "reference": reading.question.positions.get(reference.key, len(reading.question.labels))
            if reference
            else None,
            "score": standing.sent if by_number else standing.score,
        }.get(name)
        return value is None, sign * (value or 0)

    return {"rank": rank, "order": (prefix + "predicted", "sentence") if by_number else ("sentence",)}
