import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from annotations.actions.coding.majority import settle_majority, undo_majority
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.actions.corpora.deletion import delete_corpus
from annotations.actions.corpora.webhooks import add_webhook, remove_webhook, retry_webhook
from annotations.actions.disputes.reviews import confirm_sentence
from annotations.actions.importing.withdrawals import withdraw_import
from annotations.actions.outbox import webhooks as sending
from annotations.models import Entry
from annotations.models.webhook import Webhook
from annotations.queries.corpora import webhooks as messages
from annotations.refusals import NotAllowed
from tests.builders.disputes import appeal
from tests.builders.hand_over import exported, members_of, moved
from tests.builders.predictions import predict
from tests.builders.questions import add_answers
from tests.builders.versions import revise
from tests.builders.webhooks import Receiver
from tests.desk import Desk, command, record
from tests.installation import free_port


@pytest.fixture
def receiver(desk):
    with Receiver() as made:
        made.secret = command("webhooks", "desk", "--add", made.url).strip()
        yield made


def deliver(receiver, *, after_the_pause=False):
    if after_the_pause:
        Webhook.objects.update(due=timezone.now())
    for webhook in sending.due_webhooks():
        sending.send_messages(webhook)
    return receiver.collect()


def changes(receiver):
    return [
        (change["record_id"], change["old"], change["new"], change["path"])
        for message in deliver(receiver)
        for change in message["data"].get("changes", [])
    ]


def test_a_case_arrives_signed_and_in_order_without_text_or_names(desk, receiver):
    case = desk.object("tp-both", "Positive", text="A private reason.")
    decision = desk.decide(case, text="A private reason.")
    appeal(desk, case)
    desk.decide(case, "rejected", by="adjudicator2")
    assert receiver.collect() == []
    arrived = deliver(receiver)
    assert [(each["type"], each["data"].get("status")) for each in arrived] == [
        ("objection.filed", "open"),
        ("objection.decided", "upheld"),
        ("reference.changed", None),
        ("objection.decided", "rejected_on_appeal"),
        ("reference.changed", None),
    ]
    shared = {"corpus": "desk", "entry": decision.number, "action": "objection_upheld", "rule_version": 1}
    about = {"record_id": "tp-both", "question": "label"}
    assert arrived[1]["data"] == shared | about | {
        "objection": case,
        "proposed": "Positive",
        "status": "upheld",
    }
    assert arrived[2]["data"] == shared | {
        "changes": [about | {"old": "Negative", "new": "Positive", "path": "objection"}]
    }
    assert arrived[0]["data"]["proposed"] == "Positive"
    assert arrived[4]["data"]["changes"][0]["new"] == "Negative"
    assert len({each["id"] for each in arrived}) == 5
    assert not any(word in str(arrived) for word in ("private", "Građani", "reviewer", "adjudicator"))
    assert deliver(receiver) == [] and not sending.due_webhooks()


def test_every_way_of_changing_a_reference_is_told(desk, receiver):
    judge, unreferenced = desk.actor("adjudicator"), desk.id("unreferenced")
    reconcile_sentence(judge, sentence_id=unreferenced, label="Positive", reason="Plainly.")
    undo_reconciliation(judge, sentence_id=unreferenced)
    assert changes(receiver) == [
        ("unreferenced", None, "Positive", "reconciled"),
        ("unreferenced", "Positive", None, None),
    ]
    desk.add([record("split", "Negative Negative Positive"), record("fresh")])
    undo_majority(judge, number=settle_majority(judge, reason="Enough.").number)
    assert changes(receiver) == [("split", None, "Negative", "majority"), ("split", "Negative", None, None)]
    desk.code("fresh", "Positive")
    assert changes(receiver) == []
    desk.code("fresh", "Positive", by="coder2")
    assert changes(receiver) == [("fresh", None, "Positive", "coders_agreed")]
    desk.add([record("tn", reference="Negative"), record("late", reference="Positive")])
    imported = desk.corpus.head
    withdraw_import(desk.actor("admin"), number=imported, reason="The wrong file.")
    assert changes(receiver) == [
        ("tn", "Positive", "Negative", "two_coders"),
        ("tn", "Negative", "Positive", "two_coders"),
        ("late", "Positive", None, None),
    ]


def test_a_confirmed_label_of_a_model_is_told(desk, receiver):
    desk.add([record("fresh")])
    predict(desk, {"fresh": "M_Negative"})
    confirm_sentence(desk.actor("reviewer"), sentence_id=desk.id("fresh"), model="tone")
    assert changes(receiver) == [("fresh", None, "M_Negative", "model_confirmed")]


def test_labels_go_by_their_names_at_the_entry_and_a_new_rule_is_told(desk, receiver):
    desk.decide(desk.object("tn", "Negative"))
    revise(desk, edit={"Negative": {"name": "Hostile"}})
    *_case, changed, revised = deliver(receiver)
    assert changed["data"]["changes"][0]["new"] == "Negative"
    assert (revised["type"], revised["data"]["rule_version"]) == ("rule.published", 2)


def test_a_correction_that_rules_a_question_out_takes_its_reference_away(db):
    desk = Desk()
    add_answers(desk, True, tone=[record("a", "", "cross")], about=[record("a", "", "delay | staff")])
    desk.seat_the_cast()
    with Receiver() as receiver:
        receiver.secret = command("webhooks", "desk", "--add", receiver.url).strip()
        desk.decide(desk.object("a", "calm"))
        told = deliver(receiver)[-1]["data"]["changes"]
    assert [(each["question"], each["old"], each["new"]) for each in told] == [
        ("tone", "cross", "calm"),
        ("about", "delay | staff", None),
    ]


def test_a_bulk_change_comes_in_parts_and_goes_on_from_the_part_that_failed(desk, receiver, monkeypatch):
    monkeypatch.setattr(messages, "CHANGES_PER_MESSAGE", 2)
    for label in ("Positive", "Negative"):
        desk.add([record(str(number), reference=label) for number in range(5)])
    desk.object("tn", "Negative")
    receiver.statuses = [200, 500]
    first, failed = deliver(receiver)
    assert deliver(receiver) == []
    again, last, objection = deliver(receiver, after_the_pause=True)
    assert again == failed and objection["type"] == "objection.filed"
    parts = [[change["record_id"] for change in each["data"]["changes"]] for each in (first, again, last)]
    assert parts == [["0", "1"], ["2", "3"], ["4"]]


def test_the_pauses_grow_and_a_stopped_webhook_loses_nothing(desk, receiver):
    desk.object("tn", "Negative")
    receiver.statuses, minutes = [503] * 13, []
    while deliver(receiver, after_the_pause=True):
        minutes.append(round((Webhook.objects.get().due - timezone.now()).total_seconds() / 60))
    assert minutes == [2**n for n in range(13)]
    assert "HTTP 503. It has stopped" in command("webhooks", "desk")
    command("webhooks", "desk", "--retry", Webhook.objects.get().number)
    assert [each["type"] for each in deliver(receiver)] == ["objection.filed"]
    assert not Webhook.objects.get().is_failing


@pytest.mark.parametrize(("status", "stops"), [(307, False), (302, False), (410, True)])
def test_a_redirect_is_a_failure_and_gone_stops_it(desk, receiver, status, stops):
    desk.object("tn", "Negative")
    receiver.statuses = [status]
    assert len(deliver(receiver)) == 1
    webhook = Webhook.objects.get()
    assert (webhook.failure, webhook.is_stopped) == (f"HTTP {status}", stops)


def test_the_page_and_the_log_name_the_failure_but_not_the_address(desk, receiver, monkeypatch, caplog):
    for url in (receiver.url.replace("http", "https"), f"http://me:private@127.0.0.1:{free_port()}/private"):
        add_webhook(desk.actor(), url=url)
    desk.object("tn", "Negative")
    silent, *others = sending.due_webhooks().order_by("number")
    for webhook in others:
        sending.send_messages(webhook)
    monkeypatch.setattr(sending, "TIMEOUT_SECONDS", 0.05)
    receiver.answering.clear()
    sending.send_messages(silent)
    page = desk.client("admin").get(desk.url("corpus_settings")).text
    assert all(each in page for each in ("no answer in time", "no trusted TLS connection", "no connection"))
    assert "private" not in page + caplog.text and "whsec_" not in page
    assert "was not delivered" in caplog.text


def test_of_two_servers_that_find_it_due_one_sends(desk, receiver):
    desk.decide(desk.object("tn", "Negative"))
    for webhook in [*sending.due_webhooks(), *sending.due_webhooks()]:
        sending.send_messages(webhook)
    assert len(receiver.collect()) == 3


def test_a_webhook_that_is_removed_meanwhile_gets_nothing(desk, receiver):
    desk.object("tn", "Negative")
    (webhook,) = sending.due_webhooks()
    remove_webhook(desk.actor(), number=webhook.number)
    sending.send_messages(webhook)
    assert receiver.collect() == [] and not Webhook.objects.exists()


def test_address_and_secret_stay_out_of_the_trail_and_of_a_hand_over(desk, receiver, tmp_path):
    kept = str(list(Entry.objects.values())) + str(members_of(exported(desk, tmp_path)))
    assert "webhook_added" in kept
    assert not any(part in kept for part in ("127.0.0.1", "private", receiver.secret))
    assert moved(desk, tmp_path).faults() == desk.faults() == []
    assert Webhook.objects.get().corpus.slug == "desk"
    delete_corpus(desk.actor(), confirm="desk")
    assert not Webhook.objects.exists()


def test_only_a_superuser_sets_one(desk, receiver):
    admin, number = desk.actor("admin"), Webhook.objects.get().number
    with pytest.raises(NotAllowed):
        add_webhook(admin, url=receiver.url + "2")
    for change in (remove_webhook, retry_webhook):
        with pytest.raises(NotAllowed):
            change(admin, number=number)


def test_the_page_adds_one_once_shows_its_secret_and_removes_it(desk):
    User.objects.create_superuser("root")
    client, page = desk.client("root"), desk.url("corpus_settings")
    form = {"step": "webhook", "url": "http://127.0.0.1:9/in", "text": "For the desk.", "request_key": "k"}
    assert "not a web address" in client.post(page, form | {"url": "desk"}).text
    assert [client.post(page, form).status_code for _click in range(2)] == [302, 302]
    assert client.post(page, form | {"request_key": "other"}).status_code == 409
    webhook = Webhook.objects.get()
    assert webhook.secret in client.get(page).text
    client.post(page, {"remove_webhook": webhook.number})
    assert not Webhook.objects.exists()


@pytest.mark.parametrize(
    "url", ["", "127.0.0.1", "ftp://127.0.0.1/", "http://", "http://[", "http://127.0.0.1:x/"]
)
def test_what_is_no_web_address_is_refused(desk, url):
    with pytest.raises(CommandError, match="not a web address"):
        command("webhooks", "desk", "--add", url)
