"""Importing long documents. Run with a folder and a size, this writes their file."""

import json
import sys
from pathlib import Path

from benchmarks.run import Run


def measure(run: Run) -> None:
    with run.homes.empty() as home:
        # In its own process, since a command's peak memory starts from its parent's.
        file, *options = json.loads(home.script("parts.long_documents", home.path, run.size))
        home.command("migrate")
        run.record(f"import {Path(file).stat().st_size / 1e6:.0f} MB", home.import_labels(file, *options))


if __name__ == "__main__":
    from benchmarks.shapes import long_documents

    [arguments] = long_documents(Path(sys.argv[1]), int(sys.argv[2]))
    print(json.dumps(arguments, default=str))
