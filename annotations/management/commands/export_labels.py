from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotations.formats.export.labels import CONTENT_TYPES
from annotations.management import base
from annotations.permissions import actor_in
from annotations.queries.corpora.label_export import Export
from annotations.queries.corpora.release import release_file, unknown_facts
from annotations.queries.corpora.sentences import Selection
from annotations.queries.figures.confusion import declared_attributes
from annotations.queries.reading import reading_of

FORMATS = (*CONTENT_TYPES, "zip")
DESCRIPTION = {
    "about": "what the sentences are, and how they were chosen and coded",
    "licence": "such as 'CC BY 4.0'",
    "credit": "who made the data, and how to cite it",
}


class Command(base.Command):
    help = "Export a corpus's sentences with their labels, references, scores and dispute status."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        base.add_output(parser)
        parser.add_argument(
            "--format",
            choices=FORMATS,
            help="zip is for a data repository; default: the ending of FILE, or csv",
        )
        parser.add_argument(
            "--long",
            action=BooleanOptionalAction,
            help="a row for each coder's label, not for each sentence (default: where coders are many)",
        )
        base.add_as_of(parser)
        parser.add_argument(
            "--anonymous",
            action=BooleanOptionalAction,
            help="give coders pseudonyms, and leave out notes and attributes (default: in a zip)",
        )
        parser.add_argument(
            "--keep", type=base.comma_list, metavar="NAME,NAME", help="the only attributes to export"
        )
        for name, meaning in DESCRIPTION.items():
            parser.add_argument(f"--{name}", default="", metavar="TEXT", help=f"for a zip: {meaning}")

    def handle(self, *args: Any, corpus: str, output: Path | None, **options: Any) -> None:
        format = options["format"] or (output and output.suffix[1:].lower()) or "csv"
        if format not in FORMATS:
            raise CommandError(f"End the file's name in one of .{', .'.join(FORMATS)}, or add --format.")
        reading = reading_of(actor_in(corpus, None).corpus, options["as_of"])
        is_release, described = format == "zip", {name: options[name] for name in DESCRIPTION}
        if any(described.values()) and not is_release:
            raise CommandError("--about, --licence and --credit describe a zip. End the file's name in .zip.")
        if is_release and (unknown := [fact for fact in unknown_facts(reading) if not options[fact].strip()]):
            raise CommandError(
                f"A release needs more than the corpus knows. Add --{' and --'.join(unknown)}."
            )
        anonymous = is_release if options["anonymous"] is None else options["anonymous"]
        export = Export(Selection(reading), long=options["long"], anonymous=anonymous, keep=options["keep"])
        if anonymous and options["keep"] is None and (attributes := declared_attributes(reading)):
            self.note(f"These attributes were left out: {', '.join(attributes)} (--keep).")
        self.write_chunks(release_file(export, **described) if is_release else export.chunks(format), output)
