from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from annotations.actions.importing.withdrawals import withdraw_import
from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.importing.withdrawal_effect import WORK_LISTED, WithdrawalEffect


def _work_lines(effect: WithdrawalEffect) -> list[str]:
    if not effect.work_by_action:
        return []
    return [
        "Work on these sentences, which leaves with them and stays in the audit trail:",
        *(f"  {action.label}: {count}" for action, count in effect.work_by_action.items()),
        "The latest:",
        *(
            f"  Entry {entry.number}, {entry.actor}: {entry.title} {entry.record_id}".rstrip()
            for entry in effect.work.reverse()[:WORK_LISTED]
        ),
    ]


class Command(base.Command):
    help = "Withdraw an import of sentences, labels or predictions, as if it had not happened."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument(
            "entry", type=int, help="the import's entry, as the passport or the trail gives it"
        )
        parser.add_argument("--reason", default="", help="why it is withdrawn; needed, except for a dry run")
        parser.add_argument("--dry-run", action="store_true", help="show the effect, and change nothing")

    def handle(self, *args: Any, corpus: str, entry: int, reason: str, dry_run: bool, **options: Any) -> None:
        if not (dry_run or reason.strip()):
            raise CommandError("Say why with --reason, or see the effect first with --dry-run.")
        with snapshot():
            actor = actor_in(corpus, None)
            effect = WithdrawalEffect(actor.corpus, entry)
            heading = f"The import of entry {entry}: {effect.batch.file_names}"
            self.stdout.write("\n".join([heading, *effect.describe(), *_work_lines(effect)]))
        if dry_run:
            self.stdout.write("This was a dry run. Nothing was withdrawn.")
            return
        actor.seen_entry = actor.corpus.head
        self.stdout.write(
            f"Withdrawn, by entry {withdraw_import(actor, number=entry, reason=reason).number}."
        )
