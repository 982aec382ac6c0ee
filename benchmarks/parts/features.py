"""Checking models, running a team and moving data, through each interface that has them."""

import time
from collections.abc import Callable

import pandas as pd

import prigovor
from benchmarks.cast import ADMIN, CORPUS, MODEL
from benchmarks.figures import latencies
from benchmarks.processes import Home, Server
from benchmarks.run import Run

PAGES = """
models/ models/compare/?first={model}&second=built-in second-look/ review/?order=doubt&model={model}
spot-checks/ spot-checks/1/ labels.parquet labels.dta
"""
ROUTES = """
comparison?first={model}&second=built-in second-look review-queue?order=score&model={model} spot-checks/1
agreement reliability majority
"""
A_DAY = 500


def _commands(run: Run, home: Home) -> None:
    def timed(name: str, *arguments: object, what: str = "") -> None:
        run.record(f"`{name}` {what}".strip(), home.command(name, *arguments))

    day = run.homes.files(A_DAY, first_number=2 * run.size)
    timed("second_look", CORPUS, "--json")
    timed("store_text_model", CORPUS)
    timed("compare_models", CORPUS, MODEL, "built-in")
    timed("import_labels", day / "labels.csv", "--corpus", CORPUS, what="of a day")
    timed(
        "import_predictions",
        day / "scores.csv",
        "--corpus",
        CORPUS,
        "--model",
        MODEL,
        "--add",
        what="of a day",
    )
    for format in ("parquet", "dta"):
        file = home.path / f"labels.{format}"
        timed("export_labels", CORPUS, "--format", format, "-o", file, what=f"as {format}")
        timed("import_labels", file, "--corpus", format, what=f"from {format}")
    timed("add_round", CORPUS, "First", "--coders", ADMIN)
    timed("erase_text", "dta", "s-0000001", "--reason", "Asked for.")
    timed("withdraw_import", "dta", 2, "--reason", "The wrong file.")
    timed("export_corpus", CORPUS, "-o", home.path / "whole.zip")
    timed("import_corpus", home.path / "whole.zip", "--corpus", "received")


def _client(run: Run, home: Home, server: Server) -> None:
    def timed(name: str, call: Callable[[], object]) -> None:
        start = time.perf_counter()
        call()
        run.record(f"client: `{name}`", latencies([(time.perf_counter() - start) * 1000]))

    files, site = run.homes.files(run.size), prigovor.connect(server.url, home.keys[ADMIN]["token"])
    labels, scores = pd.read_csv(files / "labels.csv"), pd.read_csv(files / "scores.csv")
    timed("create_corpus", lambda: site.create_corpus("notebook", labels, target=["Negative"]))
    timed("add_predictions", lambda: site.corpus("notebook").add_predictions(scores, model=MODEL))
    for name in ("sentences", "labels", "objections", "trail", "confusion"):
        timed(name, getattr(site.corpus(CORPUS), name))


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home:
        _commands(run, home)
        with home.serving() as server:
            client = server.client()
            for path in PAGES.format(model=MODEL).split():
                run.record(f"page: `/{path}`", server.repeat(client.page, path, count=3, seconds=2))
            for route in ROUTES.format(model=MODEL).split():
                run.record(f"API: `{route}`", server.repeat(client.api, route, count=3, seconds=2))
            _client(run, home, server)
