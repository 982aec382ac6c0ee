"""Two hundred reviewers on two servers that share a database, each confirming every five seconds."""

import time

from benchmarks.cast import CORPUS
from benchmarks.crowd import Crowd
from benchmarks.run import Run

NAMES = [f"colleague{number}" for number in range(1, 201)]
PAUSE_SECONDS, SECONDS = 5, 60


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home:
        home.script("inside.reviewers", *NAMES)
        with home.serving() as first, home.serving() as second:
            crowd = Crowd(first, second)
            people = [*map(crowd.reviewer, NAMES), crowd.watcher(), crowd.watcher(), crowd.corrector()]
            crowd.act_during(lambda: time.sleep(SECONDS), people, pause=PAUSE_SECONDS)
            crowd.report(run, sentences=run.size)
        home.command("verify_audit", CORPUS)
