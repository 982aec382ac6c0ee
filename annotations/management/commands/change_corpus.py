from argparse import ArgumentParser
from typing import Any

from django.db import transaction

from annotations.actions.corpora.archiving import rename_corpus, set_archived
from annotations.actions.corpora.receiving import link_name
from annotations.management import base
from annotations.permissions import actor_in


class Command(base.Command):
    help = "Change a corpus's title, archive or reopen it, or link a name that came with it to an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        change = parser.add_mutually_exclusive_group(required=True)
        change.add_argument("--title")
        change.add_argument("--archive", action="store_true", help="make it read-only")
        change.add_argument("--reopen", action="store_true")
        change.add_argument("--link", metavar="NAME=ACCOUNT", help="NAME= alone ends the link")
        parser.add_argument("--reason", required=True, help="for the audit trail")
        parser.add_argument("--dry-run", action="store_true", help="only say what would change")

    def handle(self, *args: Any, corpus: str, reason: str, dry_run: bool, **options: Any) -> None:
        actor = actor_in(corpus, None)
        with transaction.atomic():
            if options["title"] is not None:
                entry = rename_corpus(actor, title=options["title"], reason=reason)
            elif options["link"] is not None:
                name, _sign, account = options["link"].partition("=")
                entry = link_name(actor, name=name, account=account, reason=reason)
            else:
                entry = set_archived(actor, archived=options["archive"], reason=reason)
            transaction.set_rollback(dry_run)
        change = f": {entry.old_value} → {entry.new_value}" if entry.new_value else ""
        self.stdout.write(
            f"{'It would be entry' if dry_run else 'Entry'} {entry.number}. {entry.title}{change}."
        )
