"""Fifty reviewers and fifty open confusion pages at work while a large import runs."""

from benchmarks.cast import CORPUS, REVIEWERS
from benchmarks.crowd import Crowd
from benchmarks.run import Run

IMPORTED_PER_SENTENCE = 3
PAUSES = (5, 1)  # seconds from one step to a person's next: a brisk pace, and one that nobody keeps


def _at_a_pace(run: Run, pause: int) -> None:
    added = run.size * IMPORTED_PER_SENTENCE
    file = run.homes.files(added, first_number=run.size + 1) / "labels.csv"
    task = f"every {pause} s: import {added:,} more"
    with run.homes.copy(run.size) as home, home.serving() as server:
        crowd = Crowd(server)
        people = [person for name in REVIEWERS for person in (crowd.reviewer(name), crowd.watcher())]
        crowd.act_during(
            lambda: run.record(task, home.import_labels(file, "--keep", "sitting")),
            [*people, crowd.corrector()],
            pause=pause,
        )
        crowd.report(run, sentences=run.size + added, pause=pause)
        home.command("verify_audit", CORPUS)


def measure(run: Run) -> None:
    for pause in PAUSES:
        _at_a_pace(run, pause)
