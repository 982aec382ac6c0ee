"""Two servers, each a process of its own, on one database."""

import os
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

from tests.installation import Installation, write_labels

ROUNDS = 5


@dataclass
class Site:
    installation: Installation
    servers: list
    tokens: list
    admin: object

    def __post_init__(self):
        items = (
            self.servers[0].api(self.tokens[0], "sentences?disputed=no&reference=Negative").json()["items"]
        )
        items += (
            self.servers[0].api(self.tokens[0], "sentences?disputed=no&reference=Positive").json()["items"]
        )
        self.undisputed = [item["record_id"] for item in items]

    def get(self, route):
        return self.servers[0].api(self.tokens[0], route).json()

    def object(self, record_id, label="P_Neutral"):
        body = {"label": label, "justification": "j"}
        return self.servers[0].api(self.tokens[0], f"sentences/{record_id}/objections", body).json()

    def at_once(self, *requests, same_person=False, key=""):
        """One (route, body) to each server, from two people."""
        barrier = threading.Barrier(2)

        def send(side):
            barrier.wait()
            return self.servers[side].api(
                self.tokens[1 if same_person else side + 1], *requests[side], key=key
            )

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(send, range(2)))

    def verify(self):
        assert "verifies" in self.installation.run("verify_audit", "sample").stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory, _migrated_home, _migrated_database):
    home, url = tmp_path_factory.mktemp("races") / "home", os.environ.get("DATABASE_URL")
    with Installation(home, url, like=_migrated_home, template=_migrated_database) as installation:
        servers = [installation.serve() for _ in range(2)]
        admin = servers[0].first_admin()
        site = Site(installation, servers, [installation.token(name) for name in "abc"], admin)
        yield site
        site.verify()


def decision(objection, outcome="upheld", **more):
    return f"objections/{objection['id']}/decision", {"outcome": outcome, "reason": "r", **more}


def test_of_two_adjudicators_on_one_objection_exactly_one_decides(site):
    for _ in range(ROUNDS):
        objection = site.object(site.undisputed.pop())
        answers = site.at_once(decision(objection), decision(objection, "rejected"))
        assert sorted(answer.status_code for answer in answers) == [200, 409]
        case = site.get(f"objections/{objection['id']}")
        upheld = site.get(f"sentences/{objection['record_id']}")["reference"] == "P_Neutral"
        assert (len(case["entries"]), upheld) == (2, answers[0].ok)


def test_of_two_objections_upheld_on_one_sentence_the_second_is_overtaken(site):
    for _ in range(ROUNDS):
        record_id = site.undisputed.pop()
        cases = [site.object(record_id, label) for label in ("P_Neutral", "N_Neutral")]
        answers = site.at_once(*(decision(case, seen_entry=cases[1]["entry"]) for case in cases))
        assert sorted(answer.status_code for answer in answers) == [200, 409]
        won, lost = cases if answers[0].ok else cases[::-1]
        assert site.get(f"sentences/{record_id}")["reference"] == won["label"]
        assert [site.get(f"objections/{lost['id']}")[name] for name in ("status", "overtaken")] == [
            "open",
            True,
        ]


def test_a_decision_is_made_under_the_rule_that_its_maker_saw_or_not_at_all(site):
    for round_ in range(ROUNDS):
        objection, current = site.object(site.undisputed.pop()), site.get("rules")[-1]
        change = "rules", {"rule": current["rule"] | {"instructions": f"Round {round_}"}, "reason": "r"}
        decided, published = site.at_once(decision(objection, seen_entry=objection["entry"]), change)
        assert (published.status_code, decided.status_code in (200, 409)) == (201, True)
        versions = [entry["rule_version"] for entry in site.get(f"objections/{objection['id']}")["entries"]]
        assert versions == [current["version"]] * (2 if decided.ok else 1)


def test_a_double_submit_to_two_servers_acts_once(site):
    for _ in range(ROUNDS):
        record_id = site.undisputed.pop()
        request = f"sentences/{record_id}/objections", {"label": "P_Neutral", "justification": "j"}
        first, second = site.at_once(request, request, same_person=True, key=record_id)
        assert (first.status_code, first.json()) == (201, second.json())
        assert len(site.get(f"entries?record_id={record_id}")["items"]) == 1


def test_concurrent_decisions_on_two_servers_make_one_unbroken_trail(site):
    cases = [site.object(site.undisputed.pop()) for _ in range(10)]
    pairs = zip(cases[:5], cases[5:], strict=True)
    answers = [answer for pair in pairs for answer in site.at_once(*map(decision, pair))]
    head = cases[-1]["entry"]
    assert sorted(answer.json()["entry"] for answer in answers) == list(range(head + 1, head + 11))
    site.verify()


@pytest.mark.parametrize(("second", "added"), [("one", 9000), ("other", 18000)])
def test_two_imports_at_once_take_turns(site, tmp_path, second, added):
    before = site.get("confusion?split=train")["tp"]
    files = [
        write_labels(tmp_path / f"{n}.csv", f"{second}-{name}", 9000)
        for n, name in enumerate(("one", second))
    ]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    imports = [
        site.installation.start("import_labels", file, "--corpus", "sample", **quiet) for file in files
    ]
    assert [each.wait(120) for each in imports] == [0, 0]
    assert site.get("confusion?split=train")["tp"] == before + added


def test_an_import_started_on_one_server_is_followed_on_the_other(site):
    rows = (
        f'{{"sentence": "Sentence {n}.", "country": "HR", "document_id": {n}, "annotator1": "Negative"}}\n'
        for n in range(50)
    )
    one, other = site.servers
    upload = {"files": {"files": ("made-up.jsonl", "".join(rows))}, "allow_redirects": False}
    job = one.post(site.admin, f"{one.url}/import/parlasent/", {"country": "HR"}, **upload).headers[
        "Location"
    ]
    deadline = time.monotonic() + 60
    while "hx-trigger" in (page := site.admin.get(other.url + job).text) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert re.search(r"Import finished.*New sentences: 50\.", page, re.DOTALL)
