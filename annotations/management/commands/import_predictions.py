from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.actions.classifiers.predictions import import_predictions
from annotations.formats.sources.predictions import read_predictions
from annotations.management import base
from annotations.permissions import actor_in
from annotations.queries.importing.spellings import predicted_names


class Command(base.Command):
    help = "Import a model's predictions: a score, a label or a group for each record id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            type=Path,
            metavar="FILE",
            help="with record_id, score or label, and any confidence and rationale",
        )
        parser.add_argument("--corpus", required=True)
        parser.add_argument("--model", required=True, help="changed predictions make its next version")
        parser.add_argument(
            "--add",
            action="store_true",
            help="score more sentences within the version that the policy routes by, or else the latest",
        )
        parser.add_argument(
            "--question", default="", help="default: the one that the policy routes on, or the first"
        )
        parser.add_argument("--encoding", help="such as cp1250; default: detected")

    def handle(
        self, *args: Any, file: Path, corpus: str, model: str, encoding: str | None, **options: Any
    ) -> None:
        actor = actor_in(corpus, None)
        predictions = read_predictions(
            file,
            name=file.name,
            model=model,
            question=options["question"],
            encoding=encoding,
            named_labels=predicted_names(actor.corpus),
        )
        result, *notes = import_predictions(
            actor, predictions, add=options["add"], progress=self.progress
        ).describe()
        for note in (*notes, *predictions.notes):
            self.note(str(note))
        self.stdout.write(result)
