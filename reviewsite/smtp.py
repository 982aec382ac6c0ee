"""Django's SMTP backend, with names and passwords in UTF-8. smtplib takes only ASCII."""

import smtplib
from base64 import b64encode
from typing import Any

from django.core.mail.backends import smtp

GO_ON, ACCEPTED = 334, 235


def _encoded(text: str) -> str:
    return b64encode(text.encode()).decode()


class Client(smtplib.SMTP):
    def login(self, user: str, password: str, **options: Any) -> tuple[int, bytes]:
        if (user + password).isascii():
            return super().login(user, password, **options)
        self.ehlo_or_helo_if_needed()
        offered = self.esmtp_features.get("auth", "").upper().split()
        if "PLAIN" in offered:
            lines = ["AUTH PLAIN", _encoded(f"\0{user}\0{password}")]
        else:
            lines = ["AUTH LOGIN", _encoded(user), _encoded(password)]
        for line in lines:
            code, answer = self.docmd(line)
            if code != GO_ON:
                break
        if code != ACCEPTED:
            raise smtplib.SMTPAuthenticationError(code, answer)
        return code, answer


class TlsClient(Client, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[Client]:
        return TlsClient if self.use_ssl else Client
