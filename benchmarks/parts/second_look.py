"""Ranking every reference by doubt, and how long that keeps a writer waiting."""

import time
from concurrent.futures import ThreadPoolExecutor

from benchmarks.cast import CORPUS, LABELS, record_id
from benchmarks.figures import latencies
from benchmarks.run import Run

PAUSE_SECONDS = 0.2


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home, home.serving() as server, ThreadPoolExecutor() as pool:
        client, waits = server.client(), list[float]()
        ranking = pool.submit(home.command, "second_look", CORPUS, "--json")
        while not ranking.done():
            start = time.perf_counter()
            client.api(f"sentences/{record_id(len(waits) % run.size + 1)}/labels", {"label": LABELS[0]})
            waits.append((time.perf_counter() - start) * 1000)
            time.sleep(PAUSE_SECONDS)
        run.record("second_look", ranking.result())
        run.record("submit a label meanwhile", latencies(waits))
        run.record("store_text_model", home.command("store_text_model", CORPUS))
