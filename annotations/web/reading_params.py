"""A reading in a URL, so that every count can open exactly the sentences behind it."""

from typing import Any

from django.http import QueryDict
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotations.models import Corpus
from annotations.queries.reading import BY_VOTES, Reading, reading_of, reading_under
from annotations.refusals import Invalid

READING_PARAMS = ("question", "as_of", "threshold", "model", "votes", "target")
MOST_THRESHOLDS = 10


def threshold_of(text: str) -> float | None:
    try:
        return float(text.replace(",", ".")) if text.strip() else None
    except ValueError:
        raise Invalid(_("A threshold lies between 0 and 1.")) from None


def thresholds_in(params: QueryDict) -> list[float]:
    thresholds = [each for each in map(threshold_of, params.getlist("threshold")) if each is not None]
    if len(set(thresholds)) > MOST_THRESHOLDS:
        raise Invalid(_("At most %(most)s thresholds can stand side by side.") % {"most": MOST_THRESHOLDS})
    return list(dict.fromkeys(thresholds))


def reading_at(corpus: Corpus, as_of: int | str | None, question: str | None) -> Reading:
    """A question is found by the name that it had then, or has now."""
    then, now = reading_of(corpus, as_of), corpus.rule.codebook.find(question or "")
    renamed = now and now.key in then.codebook.by_key and not then.codebook.find(now.name)
    return then.on(now.key if now and renamed else question)


def reading_from(corpus: Corpus, params: QueryDict) -> Reading:
    return reading_at(corpus, params.get("as_of"), params.get("question")).varied(
        threshold=next(iter(thresholds_in(params)), None),
        votes=filter(None, params.getlist("votes")),
        target=filter(None, params.getlist("target")),
        model=params.get("model", ""),
    )


def params_of(reading: Reading) -> dict[str, Any]:
    """Only where it differs from the corpus as it stands."""
    question, usual = (
        reading.question,
        reading_under(
            reading.corpus,
            reading.rule,
            reading.policy,
            entry=reading.entry,
            last_sentence=reading.last_sentence,
            question=reading.question.key,
        ),
    )
    params: dict[str, Any] = {}
    if question.key != reading.policy.question:
        params["question"] = question.name
    if not reading.is_current:
        params["as_of"] = reading.entry
    if reading.threshold != usual.threshold:
        params["threshold"] = reading.threshold
    if reading.model and reading.model != usual.model:
        params["model"] = reading.model.full_name
    elif usual.model and not reading.model:
        params["model"] = BY_VOTES
    if reading.votes != usual.votes:
        params["votes"] = sorted(map(question.name_of, reading.votes))
    if reading.target != set(question.target):
        params["target"] = sorted(map(question.name_of, reading.target))
    return params


def question_query(reading: Reading, **params: Any) -> str:
    """For a link that keeps the question and nothing else of the reading."""
    named = {"question": reading.question.name} if len(reading.codebook.by_key) > 1 else {}
    return f"?{urlencode(named | params)}" if named or params else ""


def figure_url(page: str, reading: Reading, **params: Any) -> str:
    """A page of the corpus under this reading."""
    query = {name: value for name, value in (params | params_of(reading)).items() if value not in ("", None)}
    return f"{reverse(page, args=[reading.corpus.slug])}?{urlencode(query, doseq=True)}"


def sentences_url(reading: Reading, **filters: Any) -> str:
    """The sentence list under this reading. `filters` are the fields of `Filters`."""
    return figure_url("sentences", reading, **filters)
