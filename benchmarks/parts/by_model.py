"""The everyday tasks where the policy routes by a model's scores."""

from benchmarks.cast import LABELS, MODEL
from benchmarks.everyday import measure_everyday
from benchmarks.run import Run

POLICY = {
    "model": MODEL,
    "votes": LABELS[:2],
    "threshold": 0.5,
    "purpose": "Review.",
    "reason": "It is ready.",
}


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home:
        with home.serving() as server:
            server.client().api("policies", POLICY)
        measure_everyday(run, home, "by a model", ["confusion/", "review/?order=score"])
