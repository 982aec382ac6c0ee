from argparse import ArgumentParser
from typing import Any

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.management import base
from annotations.management.evaluation_text import lock_lines
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.classifiers.evaluation import locked_test
from annotations.queries.reading import reading_of


class Command(base.Command):
    help = "Lock a model's predictions, threshold and rule, and record its result on the test split, once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("--model", required=True, help="its latest version, or one such as NAME@2")
        parser.add_argument("--question", default="", help="where the model has versions for several")
        parser.add_argument(
            "--threshold", type=float, help="from 0 to 1; needed for a model that gives scores"
        )
        parser.add_argument("--reason", required=True, help="how the model and the threshold were chosen")

    def handle(
        self,
        *args: Any,
        corpus: str,
        model: str,
        threshold: float | None,
        question: str,
        reason: str,
        **options: Any,
    ) -> None:
        actor = actor_in(corpus, None)
        entry = lock_evaluation(actor, model=model, threshold=threshold, question=question, reason=reason)
        with snapshot():
            reading = reading_of(actor_in(corpus, None).corpus, entry.number)
            test = locked_test(reading.varied(model=entry.new_value))
            assert test
            self.stdout.write("\n".join([*lock_lines(test), *test.now.caveats]))
