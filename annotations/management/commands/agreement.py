from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.figures.agreement import agreement_json, codings_in
from annotations.queries.numbers import fixed, percent
from annotations.queries.reading import reading_of
from annotations.queries.wording import COEFFICIENT_NAMES, UNDEFINED_BECAUSE
from annotations.stats.figure import Figure


def _coefficient(value: float) -> str:
    return fixed(value, 4, ends=(1,))


def _in_words(figure: Figure, form: Callable[[float], str]) -> str:
    if figure.cause:
        return f"undefined, {UNDEFINED_BECAUSE[figure.cause]}"
    value, *ends = (form(each) for each in (figure.value, figure.low, figure.high) if each is not None)
    return f"{value} (95%: {' to '.join(ends)})"


class Command(base.Command):
    help = "Print how far a corpus's coders agree."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        base.add_split(parser)
        base.add_as_of(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, corpus: str, split: str | None, **options: Any) -> None:
        with snapshot():
            reading = reading_of(actor_in(corpus, None).corpus, options["as_of"])
            if options["json"]:
                self.write_json(agreement_json(reading, split))
                return
            codings = codings_in(reading, split)
        lines = [f"{corpus} at entry {reading.entry}, split {codings.split}"]
        for level in codings.levels:
            result = codings.agreement(level)
            lines += ["", f"On {level}: {result.n} sentences, {result.coders} coders"]
            for name, title in COEFFICIENT_NAMES.items():
                # Spelled out, because Windows cannot write Greek letters to a pipe.
                spelled = str(title).replace("κ", "kappa").replace("α", "alpha")
                form = percent if name == "percent" else _coefficient
                lines.append(f"{spelled}: {_in_words(getattr(result, name), form)}")
        if used := {label: each for label, each in codings.by_label().items() if each.n}:
            lines += ["", "Alpha of each label against the rest"]
            lines += [f"{label.name}: {_in_words(each.alpha, _coefficient)}" for label, each in used.items()]
        if codings.too_few_labels:
            lines += ["", f"Left out: {codings.too_few_labels} sentences with fewer than two coder labels"]
        if codings.awaiting_recoding:
            lines += ["", f"Left out: {codings.awaiting_recoding} coder labels waiting to be recoded"]
        self.stdout.write("\n".join(lines))
