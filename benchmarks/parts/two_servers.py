"""Two hundred reviewers on two servers that share a database, each confirming one sentence after another."""

import time

from benchmarks.cast import CORPUS
from benchmarks.crowd import Crowd
from benchmarks.run import Run

NAMES = [f"colleague{number}" for number in range(1, 201)]
PAUSES, SECONDS = (10, 5), 60


def _at_a_pace(run: Run, pause: int) -> None:
    with run.homes.copy(run.size) as home:
        home.script("inside.reviewers", *NAMES)
        with home.serving() as first, home.serving() as second:
            crowd = Crowd(first, second)
            people = [*map(crowd.reviewer, NAMES), crowd.watcher(), crowd.watcher(), crowd.corrector()]
            crowd.act_during(lambda: time.sleep(SECONDS), people, pause=pause)
            crowd.report(run, sentences=run.size, pause=pause)
        home.command("verify_audit", CORPUS)


def measure(run: Run) -> None:
    for pause in PAUSES:
        _at_a_pace(run, pause)
