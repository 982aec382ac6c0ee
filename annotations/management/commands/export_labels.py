from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotations.formats.export.labels import CONTENT_TYPES
from annotations.management import base
from annotations.permissions import actor_in
from annotations.queries.corpora.label_export import labels_file
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import reading_of


class Command(base.Command):
    help = "Export a corpus's sentences with their labels, references, scores and dispute status."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        base.add_output(parser)
        parser.add_argument("--format", choices=CONTENT_TYPES, help="default: the ending of FILE, or csv")
        parser.add_argument(
            "--long",
            action=BooleanOptionalAction,
            help="a row for each coder's label, not for each sentence (default: where coders are many)",
        )
        base.add_as_of(parser)

    def handle(
        self,
        *args: Any,
        corpus: str,
        output: Path | None,
        format: str | None,
        as_of: str | None,
        long: bool | None,
        **options: Any,
    ) -> None:
        format = format or (output and output.suffix[1:].lower()) or "csv"
        if format not in CONTENT_TYPES:
            raise CommandError("End the file's name in .csv, .xlsx or .jsonl, or add --format.")
        reading = reading_of(actor_in(corpus, None).corpus, as_of)
        self.write_chunks(labels_file(Selection(reading), format, long=long), output)
