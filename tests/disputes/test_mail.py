import asyncio
import threading
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from django.contrib.auth.models import User
from django.urls import reverse
from django.utils import timezone

from annotations.actions.accounts.members import set_member
from annotations.actions.disputes.caseload import assign_objections
from annotations.actions.disputes.mail import set_mail_address
from annotations.actions.disputes.notices import erase_contact
from annotations.actions.disputes.objections import add_comment
from annotations.actions.outbox.letters import send_due_letters
from annotations.models import Corpus, Mailbox
from annotations.models.mailbox import HolderMailbox, Letter
from tests.builders.disputes import Outsider, appeal
from tests.desk import CAST
from tests.installation import free_port


class MailServer:
    def __init__(self):
        self.letters, self.answering = [], threading.Event()
        self.answering.set()
        self.reached = threading.Event()

    async def handle_DATA(self, server, session, envelope):
        self.reached.set()
        await asyncio.to_thread(self.answering.wait, 20)
        self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def collect(self):
        """The subjects that have arrived since the last call, by account."""
        letters, self.letters = self.letters, []
        return {each["To"].split("@")[0]: each["Subject"].removeprefix("Prigovor: ") for each in letters}


@pytest.fixture
def server(desk, settings):
    handler, port = MailServer(), free_port()
    controller = Controller(handler, hostname="127.0.0.1", port=port, server_hostname="localhost")
    controller.start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", port, False
    settings.DEFAULT_FROM_EMAIL, settings.PUBLIC_URL = "prigovor@example.org", "https://example.org"
    for person in User.objects.all():
        set_mail_address(person, f"{person.username}@example.org")
    yield handler
    controller.stop()


@pytest.fixture
def committed():
    """Makes a write, and then does what the server's thread would."""

    def run(write, *arguments, **options):
        result = write(*arguments, **options)
        send_due_letters()
        return result

    return run


def test_each_step_reaches_those_who_may_decide_and_those_who_brought_the_case(desk, server, committed):
    case = committed(desk.object, "fn", "Positive", by="both")
    waits = f"Objection {case} waits for your decision"
    assert server.collect() == {"adjudicator": waits, "adjudicator2": waits}
    committed(desk.decide, case)
    assert server.collect() == {"both": f"Objection {case} is now upheld"}
    committed(appeal, desk, case)
    assert server.collect() == {"adjudicator2": waits, "both": f"Objection {case} is now under appeal"}
    committed(add_comment, desk.actor("both"), objection_id=case, text="Well?")
    assert server.collect() == dict.fromkeys(
        ["adjudicator", "reviewer2"], f"Objection {case} has a new comment"
    )
    committed(desk.decide, case, "rejected", by="adjudicator2")
    assert server.collect() == dict.fromkeys(
        ["both", "reviewer2"], f"Objection {case} is now rejected on appeal"
    )


def test_the_admin_hears_of_a_case_that_nobody_may_decide_and_former_members_hear_nothing(
    desk, server, committed
):
    earlier = committed(desk.object, "tn", "Negative")
    server.collect()
    for name in ("adjudicator", "adjudicator2", "reviewer"):
        set_member(desk.actor(), name=name, roles=CAST[name], active=False)
    committed(desk.decide, earlier, by="both")
    case = committed(desk.object, "fn", "Positive", by="both")
    assert server.collect() == {"admin": f"Nobody may decide objection {case}"}


def test_a_letter_links_to_the_case_and_holds_no_reason_and_no_user_text_in_a_header(desk, server, committed):
    Corpus.objects.update(title="Građani\nBcc: other@example.org")
    case = committed(desk.object, "fn", "Positive")
    server.collect()
    committed(desk.decide, case, text="A private reason.")
    (letter,) = server.letters
    assert f"https://example.org{desk.url('objection', case)}" in letter.get_content()
    assert "Građani" in letter.get_content() and "private" not in letter.get_content()
    assert "other@" not in str(letter.items())


def test_nothing_is_sent_before_the_commit(desk, server):
    desk.object("fn", "Positive")
    assert server.collect() == {}


def test_a_letter_that_fails_is_logged_holds_nothing_up_and_is_sent_later(
    desk, server, committed, settings, caplog
):
    first, second = committed(desk.object, "fn", "Positive"), committed(desk.object, "tn", "Negative")
    server.collect()
    working, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    committed(desk.decide, first)
    assert (server.collect(), desk.see("fn").standing.reference.name) == ({}, "Positive")
    assert "was not sent" in caplog.text
    settings.EMAIL_PORT = working
    committed(desk.decide, second)
    assert list(server.collect()) == ["reviewer"]
    for _round in range(2):
        Letter.objects.update(due=timezone.now())
        send_due_letters()
    assert [each["Subject"] for each in server.letters] == [f"Prigovor: Objection {first} is now upheld"]
    assert not Letter.objects.exists()


def test_the_pauses_between_tries_grow_and_the_tries_end(desk, server, settings):
    case = desk.object("fn", "Positive")
    Letter.objects.all().delete()
    desk.decide(case)
    settings.EMAIL_PORT, minutes = free_port(), []
    while Letter.objects.update(due=timezone.now()):
        send_due_letters()
        minutes += [round((each.due - timezone.now()).total_seconds() / 60) for each in Letter.objects.all()]
    assert minutes == [2**n for n in range(12)]


def test_an_assignment_is_told_to_its_adjudicator_alone(desk, server, committed):
    case = committed(desk.object, "fn", "Positive")
    server.collect()
    committed(assign_objections, desk.actor("admin"), objection_ids=[case], to="both")
    assert server.collect() == {"both": f"Objection {case} waits for your decision"}


def test_a_notices_holder_can_ask_for_a_letter_and_is_forgotten_with_the_contact(desk, server, committed):
    holder = Outsider(desk)
    case, client = committed(holder.object), holder.client()
    server.collect()
    assert client.post(holder.url, {"step": "mail", "address": "nobody"}).status_code == 422
    client.post(holder.url, {"step": "mail", "address": "speaker@example.org"})
    committed(add_comment, desk.actor("both"), objection_id=case, text="For the team.")
    assert list(server.collect()) == ["admin"]
    committed(desk.decide, case)
    assert server.collect() == {"speaker": f"Objection {case} is now upheld"}
    erase_contact(desk.actor("admin"), notice_id=holder.notice.pk)
    assert not HolderMailbox.objects.exists()


def test_people_set_and_clear_their_own_address(desk):
    client, url = desk.client("reviewer"), reverse("mail_address")
    client.post(url, {"address": " me@example.org "})
    for wrong in ("me", "me@example.org\nBcc: other@example.org", "me@example.org, you@example.org"):
        assert client.post(url, {"address": wrong}).status_code == 422
    assert 'value="me@example.org"' in client.get(url).text
    client.post(url, {"address": ""})
    assert not Mailbox.objects.exists()
