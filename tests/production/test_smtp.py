"""A real process, set up by its environment, writes to a mail server that demands TLS and a password."""

import ssl
import subprocess

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.installation import free_port


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """With its key."""
    folder = tmp_path_factory.mktemp("tls")
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", "key", "-out", "cert"], cwd=folder, check=True)
    return folder / "cert", folder / "key"


@pytest.fixture
def mail_server(embedded, certificate):
    """Starts one that knows one password, and returns the list of those who got a letter."""

    def start(security, password, without=()):
        recipients, port = [], free_port()

        class Handler:
            async def handle_DATA(self, server, session, envelope):
                recipients.extend(envelope.rcpt_tos if session.authenticated else [])
                return "250 OK"

        def check(server, session, envelope, mechanism, given):
            return AuthResult(success=given == (b"desk", password.encode()), handled=False)

        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(*certificate)
        tls = {
            "starttls": {"tls_context": context, "require_starttls": True},
            "tls": {"ssl_context": context, "auth_require_tls": False},  # which counts only STARTTLS
        }[security]
        controller = Controller(
            Handler(),
            "127.0.0.1",
            port,
            server_hostname="localhost",
            authenticator=check,
            auth_exclude_mechanism=without,
            **tls,
        )
        controller.start()
        embedded.callback(controller.stop)
        smtp = {"HOST": "127.0.0.1", "PORT": str(port), "SECURITY": security, "FROM": "desk@example.org"}
        smtp |= {"USER": "desk", "PASSWORD": password}
        embedded.env |= {f"PRIGOVOR_SMTP_{name}": value for name, value in smtp.items()}
        embedded.env["SSL_CERT_FILE"] = str(certificate[0])
        return recipients

    return start


@pytest.mark.parametrize(
    ("security", "password", "without"),
    [
        ("starttls", "plain letters", []),
        ("starttls", "točno €", ["LOGIN"]),
        ("starttls", "točno €", ["PLAIN"]),
        ("tls", "točno €", []),
    ],
)
def test_mail_is_sent_over_tls_with_any_password(embedded, mail_server, security, password, without):
    recipients = mail_server(security, password, without)
    embedded.run("sendtestemail", "ana@example.org")
    assert recipients == ["ana@example.org"]


@pytest.mark.parametrize(
    ("name", "value", "error"),
    [("PRIGOVOR_SMTP_PASSWORD", "netočno", "535"), ("SSL_CERT_FILE", "", "CERTIFICATE_VERIFY_FAILED")],
)
def test_a_wrong_password_or_an_unknown_certificate_sends_nothing(embedded, mail_server, name, value, error):
    recipients = mail_server("starttls", "točno")
    embedded.env[name] = value
    assert error in embedded.run("sendtestemail", "ana@example.org", check=False).stderr
    assert recipients == []
