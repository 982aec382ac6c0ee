"""A model's evaluation as charts."""

from django.utils.translation import gettext as _

from annotations.queries.classifiers.evaluation import Curves, Evaluation
from annotations.queries.figures.label_table import LabelTable
from annotations.stats.confusion import Table
from annotations.web.figures.charts import Axis, Series, as_percent, bar_chart, line_chart
from annotations.web.figures.parts import rate_series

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


def _class_charts(classes: LabelTable) -> dict[str, str]:
    if len(classes.rows) > MOST_CLASSES_CHARTED:
        return {}
    series = [
        rate_series(_("Precision"), [row.precision for row in classes.rows]),
        rate_series(_("Recall"), [row.recall for row in classes.rows]),
    ]
    names = [row.name for row in classes.rows]
    return {
        "classes": bar_chart(_("Precision and recall by class"), names, series, axis=Axis("", as_percent))
    }


def charts_of(evaluation: Evaluation) -> dict[str, str]:
    if evaluation.classes:
        return _class_charts(evaluation.classes)
    assert evaluation.curves
    return _score_charts(evaluation.curves, evaluation.confusion.table)
