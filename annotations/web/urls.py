"""Each module of views lists its own routes: `routes` for the site, `corpus_routes` within a corpus."""

from importlib import import_module

from django.urls import include, path

MODULES = [
    import_module(f"annotations.web.{name}")
    for name in (
        "accounts",
        "language",
        "tokens",
        "health",
        "home",
        "members",
        "passport",
        "overview",
        # Getting data in and out
        "import_parlasent",
        "upload",
        "jobs",
        "export_labels",
        # Sentences and review
        "sentence_list",
        "review",
        # Disputes
        "objections",
        "inbox",
        "notices",
        "notice_holder",
        "redactions",
        # Coding and rules
        "coding",
        "reconciliation",
        "rules",
        "rule_editor",
        "policies",
        # Figures
        "confusion",
        "sensitivity",
        "thresholds",
        "history",
        "cell_changes",
        "agreement",
        "subgroups",
        "simulator",
        "spot_checks",
        "spot_coding",
        "report",
        "model_pages",
        "import_predictions",
        "monitoring",
        "batch_shift",
        # The trail
        "trail",
    )
]

urlpatterns = [
    *(route for module in MODULES for route in getattr(module, "routes", [])),
    path(
        "corpora/<slug:corpus>/",
        include([route for module in MODULES for route in getattr(module, "corpus_routes", [])]),
    ),
]
