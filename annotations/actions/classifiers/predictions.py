"""Importing a model's predictions as a version of that model, all or nothing."""

import re
from dataclasses import asdict, dataclass

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.importing.staging import Progress, no_progress, staged_batch, turn
from annotations.formats.dataset import Predictions
from annotations.models import Action, Batch, Entry, ModelVersion, Prediction, Role
from annotations.models.database import insert_rows
from annotations.models.prediction import LONGEST_MODEL_NAME
from annotations.permissions import Actor
from annotations.problems import BadFile, Problem, gettext_noop
from annotations.queries.classifiers.predictions import Row, match_predictions
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import reading_of
from annotations.refusals import Invalid

PREDICTIONS_PER_TURN = 20_000


@dataclass(frozen=True)
class ImportedPredictions:
    model: ModelVersion
    entry: Entry | None = None  # None when the model already had these predictions
    not_scored: int = 0

    def describe(self) -> list[str]:
        model, counts = self.model, self.model.predictions_batch.counts
        facts = {"model": model.name, "version": model.version, "full_name": model.full_name}
        if self.entry is None:
            return [_("Nothing changed: the corpus already has these predictions as %(full_name)s.") % facts]
        stored: dict[str, str] = {
            ModelVersion.Kind.SCORE: _("Model %(model)s, version %(version)s. Scores: %(count)s."),
            ModelVersion.Kind.LABEL: _("Model %(model)s, version %(version)s. Labels: %(count)s."),
            ModelVersion.Kind.GROUP: _("Model %(model)s, version %(version)s. Groups: %(count)s."),
        }
        lines = [stored[model.kind] % {**facts, "count": counts["predictions"]}]
        codebook = model.corpus.rule.codebook
        question = codebook.by_key[model.question]
        if codebook.has_several:
            lines[0] += " " + _("Question: %(name)s.") % {"name": question.name}
        if self.not_scored:
            missing = _("Sentences without a prediction: %(count)s.")
            if question.target:
                missing = _("Sentences without a prediction, which stay not scored: %(count)s.")
            lines.append(missing % {"count": self.not_scored})
        if counts["test_predictions"]:
            lines.append(_("Its figures on the test split are withheld until an admin locks the evaluation."))
        return lines


def clean_model_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_MODEL_NAME or not name.isprintable():
        raise Invalid(
            _("A model’s name has 1 to %(most)s printable characters.") % {"most": LONGEST_MODEL_NAME}
        )
    if re.search(r"@\d+$", name):
        raise Invalid(_("A model’s name cannot end in “@” and a number, because that names a version."))
    return name


def _stage(actor: Actor, batch: Batch, rows: list[Row], progress: Progress) -> trail.Seal:
    seal = trail.Seal()
    for start in range(0, len(rows), PREDICTIONS_PER_TURN):
        part = rows[start : start + PREDICTIONS_PER_TURN]
        with turn(actor, batch):
            insert_rows(
                Prediction,
                Prediction.sealed_fields(),
                [(*row, None, "") for row in part],
                corpus_id=batch.corpus_id,
                batch_id=batch.pk,
            )
        seal.add(Prediction, part)
        progress(_("Storing predictions"), start + len(part), len(rows))
    return seal


def import_predictions(
    actor: Actor, predictions: Predictions, *, progress: Progress = no_progress
) -> ImportedPredictions:
    actor.require(Role.ADMIN)
    name = clean_model_name(predictions.model)
    progress(_("Looking up the record ids"), 0, 0)
    actor.corpus.refresh_from_db()
    question = reading_of(actor.corpus, question=predictions.question).question
    try:
        matched = match_predictions(actor.corpus, question, predictions)
    except BadFile as bad:
        if not actor.corpus.rule.codebook.has_several:
            raise
        message = gettext_noop("The file was read as answers to the question “%(name)s”.")
        raise BadFile([Problem(message, {"name": question.name}, flag="--question"), *bad.problems]) from None
    options = {
        "content": matched.digest_of(matched.rows),
        "test_content": matched.digest_of(matched.test_rows),
    }
    with staged_batch(actor, progress) as batch:
        versions = ModelVersion.objects.filter(corpus=actor.corpus, name=name)
        latest = (
            reading_of(actor.corpus)
            .models.filter(name=name, question=question.key)
            .order_by("version")
            .last()
        )
        if latest and latest.predictions_batch.options["content"] == options["content"]:
            return ImportedPredictions(latest)
        seal = _stage(actor, batch, matched.rows, progress)

        batch.files = [asdict(file) for file in predictions.files]
        batch.options = options
        batch.counts = {"predictions": len(matched.rows), "test_predictions": len(matched.test_rows)}
        batch.last_sentence, batch.heartbeat = actor.corpus.last_sentence, None
        model = ModelVersion(
            name=name,
            version=versions.count() + 1,
            question=question.key,
            kind=matched.kind,
            rule_version=matched.rule_version,
            predictions_batch=batch,
        )
        with turn(actor, batch):
            entry = trail.append(
                actor,
                Action.PREDICTIONS_IMPORTED,
                question=question,
                new=model.full_name,
                details={"files": batch.files, "kind": model.kind, **batch.counts},
                rows=[batch, model],
                seal=seal,
            )
            sentences = len(Selection(reading_of(actor.corpus).by_votes))
    return ImportedPredictions(model, entry, sentences - len(matched.rows))
