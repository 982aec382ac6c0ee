from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions.corpora.receiving import contents_of, free_name, receive_corpus
from annotations.management import base


class Command(base.Command):
    help = "Load a corpus from a file that export_corpus wrote. It is stored only if it verifies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--corpus", default="", help="its name here; default: the one that it had")
        parser.add_argument("--reason", default="", help="for the audit trail")
        parser.add_argument("--dry-run", action="store_true", help="only say what the file holds")

    def handle(self, *args: Any, file: Path, corpus: str, reason: str, dry_run: bool, **options: Any) -> None:
        held = contents_of(file)
        slug = corpus or held.corpus
        self.stdout.write(
            f"“{held.title}”: {held.sentences} sentences and {held.entries} entries, ending in {held.hash}."
        )
        if held.people:
            self.stdout.write(f"Names that cannot sign in until they are linked: {', '.join(held.people)}.")
        if dry_run:
            free_name(None, slug)
        else:
            receive_corpus(None, file, slug=slug, reason=reason)
            self.stdout.write(f"Loaded as {slug}. The audit trail verifies.")
