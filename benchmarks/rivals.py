"""The rivals' figures, from a folder of files such as potato-100000.json."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

NAMES = {"potato": "Potato", "doccano": "doccano", "labelstudio": "Label Studio"}
# For each of our tasks, what the rivals' files call it. Names joined by a space are steps that add up.
TASKS = {
    "import": ("import", "import_coder1"),
    "from a file to the first page": ("import first_start_with_data", "first_start import_coder1"),
    "list, first page": ("list_first",),
    "list, 90% deep": ("list_deep",),
    "filter by a coder's label": ("list_label",),
    "search (API)": ("list_search",),
    "open a sentence": ("open_item", "open_item_veteran"),
    "submit a label (API)": ("submit_label", "submit_label_veteran"),
    "disagreement queue": ("adjudication_queue",),
    "CSV export": ("export_csv",),
    "export_labels": ("export_csv",),
    "cold review page": ("cold_load",),
    "start to first page": ("first_start", "first_start_with_data"),
}


class Rival(NamedTuple):
    ms: float
    name: str
    peak_mib: float | None
    bytes: float | None  # of a cold page


def _rival(name: str, figures: dict[str, Any]) -> Rival:
    peak = figures.get("peak_rss_mib")
    if "interactive_ms" in figures:
        return Rival(figures["interactive_ms"], name, peak, figures["bytes"])
    if "wall_s" in figures:
        return Rival(figures["wall_s"] * 1000, name, peak, None)
    # Its server waits about 40 ms before each answer, which would flatter us.
    if name == "Label Studio":
        return Rival(figures["cpu_ms_mean"], f"{name}, CPU", peak, None)
    return Rival(figures["median_ms"], name, peak, None)


def rivals_at(folder: Path, size: int, task: str) -> Iterator[Rival]:
    """Those that finished the task."""
    for path in sorted(folder.glob(f"*-{size}.json")):
        stem = path.stem.removesuffix(f"-{size}")
        name, measured = NAMES.get(stem.replace("-", "").replace("_", ""), stem), json.loads(path.read_text())
        finished = {
            key: figures
            for key, figures in measured.items()
            if isinstance(figures, dict) and not figures.keys() & {"capped", "error"}
        }
        for keys in map(str.split, TASKS.get(task, ())):
            if finished.keys() >= set(keys):
                steps = [_rival(name, finished[key]) for key in keys]
                yield steps[-1]._replace(ms=sum(step.ms for step in steps))
