"""A spot check as CSV and JSON: its estimate, its sentences and its frame."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext as _

from annotations.formats.export.safe_csv import csv_chunks
from annotations.queries.corpora.sentences import see_sentences
from annotations.queries.spot_checks.estimates import SpotResult, StratumRow
from annotations.queries.spot_checks.frames import frame_of
from annotations.queries.spot_checks.prevalence import Prevalences, Share
from annotations.refusals import Conflict
from annotations.stats.confusion import Rate
from annotations.stats.figure import Figure


def _ends(name: str, figure: Figure | Rate | None) -> dict[str, float | None]:
    values = (figure.value, figure.low, figure.high) if figure else (None, None, None)
    return dict(zip((name, f"{name}_low", f"{name}_high"), values, strict=True))


def _prevalence_rows(found: Prevalences) -> list[dict[str, Any]]:
    """A row per label, group and target: for the sample alone, and then for each model."""
    sources = [("", None, found.shares), *((m.model.full_name, m.accuracy, m.shares) for m in found.models)]
    return [
        {
            "model": model,
            "level": share.category.level.value,
            "name": share.category.name,
            "found": share.found,
            "settled": found.settled,
            "raw": share.raw and share.raw.value,
            **_ends("sample_only", share.sample_only),
            **_ends("corrected", share.corrected),
            **_ends("accuracy", accuracy),
            "entry": found.spot.reading.entry,
            "frame_entry": found.spot.check.frame_entry,
        }
        for model, accuracy, shares in sources
        for share in shares
    ]


def _miss_rows(result: SpotResult) -> list[dict[str, Any]]:
    """A row per stratum if there are several, then one for the whole frame, which has the FNR."""
    check, misses, at_best = result.check, result.misses, result.misses_at_best

    def counts(row: StratumRow, missed: Figure) -> dict[str, Any]:
        names = ("size", "drawn", "settled", "unsettled", "found", "weight")
        return {
            "stratum": row.name,
            **{name: getattr(row, name) for name in names},
            **_ends("missed", missed),
        }

    several = len(result.strata) > 1
    whole = counts(result.total, misses.missed) | {
        "stratum": "all",
        "weight": None if several else result.total.weight,
        "missed_worst_low": misses.missed_worst_case.low,
        "missed_worst_high": misses.missed_worst_case.high,
        "sent": result.sent,
        "sent_targets": result.true_positives,
        "sent_without_reference": result.sent_without_reference,
        "fnr": None if result.sent_without_reference else misses.fnr.value,
        "fnr_low": at_best.fnr.low,
        "fnr_high": misses.fnr.high,
        "entry": result.reading.entry,
        "frame_entry": check.frame_entry,
        "split": check.split,
        "seed": check.seed,
        "frame_digest": check.frame_digest,
    }
    return [*(counts(row, row.missed) for row in result.strata if several), whole]


def estimate_csv(result: SpotResult) -> Iterator[bytes]:
    rows = _prevalence_rows(result.prevalences) if result.check.from_all else _miss_rows(result)
    if not rows:
        raise Conflict(
            _("There is no estimate until the sample is settled, or closed with a part of it settled.")
        )
    return csv_chunks(list(rows[-1]), [[row.get(column) for column in rows[-1]] for row in rows])


def design_json(result: SpotResult) -> dict[str, Any]:
    names = ("number", "from_all", "split", "seed", "coders", "frame_entry", "frame_digest")
    return {
        **{name: getattr(result.check, name) for name in names},
        **{name: getattr(result.total, name) for name in ("size", "drawn", "settled")},
        "question": result.reading.question.name,
        "closed": result.is_closed,
        "entry": result.reading.entry,
    }


def _share_json(share: Share) -> dict[str, Any]:
    raw = share.raw and {name: getattr(share.raw, name) for name in ("value", "numerator", "denominator")}
    return {
        "level": share.category.level.value,
        "name": share.category.name,
        "found": share.found,
        "sample_only": share.sample_only.as_json(),
        **({"raw": raw, "corrected": share.corrected.as_json()} if share.corrected else {}),
    }


def estimate_json(result: SpotResult) -> dict[str, Any]:
    if not result.check.from_all:
        *strata, whole = _miss_rows(result)
        return design_json(result) | {"misses": whole, "strata": strata, "caveats": list(result.caveats)}
    found = result.prevalences
    return design_json(result) | {
        "prevalence": list(map(_share_json, found.shares)),
        "models": [
            {
                "model": each.model.full_name,
                "level": each.level.value,
                "accuracy": asdict(each.accuracy),
                "prevalence": list(map(_share_json, each.shares)),
                "caveats": each.caveats,
            }
            for each in found.models
        ],
        "comparisons": [each._asdict() for each in found.contests],
        "caveats": list(found.caveats) if found.sample else [],
    }


def sample_csv(result: SpotResult) -> Iterator[bytes]:
    coders = sorted({coder for item in result.items for coder in item.labels})
    sentences = see_sentences(result.reading, [item.sentence_id for item in result.items])
    rows = [
        [
            seen.record_id,
            seen.text,
            result.strata[item.stratum].name,
            item.settled_as and result.strata[item.stratum].weight,
            item.stage.value,
            item.settled_as and item.settled_as.name,
            int(item.missed) if item.settled_as and not item.from_all else None,
            *(item.labels[coder].name if coder in item.labels else None for coder in coders),
        ]
        for item, seen in zip(result.items, sentences, strict=True)
    ]
    header = ["record_id", "text", "stratum", "weight", "stage", "label", "missed"]
    return csv_chunks([*header, *(f"coder:{coder}" for coder in coders)], rows)


def frame_csv(result: SpotResult) -> Iterator[bytes]:
    frame = frame_of(result.then, result.check)
    return csv_chunks(["stratum", "record_id"], ((name, pk) for name, ids in frame.items() for pk in ids))
