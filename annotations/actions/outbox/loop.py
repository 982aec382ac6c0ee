"""The server's watch over what waits. It asks the database, so it sees what any process has committed."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from functools import partial

from django.conf import settings
from django.db import Error, connection

from annotations.actions.outbox.letters import due_letters, send_due_letters
from annotations.actions.outbox.webhooks import due_webhooks, send_messages

log = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 1
UNREADABLE = "The outbox could not be read: %s"


def _due_work() -> dict[Hashable, Callable[[], None]]:
    # By its time too, so that a receiver that never ends its answer cannot hold up its own next try.
    work: dict[Hashable, Callable[[], None]] = {
        (webhook.pk, webhook.due): partial(send_messages, webhook) for webhook in due_webhooks()
    }
    if settings.EMAIL_HOST and due_letters().exists():
        work["mail"] = send_due_letters
    return work


def _run(send: Callable[[], None]) -> None:
    try:
        send()
    except Error as error:
        log.warning(UNREADABLE, error)
    finally:
        connection.close()


def _keep_sending() -> None:
    """Mail and each webhook have a thread of their own, so that a dead receiver holds up no other."""
    threads: dict[Hashable, threading.Thread] = {}
    while True:
        time.sleep(LOOK_EVERY_SECONDS)
        threads = {key: thread for key, thread in threads.items() if thread.is_alive()}
        try:
            for key, send in _due_work().items():
                if key not in threads:
                    threads[key] = threading.Thread(target=_run, args=[send], daemon=True)
                    threads[key].start()
        except Error as error:
            log.warning(UNREADABLE, error)
            connection.close()


def start_sending() -> None:
    """The threads are daemons, so that a receiver that hangs cannot keep Prigovor from stopping."""
    threading.Thread(target=_keep_sending, daemon=True).start()
