"""A selection of sentences as a file, with all that a new corpus needs to show the same table."""

from collections.abc import Iterator
from functools import lru_cache

import orjson
from django.utils.translation import gettext as _

from annotations.codebook.drafts import draft_of
from annotations.formats.dataset import ExportSettings, Pairs
from annotations.formats.export.labels import ExportRow, export_chunks
from annotations.formats.export.writers import check_fits_workbook
from annotations.models import Batch, CoderLabel
from annotations.models.summary import Coding
from annotations.problems import BadFile
from annotations.queries.corpora.sentences import Selection
from annotations.queries.figures.confusion import declared_attributes
from annotations.queries.reading import Reading
from annotations.refusals import Invalid

MOST_COMBINATIONS_KEPT = 5000


def _settings(reading: Reading, batches: list[Batch]) -> ExportSettings:
    question = reading.question

    def from_passports(fact: str) -> str:
        return "; ".join(dict.fromkeys(filter(None, (batch.passport.get(fact) for batch in batches))))

    def names(keys: frozenset[str]) -> list[str]:
        return [label.name for label in question.labels if label.key in keys]

    is_own_target = reading.target == set(question.target)
    what_if = {} if is_own_target else {"target": names(reading.target), "target_name": ""}
    return ExportSettings(
        labels=[label.name for label in question.labels],
        to_recode=sorted(
            {
                question.name_given(key, 0)
                for key in (*question.by_key, *question.retired)
                if question.needs_recoding(key, 0)
            }
        ),
        target=names(reading.target),
        votes=names(reading.votes),
        threshold=reading.threshold,
        least_coders=reading.min_coders,
        model=reading.model.name if reading.model else "",
        licence=from_passports("licence"),
        credit=from_passports("credit"),
        rule=draft_of(reading.codebook) | what_if,
        policy={"purpose": reading.policy.purpose},
    )


def _coders(reading: Reading, batches: list[Batch]) -> list[str]:
    given_here = CoderLabel.objects.filter(corpus=reading.corpus, entry__lte=reading.entry)
    imported = (name for batch in batches for name in batch.counts.get("coders", []))
    return sorted({*imported, *given_here.values_list("coder", flat=True).distinct()})


def _rows(selection: Selection) -> Iterator[ExportRow]:
    name_given = lru_cache(None)(selection.reading.question.name_given)

    @lru_cache(MOST_COMBINATIONS_KEPT)
    def labels(codings: tuple[Coding, ...]) -> Pairs:
        return tuple((coder, name_given(key, version)) for coder, key, version in codings)

    @lru_cache(MOST_COMBINATIONS_KEPT)
    def attributes(packed: str) -> Pairs:
        return tuple(orjson.loads(packed).items())

    for part in selection.stream():
        for seen in part:
            state = seen.standing.state
            yield ExportRow(
                seen.record_id,
                seen.text,
                seen.document,
                state.split,
                attributes(seen.packed_attributes),
                labels(seen.codings),
                name_given(state.reference, state.reference_rule),
                state.path,
                state.reference_rule or None,
                seen.standing.score,
                state.dispute,
            )


def labels_file(selection: Selection, format: str) -> Iterator[bytes]:
    """Labels go by the names that they are read by. Any refusal comes before the first byte."""
    reading = selection.reading
    batches = list(Batch.objects.filter(corpus=reading.corpus, entry__lte=reading.entry).order_by("entry"))
    try:
        if format == "xlsx":
            check_fits_workbook(len(selection))
        return export_chunks(
            format,
            _rows(selection),
            coders=_coders(reading, batches),
            attribute_names=declared_attributes(reading),
            settings=_settings(reading, batches),
        )
    except BadFile as error:
        raise Invalid(error.describe(_)) from None
