"""Why a table is empty, and what would fill it."""

from collections.abc import Collection

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

# By the causes for which sentences are left out. Those that came nearest to counting tell the most.
REASONS = {
    "set_by_majority": _(
        "the references were set by the very majority that they would be compared with. It takes references "
        "that someone decided: reconcile sentences, or import references."
    ),
    "checked": _(
        "the references were set with this model’s labels in view. A spot check, which is coded blind, gives "
        "its accuracy."
    ),
    "no_reference": _(
        "the sentences that could be compared have no reference label. Finish coding them, reconcile those "
        "on which coders differ, or import references."
    ),
    "reference_to_recode": _("the rule has changed, and the references wait to be recoded."),
    "recode": _("the rule has changed, and the labels wait to be recoded."),
    "no_majority": _("the coders are tied, so there is no majority. Choose one coder’s answers instead."),
    "withheld": _("a model’s figures on the test split are withheld until its test is locked."),
    "split_group": _("the model predicts groups, and only some of their labels count as a vote."),
    "no_prediction": _("the model has no prediction for these sentences. Import its predictions."),
    "too_few_coders": _(
        "no sentence has labels from enough coders. Have more people code them, or import their labels."
    ),
    "no_answer": _(
        "there are no answers to compare with references. Have the sentences coded, or import coders’ labels "
        "or a model’s predictions."
    ),
    "not_asked": _("the question applies to none of these sentences."),
}


def why_empty(causes: Collection[str]) -> str:
    reason = next((text for cause, text in REASONS.items() if cause in causes), None)
    return gettext("There is no table yet: %(reason)s") % {
        "reason": reason or gettext("there is no sentence here. Choose another split, or import some.")
    }
