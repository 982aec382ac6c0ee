"""Measures Prigovor, prints Markdown tables and saves the figures as JSON."""

import json
import os
import platform
import sqlite3
import sys
import traceback
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from benchmarks.homes import Homes
from benchmarks.postgres import PostgresHomes
from benchmarks.processes import ROOT
from benchmarks.run import Run
from benchmarks.tables import table

SIZES = [2_698, 100_000, 1_000_000]
# Each part's title and usual sizes.
PARTS = {
    "imports": ("Importing", SIZES),
    "long_documents": ("Importing documents of 20,000 characters", [4_000]),
    "tasks": ("Everyday tasks", SIZES),
    "commands": ("Commands", SIZES),
    "pages": ("Every other page", [1_000_000]),
    "long_trail": ("An entry for each sentence", [1_000_000]),
    "known_sentences": ("Adding labels to known sentences", [100_000]),
    "second_look": ("Ranking references by doubt", [100_000]),
    "shapes": ("Other shapes of data", [100_000]),
    "by_model": ("Routed by a model", [1_000_000]),
    "load": ("Under load", [100_000]),
    "two_servers": ("Two servers", [100_000]),
    # Last, because they load large libraries, and a command's peak memory starts from its parent's.
    "wrong_labels": ("Finding wrong references", [2_600]),
    "features": ("Other features, by interface", [10_000, 100_000]),
}


def _options() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS), help="default: all")
    parser.add_argument("--sizes", nargs="+", type=int, metavar="SENTENCES", help="default: each part's own")
    parser.add_argument("--rivals", type=Path, metavar="DIR", help="holds files such as potato-100000.json")
    parser.add_argument("--postgres", metavar="URL", help="a server on which databases may be made")
    parser.add_argument("--homes", type=Path, metavar="DIR", default=ROOT / "build" / "bench")
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: results.json among the homes")
    parser.add_argument("--show", type=Path, metavar="FILE", help="only print the tables of an earlier run")
    return parser.parse_args()


def _machine(postgres: str | None) -> str:
    database = "PostgreSQL" if postgres else f"SQLite {sqlite3.sqlite_version}"
    return (
        f"{os.cpu_count()} cores ({platform.machine()}), {psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}, {database}; "
        f"load average {os.getloadavg()[0]:.1f} at the start"
    )


def _measure(options: Namespace) -> dict[str, Any]:
    """A part that fails keeps what it had measured, and the others still run."""
    homes = PostgresHomes(options.homes, options.postgres) if options.postgres else Homes(options.homes)
    results: dict[str, Any] = {"machine": _machine(options.postgres), "runs": []}
    for part in options.parts:
        for size in options.sizes or PARTS[part][1]:
            run = Run(homes, size)
            try:
                import_module(f"benchmarks.parts.{part}").measure(run)
                failed = any(figures.get("errors") or figures.get("lost") for figures in run.figures.values())
            except Exception:
                traceback.print_exc()
                failed = True
            results["runs"].append({"part": part, "size": size, "failed": failed, "tasks": run.figures})
            (options.output or homes.folder / "results.json").write_text(json.dumps(results, indent=1))
    return results


def main() -> None:
    options = _options()
    results = json.loads(options.show.read_text()) if options.show else _measure(options)
    print(results["machine"])
    for run in results["runs"]:
        print(f"\n### {PARTS[run['part']][0]}, {run['size']:,} sentences{' (FAILED)' * run['failed']}\n")
        print(*table(run["size"], run["tasks"], options.rivals), sep="\n")
    sys.exit(any(run["failed"] for run in results["runs"]))


if __name__ == "__main__":
    main()
