import logging
import re

# The pages whose address is a secret.
SECRET_LINKS = re.compile(r"/(first-admin|password|notice)/[^\s'\"]+")


class WithoutLinks(logging.Formatter):
    """Django's own log lines quote the path of a failed request."""

    def format(self, record: logging.LogRecord) -> str:
        return SECRET_LINKS.sub(r"/\1/…", super().format(record))
