"""Fifty reviewers and fifty open confusion pages, each acting once a second while a large import runs."""

from benchmarks.cast import CORPUS, REVIEWERS
from benchmarks.crowd import Crowd
from benchmarks.run import Run

IMPORTED_PER_SENTENCE = 3


def measure(run: Run) -> None:
    added = run.size * IMPORTED_PER_SENTENCE
    file = run.homes.files(added, first_number=run.size + 1) / "labels.csv"
    with run.homes.copy(run.size) as home, home.serving() as server:
        crowd = Crowd(server)
        people = [person for name in REVIEWERS for person in (crowd.reviewer(name), crowd.watcher())]
        crowd.act_during(
            lambda: run.record(f"import {added:,} more", home.import_labels(file, "--keep", "sitting")),
            [*people, crowd.corrector()],
            pause=1,
        )
        crowd.report(run, sentences=run.size + added)
        home.command("verify_audit", CORPUS)
