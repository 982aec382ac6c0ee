"""Making the database, the import commands into an empty one, and the way from a file to its first page."""

from benchmarks.cast import ADMIN
from benchmarks.figures import latencies, middle_run
from benchmarks.run import Run


def measure(run: Run) -> None:
    files, setups, labels, predictions, first_pages = run.homes.files(run.size), [], [], [], []
    for _ in range(run.repeats):
        with run.homes.empty() as home:
            setups.append(home.command("migrate"))
            home.command("add_user", ADMIN, "--superuser")
            labels.append(home.import_corpus(files))
            with home.serving() as server:
                first_pages.append(setups[-1]["median_ms"] + labels[-1]["median_ms"] + server.start_ms)
            predictions.append(home.import_scores(files))
    run.record("make the database", middle_run(setups))
    run.record("import", middle_run(labels))
    run.record("from a file to the first page", latencies(first_pages))
    run.record("import predictions", middle_run(predictions))
