"""The everyday tasks, each timed as a new server's first request and then again."""

from collections.abc import Callable
from functools import partial

from benchmarks.cast import ADJUDICATOR, LABELS, record_id
from benchmarks.client import Client
from benchmarks.processes import Home, Server, Step
from benchmarks.run import Run

EVERYDAY = {
    "list": "sentences/",
    "filter by a coder's label": f"sentences/?coder_label={LABELS[1]}",
    "filter by a coder's name": "sentences/?coder=coder2",
    "list of all disagreements": "sentences/?disagree=yes",
    "disagreement queue": "reconciliation/",
    "review queue": "review/",
    "coding page": "coding/",
    "open a sentence": "sentences/1000/",
}
CORRECTIONS = 10


def _reading(path: str, client: Client) -> Step:
    return lambda _: client.page(path)


def _labelling(question: str, client: Client) -> Step:
    def label(i: int) -> None:
        answer = LABELS[i % len(LABELS)]
        client.api(f"sentences/{record_id(1000 + i)}/labels", {"answers": {question: answer}})

    return label


def _confirming(client: Client) -> Step:
    shown = [client.page(client.submit(client.page("review/")))]

    def confirm(_: int) -> None:
        shown[0] = client.page(client.submit(shown[0], step="confirm"))

    return confirm


def _corrections(run: Run, shape: str, server: Server) -> None:
    client, adjudicator = server.client(), server.client(ADJUDICATOR)
    undisputed = client.api(f"sentences?limit={CORRECTIONS}&split=validation&disputed=no")["items"]
    client.page("confusion/")

    def correct(i: int) -> None:
        adjudicator.uphold(client.object_to(undisputed[i]["record_id"]))

    figures = server.series(lambda _: client.page("confusion/"), before=correct, count=CORRECTIONS)
    run.record(f"{shape}: confusion after a correction", figures)


def _cold_then_warm(run: Run, home: Home, task: str, prepare: Callable[[Client], Step], count: int) -> None:
    with home.serving(first_page=False) as server:
        request = prepare(server.client())
        run.record(f"{task}, cold", server.series(request, count=1))
        run.record(task, server.series(lambda i: request(i + 1), count=count, seconds=2))


def measure_everyday(run: Run, home: Home, shape: str, pages: list[str], question: str = "label") -> None:
    """`pages` are the paths of others to time."""
    tasks: dict[str, Callable[[Client], Step]] = {
        **{task: partial(_reading, path) for task, path in EVERYDAY.items()},
        "submit a label (API)": partial(_labelling, question),
        "confirm, and open the next": _confirming,
    }
    for task, prepare in tasks.items():
        _cold_then_warm(run, home, f"{shape}: {task}", prepare, count=20)
    for path in ["", *pages]:
        _cold_then_warm(run, home, f"{shape}: `/{path}`", partial(_reading, path), count=3)
    with home.serving() as server:
        _corrections(run, shape, server)
