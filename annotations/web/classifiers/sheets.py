"""A model's evaluation as tables to download."""

from collections.abc import Iterable, Sequence

from annotations.queries.classifiers.evaluation import Evaluation, LockedTest
from annotations.stats.confusion import Table
from annotations.web.figures.csv_tables import rate_cells, rate_columns
from annotations.web.figures.parts import TABLE_COLUMNS, table_cells

Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]


def _routing(threshold: float, table: Table) -> dict[str, object]:
    return {"threshold": threshold, **dict(zip(TABLE_COLUMNS, table_cells(table), strict=True))}


def sheets_of(evaluation: Evaluation, test: LockedTest | None) -> dict[str, Sheet]:
    """The page's tables by name, each as a header and rows."""
    confusion, measures, sheets = evaluation.confusion, evaluation.measures, dict[str, Sheet]()
    routing = _routing(confusion.reading.threshold, confusion.table) if confusion.reading.target else {}
    row = {**routing, "excluded": evaluation.excluded, **measures}
    sheets["model"] = (list(row), [list(row.values())])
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
        several = classes.reading.question.takes_several
        columns = classes.columns if several else classes.classes
        headings = (
            ["label", *columns] if several else ["reference", *(f"predicted {name}" for name in columns)]
        )
        sheets["classes"] = (
            [*headings, *rate_columns("precision", "recall"), "f1"],
            (
                [
                    r.name,
                    *(classes.cells[r.name, each] for each in columns),
                    *rate_cells(r.precision, r.recall),
                    r.f1,
                ]
                for r in classes.rows
            ),
        )
    if test:
        names, then, now = zip(*test.measures, strict=True)
        rows = [
            {
                "result": name,
                "result_entry": result.reading.entry,
                "rule_version": result.reading.rule.version,
                **(_routing(test.lock.threshold, result.table) if test.has_table else {}),
                **dict(zip(names, values, strict=True)),
            }
            for name, result, values in (("locked", test.then, then), ("now", test.now.confusion, now))
        ]
        sheets["locked"] = (list(rows[0]), [list(each.values()) for each in rows])
    return sheets
