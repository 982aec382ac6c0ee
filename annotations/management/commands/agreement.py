from argparse import ArgumentParser
from collections.abc import Callable
from typing import Any

from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.figures.agreement import (
    COEFFICIENT_NAMES,
    Codings,
    agreement_json,
    chosen_codings,
    figures_in,
)
from annotations.queries.figures.reliability import FORMATS, Reliability
from annotations.queries.numbers import fixed, percent
from annotations.queries.reading import reading_of
from annotations.queries.wording import UNDEFINED_BECAUSE
from annotations.stats.figure import Figure


def _coefficient(value: float) -> str:
    return fixed(value, 4, ends=(1,))


def _in_words(figure: Figure, form: Callable[[float], str]) -> str:
    if figure.cause:
        return f"undefined, {UNDEFINED_BECAUSE[figure.cause]}"
    value, *ends = (form(each) for each in (figure.value, figure.low, figure.high) if each is not None)
    return f"{value} (95%: {' to '.join(ends)})"


def _spelled(title: str) -> str:
    """Windows cannot write Greek letters to a pipe."""
    return title.replace("κ", "kappa").replace("α", "alpha")


def _line(name: str, figure: Figure) -> str:
    title = _spelled(str(COEFFICIENT_NAMES[name]))
    return f"{title}: {_in_words(figure, percent if name == 'percent' else _coefficient)}"


def _summary(codings: Codings) -> str:
    alphas = [name for name in codings.figure_names if name.endswith("alpha")]
    figures = "; ".join(_line(name, getattr(codings.overall, name)) for name in alphas)
    return f"{codings.reading.question.name}: {codings.overall.n} sentences; {figures}"


class Command(base.Command):
    help = "Print how far a corpus's coders agree."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("--question", help="default: the one that the policy routes on, or the first")
        base.add_split(parser)
        base.add_as_of(parser)
        parser.add_argument("--round", type=int, metavar="NUMBER", help="only the labels given in this round")
        form = parser.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true")
        form.add_argument("--table", choices=FORMATS, help="the reliability table, for a methods section")

    def handle(self, *args: Any, corpus: str, split: str | None, **options: Any) -> None:
        with snapshot():
            reading = reading_of(actor_in(corpus, None).corpus, options["as_of"], options["question"])
            if options["json"]:
                self.write_json(agreement_json(reading, split, options["round"]))
                return
            codings = chosen_codings(reading, split, options["round"])
            if options["table"]:
                self.stdout.write(getattr(Reliability(codings, _spelled), options["table"]))
                return
            lines = [f"{corpus} at entry {reading.entry}, split {codings.split}"]
            if codings.round:
                lines[0] += f", round {codings.round.name}"
            if reading.codebook.has_several:
                lines += ["", "Every question", *map(_summary, codings.every_question)]
                lines += ["", f"Question {reading.question.name}: {codings.answers} answers"]
        for level in codings.levels:
            result = codings.agreement(level)
            lines += ["", f"On {level}: {result.n} sentences, {result.coders} coders"]
            lines += [_line(name, figures_in(result)[name]) for name in codings.figure_names]
        if used := {label: each for label, each in codings.by_label().items() if each.n}:
            lines += ["", "Alpha of each label against the rest"]
            lines += [f"{label.name}: {_in_words(each.alpha, _coefficient)}" for label, each in used.items()]
        if codings.too_few_labels:
            lines += ["", f"Left out: {codings.too_few_labels} sentences with fewer than two coder labels"]
        if codings.not_asked:
            lines += ["", f"Left out: {codings.not_asked} sentences to which the question does not apply"]
        if codings.awaiting_recoding:
            lines += ["", f"Left out: {codings.awaiting_recoding} coder labels waiting to be recoded"]
        self.stdout.write("\n".join(lines))
