"""Importing a user's own file of labels: a table, another tool's export or one of ours."""

from dataclasses import dataclass

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.imports import Founding, corpus_to_import_into, import_batch, preview_batch
from annotations.actions.staging import Progress, no_progress
from annotations.formats.codebook import Codebook
from annotations.formats.dataset import Dataset
from annotations.formats.first_rule import RuleChoices, first_rule, proposed_rule
from annotations.formats.label_names import unify_labels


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
        min_coders=max(settings.least_coders, 1),
        threshold=settings.threshold,
    )


def _respell(dataset: Dataset, codebook: Codebook) -> None:
    """A rule's label `1` is also a file's `1.0`."""
    if not all(map(codebook.find, dataset.label_names)):
        names = [each.name for each in (*codebook.labels, *codebook.retired.values())]
        dataset.label_names = unify_labels(dataset.records, names)


def _outcome(
    user: User | None, slug: str, dataset: Dataset, codebook: Codebook, progress: Progress | None
) -> Outcome:
    _respell(dataset, codebook)
    founding = _founding(dataset, codebook)
    if progress:
        imported = import_batch(user, slug, dataset, founding, progress=progress)
    else:
        imported = preview_batch(user, slug, dataset, founding)
    summary, *notes = imported.describe()
    return Outcome(codebook, summary, notes)


def preview_labels(user: User | None, slug: str, dataset: Dataset) -> Outcome:
    """What the file would add, before anyone has settled a new corpus's rule."""
    corpus = corpus_to_import_into(user, slug)
    return _outcome(
        user, slug, dataset, corpus.rule.codebook if corpus.head else proposed_rule(dataset), None
    )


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
    outcome = _outcome(user, slug, dataset, codebook, None if dry_run else progress)
    if corpus.head and (rule or choices != RuleChoices()):
        outcome.notes.append(
            _("The corpus keeps its own labels and target. A new rule version changes them.")
        )
    return outcome
