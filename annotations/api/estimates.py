from typing import Any

from django.http import HttpRequest
from ninja import Router

from annotations.api.base import Bearer, Slug, actor_of
from annotations.permissions import READERS
from annotations.queries.classifiers import comparison
from annotations.queries.reading import reading_of
from annotations.queries.spot_checks.estimates import shown_result, spot_results
from annotations.queries.spot_checks.exports import design_json, estimate_json

router = Router(tags=["Figures"], auth=Bearer(*READERS))


@router.get("comparison", response=dict[str, Any])
def compare_models(
    request: HttpRequest, corpus: Slug, first: str, second: str, split: str = "", question: str = ""
) -> Any:
    """The same JSON as `prigovor compare_models --json`. A model is named as `name` or `name@2`."""
    reading = reading_of(actor_of(request).corpus, question=question)
    return comparison.compare_models(reading, first, second, split).as_json()


@router.get("spot-checks", response=list[dict[str, Any]])
def list_spot_checks(request: HttpRequest, corpus: Slug) -> Any:
    """How each was drawn, and how far its coding has come."""
    return [design_json(result) for result in spot_results(actor_of(request).corpus)]


@router.get("spot-checks/{int:number}", response=dict[str, Any])
def get_spot_check(request: HttpRequest, corpus: Slug, number: int) -> Any:
    """With its estimates: the misses, or for a sample of all sentences the prevalences and accuracies."""
    return estimate_json(shown_result(actor_of(request).corpus, number))
