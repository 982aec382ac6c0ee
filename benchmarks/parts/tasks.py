"""The everyday tasks, over HTTP. The rivals are measured at the same ones."""

from benchmarks.browser import cold_load
from benchmarks.cast import ABSENT_WORD, ADJUDICATOR, COMMON_WORD, LABELS, RARE_WORD, record_id
from benchmarks.figures import latencies
from benchmarks.processes import Server
from benchmarks.run import Run

ROWS = 30
STARTS = 3


def _reads(run: Run, server: Server) -> None:
    client, middle = server.client(), run.size // 2
    pages = {
        "list, first page": "sentences/",
        "list, 90% deep": f"sentences/?page={int(run.size * 0.9) // ROWS}",
        "filter by a coder's label": f"sentences/?coder_label={LABELS[1]}",
        "disagreement queue": "reconciliation/",
        "list of all disagreements": "sentences/?disagree=yes",
        "review queue": "review/",
    }
    for task, path in pages.items():
        run.record(task, server.repeat(client.page, path))
    run.record("open a sentence", server.series(lambda i: client.page(f"sentences/{middle + i}/")))
    for kind, word in {"": COMMON_WORD, ", rare word": RARE_WORD, ", no hit": ABSENT_WORD}.items():
        run.record(f"search{kind} (API)", server.repeat(client.api, f"sentences?limit={ROWS}&q={word}"))
        run.record(f"search{kind} (page)", server.repeat(client.page, f"sentences/?q={word}"))
    run.record("CSV export", server.series(lambda _: client.download("labels.csv"), count=run.repeats))


def _writes(run: Run, server: Server) -> None:
    client, adjudicator = server.client(), server.client(ADJUDICATOR)

    def label(i: int) -> None:
        client.api(f"sentences/{record_id(run.size // 2 + i)}/labels", {"label": LABELS[i % len(LABELS)]})

    run.record("submit a label (API)", server.series(label))

    shown = [client.page(client.submit(client.page("review/")))]

    def confirm(_: int) -> None:
        shown[0] = client.page(client.submit(shown[0], step="confirm"))

    run.record("confirm, and open the next", server.series(confirm))
    run.record("cold review page", cold_load(shown[0].url, client.cookies, "label:has(input[name=label])"))
    run.record("cold line of text (the browser's floor)", cold_load(f"{server.url}/health/", {}, "pre"))

    undisputed = client.api(f"sentences?limit={ROWS}&split=validation&disputed=no")["items"]

    def correct(i: int) -> None:
        adjudicator.uphold(client.object_to(undisputed[i]["record_id"]))

    run.record(
        "confusion after a correction", server.series(lambda _: client.page("confusion/"), before=correct)
    )


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home:
        starts = []
        for _ in range(STARTS):
            with home.serving() as server:
                starts.append(server.start_ms)
        run.record("start to first page", latencies(starts))
        with home.serving() as server:
            _reads(run, server)
            _writes(run, server)
