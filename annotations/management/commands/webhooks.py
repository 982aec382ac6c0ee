from argparse import ArgumentParser
from typing import Any

from annotations.actions.corpora.webhooks import add_webhook, remove_webhook, retry_webhook
from annotations.management import base
from annotations.models.webhook import Webhook
from annotations.permissions import actor_in
from annotations.queries.corpora.webhooks import webhook_in, webhooks_of


def _described(webhook: Webhook, head: int) -> str:
    line = f"Webhook {webhook.number} to {webhook.host}: at entry {webhook.entry} of {head}."
    if webhook.failed_at:
        line += f" Last failure {webhook.failed_at:%Y-%m-%d %H:%M} UTC: {webhook.failure_name}."
    return f"{line} It has stopped (--retry {webhook.number})." if webhook.is_stopped else line


class Command(base.Command):
    help = "List a corpus's webhooks, or add, remove or retry one. A running server sends their messages."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        change = parser.add_mutually_exclusive_group()
        change.add_argument("--add", metavar="URL", help="prints its signing secret")
        change.add_argument("--remove", type=int, metavar="NUMBER")
        change.add_argument("--retry", type=int, metavar="NUMBER", help="go on from the message that failed")
        parser.add_argument("--reason", default="", help="for the audit trail")

    def handle(self, *args: Any, corpus: str, reason: str, **options: Any) -> None:
        actor = actor_in(corpus, None)
        if options["add"] is not None:
            number = add_webhook(actor, url=options["add"], reason=reason).number
            self.note(f"Webhook {number} is added. Its signing secret:")
            self.stdout.write(webhook_in(actor.corpus, number).secret)
            return
        if options["remove"] is not None:
            remove_webhook(actor, number=options["remove"], reason=reason)
        elif options["retry"] is not None:
            retry_webhook(actor, number=options["retry"])
        lines = [_described(webhook, actor.corpus.head) for webhook in webhooks_of(actor.corpus)]
        self.stdout.write("\n".join(lines) or "The corpus has no webhooks.")
