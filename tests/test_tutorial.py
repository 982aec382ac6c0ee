import re
import shlex
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.installation import ROOT


def do_what_the_pages_do(installation):
    server = installation.serve()
    reviewer = installation.run("add_user", "reviewer", "--token").stdout.strip()
    objection = {"label": "M_Negative", "justification": "Both coders hear criticism."}
    filed = server.api(reviewer, "sentences/train-2089/objections", objection, "parlasent-hr").json()
    decision = {"outcome": "upheld", "reason": "So do I."}
    server.api(installation.token("me"), f"objections/{filed['id']}/decision", decision, "parlasent-hr")


def test_the_tutorials_commands_print_what_it_says(installation, parlasent_dir, tmp_path, monkeypatch):
    publisher = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=parlasent_dir)
    )
    threading.Thread(target=installation.enter_context(publisher).serve_forever, daemon=True).start()
    installation.callback(publisher.shutdown)
    installation.env["PRIGOVOR_PARLASENT_URL"] = f"http://127.0.0.1:{publisher.server_port}"
    monkeypatch.chdir(tmp_path)

    steps = re.findall(
        r"^\$ \S+ manage.py (.*)\n([^$`]*)", (ROOT / "docs/tutorial.md").read_text(), re.MULTILINE
    )
    for line, expected in steps:
        assert expected in installation.run(*shlex.split(line)).stdout
        if line.startswith("add_user"):
            do_what_the_pages_do(installation)
    assert len(steps) == 7
