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


def _from_nothing(run: Run) -> tuple[float, Figures]:
    """The time to the first page, and the first search. On SQLite the import makes the database."""
    files = run.homes.files(run.size)
    with run.homes.empty() as home:
        steps = [home.command("migrate")] if "DATABASE_URL" in home.environment else []
        steps.append(home.import_corpus(files))
        home.command("add_user", ADMIN, "--superuser")
        with home.serving() as server:
            return sum(step["median_ms"] for step in steps) + server.start_ms, _first_search(server)


def measure(run: Run) -> None:
    files, setups, labels, predictions = run.homes.files(run.size), [], [], []
    for _ in range(run.repeats):
        with run.homes.empty() as home:
            setups.append(home.command("migrate"))
            labels.append(home.import_corpus(files))
            predictions.append(home.import_scores(files))
    first_pages, searches = map(list, zip(*(_from_nothing(run) for _ in range(run.repeats)), strict=True))
    run.record("make the database", middle_run(setups))
    run.record("import", middle_run(labels))
    run.record("from a file to the first page", latencies(first_pages))
    run.record("search right after the import, rare word (API)", middle_run(searches))
    run.record("import predictions", middle_run(predictions))
