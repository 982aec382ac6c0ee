"""A run's figures as Markdown."""

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.figures import Figures
from benchmarks.rivals import Rival, rivals_at


def duration(ms: float) -> str:
    return f"{ms / 1000:.2f} s" if ms >= 1000 else f"{ms:.0f} ms" if ms >= 100 else f"{ms:.1f} ms"


def _memory(mib: float) -> str:
    return f"{mib:,.0f} MiB"


def _transfer(size: float) -> str:
    return f"{size / 1000:,.0f} KB"


COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "median_ms": ("median", duration),
    "p95_ms": ("p95", duration),
    "slowest_ms": ("slowest", duration),
    "cpu_ms": ("CPU", duration),
    "peak_mib": ("peak memory", _memory),
    "bytes": ("transferred", _transfer),
    "a_second": ("a second", "{:.1f}".format),
    "n": ("n", "{:,.0f}".format),
    "acknowledged": ("writes", "{:,.0f}".format),
    "errors": ("errors", "{:,.0f}".format),
    "lost": ("lost", "{:,.0f}".format),
    "wrong": ("wrong in all", "{:.0f}".format),
    "import_order": ("import order", "{:.0f}".format),
    "cleanlab": ("cleanlab, mean", "{:.1f}".format),
    "cleanlab_best": ("cleanlab, best", "{:.0f}".format),
    "by_text": ("Prigovor", "{:.0f}".format),
    "with_coder": ("with the other coder", "{:.0f}".format),
}


def _comparison(ours: Figures, rivals: list[Rival]) -> dict[str, str]:
    if not rivals:
        return {}
    fastest = min(rivals, key=lambda rival: rival.ms)
    best, ratio = f"{fastest.name} {duration(fastest.ms)}", f"{fastest.ms / ours['median_ms']:.2f}×"
    if fastest.peak_mib and "peak_mib" in ours:
        best += f", {_memory(fastest.peak_mib)}"
    if sizes := [(rival.bytes, rival.name) for rival in rivals if rival.bytes]:
        size, name = min(sizes)
        best += f"; {name} {_transfer(size)}"
        ratio += f"; {size / ours['bytes']:.1f}×"
    return {"fastest rival": best, "ratio": ratio}


def table(size: int, tasks: dict[str, Figures], rivals: Path | None) -> Iterator[str]:
    rows = [
        {"task": task}
        | {title: show(figures[name]) for name, (title, show) in COLUMNS.items() if name in figures}
        | _comparison(figures, list(rivals_at(rivals, size, task)) if rivals else [])
        for task, figures in tasks.items()
    ]
    titles = ["task", *(title for title, _show in COLUMNS.values()), "fastest rival", "ratio"]
    titles = [title for title in titles if any(title in row for row in rows)]
    yield f"| {' | '.join(titles)} |"
    yield "|---|" + "--:|" * (len(titles) - 1)
    for row in rows:
        yield f"| {' | '.join(row.get(title, '') for title in titles)} |"
