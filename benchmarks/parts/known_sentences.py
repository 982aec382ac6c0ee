"""An import that adds a third coder's label to every sentence, and how long that keeps a writer waiting."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.cast import LABELS, record_id
from benchmarks.figures import latencies
from benchmarks.run import Run

PAUSE_SECONDS = 0.1


def measure(run: Run) -> None:
    file = run.homes.files(run.size) / "third_coder.csv"
    with run.homes.copy(run.size) as home, home.serving() as server, ThreadPoolExecutor() as pool:
        client, waits = server.client(), list[float]()
        importing = pool.submit(home.import_labels, file, "--coders", "coder3")
        while not importing.done():
            start = time.perf_counter()
            client.api(f"sentences/{record_id(len(waits) % run.size + 1)}/labels", {"label": LABELS[0]})
            waits.append((time.perf_counter() - start) * 1000)
            time.sleep(PAUSE_SECONDS)
        run.record("import a third coder", importing.result())
        run.record("submit a label meanwhile", latencies(waits))
