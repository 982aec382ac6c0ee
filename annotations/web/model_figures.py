"""A model's evaluation as charts and as CSV."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from annotations.queries.evaluation import Curves, Evaluation, LockedTest
from annotations.stats.confusion import Table
from annotations.stats.multiclass import ClassTable
from annotations.web.charts import Axis, Series, as_percent, bar_chart, line_chart
from annotations.web.csv_tables import rate_cells, rate_columns
from annotations.web.figure_parts import TABLE_COLUMNS, rate_series, table_cells

Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]
DIAGONAL = [(0, 0), (1, 1)]
MOST_CLASSES_CHARTED = 30


def _score_charts(curves: Curves, table: Table) -> dict[str, str]:
    def chart(name: str, series: list[Series], x: Axis, y: str) -> str:
        return line_chart(name, series, x=x, y=Axis(y, as_percent))

    model, here, rates = _("The model"), _("This threshold"), table.rates
    bins = [(each.mean_score, each.observed.value) for each in curves.calibration.bins]
    charts = {
        "calibration": chart(
            _("The share of target sentences at each score"),
            [Series(model, bins), Series(_("Perfect calibration"), DIAGONAL, guide=True)],
            Axis(_("Mean score")),
            _("Target sentences"),
        )
    }
    if curves.roc.points:
        base_rate, sensitivity = table.targets / table.total, rates["sensitivity"].value
        charts["roc"] = chart(
            _("Sensitivity against the false positive rate, over all thresholds"),
            [
                Series(model, curves.roc.points),
                Series(here, [(rates["fpr"].value, sensitivity)]),
                Series(_("Guessing"), DIAGONAL, guide=True),
            ],
            Axis(_("False positive rate (FPR)"), as_percent),
            _("Sensitivity"),
        )
        charts["precision_recall"] = chart(
            _("Precision against recall, over all thresholds"),
            [
                Series(model, curves.precision_recall.points),
                Series(here, [(sensitivity, rates["ppv"].value)] if table.sent else []),
                Series(_("Guessing"), [(0, base_rate), (1, base_rate)], guide=True),
            ],
            Axis(_("Recall (sensitivity)"), as_percent),
            _("Precision (PPV)"),
        )
    return charts


def _class_charts(classes: ClassTable[str]) -> dict[str, str]:
    if len(classes.rows) > MOST_CLASSES_CHARTED:
        return {}
    series = [
        rate_series(_("Precision"), [row.precision for row in classes.rows]),
        rate_series(_("Recall"), [row.recall for row in classes.rows]),
    ]
    names = [row.label for row in classes.rows]
    return {
        "classes": bar_chart(_("Precision and recall by class"), names, series, axis=Axis("", as_percent))
    }


def charts_of(evaluation: Evaluation) -> dict[str, str]:
    if evaluation.classes:
        return _class_charts(evaluation.classes)
    assert evaluation.curves
    return _score_charts(evaluation.curves, evaluation.confusion.table)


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
