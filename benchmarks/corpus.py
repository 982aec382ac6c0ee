"""Writes a seeded corpus as files to import: python -m benchmarks.corpus FOLDER SENTENCES [FIRST_NUMBER]"""

import csv
import sys
from pathlib import Path

import numpy as np

from benchmarks.cast import LABELS, RARE_WORD, record_id
from benchmarks.text import sentences

ROWS_PER_STEP = 20_000
SENTENCES_PER_DOCUMENT = 25
RARE_SENTENCES = 5
LABEL_SHARES = [0.37, 0.08, 0.11, 0.25, 0.05, 0.14]
# How far a coder strays along the scale. Two coders then agree on about 6 sentences in 10.
STRAYS = {0: 0.72, -1: 0.1, 1: 0.1, -2: 0.03, 2: 0.03, -3: 0.01, 3: 0.01}
UNRECONCILED_SHARE = 0.1  # of the disagreements
SPLITS = ["train"] * 7 + ["validation"] * 2 + ["test"]
CHAMBERS = ["plenary", "committee", "question time", "hearing"]

HEADERS = {
    "labels.csv": ["record_id", "text", "document", "split", "sitting", "coder1", "coder2", "reference"],
    "third_coder.csv": ["record_id", "text", "coder3"],
    "scores.csv": ["record_id", "score"],
}


def _coder(tones: np.ndarray, random: np.random.Generator) -> list[str]:
    strayed = tones + random.choice(list(STRAYS), len(tones), p=list(STRAYS.values()))
    return [LABELS[position] for position in strayed.clip(0, len(LABELS) - 1).tolist()]


def rows_by_file(numbers: range, rare: range) -> dict[str, list[tuple[object, ...]]]:
    random, count = np.random.default_rng(numbers.start), len(numbers)
    ids = list(map(record_id, numbers))
    texts = [
        f"{RARE_WORD.capitalize()}: {text}" if number in rare else text
        for number, text in zip(numbers, sentences(count, random), strict=True)
    ]
    tones = random.choice(len(LABELS), count, p=LABEL_SHARES)
    first, second, third = (_coder(tones, random) for _ in range(3))
    references = [
        one if one == other else "" if luck < UNRECONCILED_SHARE else LABELS[tone]
        for one, other, tone, luck in zip(first, second, tones, random.random(count), strict=True)
    ]
    documents = [number // SENTENCES_PER_DOCUMENT for number in numbers]
    splits = [SPLITS[document % len(SPLITS)] for document in documents]
    sittings = [CHAMBERS[document // len(SPLITS) % len(CHAMBERS)] for document in documents]
    scores = (1 / (1 + np.exp(tones - 1.5 + random.normal(0, 1.2, count)))).round(6).tolist()
    return {
        "labels.csv": list(
            zip(ids, texts, documents, splits, sittings, first, second, references, strict=True)
        ),
        "third_coder.csv": list(zip(ids, texts, third, strict=True)),
        "scores.csv": list(zip(ids, scores, strict=True)),
    }


def write_corpus(folder: Path, count: int, first_number: int = 1) -> None:
    numbers = range(first_number, first_number + count)
    rare = numbers[count // RARE_SENTENCES - 1 :: count // RARE_SENTENCES]
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, count, ROWS_PER_STEP):
        for name, rows in rows_by_file(numbers[start : start + ROWS_PER_STEP], rare).items():
            with (folder / name).open("a" if start else "w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows if start else [HEADERS[name], *rows])


if __name__ == "__main__":
    write_corpus(Path(sys.argv[1]), *map(int, sys.argv[2:]))
