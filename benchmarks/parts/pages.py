"""Every other page of a corpus. The slowest of a page's few requests is usually the first."""

from benchmarks.cast import COMMON_WORD, MODEL
from benchmarks.run import Run

PATHS = """
sentences/?sort=text sentences/?sort=-record_id&page=1000 sentences/?sort=score sentences/?cell=fn
sentences/?attribute=sitting&value=hearing sentences/?coder=coder2 sentences/?as_of={earlier}
sentences/?q={word}&reference=Negative&page=100 sentences/?model={model}&cell=fp
sentences/?q=qx sentences/?q={word}&sort=text sentences/?sort=text&page=15000
sentences/?model={model}&sort=-score sentences/1/notice/
sentences/?disagree=yes&sort=text sentences/?model={model}&split=train&sort=-score
second-look/ coding/ coding/recode/ coding/setup/ inbox/ notices/
objections/ objections/?show=settled objections/1/
confusion/ confusion/?split=all confusion/?as_of={earlier} confusion/?model={model}
confusion/?model={model}&as_of={earlier} confusion/sensitivity/
thresholds/ thresholds/?model={model} thresholds/?model={model}&split=all
history/ history/changes/?from={earlier} agreement/
subgroups/ subgroups/?model={model} subgroups/simulator/
models/ models/1/ models/import/ monitoring/ monitoring/batches/
spot-checks/ spot-checks/1/ spot-checks/1/sentences/
report/ report/download/ passport/ members/ import/
rules/ rules/1/ rules/compare/ rules/new/ policies/ policies/new/
trail/ trail/?page=300 trail/?action=objection_upheld trail/?actor=reviewer7
"""


def measure(run: Run) -> None:
    with run.homes.copy(run.size) as home, home.serving() as server:
        client = server.client()
        paths = PATHS.format(earlier=client.head() // 10, model=MODEL, word=COMMON_WORD).split()
        for path in ["", *paths]:
            run.record(f"`/{path}`", server.repeat(client.page, path, count=5, seconds=2))
