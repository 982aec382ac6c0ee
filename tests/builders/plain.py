"""The plainest corpora: one question, and a file with a few columns."""

import json

from tests.builders.questions import labels
from tests.desk import Desk, command

SIZE, BLAMED = 30, 10


def plain_corpus(folder, columns=("label",), *, target=(), differing=False):
    """Every column holds the same labels, unless the last is `differing`."""
    rows = [["id", "text", *columns]]
    for n in range(SIZE):
        label, other = ("blame", "praise") if n < BLAMED else ("praise", "blame")
        given = [other if differing and name == columns[-1] else label for name in columns]
        rows.append([f"s{n}", f"Text {n}.", *given])
    file, rule = folder / "plain.csv", folder / "rule.json"
    file.write_text("".join(",".join(row) + "\n" for row in rows))
    rule.write_text(json.dumps({"labels": labels("praise", "blame"), "target": list(target)}))
    command("import_labels", file, "--corpus", "plain", "--rule", rule)
    desk = Desk("plain")
    desk.seat_the_cast()
    return desk
