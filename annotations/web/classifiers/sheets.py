"""A model's evaluation as tables to download."""

from collections.abc import Iterable, Sequence

from annotations.queries.classifiers.evaluation import Evaluation, LockedTest
from annotations.web.figures.csv_tables import rate_cells, rate_columns
from annotations.web.figures.parts import TABLE_COLUMNS, table_cells

Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]


def sheets_of(evaluation: Evaluation, test: LockedTest | None) -> dict[str, Sheet]:
    """The page's tables by name, each as a header and rows."""
    confusion, measures, sheets = evaluation.confusion, evaluation.measures, dict[str, Sheet]()
    sheets["model"] = (
        ["threshold", *TABLE_COLUMNS, "excluded", *measures],
        [
            [
                confusion.reading.threshold,
                *table_cells(confusion.table),
                confusion.excluded,
                *measures.values(),
            ]
        ],
    )
    if curves := evaluation.curves:
        sheets["curves"] = (
            ["threshold", *TABLE_COLUMNS],
            ([point.threshold, *table_cells(point.table)] for point in curves.points),
        )
        sheets["calibration"] = (
            ["score_from", "score_to", "mean_score", *rate_columns("targets")],
            ([b.low, b.high, b.mean_score, *rate_cells(b.observed)] for b in curves.calibration.bins),
        )
    if classes := evaluation.classes:
        predicted = [f"predicted {row.label}" for row in classes.rows]
        sheets["classes"] = (
            ["reference", *predicted, *rate_columns("precision", "recall"), "f1"],
            ([r.label, *r.predicted, *rate_cells(r.precision, r.recall), r.f1.value] for r in classes.rows),
        )
    if test:
        names, then, now = zip(*test.measures, strict=True)
        sheets["locked"] = (
            ["result", "result_entry", "rule_version", "threshold", *TABLE_COLUMNS, *names],
            [
                [
                    name,
                    result.reading.entry,
                    result.reading.rule.version,
                    test.lock.threshold,
                    *table_cells(result.table),
                    *values,
                ]
                for name, result, values in (("locked", test.then, then), ("now", test.now.confusion, now))
            ],
        )
    return sheets
