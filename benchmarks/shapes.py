"""Writes seeded corpora of other shapes than two coders and one import."""

import csv
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.cast import LABELS, record_id
from benchmarks.corpus import HEADERS, SENTENCES_PER_DOCUMENT, SPLITS, rows_by_file
from benchmarks.processes import ROOT
from benchmarks.text import sentences

RULE = ROOT / "fixtures" / "parlasent.json"
CROWD, CODERS_EACH, SEEN_BY_ALL = 800, 5, 20
# The plain shape's six come first, so that the same requests fit every shape.
CROWD_LABELS = [*LABELS, *(f"Emotion_{number}" for number in range(7, 29))]
# So low that nearly every sentence has a mix of labels of its own.
CROWD_ACCURACY = 0.4
UNRECONCILED_SHARE = 0.035
IMPORTS, QUESTIONS = 200, 10
DOCUMENT_LENGTH, SENTENCES_PER_LONG_DOCUMENT = 20_000, 200

Imports = list[list[object]]  # the arguments of each `import_labels`


def _write(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with file.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        writer.writerow(header)
        writer.writerows(rows)
    return file


def _plain_rows(size: int) -> list[tuple[object, ...]]:
    return rows_by_file(range(1, size + 1), range(0))["labels.csv"]


def _in_files(folder: Path, rows: list[tuple[object, ...]], files: int) -> Imports:
    step = len(rows) // files
    parts = (rows[start : start + step] for start in range(0, len(rows), step))
    written = (_write(folder / f"{n}.csv", HEADERS["labels.csv"], part) for n, part in enumerate(parts))
    return [[file, "--keep", "sitting", "--rule", RULE] for file in written]


def plain(folder: Path, size: int) -> Imports:
    return _in_files(folder, _plain_rows(size), 1)


def daily(folder: Path, size: int) -> Imports:
    return _in_files(folder, _plain_rows(size), IMPORTS)


def long_documents(folder: Path, size: int) -> Imports:
    random = np.random.default_rng(0)
    texts = (" ".join(sentences(SENTENCES_PER_LONG_DOCUMENT, random))[:DOCUMENT_LENGTH] for _ in range(size))
    rows = [(row[0], text, *row[2:]) for row, text in zip(_plain_rows(size), texts, strict=True)]
    return _in_files(folder, rows, 1)


def crowd(folder: Path, size: int, seen_by_all: int = 0) -> Imports:
    random = np.random.default_rng(0)

    def row(number: int, text: str) -> tuple[object, ...]:
        truth = random.integers(len(CROWD_LABELS))
        coders = random.choice(CROWD, CROWD if number <= seen_by_all else CODERS_EACH, replace=False)
        guesses = random.integers(len(CROWD_LABELS), size=len(coders))
        given = np.where(random.random(len(coders)) < CROWD_ACCURACY, truth, guesses)
        return (
            record_id(number),
            text,
            SPLITS[(number + 7 * SENTENCES_PER_DOCUMENT) // SENTENCES_PER_DOCUMENT % len(SPLITS)],
            "|".join(f"coder{each + 1}" for each in coders.tolist()),
            "|".join(CROWD_LABELS[each] for each in given.tolist()),
            "" if random.random() < UNRECONCILED_SHARE else CROWD_LABELS[truth],
        )

    header = ["record_id", "text", "split", "annotators", "labels", "reference"]
    file = _write(
        folder / "crowd.csv", header, (row(*each) for each in enumerate(sentences(size, random), 1))
    )
    columns = ["--coder", "annotators", "--label", "labels", "--reference", "reference"]
    return [[file, *columns, "--labels", ",".join(CROWD_LABELS), "--target", ",".join(CROWD_LABELS[:9])]]


def calibration(folder: Path, size: int) -> Imports:
    """A crowd, all of whom have labelled the first few sentences."""
    return crowd(folder, size, SEEN_BY_ALL)


def questions(folder: Path, size: int) -> Imports:
    """As an export, which is the one file that a command reads all questions from."""
    first: dict[str, Any] = json.loads(RULE.read_text())
    names = [f"question{number}" for number in range(1, QUESTIONS + 1)]
    rule = {
        "instructions": first.pop("instructions"),
        "questions": [first | {"name": name} for name in names],
    }
    routing = {
        "labels": LABELS,
        "target": LABELS[:2],
        "votes": LABELS[:2],
        "threshold": 0.5,
        "least_coders": 2,
    }
    rows, random = _plain_rows(size), np.random.default_rng(0)
    answers = [(*row[5:], "imported" if row[-1] else "") for row in rows]
    header = [
        f"{name}/{part}" for name in names for part in ("coder:coder1", "coder:coder2", "reference", "path")
    ]
    wide = (
        [
            *row[:4],
            *(cell for other in random.integers(size, size=QUESTIONS).tolist() for cell in answers[other]),
            "" if position else json.dumps(routing | {"rule": rule}),
        ]
        for position, row in enumerate(rows)
    )
    return [[_write(folder / "export.csv", [*HEADERS["labels.csv"][:4], *header, "prigovor_settings"], wide)]]


# Each one's writer, and its size where that is not the run's.
SHAPES: dict[str, tuple[Callable[[Path, int], Imports], int | None]] = {
    "plain": (plain, None),
    "crowd": (crowd, None),
    "calibration": (calibration, 2020),
    "daily": (daily, None),
    "questions": (questions, None),
    "long_documents": (long_documents, 4000),
}
