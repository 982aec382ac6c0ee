"""A spot check as CSV: its estimate, its sentences and its frame."""

from collections.abc import Iterator
from typing import Any

from annotations.formats.export.safe_csv import csv_chunks
from annotations.queries.corpora.sentences import see_sentences
from annotations.queries.spot_checks.estimates import SpotResult, StratumRow
from annotations.queries.spot_checks.frames import frame_of
from annotations.stats.figure import Figure


def estimate_csv(result: SpotResult) -> Iterator[bytes]:
    """A row per stratum if there are several, then one for the whole frame, which has the FNR."""
    check, misses, at_best = result.check, result.misses, result.misses_at_best

    def counts(row: StratumRow, missed: Figure) -> dict[str, Any]:
        names = ("size", "drawn", "settled", "unsettled", "found", "weight")
        estimate = {"missed": missed.value, "missed_low": missed.low, "missed_high": missed.high}
        return {"stratum": row.name, **{name: getattr(row, name) for name in names}, **estimate}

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
    rows = [*(counts(row, row.missed) for row in result.strata if several), whole]
    return csv_chunks(list(whole), [[row.get(column) for column in whole] for row in rows])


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
            item.settled_as and int(item.missed),
            *(item.labels[coder].name if coder in item.labels else None for coder in coders),
        ]
        for item, seen in zip(result.items, sentences, strict=True)
    ]
    header = ["record_id", "text", "stratum", "weight", "stage", "label", "missed"]
    return csv_chunks([*header, *(f"coder:{coder}" for coder in coders)], rows)


def frame_csv(result: SpotResult) -> Iterator[bytes]:
    frame = frame_of(result.then, result.check)
    return csv_chunks(["stratum", "record_id"], ((name, pk) for name, ids in frame.items() for pk in ids))
