from argparse import ArgumentParser
from typing import Any

from annotations.actions.coding.majority import settle_majority
from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.coding.majority import Settlement
from annotations.queries.corpora.filters import Filters
from annotations.queries.reading import reading_of


class Command(base.Command):
    help = "Give each sentence that awaits reconciliation the answer of more than half of its coders."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("--question", help="default: the one that the policy routes on")
        parser.add_argument("--reason", required=True, help="one reason for all of them")
        parser.add_argument("--dry-run", action="store_true", help="count them, and change nothing")

    def handle(
        self, *args: Any, corpus: str, question: str | None, reason: str, dry_run: bool, **options: Any
    ) -> None:
        with snapshot():
            actor = actor_in(corpus, None)
            preview = Settlement(actor, reading_of(actor.corpus, question=question), Filters())
            size, ties, answers, digest = len(preview.rows), preview.ties, preview.by_answer, preview.digest
        if dry_run or not size:
            self.stdout.write(f"Sentences with a majority: {size:,}. Nothing was changed.")
        else:
            entry = settle_majority(actor, question=question, reason=reason, previewed=digest)
            self.stdout.write(f"Settled by majority: {size:,} (entry {entry.number}).")
        for label, sentences in answers:
            self.stdout.write(f"  {label.name}: {sentences:,}")
        self.stdout.write(f"Without a majority, and so staying in the queue: {ties:,}.")
