import tempfile
from pathlib import Path
from shutil import copyfileobj
from typing import Any

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import BaseModel, Field

from annotations.actions.classifiers.predictions import import_predictions
from annotations.api.base import Bearer, Slug, actor_of
from annotations.formats.sources.predictions import read_predictions
from annotations.models import Corpus, ModelVersion, Role
from annotations.permissions import READERS
from annotations.queries.importing.spellings import predicted_names
from annotations.queries.reading import reading_of
from annotations.refusals import Invalid

router = Router(tags=["Predictions"])

SUFFIXES = {"application/json": ".json", "text/csv": ".csv"}
ROWS = {
    "type": "array",
    "items": {
        "type": "object",
        "required": ["record_id"],
        "properties": {
            "record_id": {"type": "string"},
            "score": {"type": "number"},
            "label": {"type": "string"},
            "confidence": {"type": "number"},
            "rationale": {"type": "string"},
        },
    },
}
BODY = {"content": {"application/json": {"schema": ROWS}, "text/csv": {"schema": {"type": "string"}}}}


class Version(BaseModel):
    name: str
    version: int
    question: str
    kind: ModelVersion.Kind


class ModelOut(Version):
    entry: int


class ImportedOut(Version):
    entry: int | None = Field(
        description="Of this import, by which it is withdrawn. Null if nothing was new."
    )
    result: list[str]
    notes: list[str]


def _described(corpus: Corpus, model: ModelVersion) -> dict[str, Any]:
    question = corpus.rule.codebook.by_key[model.question]
    return {name: getattr(model, name) for name in ModelOut.model_fields} | {"question": question.name}


@router.get("models", auth=Bearer(*READERS), response=list[ModelOut])
def list_models(request: HttpRequest, corpus: Slug) -> Any:
    """Every version of every model. `sentences?model=NAME` gives a model’s predictions."""
    return [
        _described(actor_of(request).corpus, model)
        for model in reading_of(actor_of(request).corpus).models.order_by("id")
    ]


@router.post(
    "models/{path:model}/predictions",
    auth=Bearer(Role.ADMIN),
    response={201: ImportedOut, 200: ImportedOut},
    openapi_extra={"requestBody": BODY},
)
def add_predictions(
    request: HttpRequest, corpus: Slug, model: str, question: str = "", add: bool = False
) -> Any:
    """Import a model’s scores or labels as its next version. 200 means that it had these already.

    With `add`, they score more sentences within the version that the policy routes by, or else the latest.
    `question` defaults to the one that the policy routes on, or the first.
    """
    if request.content_type not in SUFFIXES:
        raise Invalid("Send the predictions as application/json or text/csv.")
    # Through a file, so that the body is read and limited exactly as an uploaded one is.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"predictions{SUFFIXES[request.content_type]}"
        with path.open("wb") as file:
            copyfileobj(request, file)
        predictions = read_predictions(
            path,
            name=path.name,
            model=model,
            question=question,
            named_labels=predicted_names(actor_of(request).corpus),
        )
    imported = import_predictions(actor_of(request), predictions, add=add)
    told = {
        "entry": imported.entry and imported.entry.number,
        "result": imported.describe(),
        "notes": [*(note.describe() for note in predictions.notes), *imported.gaps()],
    }
    return Status(201 if imported.entry else 200, _described(actor_of(request).corpus, imported.model) | told)
