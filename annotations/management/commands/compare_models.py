from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.classifiers.comparison import Comparison, compare_models
from annotations.queries.numbers import fixed, percent
from annotations.queries.reading import reading_of


def _lines(compared: Comparison) -> Iterator[str]:
    reading = compared.reading
    yield f"{reading.corpus.slug} at entry {reading.entry}, split {compared.split}"
    if compared.total:
        yield f"{compared.total} sentences that both scored, compared on {compared.level.label}"
        alone = compared.outcomes["only_first_right"], compared.outcomes["only_second_right"]
        for (model, _threshold, accuracy, f1), its_alone in zip(compared.sides, alone, strict=True):
            yield f"\n{model.full_name}"
            yield (
                f"Accuracy: {percent(accuracy.value)}, {accuracy.numerator} of {accuracy.denominator} "
                f"(95%: {percent(accuracy.low)} to {percent(accuracy.high)})"
            )
            if f1.value is not None:
                value, low, high = (fixed(each or 0, 3) for each in (f1.value, f1.low, f1.high))
                yield f"Macro-F1: {value} (95%: {low} to {high})"
            yield f"Right where the other is wrong: {its_alone}"
        yield f"\nMcNemar's exact test: {compared.p_in_words}"
    yield compared.verdict
    yield from (f"Left out: {size}, {cause.label}" for cause, size in compared.exclusions)
    yield from compared.caveats


class Command(base.Command):
    help = "Compare two models on the sentences that both scored, with McNemar's exact test."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument(
            "models", nargs=2, metavar="MODEL", help="its latest version, or one such as NAME@2"
        )
        parser.add_argument("--question", help="where a model has versions for several")
        base.add_split(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, corpus: str, models: list[str], split: str | None, **options: Any) -> None:
        with snapshot():
            reading = reading_of(actor_in(corpus, None).corpus, question=options["question"])
            compared = compare_models(reading, models[0], models[1], split)
            if options["json"]:
                self.write_json(compared.as_json())
            else:
                self.stdout.write("\n".join(_lines(compared)))
