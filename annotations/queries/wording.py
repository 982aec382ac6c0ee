"""Figures and routing in plain words, the same on pages and in commands."""

from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.numbers import number, score_beside
from annotations.queries.reading import Cause, Reading
from annotations.stats import figure

SPLIT_NAMES = {"train": _("train"), "validation": _("validation"), "test": _("test")}

CELL_NAMES = {
    "tp": _("rightly sent"),
    "fp": _("wrongly sent"),
    "fn": _("missed"),
    "tn": _("rightly not sent"),
}

# Each rate's name, what its numerator counts, and its denominator.
RATE_WORDS = {
    "sensitivity": (_("Sensitivity"), _("were sent"), _("target sentences")),
    "specificity": (_("Specificity"), _("were not sent"), _("other sentences")),
    "fpr": (_("False positive rate (FPR)"), _("were wrongly sent"), _("other sentences")),
    "fnr": (_("False negative rate (FNR)"), _("were missed"), _("target sentences")),
    "ppv": (_("Positive predictive value (PPV)"), _("were rightly sent"), _("sent sentences")),
    "accuracy": (_("Accuracy"), _("were routed rightly"), _("sentences in the table")),
}

UNDEFINED_BECAUSE = {
    figure.Cause.NO_SENTENCES: _("there are no sentences"),
    figure.Cause.NO_SHARED_SENTENCES: _("no sentence has labels from two coders"),
    figure.Cause.ONE_LABEL_ONLY: _("only one label or group was used"),
    figure.Cause.NOT_TWO_CODERS: _("it needs the same two coders throughout"),
    figure.Cause.NOT_A_SCALE: _("the rule does not order these as a scale"),
    figure.Cause.NO_REFERENCES: _("no scored sentence has a reference"),
    figure.Cause.NO_TARGETS: _("no reference is a target"),
    figure.Cause.ONLY_TARGETS: _("every reference is a target"),
    figure.Cause.UNCODED_STRATUM: _("a stratum has no coded sentence yet"),
}

MEASURE_NAMES = {
    "auc": _("Area under the ROC curve (AUC)"),
    "average_precision": _("Average precision"),
    "brier": _("Brier score"),
    "macro_f1": _("Macro-F1"),
    "class_accuracy": _("Accuracy over all classes"),
}


def _score(seen: SentenceView) -> str:
    reading = seen.reading
    return score_beside(seen.standing.score or 0, reading.threshold, places=6 if reading.model else 2)


def score_in_words(seen: SentenceView) -> str:
    standing = seen.standing
    if standing.score is None:
        return ""
    if seen.reading.model:
        return _score(seen)
    return gettext("%(votes)s of %(coders)s") % {"votes": standing.votes, "coders": len(standing.labels)}


def routing_reason(seen: SentenceView) -> str:
    """Why the sentence was sent, was not sent, or was not scored."""
    reading, standing = seen.reading, seen.standing
    if not reading.target:
        return ""
    coders = len(standing.labels)
    facts = {
        "threshold": number(reading.threshold),
        "score": _score(seen),
        "votes": standing.votes,
        "coders": coders,
        "least": reading.min_coders,
        "labels": reading.names(reading.votes),
        "model": reading.model and reading.model.name,
        "predicted": seen.predicted,
    }
    if standing.score is None and (reading.model or standing.cause in (Cause.RECODE, Cause.NOT_ASKED)):
        return gettext("This sentence is %(cause)s.") % {"cause": Cause(standing.cause).label}
    if standing.score is None:
        return (
            ngettext(
                "It has %(coders)s coder label, and the policy needs %(least)s to score it.",
                "It has %(coders)s coder labels, and the policy needs %(least)s to score it.",
                coders,
            )
            % facts
        )
    if reading.model and isinstance(seen.predicted, str):
        if reading.model.kind == reading.model.Kind.LABEL:
            facts["predicted"] = reading.question.name_now(seen.predicted)
        source = gettext("The model %(model)s predicted %(predicted)s, which scores %(score)s")
    elif reading.model:
        source = gettext("The model %(model)s scored it %(score)s")
    elif reading.votes == reading.target and reading.question.target_name:
        facts["labels"] = reading.target_name
        source = gettext(
            "%(votes)s of %(coders)s coders chose a label for %(labels)s, which scores %(score)s"
        )
    else:
        source = gettext("%(votes)s of %(coders)s coders chose one of %(labels)s, which scores %(score)s")
    return gettext("%(source)s; the policy sends at %(threshold)s or more.") % {
        **facts,
        "source": source % facts,
    }


def why_no_table(reading: Reading) -> str:
    """For whoever asks for the 2×2 table of a question without a target."""
    if not reading.codebook.has_several:
        return gettext(
            "The coding rule has no target, so nothing is sent to review and there are no error rates."
        )
    return gettext(
        "The question “%(name)s” has no target, so nothing is sent to review by it and it has no error rates."
    ) % {"name": reading.question.name}
