from argparse import ArgumentParser
from itertools import chain, islice
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.audit.earlier_export import faults_against
from annotations.queries.audit.verification import faults_in

MOST_FAULTS_LISTED = 20


class Command(base.Command):
    help = "Check the audit trail's chain, and that the stored data are what it says."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument(
            "--against", type=Path, metavar="EARLIER_EXPORT.csv", help="an export that the trail must extend"
        )

    def handle(self, *args: Any, against: Path | None, **options: Any) -> None:
        with snapshot():
            corpus = actor_in(options["corpus"], None).corpus
            found = chain(faults_in(corpus), faults_against(corpus, against) if against else ())
            faults = sorted(
                islice(found, MOST_FAULTS_LISTED), key=lambda fault: (not fault.entry, fault.entry or 0)
            )
        if faults:
            raise CommandError("\n".join(["The audit trail does not verify.", *map(str, faults)]))
        self.stdout.write(f"The audit trail verifies: {corpus.head} entries, ending in {corpus.head_hash}.")
        if against:
            self.stdout.write(f"It extends {against.name}.")
