"""The commands that read a whole corpus with a history."""

from benchmarks.cast import CORPUS
from benchmarks.figures import middle_run
from benchmarks.run import Run


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home:
        for command in ("confusion", "export_labels", "export_audit", "verify_audit"):
            run.record(command, middle_run([home.command(command, CORPUS) for _ in range(run.repeats)]))
