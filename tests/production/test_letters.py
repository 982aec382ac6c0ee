"""Letters of a real server, which sends them on a thread of its own."""

from aiosmtpd.controller import Controller

from tests.disputes.test_mail import MailServer
from tests.installation import free_port


def test_a_decision_does_not_wait_for_its_letter_which_outlasts_a_crash(embedded):
    inbox, port = MailServer(), free_port()
    controller = Controller(inbox, hostname="127.0.0.1", port=port, server_hostname="localhost")
    controller.start()
    embedded.callback(controller.stop)
    smtp = {"HOST": "127.0.0.1", "PORT": str(port), "SECURITY": "none", "FROM": "desk@example.org"}
    embedded.env |= {f"PRIGOVOR_SMTP_{name}": value for name, value in smtp.items()}
    server = embedded.serve()
    ana, bo = embedded.token("ana"), embedded.token("bo")
    embedded.sql(
        "INSERT INTO annotations_mailbox (user_id, address, language) "
        "SELECT id, 'ana@example.org', 'en' FROM auth_user WHERE username = 'ana'"
    )
    record = server.api(ana, "sentences?reference=Negative&limit=1").json()["items"][0]["record_id"]
    case = server.api(
        ana, f"sentences/{record}/objections", {"label": "Positive", "justification": "Praise."}
    )
    inbox.answering.clear()
    decided = server.api(
        bo, f"objections/{case.json()['id']}/decision", {"outcome": "upheld", "reason": "Yes."}
    )
    assert decided.status_code == 200 and inbox.reached.wait(20) and inbox.letters == []

    server.process.kill()
    server.process.wait()
    embedded.sql("UPDATE annotations_letter SET due = '2000-01-01 00:00:00'")
    inbox.reached.clear()
    embedded.serve()
    assert inbox.reached.wait(20)
    inbox.answering.set()
