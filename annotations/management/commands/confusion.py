from argparse import ArgumentParser
from typing import Any

from annotations.management import base
from annotations.management.evaluation_text import lock_lines, measure_lines
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.classifiers.evaluation import evaluate, locked_test
from annotations.queries.figures.confusion import Confusion, choose_split, confusion, confusion_by
from annotations.queries.figures.confusion_json import asked_label_table, confusion_json
from annotations.queries.figures.label_table import LabelTable
from annotations.queries.numbers import number, percent
from annotations.queries.reading import Reading, reading_of
from annotations.queries.tallies import outlined
from annotations.queries.wording import RATE_WORDS
from annotations.stats.confusion import Rate, TableRate


def _rate_line(name: str, rate: TableRate) -> str:
    title, _meaning, whole_name = RATE_WORDS[name]
    interval = "" if rate.value is None else f" (95%: {percent(rate.low)} to {percent(rate.high)})"
    figure = f"{percent(rate.value)}{interval}, {rate.numerator} of {rate.denominator} {whole_name}"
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


def _share(share: Rate) -> str:
    interval = "" if share.value is None else f" (95%: {percent(share.low)} to {percent(share.high)})"
    return f"{percent(share.value)}{interval}, {share.numerator} of {share.denominator}"


def _label_lines(compared: LabelTable) -> list[str]:
    lines = [f"Label by label, {compared.rater} against the reference: {compared.total} sentences."]
    for name, cells in compared.grid if compared.columns else ():
        lines.append(f"{name}: " + ", ".join(f"{column} {size}" for column, size in cells))
    for reference, answer, size in () if compared.columns else compared.largest_confusions:
        lines.append(f"{reference} taken for {answer}: {size}")
    if compared.total and not compared.by_construction:
        lines += [
            "",
            *(
                f"{row.name}: precision {_share(row.precision)}; recall {_share(row.recall)}"
                for row in compared.rows
            ),
            f"Answers that match in full: {_share(compared.accuracy)}",
        ]
    return [
        *lines,
        *(f"Left out: {size}, {cause.label}" for cause, size in compared.exclusions),
        *compared.caveats,
    ]


def _routing_lines(reading: Reading, split: str, by: str | None) -> list[str]:
    whole = confusion(reading, split)
    source = f"model {reading.model.full_name}" if reading.model else f"votes for {reading.vote_labels}"
    lines = [f"Score: {source}. Target: {reading.target_labels}.", "", *_lines(whole)]
    if reading.model and whole.table.total:
        lines += measure_lines(evaluate(reading, split))
    if reading.model and split == "test" and (test := locked_test(reading)):
        lines += ["", *lock_lines(test)]
    for value, part in confusion_by(reading, split, by).items() if by else ():
        lines += ["", f"{by}: {value}", *_lines(part)]
    return lines


class Command(base.Command):
    help = "Print a question's confusion table: sent against target, or label by label."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("--question", help="default: the one that the policy routes on")
        parser.add_argument(
            "--rater", default="", help="add the label-by-label table of majority, model or coder:NAME"
        )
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
            reading = reading_of(actor_in(corpus, None).corpus, options["as_of"], options["question"])
            reading = reading.varied(
                **{name: options[name] for name in ("threshold", "votes", "target", "model")}
            )
            if options["json"]:
                self.write_json(confusion_json(reading, split, by, options["rater"]))
                return
            compared = asked_label_table(reading, options["rater"], split, by)
            split = choose_split(outlined(reading.by_votes), split)
            named = f"{corpus}, question {reading.question.name}," if reading.codebook.has_several else corpus
            heading = f"{named} at entry {reading.entry}, split {split}"
            if reading.target:
                lines = [
                    f"{heading}, threshold {number(reading.threshold)}",
                    *_routing_lines(reading, split, by),
                ]
            else:
                lines = [heading]
            if compared:
                lines += ["", *_label_lines(compared)]
        self.stdout.write("\n".join(lines))
