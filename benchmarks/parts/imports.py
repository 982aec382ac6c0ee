"""Making the database, and the import commands into an empty one."""

from benchmarks.figures import middle_run
from benchmarks.run import Run


def measure(run: Run) -> None:
    files, setups, labels, predictions = run.homes.files(run.size), [], [], []
    for _ in range(run.repeats):
        with run.homes.empty() as home:
            setups.append(home.command("migrate"))
            labels.append(home.import_corpus(files))
            predictions.append(home.import_scores(files))
    run.record("make the database", middle_run(setups))
    run.record("import", middle_run(labels))
    run.record("import predictions", middle_run(predictions))
