"""Sentence summaries worked out afresh from the rows that they summarise."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from django.db.models import Q

from annotations.models import Batch, CoderLabel, Objection, Reference, Review, Sentence, State
from annotations.models.database import among
from annotations.models.summary import Coding


@dataclass(slots=True)
class Recounted:
    state: State
    codings: dict[str, Coding] = field(default_factory=dict)
    # What was set here rather than imported, and so outranks any import.
    coders_here: set[str] = field(default_factory=set)
    reference_here: bool = False


def dispute_status(statuses: Collection[str]) -> str:
    if any(status in Objection.PENDING for status in statuses):
        return "open"
    return "closed" if statuses else ""


def recount(ids: Collection[int], *, with_batch: Batch | None = None) -> dict[int, Recounted]:
    """From the published rows, and those that `with_batch` has staged."""
    these = Q(sentence__in=among(ids))
    published = Q(entry__isnull=False) | Q(batch__entry__isnull=False)
    rows = these & ((published | Q(batch=with_batch)) if with_batch else published)
    found = {
        pk: Recounted(State(batch, split))
        for pk, batch, split in Sentence.objects.filter(id__in=among(ids)).values_list("id", "batch", "split")
    }

    labels = CoderLabel.objects.filter(rows).order_by("id")
    for pk, entry, coder, key, version in labels.values_list(
        "sentence", "entry", "coder", "label", "rule_version"
    ):
        sentence = found[pk]
        if entry:
            sentence.coders_here.add(coder)
        if entry or coder not in sentence.coders_here:
            sentence.codings[coder] = Coding(coder, key, version)
            if not key:
                del sentence.codings[coder]

    references = Reference.objects.filter(rows).order_by("id")
    for pk, entry, key, version, path in references.values_list(
        "sentence", "entry", "label", "rule_version", "path"
    ):
        sentence = found[pk]
        if entry or not sentence.reference_here:
            sentence.reference_here = bool(entry)
            sentence.state = sentence.state.with_reference(key, version, path)

    reviewed = set(Review.objects.filter(these).values_list("sentence", flat=True))
    statuses = defaultdict(list)
    for pk, status in Objection.objects.filter(these).values_list("sentence", "status"):
        statuses[pk].append(status)
    for pk, sentence in found.items():
        sentence.state = sentence.state.with_codings(sentence.codings.values())
        if pk in reviewed or pk in statuses:
            sentence.state = sentence.state._replace(
                reviewed=pk in reviewed, dispute=dispute_status(statuses[pk])
            )
    return found
