import csv
from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from annotations.api.base import Bearer, Slug, actor_of
from annotations.models import Corpus
from annotations.permissions import READERS
from annotations.queries.figures.agreement import agreement_json, chosen_codings
from annotations.queries.figures.confusion_json import confusion_json
from annotations.queries.figures.reliability import FORMATS, Reliability
from annotations.queries.reading import Reading, reading_of

router = Router(tags=["Figures"], auth=Bearer(*READERS))


def _names(text: str) -> list[str]:
    """Read as a CSV row, so that a name with a comma can be quoted."""
    return [name for row in csv.reader(text.splitlines(), skipinitialspace=True) for name in row if name]


class ReadingIn(BaseModel):
    question: str = Field("", description="By default the one that the policy routes on.")
    as_of: str = Field("", description="An entry’s number, or an ISO date or time.")
    threshold: float | None = None
    model: str = Field("", description="Score by this model’s predictions: `name` or `name@2`.")
    votes: str = Field("", description="The labels that count as a vote, separated by commas.")
    target: str = Field("", description="The target labels, separated by commas.")

    def of(self, corpus: Corpus) -> Reading:
        return reading_of(corpus, self.as_of, self.question).varied(
            threshold=self.threshold,
            model=self.model,
            votes=_names(self.votes),
            target=_names(self.target),
        )


@router.get("confusion", response=dict[str, Any])
def get_confusion(
    request: HttpRequest,
    corpus: Slug,
    reading: Query[ReadingIn],
    split: str = "",
    by: str = "",
    rater: str = "",
) -> Any:
    """The same JSON as `prigovor confusion --json`. `rater` is `majority`, `model` or `coder:NAME`."""
    return confusion_json(reading.of(actor_of(request).corpus), split, by, rater)


@router.get("agreement", response=dict[str, Any])
def get_agreement(
    request: HttpRequest,
    corpus: Slug,
    split: str = "",
    as_of: str = "",
    question: str = "",
    round: int | None = None,
) -> Any:
    """The same JSON as `prigovor agreement --json`."""
    return agreement_json(reading_of(actor_of(request).corpus, as_of, question), split, round)


@router.get("reliability", response=dict[str, str])
def get_reliability(
    request: HttpRequest, corpus: Slug, split: str = "", as_of: str = "", round: int | None = None
) -> Any:
    """The table for a methods section as `text`, `csv` and `latex`, and the paragraph on its `design`."""
    table = Reliability(chosen_codings(reading_of(actor_of(request).corpus, as_of), split, round))
    return {name: getattr(table, name) for name in (*FORMATS, "design")}
