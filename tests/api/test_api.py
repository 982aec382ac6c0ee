import json
import re
import subprocess
import sys
from collections import Counter

import pytest

from annotations.api.site import api
from annotations.models import Token
from tests.desk import Desk, command, record
from tests.installation import ROOT

OBJECTION = {"label": "M_Negative", "justification": "Both coders hear criticism."}


def test_an_objection_goes_through_decision_and_appeal(desk):
    filed = desk.api("reviewer", "sentences/fp-both/objections", OBJECTION)
    assert (filed.status_code, filed.json()["status"]) == (201, "open")
    case = f"objections/{filed.json()['id']}"
    assert (
        desk.api("adjudicator", f"{case}/decision", {"outcome": "upheld", "reason": "Yes."}).json()["status"]
        == "upheld"
    )
    assert desk.api("auditor", "confusion").json()["tp"] == 3
    desk.api("reviewer2", f"{case}/appeal", {"justification": "No."})
    reversal = {"outcome": "rejected", "reason": "No indeed."}
    assert desk.api("adjudicator", f"{case}/decision", reversal).status_code == 403
    assert desk.api("adjudicator2", f"{case}/decision", reversal).json()["status"] == "rejected_on_appeal"
    reasons = [entry["reason"] for entry in desk.api("auditor", case).json()["entries"]]
    assert reasons == ["Both coders hear criticism.", "Yes.", "No.", "No indeed."]
    assert desk.api("auditor", "objections?status=open").json() == {
        "entry": desk.corpus.head,
        "items": [],
        "next": None,
    }


def test_the_wrong_method_is_answered_with_the_right_one(desk):
    answer = desk.api("auditor", "confusion", {})
    assert (answer.status_code, answer.json()) == (405, {"message": "This route takes only GET."})


def test_figures_are_those_of_the_commands(desk):
    asked = desk.api("auditor", "confusion?threshold=1&votes=Negative,N_Neutral&split=all&by=batch").json()
    flags = ["--threshold", 1, "--votes", "Negative,N_Neutral", "--split", "all", "--by", "batch", "--json"]
    assert asked == json.loads(command("confusion", "desk", *flags))
    assert desk.api("auditor", "agreement").json() == json.loads(command("agreement", "desk", "--json"))


def test_pages_of_sentences_stay_at_one_entry(desk):
    first = desk.api("auditor", "sentences?sent=yes&cell=fp&cell=tp&limit=3&total=true").json()
    desk.decide(desk.object("fp-one", "Negative"))
    rest = desk.api(
        "auditor", f"sentences?sent=yes&limit=3&after={first['next']}&as_of={first['entry']}"
    ).json()
    cells = [(item["record_id"], item["cell"]) for item in first["items"] + rest["items"]]
    assert cells == [
        ("tp-both", "tp"),
        ("tp-one", "tp"),
        ("fp-both", "fp"),
        ("fp-one", "fp"),
        ("in-train", "tp"),
    ]
    assert (first["total"], rest["next"]) == (5, None)
    assert [item["labels"] for item in desk.api("auditor", "sentences?q=GRADANI").json()["items"]] == [
        {"a": "Negative", "b": "M_Negative"}
    ]


def test_a_record_id_may_hold_slashes_and_spaces(db):
    desk = Desk.with_small_corpus([record("2020/č 1", "Negative Negative", "Negative")])
    assert desk.api("reviewer", "sentences/2020%2Fč%201/objections", OBJECTION).status_code == 201
    assert desk.api("reviewer", "sentences/2020/č 1").json()["dispute"] == "open"


def test_two_blind_coders_and_an_adjudicator_settle_a_sentence(desk):
    desk.add([record("raw")])
    assert desk.api("coder", "sentences/fn/labels", {"label": "Positive"}).status_code == 403
    for coder, label in (("coder", "Positive"), ("coder2", "Negative")):
        [card] = (each for each in desk.api(coder, "coding/hand", {}).json() if each["record_id"] == "raw")
        assert set(card) == {"record_id", "text", "context", "before", "after", "questions"}
        assert card["text"] == "Text of raw."
        assert desk.api(coder, "sentences/raw/labels", {"label": label}).json() == {"entry": desk.corpus.head}
    desk.api("adjudicator", "sentences/raw/reconciliation", {"label": "N_Neutral", "reason": "Neither."})
    assert desk.api("auditor", "sentences/raw").json()["reference"] == "N_Neutral"


def test_predictions_come_in_as_json_and_back_with_their_sentences(desk):
    rows = [{"record_id": "fn", "score": 0.9}, {"record_id": "in-test", "score": 0.8}]
    assert [desk.api("admin", "models/m/predictions", rows).status_code for _ in range(2)] == [201, 200]
    items = desk.api("auditor", "sentences?model=m").json()["items"]
    assert {item["record_id"]: item["prediction"] for item in items if item["prediction"]} == {"fn": 0.9}
    refused = desk.api("admin", "models/m/predictions", [{"record_id": "fn", "score": 2}])
    assert (refused.status_code, "from 0 to 1" in refused.json()["message"]) == (422, True)
    assert [model["version"] for model in desk.api("auditor", "models").json()] == [1]


def test_a_rule_that_was_read_can_be_edited_and_published(desk):
    [first] = desk.api("coder", "rules").json()
    first["rule"]["labels"][0]["name"] = "Hostile"
    first["rule"]["target"] = ["Hostile", "M_Negative"]
    assert desk.api("admin", "rules", {"rule": first["rule"], "reason": "Clearer."}).status_code == 201
    policy = {"votes": ["Hostile"], "threshold": 1, "purpose": "Fewer.", "reason": "Capacity."}
    assert desk.api("admin", "policies", policy).status_code == 201
    assert desk.api("auditor", "policies").json()[-1]["votes"] == ["Hostile"]
    assert desk.faults() == []


def test_entries_are_read_after_a_number(desk):
    head = desk.corpus.head
    desk.decide(desk.object("fn", "Positive"))
    page = desk.api("auditor", f"entries?after={head}&limit=1").json()
    assert ([entry["action"] for entry in page["items"]], page["next"]) == (["objection_filed"], head + 1)


def test_an_out_of_date_write_is_refused_with_what_changed(desk):
    seen = desk.api("reviewer", "sentences/fn").json()["entry"]
    desk.object("fn", "Positive", by="reviewer2")
    refused = desk.api("reviewer", "sentences/fn/reviews", {"seen_entry": seen})
    assert (refused.status_code, refused.json()["changes"]) == (
        409,
        [{"entry": seen + 1, "action": "objection_filed"}],
    )


def test_a_repeated_key_acts_once(desk):
    def send(body):
        return desk.api("reviewer", "sentences/tn/objections", body, headers={"Idempotency-Key": "k"})

    assert send(OBJECTION).json() == send(OBJECTION).json()
    assert send({**OBJECTION, "label": "Negative"}).status_code == 409


@pytest.mark.parametrize(
    ("route", "body", "status", "said"),
    [
        ("sentences/nope/objections", OBJECTION, 404, "no such sentence"),
        ("sentences/tn/objections", {"label": "Negative"}, 422, "justification"),
        ("sentences/tn/objections", {**OBJECTION, "label": "Odd"}, 422, "not a label"),
        ("sentences/tn/objections", {**OBJECTION, "seen": 1}, 422, "seen"),
        ("sentences/tn/objections", {**OBJECTION, "justification": "x" * 10_001}, 422, "longer than"),
        ("sentences/tn/objections", {**OBJECTION, "justification": "\x00"}, 422, "cannot be stored"),
        ("sentences/tn/objections", {**OBJECTION, "justification": "\ud800"}, 422, "not readable JSON"),
        ("sentences/tn/objections", "[" * 5000, 422, "not readable JSON"),
        ("sentences/tn/objections", [], 422, ""),
        ("objections/99999999999999999999999", None, 404, "no such objection"),
        ("sentences?limit=0", None, 422, "limit"),
        ("entries?after=99999999999999", None, 200, None),
        ("confusion?threshold=x", None, 422, "threshold"),
        ("no-such-route", None, 404, "nothing at this address"),
    ],
)
def test_bad_input_gets_a_status_and_a_message(desk, route, body, status, said):
    response = desk.api("reviewer", route, body)
    assert response.status_code == status
    assert said is None or said in response.json()["message"]


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(desk, client):
    pages = desk.client("auditor")
    secret = pages.post("/account/tokens/", {"name": "notebook"}).context["secret"]

    def call():
        return client.get("/api/v1/corpora/", headers={"Authorization": f"Bearer {secret}"})

    assert call().json() == [{"corpus": "desk", "title": "desk", "roles": ["auditor"], "archived": False}]
    assert secret not in str(list(Token.objects.values())) + pages.get("/account/tokens/").text
    desk.client("admin").post("/account/tokens/", {"revoke": Token.objects.get().pk})
    assert call().status_code == 200
    pages.post("/account/tokens/", {"revoke": Token.objects.get().pk})
    assert call().status_code == 401


def test_the_documented_pandas_example_runs(installation):
    server = installation.serve()
    token = installation.run(
        "add_user", "analyst", "--corpus", "sample", "--role", "reviewer", "--token"
    ).stdout
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL)[1]
    env = {"PRIGOVOR_URL": server.url, "TOKEN": token.strip()}
    done = subprocess.run(
        [sys.executable, "-c", example], env=installation.env | env, capture_output=True, text=True
    )
    assert done.stdout == "{'tn': 27, 'tp': 23, 'fp': 8, 'fn': 2}\nopen\n", done.stderr


def test_a_sentence_has_the_history_of_its_coder_labels_up_to_the_entry_asked_for(desk):
    def history(query=""):
        answer = desk.api("auditor", f"sentences/fp-both{query}").json()
        return [(each["coder"], each["label"]) for each in answer["label_history"]]

    imported = list(desk.api("auditor", "sentences/fp-both").json()["labels"].items())
    first = desk.code("fp-both", "Positive")
    desk.api("coder", "sentences/fp-both/undo", {})
    assert history() == [*imported, ("coder", "Positive"), ("coder", None)]
    assert history(f"?as_of={first.number}") == [*imported, ("coder", "Positive")]


@pytest.mark.parametrize("route", ["confusion?treshold=1", "sentences?refrence=Negative"])
def test_a_misspelt_parameter_is_refused_rather_than_ignored(desk, route):
    answer = desk.api("auditor", route)
    assert (answer.status_code, "has no parameter" in answer.json()["message"]) == (422, True)


def named_types(schema):
    if isinstance(schema, dict):
        if "ref" in schema and "cls" in schema:
            yield schema["cls"]
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from named_types(part)


def test_no_two_types_share_a_name_in_the_openapi_file():
    """It has one definition for each name, so the later type would describe the earlier one's fields."""
    models = [
        model
        for _prefix, router in api._routers
        for view in router.path_operations.values()
        for operation in view.operations
        for model in (*operation.models, *operation.response_models.values())
        if hasattr(model, "__pydantic_core_schema__")
    ]
    types = {each for model in models for each in named_types(model.__pydantic_core_schema__)}
    names = Counter(each.__name__ for each in types if each.__module__.startswith("annotations."))
    assert len(names) > 50
    assert [name for name, count in names.items() if count > 1] == []
