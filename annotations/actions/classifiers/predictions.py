"""Importing a model's predictions as a version of that model, or into one, all or nothing."""

import re
from dataclasses import asdict, dataclass, replace

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.importing.staging import Progress, no_progress, staged_batch, turn
from annotations.formats.dataset import Predictions
from annotations.formats.spool import Spool
from annotations.models import Action, Batch, Entry, Erasure, ModelVersion, Prediction, Role
from annotations.models.database import insert_rows
from annotations.models.prediction import LONGEST_MODEL_NAME
from annotations.permissions import Actor
from annotations.problems import BadFile, Problem, gettext_noop
from annotations.queries.classifiers.predictions import (
    Matched,
    Row,
    match_predictions,
    version_to_add_to,
    without_erased_rationales,
)
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import Reading, reading_of
from annotations.queries.visible import is_visible
from annotations.refusals import Conflict, Invalid


@dataclass(frozen=True)
class ImportedPredictions:
    model: ModelVersion
    entry: Entry | None = None  # None when the model already had these predictions
    not_scored: int = 0
    not_routed: int = 0  # by the policy's model, where that is another one of the same question

    def describe(self) -> list[str]:
        model = self.model
        facts = {"model": model.name, "version": model.version, "full_name": model.full_name}
        if self.entry is None:
            return [_("Nothing changed: the corpus already has these predictions as %(full_name)s.") % facts]
        counts = self.entry.facts
        stored: dict[str, str] = {
            ModelVersion.Kind.SCORE: _("Model %(model)s, version %(version)s. Scores: %(count)s."),
            ModelVersion.Kind.LABEL: _("Model %(model)s, version %(version)s. Labels: %(count)s."),
            ModelVersion.Kind.GROUP: _("Model %(model)s, version %(version)s. Groups: %(count)s."),
        }
        is_added = self.entry.number != model.entry
        first = _("Predictions added to %(full_name)s: %(count)s.") if is_added else stored[model.kind]
        lines = [first % {**facts, "count": counts["predictions"]}]
        codebook = model.corpus.rule.codebook
        question = codebook.by_key[model.question]
        if codebook.has_several:
            lines[0] += " " + _("Question: %(name)s.") % {"name": question.name}
        further = {
            "labels": _("Labels beside the scores: %(count)s."),
            "confidences": _("Confidences: %(count)s."),
            "rationales": _("Rationales: %(count)s."),
            "erased_rationales": _("Rationales left out, because their text is erased: %(count)s."),
            "had": _("Sentences that keep the prediction they had: %(count)s."),
        }
        lines += [line % {"count": counts[name]} for name, line in further.items() if name in counts]
        lines += self.gaps()
        if counts["test_predictions"] and not hasattr(model, "lock"):
            lines.append(_("Its figures on the test split are withheld until an admin locks the evaluation."))
        return lines

    def gaps(self) -> list[str]:
        """What it leaves without a prediction, which may keep a day's sentences from review."""
        if self.entry is None:
            return []
        model, lines = self.model, []
        routed, question = model.corpus.policy.model, model.corpus.rule.codebook.by_key[model.question]
        if self.not_scored:
            missing = _("Sentences without a prediction: %(count)s.")
            if question.target:
                missing = _("Sentences without a prediction, which stay not scored: %(count)s.")
            lines.append(missing % {"count": self.not_scored})
        if routed and routed != model and (routed.name, routed.question) == (model.name, model.question):
            line = _(
                "The policy still routes by %(model)s. To route new sentences, add them to that version."
            )
            lines.append(line % {"model": routed.full_name})
        elif self.not_scored and model.version > 1 and self.entry.number == model.entry:
            lines.append(_("A new version keeps none of the earlier predictions. To keep them, add instead."))
        if routed and routed.name != model.name and self.not_routed:
            line = _("The policy routes by %(model)s. Sentences that it has not scored: %(count)s.")
            lines.append(line % {"model": routed.full_name, "count": self.not_routed})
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


def _stage(actor: Actor, batch: Batch, rows: Spool[Row], progress: Progress) -> trail.Seal:
    seal = trail.Seal()
    for span in rows.spans():
        part = rows[span]
        with turn(actor, batch):
            insert_rows(
                Prediction,
                Prediction.sealed_fields(),
                part,
                corpus_id=batch.corpus_id,
                batch_id=batch.pk,
            )
        seal.add(Prediction, part)
        progress(_("Storing predictions"), span.stop, len(rows))
    return seal


def _matched(reading: Reading, predictions: Predictions, into: ModelVersion | None) -> Matched:
    try:
        return match_predictions(reading, predictions, into)
    except BadFile as bad:
        if not reading.codebook.has_several:
            raise
        message = gettext_noop("The file was read as answers to the question “%(name)s”.")
        note = Problem(message, {"name": reading.question.name}, flag="--question")
        raise BadFile([note, *bad.problems]) from None


def _counts(matched: Matched, rows: Spool[Row]) -> dict[str, int]:
    rationales = sum(map(bool, rows.column("rationale")))
    further = {
        "labels": sum(map(bool, rows.column("name"))) if matched.kind_beside else 0,
        "confidences": sum(each is not None for each in rows.column("confidence")),
        "rationales": rationales,
        "erased_rationales": sum(map(bool, matched.rows.column("rationale"))) - rationales,
        "had": matched.known,
    }
    always = {"predictions": len(rows), "test_predictions": len(matched.test_rows)}
    return always | {name: count for name, count in further.items() if count}


def _not_scored(reading: Reading, model: ModelVersion) -> int:
    batches = replace(reading, model=model).prediction_batches
    scored = Prediction.objects.filter(is_visible(reading), corpus=reading.corpus, batch__in=batches)
    return len(Selection(reading.by_votes)) - scored.count()


def import_predictions(
    actor: Actor, predictions: Predictions, *, add: bool = False, progress: Progress = no_progress
) -> ImportedPredictions:
    """As the model's next version. With `add`, as a part of the version in use, if there is one."""
    actor.require(Role.ADMIN)
    progress(_("Looking up the record ids"), 0, 0)
    actor.corpus.refresh_from_db()
    reading = reading_of(actor.corpus, question=predictions.question)
    into = version_to_add_to(reading, " ".join(predictions.model.split())) if add else None
    name = into.name if into else clean_model_name(predictions.model)
    matched = _matched(reading, predictions, into)
    with staged_batch(actor, progress) as batch:
        now = reading_of(actor.corpus, question=reading.question.key)
        if add and now.entry != reading.entry:  # it may have waited for another import of the same sentences
            into = version_to_add_to(now, into.full_name if into else name)
            matched = _matched(now, predictions, into)
        rows = without_erased_rationales(now, matched.rows)
        options = {
            "content": matched.digest_of(matched.rows),
            "test_content": matched.digest_of(matched.test_rows),
        }
        latest = now.models.filter(name=name, question=now.question.key).order_by("version").last()
        if into and not rows:
            return ImportedPredictions(into)
        if not into and latest and latest.predictions_batch.options["content"] == options["content"]:
            return ImportedPredictions(latest)
        seal = _stage(actor, batch, rows, progress)

        batch.files = [asdict(file) for file in predictions.files]
        batch.options = options | ({"adds_to": into.full_name} if into else {})
        batch.counts = _counts(matched, rows)
        batch.last_sentence, batch.heartbeat = actor.corpus.last_sentence, None
        model = into or ModelVersion(
            name=name,
            version=ModelVersion.objects.filter(corpus=actor.corpus, name=name).count() + 1,
            question=reading.question.key,
            kind=matched.kind,
            kind_beside=matched.kind_beside,
            rule_version=reading.rule.version,
            predictions_batch=batch,
        )
        with turn(actor, batch):
            erasures = Erasure.objects.filter(corpus=actor.corpus, entry__gt=now.entry)
            if "rationales" in batch.counts and erasures.exists():
                raise Conflict(_("A text was erased during this import. Nothing was stored; start it again."))
            entry = trail.append(
                actor,
                Action.PREDICTIONS_IMPORTED,
                question=reading.question,
                new=model.full_name,
                details={"files": batch.files, "kind": model.kind, **batch.counts}
                | ({"added": True} if into else {}),
                rows=[batch] if into else [batch, model],
                seal=seal,
            )
    now = reading_of(actor.corpus)
    routed = now.policy.model
    not_routed = (
        _not_scored(now, routed) if routed and routed != model and routed.question == model.question else 0
    )
    return ImportedPredictions(model, entry, _not_scored(now, model), not_routed)
