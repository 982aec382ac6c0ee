"""Making the database, the import commands into an empty one, and the way from a file to its first page."""

from benchmarks.cast import ADMIN, RARE_WORD
from benchmarks.figures import Figures, latencies, middle_run
from benchmarks.processes import Server
from benchmarks.run import Run

RARE_HITS = 5


def _first_search(server: Server) -> Figures:
    """While the server is still completing the search index."""
    client = server.client()

    def search(_: int) -> None:
        if (hits := len(client.api(f"sentences?q={RARE_WORD}")["items"])) != RARE_HITS:
            raise RuntimeError(f"The search found {hits} of {RARE_HITS} sentences.")

    return server.series(search, count=1)


def measure(run: Run) -> None:
    files, setups, labels, predictions, first_pages = run.homes.files(run.size), [], [], [], []
    searches = []
    for _ in range(run.repeats):
        with run.homes.empty() as home:
            setups.append(home.command("migrate"))
            home.command("add_user", ADMIN, "--superuser")
            labels.append(home.import_corpus(files))
            with home.serving() as server:
                first_pages.append(setups[-1]["median_ms"] + labels[-1]["median_ms"] + server.start_ms)
                searches.append(_first_search(server))
            predictions.append(home.import_scores(files))
    run.record("make the database", middle_run(setups))
    run.record("import", middle_run(labels))
    run.record("from a file to the first page", latencies(first_pages))
    run.record("search right after the import, rare word (API)", middle_run(searches))
    run.record("import predictions", middle_run(predictions))
