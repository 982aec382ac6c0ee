"""The routes by which a script imports, exports and organises the work."""

import json
from datetime import timedelta
from io import BytesIO
from unittest.mock import Mock
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

import prigovor
from annotations.actions.accounts.tokens import issue_token
from annotations.actions.importing import jobs
from annotations.actions.importing.file_imports import ImportOptions
from annotations.management.commands.import_labels import Command
from annotations.models import Job
from tests.desk import Desk, command

TABLE = "id,text,ana\n1,Late again.,Negative\n2,Thank you.,Positive\n"


@pytest.fixture
def admin(desk):
    return Client(
        headers={"Authorization": f"Bearer {issue_token(User.objects.get(username='admin'), name='t')}"}
    )


def upload(client, route="desk/imports", table=TABLE, key="", form=(), **options):
    sent = {
        "file": SimpleUploadedFile("day.csv", table.encode()),
        "options": json.dumps(options),
        **dict(form),
    }
    answer = client.post(f"/api/v1/corpora/{route}", sent, headers={"Idempotency-Key": key})
    if answer.status_code != 202:
        return answer.status_code
    return client.get("/api/v1/corpora/{corpus}/jobs/{id}".format(**answer.json())).json()


def test_the_options_are_the_flags_of_the_command():
    parser = Command().create_parser("prigovor", "import_labels")
    usual = {each.dest for each in type(Command()).__base__().create_parser("prigovor", "any")._actions}
    assert {each.dest for each in parser._actions} - usual == {"files", "corpus", *ImportOptions.model_fields}


def test_a_dry_run_counts_what_the_import_then_stores(desk, admin):
    head, tried = desk.corpus.head, upload(admin, coders="ana", dry_run=True)
    assert (tried["status"], tried["entry"], desk.corpus.head) == ("done", None, head)
    stored = upload(admin, coders=["ana"])
    assert (stored["entry"], stored["counts"]["sentences"], stored["counts"]["coder_labels"]) == (
        head + 1,
        2,
        2,
    )
    assert (stored["counts"], stored["columns"]) == (
        tried["counts"],
        {"id": "id", "text": "text", "coders": ["ana"]},
    )
    assert desk.faults() == []


def test_a_misplaced_dry_run_is_refused_rather_than_stored(desk, admin):
    assert upload(admin, "desk/imports?dry_run=true") == 422
    assert upload(admin, form={"dry_run": "true"}) == 422
    assert upload(admin, dryrun=True) == 422
    assert upload(admin, question="\x00") == 422
    assert upload(admin, form={"options": "{"}) == 422
    assert admin.post("/api/v1/corpora/desk/imports", {}, "application/json").status_code == 422
    assert not Job.objects.exists()


def test_a_corpus_is_created_once_however_often_the_request_comes(desk, admin):
    first, again = (upload(admin, "?corpus=new", key="k", coders=["ana"]) for _ in range(2))
    assert (first, first["status"], Job.objects.count()) == (again, "done", 1)
    assert upload(admin, "?corpus=new", TABLE + "3,More.,Positive\n", key="k", coders=["ana"]) == 409
    assert upload(admin, "?corpus=NEW", coders=["ana"]) == 409
    assert Desk("new").actor("admin").has_role("admin")


def test_an_interrupted_import_runs_again_under_its_key(desk, admin):
    first = upload(admin, key="k", coders=["ana"], dry_run=True)
    Job.objects.update(status=Job.Status.INTERRUPTED)
    assert upload(admin, key="k", coders=["ana"], dry_run=True)["id"] != first["id"]


def test_a_failed_import_names_the_option_that_helps_and_stores_nothing(desk, admin):
    failed = upload(admin, table=TABLE.replace("ana", "coder2"), coders=["coder2"])
    assert (failed["status"], failed["entry"]) == ("failed", None)
    assert "(option same_person NAME or option other_person NAME)" in failed["message"]


def test_too_large_a_body_is_a_413_that_names_the_limit(desk, admin, settings):
    answer = desk.api("admin", "title", {"title": "x" * 3_000_000, "reason": "Long."})
    assert (answer.status_code, "up to 2.6 MB" in answer.json()["message"]) == (413, True)
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 1
    files = [SimpleUploadedFile(f"{name}.csv", b"text\nA") for name in "ab"]
    assert admin.post("/api/v1/corpora/desk/imports", {"file": files}).status_code == 413


def test_a_parameter_that_takes_one_value_refuses_two(desk):
    assert desk.api("auditor", "sentences?reference=Negative&reference=Positive").status_code == 422


@pytest.mark.parametrize(
    ("route", "arguments"),
    [
        ("export", ["export_labels"]),
        (
            "export?long=true&anonymous=true&format=jsonl",
            ["export_labels", "--long", "--anonymous", "--format=jsonl"],
        ),
        ("trail", ["export_audit"]),
    ],
)
def test_files_are_those_of_the_commands(desk, tmp_path, route, arguments):
    command(*arguments, "desk", "-o", tmp_path / "file")
    assert desk.api("auditor", route).getvalue() == (tmp_path / "file").read_bytes()


def test_a_release_needs_its_terms_and_hides_the_coders(desk):
    desk.code("fn", "Negative", by="coder2")
    assert desk.api("admin", "release").json()["message"].endswith("Add licence and credit.")
    with ZipFile(BytesIO(desk.api("admin", "release?licence=CC0&credit=Us").getvalue())) as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert (b"CC0" in content, b"Text of fn." in content, b"coder2" in content) == (True, True, False)


def test_a_member_is_invited_changed_deactivated_and_brought_back(desk, connect):
    body, key = {"name": "mia", "roles": ["coder"]}, {"Idempotency-Key": "k"}
    first, again = (desk.api("admin", "invitations", body, key).json() for _ in range(2))
    assert first["entry"] == again["entry"] == desk.corpus.head
    assert Client().get(again["link"], follow=True).context["validlink"]
    corpus = connect("admin").corpus("desk")
    corpus.post("members/mia", roles=["reviewer"], active=False)
    assert {"name": "mia", "roles": ["reviewer"], "active": False} in corpus.get("members")
    corpus.post("members", name="mia", roles=["auditor"])
    assert desk.actor("mia").roles == {"auditor"}
    with pytest.raises(prigovor.Invalid, match="your own admin role"):
        corpus.post("members/admin", roles=["coder"])


def test_a_round_is_drawn_once_from_a_list_handed_over_and_closed(desk):
    body, key = {"name": "Pilot", "coders": ["coder"], "size": 3}, {"Idempotency-Key": "k"}
    first, again = (desk.api("admin", "rounds?cell=tp&cell=fp", body, key).json() for _ in range(2))
    assert (first, first["frame"], first["coders"]) == (again, 5, {"coder": {"done": 0, "waiting": 3}})
    desk.api("admin", "rounds/1/hand-over", {"giver": "coder", "taker": "coder2"})
    assert len(desk.api("coder2", "coding/hand", {}).json()) == 3
    desk.api("admin", "rounds/1/closing", {})
    assert [each["closed"] for each in desk.api("admin", "rounds").json()] == [True]
    assert desk.api("auditor", "progress").json()["references"] == {"done": 8, "total": 9}


def test_settings_change_one_at_a_time(desk):
    assert desk.api("admin", "settings", {"neighbours": 1, "decision_days": 2}).status_code == 422
    wanted = {
        "coders_per_sentence": 3,
        "codes_referenced": True,
        "neighbours": 1,
        "decision_days": 2,
        "allows_self_decision": True,
    }
    for name, value in wanted.items():
        desk.api("admin", "settings", {name: value})
    assert desk.api("admin", "settings").json() == wanted


def test_a_notice_opens_its_sentence_until_it_is_revoked(desk):
    body, key = {"record_id": "fn", "contact": "Her office"}, {"Idempotency-Key": "k"}
    issued, again = (desk.api("admin", "notices", body, key).json() for _ in range(2))
    holder, (address, token) = Client(), issued["link"].split("#")
    assert issued == again and "Text of fn." in holder.post(address, {"link": token}, follow=True).text
    desk.api("admin", f"notices/{issued['id']}/revocation", {})
    assert "Text of fn." not in holder.get(address).text
    (listed,) = desk.api("admin", "notices").json()["items"]
    assert (listed["record_id"], listed["is_live"]) == ("fn", False)


def test_bad_input_is_refused_with_a_message(desk):
    for route, body in [
        ("rounds", {"name": "R", "coders": ["coder"], "gate": 10**19}),
        ("rounds", {"name": "R\x00", "coders": ["c\x00"]}),
        ("rounds/99999999999999999999/closing", {}),
        ("invitations", {"name": "no spaces/", "roles": ["coder"]}),
        ("members", {"name": "\x00", "roles": ["coder"]}),
        ("members/coder", {"roles": []}),
        ("notices/99999999999999999999/revocation", {}),
        ("jobs/99999999999999999999", None),
        ("entries?after=9223372036854775807&action=none", None),
        ("export?format=pdf", None),
    ]:
        answer = desk.api("admin", route, body)
        assert (answer.status_code in (404, 422), list(answer.json())) == (True, ["message"]), route


def test_a_request_that_comes_again_while_its_file_is_being_kept_starts_one_job(desk, admin, monkeypatch):
    keep, overtaking = jobs.waiting_job, []

    def overtaken(*arguments, **options):
        monkeypatch.setattr(jobs, "waiting_job", keep)
        overtaking.append(upload(admin, key="once", coders="ana"))
        return keep(*arguments, **options)

    monkeypatch.setattr(jobs, "waiting_job", overtaken)
    assert [upload(admin, key="once", coders="ana")] == overtaking
    assert Job.objects.exclude(status=Job.Status.INTERRUPTED).count() == 1
    assert not any(job.folder.exists() for job in Job.objects.all())


def test_a_spot_check_is_drawn_once_and_closed(desk):
    def draw(**design):
        return desk.api("admin", "spot-checks", {"size": 1, "seed": 7, **design}, {"Idempotency-Key": "k"})

    assert draw(question="label").status_code == draw(size=0).status_code == 422
    drawn = draw().json()
    assert drawn == draw().json() == {"entry": desk.corpus.head, "number": 1}
    assert desk.api("admin", "spot-checks/1/closing", {}).status_code == 422
    assert desk.api("admin", "spot-checks/1/closing", {"reason": "No coder is free."}).status_code == 201
    assert desk.faults() == []


def test_an_evaluation_is_locked_once(desk):
    desk.api("admin", "models/tone/predictions", [{"record_id": "in-test", "score": 0.9}])

    def lock(**body):
        return desk.api(
            "admin", "evaluation-locks", {"model": "tone", "reason": "The best.", **body}
        ).status_code

    assert [lock(), lock(threshold=2), lock(threshold=0.5), lock(threshold=0.6)] == [422, 422, 201, 409]
    assert desk.api("auditor", "confusion?model=tone&split=test").json()["tp"] == 1
    assert desk.faults() == []


def test_a_justification_and_a_passage_of_the_rule_are_redacted(desk):
    desk.object("fn", "Positive", text="Marko from the third floor said so.")
    route, why = f"entries/{desk.corpus.head}/redaction", {"reason": "It names a person."}
    assert [desk.api("admin", route, why).status_code for _ in range(2)] == [201, 409]
    assert desk.api("admin", f"entries/{2**70}/redaction", why).status_code == 404
    assert desk.api("auditor", "objections").json()["items"][0]["justification"] is None
    passage = desk.api("admin", "rules").json()[-1]["rule"]["labels"][0]["definition"]
    assert desk.api("admin", "rules/redaction", why | {"passage": passage}).status_code == 201
    assert passage not in desk.api("admin", "rules").content.decode()
    assert desk.faults() == []


def test_a_label_may_be_given_as_a_number(desk, admin):
    upload(admin, "?corpus=stars", "id,text,label\n1,Late again.,1\n2,Thank you.,5\n")
    stars = Desk("stars")
    assert (
        stars.api("admin", "sentences/1/objections", {"label": 5, "justification": "Irony."}).json()["label"]
        == "5"
    )


def test_a_job_that_is_stopped_says_so_at_once(desk, admin, monkeypatch):
    monkeypatch.setitem(jobs.RUNNERS, "files", Mock(side_effect=KeyboardInterrupt))
    assert upload(admin, coders="ana")["status"] == "interrupted"
    assert not Job.objects.get().folder.exists()


def test_a_long_job_does_not_look_dead_while_its_files_are_removed(desk, admin, monkeypatch):
    seen, remove = [], jobs.shutil.rmtree

    def run_for_an_hour(job, files, progress):
        Job.objects.update(heartbeat=job.heartbeat - timedelta(hours=1))
        job.pulse.touch()
        return ["Done."], None, False

    def remove_and_look(folder, **options):
        remove(folder, **options)
        seen.append(Job.objects.get().outlook)

    monkeypatch.setitem(jobs.RUNNERS, "files", run_for_an_hour)
    monkeypatch.setattr(jobs.shutil, "rmtree", remove_and_look)
    assert (upload(admin, coders="ana")["status"], seen) == ("done", ["running"])
