from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions.importing.parlasent import import_parlasent
from annotations.formats.sources.parlasent import COUNTRIES
from annotations.management import base
from annotations.queries.figures.confusion import in_split, splits_in
from annotations.queries.reading import reading_of
from annotations.queries.tallies import tallies


class Command(base.Command):
    help = "Import ParlaSent from its JSONL files, a folder of them or the teaching CSV, or else download it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
        parser.add_argument("--country", default="HR", help=f"one of {', '.join(COUNTRIES)}; default: HR")
        parser.add_argument("--corpus", default="", help="default: parlasent-<country>")
        parser.add_argument(
            "--keep", type=base.comma_list, default=[], help="speaker fields, such as gender,ruling"
        )

    def handle(
        self, *args: Any, paths: list[Path], country: str, corpus: str, keep: list[str], **options: Any
    ) -> None:
        imported = import_parlasent(
            None, paths, country=country, slug=corpus, keep=keep, progress=self.progress
        )
        for note in imported.remarks():
            self.note(str(note))
        counted = tallies(reading_of(imported.corpus))
        sizes = (
            f"{split} {sum(tally.sentences for tally in in_split(counted, split)):,}"
            for split in splits_in(counted)
        )
        self.stdout.write("\n".join([*imported.result(), f"{imported.corpus.slug}: {', '.join(sizes)}"]))
