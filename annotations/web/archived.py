"""The pages that an archived corpus does not have, because they are only there to change it."""

from annotations.models import Corpus

ONLY_FOR_CHANGES = {
    "add_data",
    "code_sample",
    "coding",
    "coding_setup",
    "correct_label",
    "import_predictions",
    "new_notice",
    "new_policy",
    "new_round",
    "new_rule",
    "reconcile",
    "spot_reconcile",
    "spot_reconciliation",
}


def is_closed(corpus: Corpus, page: str | None) -> bool:
    return corpus.archived and page in ONLY_FOR_CHANGES
