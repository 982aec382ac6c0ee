"""Keeps a small database of this version, which every later version must open whole.

Run it once for a release that changes what is stored: python -m tests.releases.keep VERSION
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.installation import Installation

FILL = "from tests.releases.contents import fill; print(fill())"
OTHER_CORPORA = ("sample-library", "desk")


def figures_at(installation, entry):
    answer = json.loads(installation.run("confusion", "sample", "--as-of", entry, "--json").stdout)
    return [answer[cell] for cell in ("tp", "fp", "fn", "tn", "excluded")]


def keep(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as home:
        made = Installation(Path(home))
        made.run("migrate")
        head = int(made.run("shell", "--no-imports", "--command", FILL).stdout)
        made.run("export_audit", "sample", "-o", folder / "trail.csv")
        for corpus in OTHER_CORPORA:
            made.run("export_audit", corpus, "-o", folder / f"{corpus}.trail.csv")
        figures = {entry: figures_at(made, entry) for entry in (2, head)}
        (folder / "figures.json").write_text(json.dumps(figures) + "\n")
        made.run("backup", folder / "prigovor.sqlite3")
    with closing(sqlite3.connect(folder / "prigovor.sqlite3")) as database:
        database.execute("VACUUM")


if __name__ == "__main__":
    keep(Path(__file__).parent / sys.argv[1])
