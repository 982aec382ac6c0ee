"""Storing the built-in text model's output as a model like any other."""

from django.utils.translation import gettext as _

from annotations.actions.classifiers.predictions import ImportedPredictions, import_predictions
from annotations.actions.importing.staging import Progress, no_progress
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import Actor, actor_in, require_open
from annotations.queries.reading import reading_of


def store_text_model(
    actor: Actor, *, question: str | int | None = None, progress: Progress = no_progress
) -> ImportedPredictions:
    # Imported here, since scikit-learn takes a second to load.
    from annotations.queries.doubts.evidence import Evidence
    from annotations.queries.doubts.text_predictions import text_predictions

    actor.require(Role.ADMIN)
    require_open(actor.corpus)
    progress(_("Reading the corpus"), 0, 0)
    with snapshot():
        reading = reading_of(actor_in(actor.corpus.slug, actor.user).corpus, question=question)
        evidence = Evidence(reading, of_every_sentence=True)
    return import_predictions(actor, text_predictions(evidence, progress), progress=progress)
