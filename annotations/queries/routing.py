"""What is sent and what is withheld: each rule once in Python and, beside it, once in SQL."""

from django.db.models import Case, F, FloatField, Q, Value, When

WITHHELD_SPLIT = "test"


def side_in_sql(column: str, threshold: float) -> Case:
    """The one score that stands for all those on its side of the threshold."""
    sent, scored = Q((f"{column}__gte", threshold)), Q((f"{column}__isnull", False))
    return Case(When(sent, then=float(threshold)), When(scored, then=0.0), output_field=FloatField())


def is_withheld(split: str, *, test_is_open: bool) -> bool:
    """Whether nobody may see a model's output for a sentence of this split."""
    return split == WITHHELD_SPLIT and not test_is_open


def unless_withheld(column: str, *, test_is_open: bool) -> F | Case:
    return (
        F(column)
        if test_is_open
        else Case(When(sentence__split=WITHHELD_SPLIT, then=Value(None)), default=F(column))
    )
