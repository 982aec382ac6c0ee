from argparse import ArgumentParser
from typing import Any

from annotations.management import base
from annotations.management.evaluation_text import lock_lines, measure_lines
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.classifiers.evaluation import evaluate, locked_test
from annotations.queries.figures.confusion import Confusion, confusion, confusion_by
from annotations.queries.figures.confusion_json import confusion_json
from annotations.queries.numbers import number, percent
from annotations.queries.reading import reading_of
from annotations.queries.wording import RATE_WORDS
from annotations.stats.confusion import TableRate


def _rate_line(name: str, rate: TableRate) -> str:
    title, _meaning, among = RATE_WORDS[name]
    interval = "" if rate.value is None else f" (95%: {percent(rate.low)} to {percent(rate.high)})"
    figure = f"{percent(rate.value)}{interval}, {rate.numerator} of {rate.denominator} {among}"
    line = f"{title}: {'not given' if rate.by_construction else figure}"
    return f"{line}; range {' to '.join(map(percent, rate.open_range))}" if rate.open_range else line


def _lines(result: Confusion) -> list[str]:
    table = result.table
    lines = []
    if table.total:
        lines = [
            f"{'':<10}{'target':>14}{'other':>14}{'total':>10}",
            f"{'sent':<10}{f'TP {table.tp}':>14}{f'FP {table.fp}':>14}{table.sent:>10}",
            f"{'not sent':<10}{f'FN {table.fn}':>14}{f'TN {table.tn}':>14}{table.not_sent:>10}",
            f"{'total':<10}{table.targets:>14}{table.others:>14}{table.total:>10}",
            "",
        ]
        lines += [_rate_line(name, rate) for name, rate in table.rates.items()]
    else:
        lines.append("No table: no sentence has both a score and a reference.")
    return [
        *lines,
        *(f"Left out: {count}, {cause.label}" for cause, count in result.exclusions),
        *result.caveats,
    ]


class Command(base.Command):
    help = "Print a corpus's confusion table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        base.add_split(parser)
        parser.add_argument("--threshold", type=float, help="default: the routing policy's")
        parser.add_argument("--model", default="", help="score by this model's predictions")
        parser.add_argument(
            "--votes", type=base.comma_list, default=[], help="the labels that count as a vote"
        )
        parser.add_argument("--target", type=base.comma_list, default=[], help="the target labels")
        parser.add_argument("--by", help="a declared attribute, or batch")
        base.add_as_of(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, corpus: str, split: str | None, by: str | None, **options: Any) -> None:
        with snapshot():
            reading = reading_of(actor_in(corpus, None).corpus, options["as_of"])
            reading = reading.varied(
                **{name: options[name] for name in ("threshold", "votes", "target", "model")}
            )
            if options["json"]:
                self.write_json(confusion_json(reading, split, by))
                return
            whole = confusion(reading, split)
            parts = confusion_by(reading, whole.split, by) if by else {}
            source = (
                f"model {reading.model.full_name}"
                if reading.model
                else f"votes for {reading.names(reading.votes)}"
            )
            threshold = number(reading.threshold)
            lines = [
                f"{corpus} at entry {reading.entry}, split {whole.split}, threshold {threshold}",
                f"Score: {source}. Target: {reading.names(reading.target)}.",
                "",
                *_lines(whole),
            ]
            if reading.model and whole.table.total:
                lines += measure_lines(evaluate(reading, whole.split))
            if reading.model and whole.split == "test" and (test := locked_test(reading)):
                lines += ["", *lock_lines(test)]
            for value, part in parts.items():
                lines += ["", f"{by}: {value}", *_lines(part)]
        self.stdout.write("\n".join(lines))
