"""The confusion page. While it is open, it asks every second whether the figures have moved."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotations.permissions import READERS, Actor
from annotations.queries.changes import figures_moved_since, latest_corrections
from annotations.queries.confusion import choose_split, confusion_from, splits_in
from annotations.queries.reading import Reading
from annotations.queries.tallies import tallies
from annotations.web.base import page, show, whole_number
from annotations.web.reading_params import reading_from, thresholds_in


def _default_thresholds(reading: Reading) -> list[float]:
    if reading.model:
        return [reading.threshold]
    return [0.5, 1.0] if reading.threshold == 1 else [reading.threshold, 1.0]


@page(READERS)
def confusion(request: HttpRequest, actor: Actor) -> HttpResponse:
    shown = whole_number(request.GET.get("shown")) if request.headers.get("HX-Request") else None
    if shown is not None and not figures_moved_since(actor.corpus, shown):
        return HttpResponse(status=204)
    reading = reading_from(actor.corpus, request.GET)
    readings = [
        reading.varied(threshold=each) for each in thresholds_in(request.GET) or _default_thresholds(reading)
    ]
    counted = [tallies(each) for each in readings]
    split = choose_split(counted[0], request.GET.get("split"))
    results = [confusion_from(each, counts, split) for each, counts in zip(readings, counted, strict=True)]
    corrections = latest_corrections(readings, split)
    context = {
        "reading": reading,
        "split": split,
        "splits": splits_in(counted[0]),
        "results": results,
        "caveats": list(dict.fromkeys(caveat for result in results for caveat in result.caveats)),
        "corrections": corrections,
        "news": [each for each in corrections if shown is not None and each.entry.number > shown],
        "live": not request.GET.get("as_of"),
    }
    return show(request, actor, "confusion/page.html" if shown is None else "confusion/update.html", context)


corpus_routes = [path("confusion/", confusion, name="confusion")]
