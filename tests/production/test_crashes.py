"""The server and an import are killed at random moments. `make crash-test` runs 100 rounds."""

import json
import os
import random
import signal
import subprocess
import threading
import time
from contextlib import suppress
from itertools import count

import requests

from tests.installation import write_labels

ROUNDS = int(os.environ.get("CRASH_ROUNDS", 3))
ROWS = 12_000
SECOND_SAMPLE = 60


def keep_writing(server, tokens, kind, serial, acknowledged):
    """Until the server dies. Each reason is unique, and is noted with its entry once acknowledged."""

    def send(token, route, body, reason):
        answer = server.api(token, route, body)
        if answer.ok:
            acknowledged[reason] = answer.json()["entry"]
        return answer

    with suppress(requests.RequestException):
        rule = server.api(tokens[0], "rules").json()[-1]["rule"]
        for number in serial:
            reason = f"{kind} {number}"
            if kind == "rule":
                send(tokens[0], "rules", {"rule": rule | {"instructions": reason}, "reason": reason}, reason)
                continue
            objection = {"label": rule["labels"][number // 120 % 6]["name"], "justification": reason}
            filed = send(tokens[0], f"sentences/sample-{number % 120 + 1:03d}/objections", objection, reason)
            if filed.ok:
                reason = f"decided {number}"
                send(
                    tokens[1],
                    f"objections/{filed.json()['id']}/decision",
                    {"outcome": "upheld", "reason": reason},
                    reason,
                )


def test_every_acknowledged_write_survives_a_kill_and_no_half_write_does(installation, tmp_path):
    chance, serial, acknowledged = random.Random(7), count(), {}
    quiet = {"stderr": subprocess.DEVNULL, "start_new_session": True}
    server = installation.serve(**quiet)
    tokens = [installation.token(name) for name in "ab"]
    for round_ in range(ROUNDS):
        file = write_labels(tmp_path / "labels.csv", f"round{round_}", ROWS)
        importing = installation.start(
            "import_labels", file, "--corpus", "sample", stderr=subprocess.PIPE, stdout=subprocess.DEVNULL
        )
        writers = [
            threading.Thread(target=keep_writing, args=(server, tokens, kind, serial, acknowledged))
            for kind in ("case", "case", "rule")
        ]
        for writer in writers:
            writer.start()
        next(line for line in importing.stderr if b"Storing" in line)
        time.sleep(chance.uniform(0, 0.8))
        os.killpg(server.process.pid, signal.SIGKILL)
        importing.kill()
        finished = importing.wait() == 0
        for writer in writers:
            writer.join()

        reasons = "SELECT text, number FROM annotations_remark JOIN annotations_entry ON id = entry_id"
        assert acknowledged.items() <= dict(installation.sql(reasons)).items()
        # Spares the next round the wait for the dead import's lease.
        installation.sql("UPDATE annotations_batch SET heartbeat = NULL")
        server = installation.serve(**quiet)
        visible = server.api(tokens[0], f"sentences?q=round{round_}.&total=true&limit=1").json()["total"]
        assert visible == ROWS if finished else visible in (0, ROWS)
        if round_ % 10 == 0:
            installation.run("verify_audit", "sample")

    installation.run("import_labels", file, "--corpus", "sample")
    assert len(acknowledged) > ROUNDS
    assert "verifies" in installation.run("verify_audit", "sample").stdout
    figures = json.loads(installation.run("confusion", "sample", "--split", "all", "--json").stdout)
    counted = sum(figures[name] for name in ("tp", "fp", "fn", "tn", "excluded"))
    assert installation.sql("SELECT count(*) FROM annotations_sentence") == [(counted + SECOND_SAMPLE,)]
    assert counted % ROWS == 120
