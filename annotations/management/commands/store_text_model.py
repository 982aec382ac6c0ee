from argparse import ArgumentParser
from typing import Any

from annotations.actions.doubts.text_model import store_text_model
from annotations.management import base
from annotations.permissions import actor_in


class Command(base.Command):
    help = "Store the built-in text model's output for every sentence, as the model “built-in”."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("--question", help="default: the one that the policy routes on, or the first")

    def handle(self, *args: Any, corpus: str, question: str | None, **options: Any) -> None:
        stored = store_text_model(actor_in(corpus, None), question=question, progress=self.progress)
        result, *notes = stored.describe()
        for note in notes:
            self.note(note)
        self.stdout.write(result)
