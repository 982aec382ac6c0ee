"""Scripts that have only an address and a token, against a real server."""

import re
import subprocess
import sys

import pandas as pd

import prigovor
from tests.builders.webhooks import Receiver
from tests.installation import ROOT


def test_the_notebook_page_prints_what_it_says_and_needs_no_django(installation):
    env = {"TOKEN": installation.token("analyst"), "PRIGOVOR_URL": installation.serve().url}
    code = "".join(re.findall(r"```python\n(.*?)```", (ROOT / "docs/notebooks.md").read_text(), re.DOTALL))
    without_django = "import sys; sys.modules['django'] = sys.modules['annotations'] = None\n"
    done = subprocess.run(
        [sys.executable, "-c", without_django + code],
        env=installation.env | env,
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    said = re.findall(r"^print\(.*  # (.*)$", code, re.MULTILINE)
    assert (done.returncode, done.stdout.splitlines()) == (0, said), done.stderr


def test_the_guides_script_runs_on_a_day_twice_and_on_a_day_without_texts(
    installation, tmp_path, monkeypatch
):
    guide = (ROOT / "docs/guide-desk.md").read_text()
    setup, script = (re.search(rf"(?s)```{kind}\n(.*?)```", guide)[1] for kind in ("sh", "python"))
    monkeypatch.chdir(tmp_path)
    for day, rows in {
        "monday": "001,A disgrace.,0.9\n",
        "tuesday": "002,Thanks.,0.1\n",
        "sunday": "",
    }.items():
        (tmp_path / f"{day}.csv").write_text(f"id,text,score\n{rows}")
    token = [installation.run(*line.split()[1:]).stdout for line in setup.splitlines()][-1]
    monkeypatch.setenv("TOKEN", token)
    monkeypatch.setenv("PRIGOVOR_URL", url := installation.serve().url)
    for day in ("tuesday", "tuesday", "sunday"):
        monkeypatch.setattr(sys, "argv", ["daily.py", f"{day}.csv"])
        exec(script, {})
    scores = prigovor.connect(url, token).corpus("desk").sentences(model="tone")["score"]
    assert scores.to_dict() == {"001": 0.9, "002": 0.1}
    assert (tmp_path / "last-entry.txt").read_text() == str(scores.attrs["entry"])


def test_a_script_runs_a_desk_for_two_days_under_a_path_prefix(installation):
    installation.env["PRIGOVOR_URL"] = "http://prigovor.example.org/tools/prigovor"
    url = f"{installation.serve().url}/tools/prigovor"
    site = prigovor.connect(url, installation.token("operator"))
    monday = pd.DataFrame({"id": [1, 2], "text": ["A disgrace.", "What a joy."], "score": [0.9, 0.6]})
    tuesday = pd.DataFrame({"id": [3, 4], "text": ["Shame on you.", "Thanks."], "score": [0.8, 0.1]})
    operator = site.create_corpus("desk", monday[["id", "text"]], labels=["bad", "good"], target=["bad"])
    roles = ["--corpus", "desk", "--role", "admin", "reviewer"]
    token = installation.run("add_user", "script", *roles, "--token", "--only", "desk", "--days", 7).stdout
    desk = prigovor.connect(url, token).corpus("desk")

    def contest(record_id, outcome):
        case = desk.post(f"sentences/{record_id}/objections", label="good", justification="It is meant well.")
        operator.post(f"objections/{case['id']}/decision", outcome=outcome, reason=f"So {outcome}.")

    def decided(cases):
        return cases[["record_id", "status", "reason"]].values.tolist()

    with Receiver() as receiver:
        receiver.secret = operator.post("webhooks", url=receiver.url)["secret"]
        desk.add_predictions(monday[["id", "score"]], model="tone", add=True)
        desk.post("policies", model="tone", votes=["bad"], threshold=0.5, purpose="Tone.", reason="A model.")
        contest("2", "upheld")
        first_run = desk.objections()
        assert decided(first_run) == [["2", "upheld", "So upheld."]]

        assert desk.add(tuesday[["id", "text"]]).counts["sentences"] == 2
        assert desk.add_predictions(tuesday[["id", "score"]], model="tone", add=True)["version"] == 1
        assert desk.sentences()["sent"].to_dict() == {"1": True, "2": True, "3": True, "4": False}
        contest("3", "rejected")
        assert decided(desk.objections(since=first_run.attrs["entry"])) == [["3", "rejected", "So rejected."]]
        assert desk.sentences()["reference"].dropna().to_dict() == {"2": "good"}
        heard = [receiver.next() for _ in range(5)]

    filed, decision = "objection.filed", "objection.decided"
    assert [each["type"] for each in heard] == [filed, decision, "reference.changed", filed, decision]
    assert [(each["record_id"], each["new"]) for each in heard[2]["data"]["changes"]] == [("2", "good")]
    installation.run("verify_audit", "desk")
