from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role
from annotations.permissions import READERS
from annotations.queries.classifiers import comparison
from annotations.queries.reading import reading_of

router = Router(tags=["Figures"], auth=Bearer(*READERS))


class LockIn(Write):
    model: str = Field(description="`name`, or `name@2`.")
    reason: str = Field(description="How the model was chosen.")
    threshold: float | None = Field(None, description="For a model that gives scores.")
    question: str = ""


@router.get("comparison", response=dict[str, Any])
def compare_models(
    request: HttpRequest, corpus: Slug, first: str, second: str, split: str = "", question: str = ""
) -> Any:
    """The same JSON as `prigovor compare_models --json`. A model is named as `name` or `name@2`."""
    reading = reading_of(actor_of(request).corpus, question=question)
    return comparison.compare_models(reading, first, second, split).as_json()


@router.post("evaluation-locks", auth=Bearer(Role.ADMIN), response={201: Written})
def lock_an_evaluation(request: HttpRequest, corpus: Slug, body: LockIn) -> Any:
    """Record a model’s result on the test split, once, and so open that split’s figures."""
    return created(lock_evaluation(actor_of(request, body), **body.model_dump(exclude={"seen_entry"})))
