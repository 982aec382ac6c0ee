"""A trail with as many entries as the corpus has sentences."""

from benchmarks.cast import CORPUS
from benchmarks.run import Run


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home:
        home.script("inside.long_trail", run.size)
        for command in ("export_audit", "verify_audit"):
            run.record(command, home.command(command, CORPUS))
