"""Importing a user's own file of labels: a table, another tool's export or one of ours."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.imports import Founding, corpus_to_import_into, import_batch, preview_batch
from annotations.actions.policies import publish_policy
from annotations.actions.predictions import import_predictions
from annotations.actions.staging import Progress, no_progress
from annotations.formats.codebook import Codebook
from annotations.formats.dataset import Dataset, Predictions
from annotations.formats.first_rule import RuleChoices, first_rule, proposed_rule
from annotations.formats.problems import BadFile
from annotations.models import Corpus
from annotations.permissions import Actor, actor_in
from annotations.queries.spellings import respell
from annotations.refusals import Refusal


@dataclass(frozen=True)
class Outcome:
    """The rule that the labels are read under, what was or would be added, and notes on it."""

    codebook: Codebook
    summary: str
    notes: list[str]


def _founding(dataset: Dataset, codebook: Codebook) -> Founding:
    settings = dataset.settings
    if settings is None:
        return Founding(codebook)
    votes = [label.key for name in settings.votes if (label := codebook.find(name))]
    return Founding(
        codebook,
        purpose=str((settings.policy or {}).get("purpose", "")),
        votes=tuple(votes) if set(codebook.target) == set(settings.target) else (),
        min_coders=settings.least_coders,
        threshold=settings.threshold,
    )


def _models(corpus: Corpus, dataset: Dataset) -> list[Predictions]:
    """An export's scores only serve to rebuild its table in a new corpus."""
    return [] if corpus.head and dataset.settings else dataset.predictions


def _preview(user: User | None, corpus: Corpus, dataset: Dataset, codebook: Codebook) -> Outcome:
    respell(dataset, corpus, codebook)
    summary, *notes = preview_batch(user, corpus.slug, dataset, _founding(dataset, codebook)).describe()
    for model in _models(corpus, dataset):
        values = {"model": model.model, "count": len(model.rows)}
        notes.append(_("Predictions of the model %(model)s: %(count)s.") % values)
    return Outcome(codebook, summary, notes)


def _store(
    user: User | None, corpus: Corpus, dataset: Dataset, codebook: Codebook, progress: Progress
) -> Outcome:
    respell(dataset, corpus, codebook)
    imported = import_batch(user, corpus.slug, dataset, _founding(dataset, codebook), progress=progress)
    summary, *notes = imported.describe()
    for predictions in _models(corpus, dataset):
        actor = actor_in(corpus.slug, user)
        # The labels are in by now, so a fault here must not read as if nothing was stored.
        try:
            notes += import_predictions(actor, predictions, progress=progress).describe()
            if dataset.settings:
                _route_by_model(actor, predictions.model)
        except (BadFile, Refusal) as error:
            cause = error.describe(_) if isinstance(error, BadFile) else str(error)
            values = {"model": predictions.model, "cause": cause}
            notes.append(_("The predictions of the model %(model)s were left out. %(cause)s") % values)
    return Outcome(codebook, summary, notes)


def _route_by_model(actor: Actor, model: str) -> None:
    policy, codebook = actor.corpus.policy, actor.corpus.rule.codebook
    reason = _("The imported export was scored by this model.")
    publish_policy(
        actor,
        votes=list(map(codebook.name_of, policy.votes)),
        min_coders=policy.min_coders,
        threshold=policy.threshold,
        model=model,
        purpose=policy.purpose or reason,
        reason=reason,
    )


def _why_no_table(corpus: Corpus, dataset: Dataset) -> list[str]:
    if corpus.head or dataset.settings or any(len(record.labels) > 1 for record in dataset.records):
        return []
    return [
        _(
            "No sentence has labels from two coders, so the confusion table starts empty. "
            "It fills as sentences are coded here, or from a model’s predictions."
        )
    ]


def preview_labels(user: User | None, slug: str, dataset: Dataset) -> Outcome:
    """What the file would add, before anyone has settled a new corpus's rule."""
    corpus = corpus_to_import_into(user, slug)
    outcome = _preview(user, corpus, dataset, corpus.rule.codebook if corpus.head else proposed_rule(dataset))
    outcome.notes.extend(_why_no_table(corpus, dataset))
    return outcome


def import_labels(
    user: User | None,
    slug: str,
    dataset: Dataset,
    choices: RuleChoices,
    *,
    rule: Codebook | None = None,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> Outcome:
    """`rule` and `choices` make a new corpus's first rule. An existing corpus keeps its own."""
    corpus = corpus_to_import_into(user, slug)
    codebook = corpus.rule.codebook if corpus.head else first_rule(rule or proposed_rule(dataset), choices)
    if dry_run:
        outcome = _preview(user, corpus, dataset, codebook)
    else:
        outcome = _store(user, corpus, dataset, codebook, progress)
    outcome.notes.extend(_why_no_table(corpus, dataset))
    if corpus.head and (rule or choices != RuleChoices()):
        outcome.notes.append(
            _("The corpus keeps its own labels and target. A new rule version changes them.")
        )
    return outcome
