"""Every route and every action, against everyone who might try it."""

import inspect
import pkgutil
import re
from importlib import import_module
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Value
from django.db.models.functions import Replace
from django.test import Client

from annotations import actions
from annotations.actions.accounts.members import set_member
from annotations.actions.accounts.tokens import issue_token
from annotations.models import (
    CoderLabel,
    Notice,
    Prediction,
    Reference,
    Remark,
    Role,
    StateGroup,
    Summary,
)
from annotations.permissions import Actor
from annotations.refusals import NotAllowed
from tests.builders.busy_corpus import MARKUP, addresses, busy_corpus
from tests.desk import Desk, record

ROLES = set(Role.values)
STRANGERS = {"outsider", "neighbour", "deactivated"}  # the neighbour is an admin of another corpus
UNKNOWN = {"anonymous", "notice holder"}

# Who gets in, and the routes that they get into. A route that is not here fails the test.
RULES = {
    "anyone": """
        sign_in sign_out set_language first_admin set_password health notice api_reference api:openapi-json
        api:api-root signed_on""",
    "any account": "home change_password join tokens mail_address move_account api:list_corpora",
    "admin neighbour": "import_parlasent upload receive api:receive_corpus api:create_corpus",
    "its starter": "job upload_preview receive_preview api:get_job",
    "superuser": """
        delete_corpus api:get_deletion api:delete_corpus
        api:list_webhooks api:add_webhook api:remove_webhook api:retry_webhook""",
    "coder reviewer adjudicator auditor admin": "overview rules rule rule_file compare_rules api:list_rules",
    "reviewer adjudicator auditor admin": """
        review_list label_table
        passport sentences sentence review_queue objections objection inbox recode_worklist
        reconciliation second_look policies confusion sensitivity thresholds history cell_changes
        agreement subgroups simulator spot_checks spot_check spot_sentences spot_estimate_csv models
        model monitoring monitored_cases batch_shift trail api:list_objections api:get_objection
        api:list_sentences api:get_sentence api:get_confusion api:get_agreement api:list_models
        api:list_policies api:list_entries api:list_imports api:get_reliability api:get_progress
        compare_models api:compare_models api:list_spot_checks api:get_spot_check
        api:list_doubts api:get_ranking api:review_queue""",
    "coder": "coding code_sample own_labels correct_label api:take_hand api:add_label api:undo",
    "reviewer": """
        review review_listed api:object_to_sentence api:appeal api:withdraw api:confirm api:undo_review
        review_doubt api:confirm_together api:undo_together""",
    "adjudicator": """
        reconcile spot_reconciliation spot_reconcile api:decide api:reconcile api:undo_reconciled
        majority api:get_majority api:settle api:undo_settled api:decide_several example
        forget_reason api:list_reasons api:keep_reason api:drop_reason""",
    "adjudicator admin": "several_cases api:assign",
    "reviewer adjudicator admin": "api:comment rank_references api:start_ranking",
    "auditor admin": """
        export_labels export_audit spot_sample_csv spot_frame_csv report report_file
        api:get_export api:get_trail""",
    "admin": """
        members self_decision add_data notices new_notice redact coding_setup new_rule new_policy
        import_predictions api:add_predictions api:add_rule api:add_policy
        release new_round round decision_days api:set_deadline
        withdraw_import api:get_withdrawal api:withdraw_an_import
        erase redact_rule api:preview_erasure api:erase_texts
        export_corpus api:get_corpus_file
        corpus_settings api:rename_corpus api:archive_corpus api:link_name
        api:add_import api:get_release api:list_members api:add_a_member api:invite api:change_member
        api:list_rounds api:add_a_round api:close_a_round api:hand_work_over api:get_settings
        api:change_setting store_text_model api:add_text_model
        api:list_notices api:add_notice api:revoke_a_notice api:draw_a_spot_check
        api:close_a_spot_check api:lock_an_evaluation api:redact_an_entry api:redact_a_passage""",
}
ACTIONS = {
    "coder": "code_sentence undo_label code_spot_sentence undo_spot_label",
    "reviewer": "confirm_sentence undo_confirmation confirm_sentences undo_confirmations",
    "reviewer notice": "file_objection withdraw_objection appeal_decision",
    "adjudicator": """
        decide_objection reconcile_sentence undo_reconciliation reconcile_spot_sentence
        undo_spot_reconciliation settle_majority undo_majority decide_objections
        propose_example withdraw_example""",
    "adjudicator admin": "assign_objections",
    "reviewer adjudicator admin": "add_comment",
    "admin": """
        invite_member add_member set_member issue_password_link issue_joining_link
        set_self_decision set_coders_per_sentence set_codes_referenced set_neighbours
        publish_rule publish_policy lock_evaluation _issue _renew revoke_notice erase_contact redact_text
        _save_sample close_spot_check answer_question
        add_round close_round hand_over_work set_decision_days
        _withdraw _erase redact_rule rename_corpus set_archived link_name add_webhook remove_webhook""",
}

# These let their people in, and then ask for a ranking or a licence.
WANTS_MORE = {"api:list_doubts": 409, "api:get_release": 422}
CHANGES_ANYWAY = re.compile(r'"(csrfmiddlewaretoken|request_key|seed|cards)"[^>]*|<time .*?</time>')


def by_name(table):
    return {name: who for who, names in table.items() for name in names.split()}


def client_of(desk, name):
    client = desk.client(name)
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(User.objects.get(username=name), name='t')}"
    return client


def everyone(desk, values):
    set_member(desk.actor(), name="deactivated", roles=ROLES, active=False)
    User.objects.create_user("outsider")
    Desk("other").add([record("x")])
    set_member(Desk("other").actor(), name="neighbour", roles=ROLES)
    holder = Client(headers={"Authorization": f"Bearer {values['notice_token']}"})
    opened = holder.post(f"/notice/{values['notice_id']}/", {"link": values["notice_token"]})
    assert opened.status_code == 302
    return {name: client_of(desk, name) for name in ROLES | STRANGERS} | {
        "anonymous": Client(),
        "notice holder": holder,
    }


def methods_of(name):
    if not name.startswith("api:"):
        return ["GET", "POST"]
    return ["GET"] if re.match(r"api:(list|get|openapi|api)", name) else ["POST"]


def refusal_for(person, rule, name):
    """The status that shuts this person out, or None if they get in."""
    if rule == "anyone":
        return None
    if person in UNKNOWN:
        return 401 if name.startswith("api:") else 302
    if rule == "any account" or person in rule.split():
        return None
    if rule == "its starter":
        return None if person == "admin" else 404
    return 404 if person in STRANGERS and "neighbour" not in rule else 403


def test_every_route_lets_in_exactly_the_people_that_its_rule_names(db):
    desk, values = busy_corpus()
    clients, routes, rules = everyone(desk, values), addresses(values), by_name(RULES)
    assert set(routes) == set(rules)
    head, wrong = desk.corpus.head, []
    for name, address in routes.items():
        for person, client in clients.items():
            refusal = refusal_for(person, rules[name], name)
            for method in methods_of(name) if name != "sign_out" else ["GET"]:
                with transaction.atomic():
                    response = client.generic(method, address, "{}", "application/json")
                    status, wrote = response.status_code, desk.corpus.head != head
                    transaction.set_rollback(True)
                to_sign_in = response.get("Location", "").startswith("/sign-in/")
                if refusal:
                    right = status in (refusal, 405) and to_sign_in == (status == 302) and not wrote
                else:
                    # A page that readers may see can still refuse them its form: see the next test.
                    shut = (401,) if method == "POST" and "api:" not in name else (401, 403)
                    right = status < 500 and status not in shut and not to_sign_in
                    opened = (200, 302, 405, WANTS_MORE.get(name))
                    right &= rules[name] == "anyone" or method == "POST" or status in opened
                if not right:
                    wrong.append((name, method, person, status))
    assert wrong == []


def test_every_action_is_for_exactly_the_roles_that_its_rule_names(db):
    desk, _values = busy_corpus()
    modules = [
        import_module(each.name) for each in pkgutil.walk_packages(actions.__path__, f"{actions.__name__}.")
    ]
    found = {
        name: function
        for module in modules
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__code__.co_name == "guarded"
    }
    people = {role: desk.actor(role) for role in ROLES} | {
        "notice": Actor(desk.corpus, notice=Notice.objects.get())
    }

    def gets_in(function, actor):
        # Without arguments, whoever gets past the role check gets a TypeError.
        with pytest.raises((NotAllowed, TypeError)) as refusal:
            function(actor)
        return refusal.type is TypeError

    allowed = {
        name: {who for who, actor in people.items() if gets_in(each, actor)} for name, each in found.items()
    }
    assert allowed == {name: set(who.split()) for name, who in by_name(ACTIONS).items()}


def all_that_is_shown(client, values, queries=("",)):
    shown = {}
    for name, address in addresses(values).items():
        for query in queries:
            response = client.get(address + query)
            body = b"".join(response.streaming_content) if response.streaming else response.content
            if is_zipfile(BytesIO(body)):
                with ZipFile(BytesIO(body)) as archive:
                    body = b"".join(map(archive.read, archive.namelist()))
            shown[name, query] = CHANGES_ANYWAY.sub("", body.decode())
    return shown


def test_nothing_that_a_coder_can_reach_depends_on_other_peoples_labels(db):
    desk, values = busy_corpus()
    client = client_of(desk, "coder")
    for queue in ("coding", "code_sample"):
        client.post(desk.url(queue), {"step": "take"})
    before = all_that_is_shown(client, values)
    for model, field in (
        (StateGroup, "packed"),
        (Summary, "coded"),
        (CoderLabel, "label"),
        (Reference, "label"),
    ):
        old, new = {"label": ("Negative", "Positive"), "coded": (":Negative", ":Positive")}.get(
            field, ('"Negative"', '"Positive"')
        )
        model.objects.update(**{field: Replace(F(field), Value(old), Value(new))})
    Remark.objects.exclude(entry__actor="coder").update(text="Something else.")
    Prediction.objects.update(score=0)
    assert all_that_is_shown(client, values) == before


def test_nothing_that_anyone_can_reach_depends_on_a_models_unlocked_test_predictions(db):
    desk, values = busy_corpus("tone")
    queries = ["?model=tone&split=test&sort=score", "?model=tone&split=all&sent=yes&by=bench&total=true"]
    client = client_of(desk, "admin")
    before = all_that_is_shown(client, values, queries)
    withheld = Prediction.objects.filter(
        sentence__split="test", batch=desk.reading(model="tone").model.predictions_batch
    )
    assert withheld.update(score=1 - F("score")) == 20
    after = all_that_is_shown(client, values, queries)
    # A corpus that is handed over must be whole. Only admins get that file, and they import the predictions.
    assert {name for name, query in before if before[name, query] != after[name, query]} == {"export_corpus"}


def test_text_from_people_and_files_stays_text_on_every_page(db):
    desk, values = busy_corpus(MARKUP)
    User.objects.filter(username="admin").update(is_superuser=True)
    shown = all_that_is_shown(
        client_of(desk, "admin"), values, ["", f"?by=bench&split=all&q={MARKUP}&model={MARKUP}"]
    )
    pages = {key: body for key, body in shown.items() if body.lstrip().lower().startswith("<!doctype")}
    assert [key for key, body in pages.items() if MARKUP in body] == []
    assert sum("&lt;script&gt;" in body for body in pages.values()) > 30
