from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.management import base
from annotations.permissions import actor_in
from annotations.queries.audit.entries import trail_csv


class Command(base.Command):
    help = "Export a corpus's audit trail as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        base.add_output(parser)

    def handle(self, *args: Any, corpus: str, output: Path | None, **options: Any) -> None:
        self.write_chunks(trail_csv(actor_in(corpus, None).corpus), output)
