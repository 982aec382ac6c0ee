import secrets
from argparse import ArgumentParser
from dataclasses import fields
from datetime import date
from typing import Any

from annotations.actions.rounds.rounds import add_round
from annotations.management import base
from annotations.permissions import actor_in
from annotations.queries.rounds.plans import Plan


class Command(base.Command):
    help = "Make a round: deal all sentences, or a seeded sample, to named coders."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("name")
        parser.add_argument("--coders", required=True, type=base.comma_list, metavar="NAME,NAME")
        parser.add_argument("--size", type=int, help="of a random sample; default: every free sentence")
        parser.add_argument(
            "--overlap", type=float, default=0, metavar="SHARE", help="coded more than once, from 0 to 1"
        )
        parser.add_argument("--seed", type=int, default=secrets.randbelow(1_000_000), help="default: random")
        parser.add_argument("--due", type=date.fromisoformat, metavar="DATE")
        parser.add_argument("--gold", type=int, default=0, help="referenced sentences to mix in")
        parser.add_argument("--training", action="store_true", help="score it against the references")
        parser.add_argument("--pass-mark", type=int, metavar="PERCENT", help="of a training round")
        parser.add_argument(
            "--gate", type=int, metavar="ROUND", help="the number of a training to pass first"
        )

    def handle(self, *args: Any, corpus: str, coders: list[str], **options: Any) -> None:
        given = {field.name: options[field.name] for field in fields(Plan) if field.name in options}
        entry = add_round(actor_in(corpus, None), plan=Plan(coders=tuple(coders), **given))
        line = "Round {round}: {size} of {frame} sentences, {overlapping} coded more than once, seed {seed}."
        self.stdout.write(line.format(**entry.facts))
