from django.urls import include, path

from annotations.web.figures import (
    agreement,
    batch_shift,
    cell_changes,
    confusion,
    history,
    label_table,
    monitoring,
    report,
    sensitivity,
    simulator,
    subgroups,
    thresholds,
)

in_a_corpus = [
    path("agreement/", agreement.agreement, name="agreement"),
    path("monitoring/batches/", batch_shift.batch_shift, name="batch_shift"),
    path("history/changes/", cell_changes.cell_changes, name="cell_changes"),
    path("confusion/", confusion.confusion, name="confusion"),
    path("label-by-label/", label_table.label_table_page, name="label_table"),
    path("history/", history.history_page, name="history"),
    path("monitoring/", monitoring.monitoring, name="monitoring"),
    path("monitoring/objections/<slug:which>/", monitoring.monitored_cases, name="monitored_cases"),
    path("report/", report.report, name="report"),
    path("report/download/", report.report_file, name="report_file"),
    path("confusion/sensitivity/", sensitivity.sensitivity, name="sensitivity"),
    path("subgroups/simulator/", simulator.fairness_simulator, name="simulator"),
    path("subgroups/", subgroups.subgroups, name="subgroups"),
    path("thresholds/", thresholds.thresholds, name="thresholds"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
